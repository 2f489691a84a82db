"""R's summary of a regression, and a perceptron's weights."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.document import Block, Table, Text
from fitbook.explain.coefficients import Coefficient, Summary, coefficient_records, tabled_fit
from fitbook.explain.names import reference_levels
from fitbook.explain.notes import estimator_notes, gap_sentence
from fitbook.findings import Findings
from fitbook.spec.views import Coefficients
from fitbook.views.common import MOST_TABLE_ROWS, able, positive_name, sentences
from fitbook.words import (
    NOT_APPLICABLE,
    count,
    decimals,
    fixed,
    listing,
    p_clause,
    p_value,
    significant,
    when,
)


def show(study: Findings, view: Coefficients) -> Iterator[Block]:
    names, lacking = able(study, view, study.summaries.get, "coefficients")
    for name in names:
        found, final = study.summaries[name], tabled_fit(study.runs[name])
        many, tested = study.data.positive is None, found.coefficients[0].std_error is not None
        header = [
            *when(many, ["Class"]),
            "Term",
            "Weight" if found.scale == "margin" else "Estimate",
        ]
        statistic = "z" if found.scale == "log_odds" and study.data.groups is None else "t"
        header += when(tested, ["Std. error", statistic, "p"])
        header += when(found.scale == "log_odds", ["Odds ratio"]) + when(tested, ["95% interval"])
        ordered = sorted(found.coefficients, key=lambda each: each.of_class)
        rest = ""
        if len(ordered) > MOST_TABLE_ROWS:
            strongest = sorted(ordered, key=lambda each: -np.nan_to_num(abs(each.statistic or 0)))
            kept = {id(each) for each in strongest[: MOST_TABLE_ROWS // 2]}
            which = "with the smallest p-values" if tested else "that come first"
            rest = (
                f"Of {len(ordered):,} rows, the {len(kept)} {which} are shown; the CSV "
                "file has all."
            )
            ordered = [each for each in ordered if id(each) in kept]
        rows = []
        for each in ordered:
            of_class = study.data.class_names[each.of_class]
            cells = [
                *when(many, [when(rest or each.term == "(Intercept)", of_class)]),
                each.label,
                *_cells(each, found),
            ]
            rows.append(cells + [NOT_APPLICABLE] * (len(header) - len(cells)))
        data = pd.DataFrame(coefficient_records(study.data, found))
        caption = sentences(_caption(study, name, found), _fit(found.figures), rest)
        yield Table("coefficients", header, rows, data, caption, range(1 + many))
        for note in estimator_notes(study.data, final):
            yield Text(note.message[0].upper() + note.message[1:], "note")
    yield from lacking


def _cells(each: Coefficient, found: Summary) -> list[str]:
    if each.separated:
        return ["not finite"]
    if np.isnan(each.estimate):
        return ["aliased"]
    cells, odds = [decimals(each.estimate, 4)], found.scale == "log_odds"
    if each.std_error is None:
        return cells + when(odds, [_odds(each.estimate)])
    if np.isnan(each.std_error):
        return [*cells, "withheld"]
    cells += [decimals(each.std_error, 4), fixed(each.statistic, 2), p_value(each.p)]
    if not odds:
        return [*cells, f"{decimals(each.low, 4)} to {decimals(each.high, 4)}"]
    if each.term == "(Intercept)":  # Odds, at values that may be impossible, and not a ratio.
        return cells
    return [*cells, _odds(each.estimate), f"{_odds(each.low or 0)} to {_odds(each.high or 0)}"]


def _odds(log_odds: float) -> str:
    if abs(log_odds) > 13.8:
        return "> 1,000,000" if log_odds > 0 else "< 0.000001"
    ratio = float(np.exp(log_odds))
    return decimals(ratio) if ratio < 100 else significant(ratio, 3)


def _caption(study: Findings, name: str, found: Summary) -> Iterator[str]:
    final, data = tabled_fit(study.runs[name]), study.data
    yield (
        f"{study.label(name)}, fitted to {count(len(final.train), 'training row')}, in the "
        "data's own units."
    )
    of = "each class" if data.positive is None else positive_name(study)
    if found.scale == "log_odds":
        against = when(data.positive is None, f" against {data.class_names[final.order.min()]}")
        yield f"Estimates are log odds of {of}{against}."
        if found.figures:
            yield "The intervals are Wald's, for the odds ratios."
        else:
            yield "A penalised, weighted or target-encoded fit has no classical p-values."
    elif found.scale == "share":
        yield f"The outcome is 1 for {of} and 0 otherwise."
    elif data.positive is None:
        yield "The class with the largest weighted sum is predicted."
    else:
        yield f"It predicts {of} when the weighted sum is above 0."
    if found.scale == "log_odds":
        yield _events(found)
    if found.coefficients[0].std_error is not None:
        yield gap_sentence(data, study.runs[name])
        if data.groups is not None:
            groups = len(np.unique(data.groups[final.train]))
            if all(np.isnan(each.std_error or 0) for each in found.coefficients):
                yield f"With {count(groups, 'group')} of related rows, the tests are withheld."
            else:
                yield f"Standard errors allow for the {count(groups, 'group')} of related rows."
    references = reference_levels(data, final)
    if references and found.scale != "margin":
        yield f"Levels are compared with {listing(references, most=6)}."


def _events(found: Summary) -> str:
    events = found.figures.get("events_per_coefficient")
    if events is None or np.isnan(events):
        return ""
    said = f"The rarest class has {significant(events, 3)} rows (events) per coefficient"
    return f"{said}, which is few: expect inflated estimates." if events < 10 else f"{said}."


def _fit(figures: dict[str, float]) -> str:
    f = figures
    if "aic" in f:
        return (
            f"Deviance falls from {fixed(f['null_deviance'], 2)} on {f['df_null']:,} degrees of "
            f"freedom to {fixed(f['residual_deviance'], 2)} on {f['df_residual']:,}; AIC "
            f"{fixed(f['aic'], 2)}; McFadden's R² {fixed(f['mcfadden_r2'])}."
        )
    if "sigma" in f:
        return (
            f"Residual standard error {fixed(f['sigma'], 4)}; R² {fixed(f['r_squared'])} (adjusted "
            f"{fixed(f['adjusted_r_squared'])}); F = {fixed(f['f'], 2)} on {f['df_model']} and "
            f"{f['df_residual']:,} degrees of freedom"
        ) + ("." if np.isnan(f["p"]) else f", {p_clause(f['p'])}.")
    return ""
