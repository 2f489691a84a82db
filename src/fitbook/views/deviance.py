"""The analysis of deviance."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.bars import bar_chart
from fitbook.charts.theme import hex_code, tint
from fitbook.document import Block, Figure, Table, Text
from fitbook.explain.coefficients import tabled_fit
from fitbook.explain.deviance import DevianceStep, deviance_steps
from fitbook.explain.notes import gap_sentence
from fitbook.findings import Findings
from fitbook.scoring.paired import holm
from fitbook.spec.views import Deviance
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.tables import MOST_TABLE_ROWS
from fitbook.words import count, fixed, listing, p_value

MOST_BARS, MOST_NAMED = 10, 4
MOST_TERMS_IN_A_LONG_TABLE = 15
ADDED, DROPPED = "Added in order", "Dropped last"


def show(study: Findings, view: Deviance) -> Iterator[Block]:
    lack = "deviance table, which needs an unpenalised, unweighted logistic regression"
    names, lacking = able(study, view, study.deviance.get, lack)
    for name in names:
        steps = study.deviance[name]
        rows = len(tabled_fit(study.runs[name]).train)
        fitted = f"{study.label(name)} on {count(rows, 'training row')}"
        dropped: list[DevianceStep] = []
        if view.drop_one or _is_quick_to_drop(steps, rows):
            dropped = deviance_steps(study.data, study.runs[name], drop_one=True)
        yield _table(study, name, steps, dropped, fitted, lacking)
        if len(steps) > 1:
            yield _figure(study, name, steps[1:], dropped[1:], fitted)
        if view.drop_one:
            yield _drop_one(dropped, fitted)
    if not names:
        yield from lacking


def _is_quick_to_drop(steps: list[DevianceStep], rows: int) -> bool:
    """Whether a fit for each term is worth the wait unasked. The limit is about a second."""
    coefficients = sum(step.df or 0 for step in steps)
    return len(steps) * rows * (coefficients**2 + 500) <= 2e9


def _table(
    study: Findings,
    name: str,
    steps: list[DevianceStep],
    dropped: list[DevianceStep],
    fitted: str,
    lacking: list[Block],
) -> Table:
    last = {step.term: step for step in dropped}
    shown, cut = _table_steps(steps, dropped)
    header = ["Term", "Df", "Residual df", "Residual deviance", "Deviance", "p"]
    rows = [
        [
            step.label,
            fixed(step.df, 0),
            f"{step.df_residual:,}",
            fixed(step.residual_deviance, 2),
            *_test_cells(step),
            *(_test_cells(last.get(step.term)) if last else []),
        ]
        for step in shown
    ]
    data, spans = pd.DataFrame(map(vars, steps)), [("", 4), (ADDED, 2)]
    if last:
        header += ["Deviance", "p"]
        spans.append((DROPPED, 2))
        data = _with_drop_one(data, dropped)
    caption = [f"{fitted}. Added in order, a term gets credit only for what those above it left."]
    if last:
        caption.append("Dropped last, it gets credit only for what no other term supplies.")
    elif any(step.p is not None for step in steps):
        caption.append("drop_one = true adds a test that does not depend on the order.")
    method = [gap_sentence(study.data, study.runs[name])]
    if any(step.p is not None for step in steps):
        method.insert(0, "The tests are chi-square.")
    if study.data.groups is not None:
        caption.append(
            "The chi-square tests are withheld, as they cannot allow for groups of related rows."
        )
    method += [note.text for note in lacking if isinstance(note, Text)]
    return Table(
        "deviance",
        header,
        rows,
        data,
        sentences(caption, cut),
        spans=spans,
        method=sentences(method),
        is_detail=len(steps) - 1 > MOST_BARS,
    )


def _largest(
    steps: list[DevianceStep], dropped: list[DevianceStep], most: int
) -> list[DevianceStep]:
    """The terms that remove the most deviance, whether added or dropped, in their own order."""
    last = {step.term: step.deviance or 0 for step in dropped}
    ranked = sorted(steps, key=lambda step: -max(step.deviance or 0, last.get(step.term, 0)))
    return [step for step in steps if step in ranked[:most]]


def _table_steps(
    steps: list[DevianceStep], dropped: list[DevianceStep]
) -> tuple[list[DevianceStep], str]:
    """The steps that a table has room for, and a sentence if that is not all."""
    if len(steps) <= MOST_TABLE_ROWS:
        return steps, ""
    terms = _largest(steps[1:], dropped, MOST_TERMS_IN_A_LONG_TABLE)
    return [steps[0], *terms], (
        f"Of {len(steps) - 1:,} terms, the {len(terms)} with the most deviance are shown; the CSV "
        "file has them all."
    )


def _test_cells(step: DevianceStep | None) -> list[str]:
    return [fixed(step.deviance if step else None, 2), p_value(step.p if step else None)]


def _figure(
    study: Findings, name: str, steps: list[DevianceStep], dropped: list[DevianceStep], fitted: str
) -> Figure:
    shown, last = _largest(steps, dropped, MOST_BARS), {step.term: step for step in dropped}
    tests = [(ADDED, step) for step in shown]
    tests += [(DROPPED, last[step.term]) for step in shown if step.term in last]
    bars = pd.DataFrame(
        {
            "model": study.label(name),
            "row": step.label,
            "kind": kind,
            "value": step.deviance,
            "text": fixed(step.deviance, 1),
            "df": step.df,
            "p": p_value(step.p),
        }
        for kind, step in tests
    )
    colour = look_of(study).colour_of(study.label(name))
    chart = bar_chart(
        bars,
        "Deviance that the term removes",
        {ADDED: hex_code(tint(colour, 0.4)), DROPPED: colour},
        {"row": "Term", "kind": "Test", "text": "Deviance", "df": "Degrees of freedom", "p": "p"},
    )
    caption = [f"The deviance that each term removes ({fitted})."]
    if last:
        caption.append("Where its two bars differ, a term overlaps with others.")
    else:
        caption.append("A term gets credit only for what earlier terms left.")
    if _needed_terms(dropped):
        caption.append("A term clearly adds if, dropped last, its p is under 0.05 by Holm's rule.")
    if len(shown) < len(steps):
        caption.append(f"The largest {len(shown)} of {len(steps):,} terms are shown.")
    data = pd.DataFrame(map(vars, steps))[["term", "deviance", "p"]]
    if last:
        data = _with_drop_one(data, dropped)
    return Figure(
        "deviance",
        chart,
        data,
        sentences(caption),
        "Bars of the deviance that each term removes.",
        finding=_needed_terms(dropped),
    )


def _with_drop_one(data: pd.DataFrame, dropped: list[DevianceStep]) -> pd.DataFrame:
    return data.assign(
        drop_one_deviance=data.term.map({step.term: step.deviance for step in dropped}),
        drop_one_p=data.term.map({step.term: step.p for step in dropped}),
    )


def _needed_terms(dropped: list[DevianceStep]) -> str:
    """The terms that the others cannot replace, allowing for the number of tests."""
    adjusted = holm(np.array([step.p for step in dropped], dtype=float))
    if np.isnan(adjusted).all():
        return ""
    needed = [step for step, p in zip(dropped, adjusted, strict=True) if p < 0.05]
    if not needed:
        return "No term clearly adds to the others."
    if len(needed) > MOST_NAMED:
        return f"{len(needed)} of the {len(dropped)} terms clearly add to the others."
    names = listing((step.label for step in sorted(needed, key=lambda s: s.p or 0)), "or")
    return f"The fit is clearly worse without {names}."


def _drop_one(steps: list[DevianceStep], fitted: str) -> Table:
    shown, cut = _table_steps(steps, [])
    rows = [
        [
            step.label,
            fixed(step.df, 0),
            fixed(step.residual_deviance, 2),
            fixed(step.aic, 2),
            fixed(step.deviance, 2),
            p_value(step.p),
        ]
        for step in shown
    ]
    return Table(
        "drop-one",
        ["Term dropped", "Df", "Deviance", "AIC", "Rise in deviance", "p"],
        rows,
        pd.DataFrame(map(vars, steps)),
        f"{fitted}, with each term dropped from the full model in turn. Order does not matter "
        f"here. A term that is part of an interaction stays in. {cut}".strip(),
    )
