"""R's summary of a regression, and a perceptron's weights."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fitbook.document import Block, Table, Text
from fitbook.explain.coefficients import Summary, tabled_fit
from fitbook.explain.names import INTERCEPT, reference_levels
from fitbook.explain.notes import estimator_notes, gap_sentence
from fitbook.explain.odds import coefficient_table, with_odds_ratios
from fitbook.findings import Findings
from fitbook.spec.views import Coefficients
from fitbook.views.shared.models import able, leading
from fitbook.views.shared.odds_ratios import (
    WORKING_COLUMNS,
    coefficients_figure,
    odds_texts,
    picked,
    reference_class,
)
from fitbook.views.shared.phrases import positive_name, sentences
from fitbook.views.shared.tables import MOST_TABLE_ROWS
from fitbook.words import (
    NOT_APPLICABLE,
    count,
    decimals,
    fixed,
    listing,
    p_clause,
    p_value,
    significant,
)

MOST_MAIN_FIGURES = 2


def show(study: Findings, view: Coefficients) -> Iterator[Block]:
    names, lacking = able(study, view, study.summaries.get, "coefficients")
    others = sentences(note.text for note in lacking if isinstance(note, Text))
    leaders = leading(study, names, MOST_MAIN_FIGURES)
    for name in names:
        run, found = study.runs[name], study.summaries[name]
        numbers = coefficient_table(study.data, tabled_fit(run), found)
        gaps = gap_sentence(study.data, run) if _is_tested(found) else ""
        figure = coefficients_figure(study, name, numbers, gaps)
        yield replace(_table(study, name, numbers), is_detail=True, method=others)
        # A note that followed the figure would join its caption, and be lost with only = "table".
        for note in estimator_notes(study.data, tabled_fit(run)):
            yield Text(f"{study.label(name)}: {note.message}", "note")
        if figure:
            yield replace(figure, is_detail=name not in leaders)
    if not names:
        yield from lacking


def _is_tested(found: Summary) -> bool:
    return found.coefficients[0].std_error is not None


def _table(study: Findings, name: str, numbers: pd.DataFrame) -> Table:
    found, is_multiclass = study.summaries[name], study.data.positive is None
    numbers = numbers.sort_values(
        "class", key=lambda labels: labels.map(study.data.labels.index), kind="stable"
    )
    has_units = False
    if found.scale == "log_odds":
        # As in R, a ratio is for a rise of 1, unless 1 is far too little or too much to read.
        numbers = with_odds_ratios(numbers, numbers.step.mask(numbers.step.between(1, 100), 1))
        has_units = bool((numbers.unit != 1).any())
    shown, caption = numbers, [*_caption(study, name, found), _fit(found.figures)]
    if has_units:
        caption.append("An odds ratio is for a rise of 1, unless it says otherwise.")
    if numbers.separated.all():
        shown, caption = numbers[:0], [f"{study.label(name)}, whose classes are separated."]
    elif len(numbers) > MOST_TABLE_ROWS:
        shown, how = picked(found, numbers, MOST_TABLE_ROWS // 2)
        caption += [how, "The CSV file has them all."]
    header, rows = _header(study, found), []
    for label, each in zip(shown["class"], shown.itertuples(), strict=True):
        cells = [each.label, *_cells(each, found)]
        if is_multiclass:
            is_named = len(shown) < len(numbers) or each.term == INTERCEPT
            of_class = study.data.class_names[study.data.labels.index(label)]
            cells.insert(0, of_class if is_named else "")
        rows.append(cells + [NOT_APPLICABLE] * (len(header) - len(cells)))
    if not rows:
        cells = [*["All"] * is_multiclass, f"All {numbers.term.nunique():,} terms", "not finite"]
        rows.append(cells + [NOT_APPLICABLE] * (len(header) - len(cells)))
    data = numbers.drop(columns=WORKING_COLUMNS)
    words = (0, 1) if is_multiclass else (0,)
    return Table("coefficients", header, rows, data, sentences(caption), words)


def _header(study: Findings, found: Summary) -> list[str]:
    header = ["Class"] if study.data.positive is None else []
    header += ["Term", "Weight" if found.scale == "margin" else "Estimate"]
    if _is_tested(found):
        statistic = "z" if found.scale == "log_odds" and study.data.groups is None else "t"
        header += ["Std. error", statistic, "p"]
    if found.scale == "log_odds":
        header.append("Odds ratio")
    if _is_tested(found):
        header.append("95% interval")
    return header


def _cells(each: Any, found: Summary) -> list[str]:
    """For a row of the table of numbers, as far as it has any."""
    if each.separated:
        return ["not finite"]
    if np.isnan(each.estimate):
        return ["aliased"]
    cells, has_interval = [decimals(each.estimate, 4)], not np.isnan(each.std_error)
    if has_interval:
        cells += [decimals(each.std_error, 4), fixed(each.statistic, 2), p_value(each.p)]
    elif _is_tested(found):
        cells += ["withheld", NOT_APPLICABLE, NOT_APPLICABLE]
    interval = f"{decimals(each.low, 4)} to {decimals(each.high, 4)}"
    if found.scale == "log_odds":
        if each.term == INTERCEPT:  # Odds, at values that may be impossible, and not a ratio.
            return cells
        ratio, interval = odds_texts(each.odds_ratio, each.odds_ratio_low, each.odds_ratio_high, 3)
        cells.append(ratio if each.unit == 1 else f"{ratio}\nper {significant(each.unit, 1)}")
    return [*cells, interval] if has_interval else cells


def _caption(study: Findings, name: str, found: Summary) -> Iterator[str]:
    final, data = tabled_fit(study.runs[name]), study.data
    yield (
        f"{study.label(name)}, fitted to {count(len(final.train), 'training row')}, in the "
        "data's own units."
    )
    of = "each class" if data.positive is None else positive_name(study)
    if found.scale == "log_odds":
        if data.positive is None:
            against = data.class_names[reference_class(study, name)]
            yield f"Estimates are log odds of each class against {against}."
        else:
            yield f"Estimates are log odds of {of}."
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
    if _is_tested(found):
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
