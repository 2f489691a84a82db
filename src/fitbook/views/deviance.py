"""The analysis of deviance."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.panel import panel_figure
from fitbook.charts.rows import bars
from fitbook.document import Block, Figure, Table
from fitbook.explain.coefficients import tabled_fit
from fitbook.explain.deviance import DevianceStep, deviance_steps
from fitbook.explain.notes import gap_sentence
from fitbook.findings import Findings
from fitbook.scoring.paired import holm
from fitbook.spec.views import Deviance
from fitbook.views.common import able, first_rows, sentences
from fitbook.words import count, fixed, listing, p_value

MOST_BARS = 20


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
        yield _table(study, name, steps, dropped, fitted)
        yield _figure(steps[1:], dropped[1:], fitted)
        if view.drop_one:
            yield _drop_one(dropped, fitted)
    yield from lacking


def _is_quick_to_drop(steps: list[DevianceStep], rows: int) -> bool:
    """Whether a fit for each term is worth the wait unasked. The limit is about a second."""
    coefficients = sum(step.df or 0 for step in steps)
    return len(steps) * rows * (coefficients**2 + 500) <= 2e9


def _table(
    study: Findings, name: str, steps: list[DevianceStep], dropped: list[DevianceStep], fitted: str
) -> Table:
    last = {step.term: step for step in dropped}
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
        for step in steps
    ]
    data, spans = pd.DataFrame(map(vars, steps)), [("", 4), ("Added in order", 2)]
    if last:
        header += ["Deviance", "p"]
        spans.append(("Dropped last", 2))
        data["drop_one_deviance"] = data.term.map({t: step.deviance for t, step in last.items()})
        data["drop_one_p"] = data.term.map({term: step.p for term, step in last.items()})
    shown, rest = first_rows(rows)
    caption = sentences(
        f"{fitted}. Added in order, a term gets credit only for what those above it left, so the "
        "order matters.",
        "Dropped last, it does not."
        if last
        else "drop_one = true adds a test that is fair to all.",
        "The chi-square tests are withheld, as they cannot allow for groups of related rows."
        if study.data.groups is not None
        else "The tests are chi-square.",
        gap_sentence(study.data, study.runs[name]),
        rest,
    )
    return Table("deviance", header, shown, data, caption, spans=spans)


def _test_cells(step: DevianceStep | None) -> list[str]:
    return [fixed(step.deviance if step else None, 2), p_value(step.p if step else None)]


def _figure(steps: list[DevianceStep], dropped: list[DevianceStep], fitted: str) -> Figure:
    largest = sorted(steps, key=lambda step: -(step.deviance or 0))[:MOST_BARS]
    shown = [step for step in steps if step in largest]
    drops = [step.deviance for step in shown]
    tested = any(step.p is not None for step in steps)
    chart = bars(
        [step.label for step in shown],
        drops,
        [fixed(drop, 1) for drop in drops],
        "Drop in deviance",
        290,
        solid=[not tested or (step.p is not None and step.p < 0.05) for step in shown],
    )
    caption = sentences(
        f"The deviance that each term removes, in the order added ({fitted}).",
        "Dark bars have p < 0.05." if tested else "",
        _needed_terms(dropped),
        f"The {MOST_BARS} largest are shown." if len(steps) > MOST_BARS else "",
    )
    data = pd.DataFrame(map(vars, steps))[["term", "deviance", "p"]]
    return panel_figure("deviance", [chart], data, caption, "The drop in deviance from each term.")


def _needed_terms(dropped: list[DevianceStep]) -> str:
    """The terms that the others cannot replace, allowing for the number of tests."""
    adjusted = holm(np.array([step.p for step in dropped], dtype=float))
    if np.isnan(adjusted).all():
        return ""
    needed = [step for step, p in zip(dropped, adjusted, strict=True) if p < 0.05]
    if not needed:
        return "No term clearly adds to the others."
    names = listing((step.label for step in sorted(needed, key=lambda s: s.p or 0)), most=6)
    return f"Whatever the order, the fit is clearly worse without {names}."


def _drop_one(steps: list[DevianceStep], fitted: str) -> Table:
    rows, rest = first_rows(
        [
            [
                step.label,
                fixed(step.df, 0),
                fixed(step.residual_deviance, 2),
                fixed(step.aic, 2),
                fixed(step.deviance, 2),
                p_value(step.p),
            ]
            for step in steps
        ]
    )
    return Table(
        "drop-one",
        ["Term dropped", "Df", "Deviance", "AIC", "Rise in deviance", "p"],
        rows,
        pd.DataFrame(map(vars, steps)),
        f"{fitted}, with each term dropped from the full model in turn. Order does not matter "
        f"here. A term that is part of an interaction stays in.{rest}",
    )
