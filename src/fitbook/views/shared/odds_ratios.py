"""The figure of the view `coefficients`: odds ratios, or a linear model's estimates."""

import math
from typing import Any

import numpy as np
import pandas as pd

from fitbook.charts.dots import dot_chart
from fitbook.charts.text import isolated
from fitbook.document import Figure
from fitbook.explain.coefficients import Summary, tabled_fit
from fitbook.explain.names import INTERCEPT, reference_levels
from fitbook.explain.odds import strongest, with_odds_ratios
from fitbook.findings import Findings
from fitbook.scoring.paired import holm
from fitbook.views.shared.models import look_of
from fitbook.views.shared.phrases import class_phrase, positive_name, sentences
from fitbook.words import decimals, fixed, listing, significant

MOST_ROWS, MOST_WITHOUT_ESTIMATES = 14, 3
WIDEST_RATIO = 1000  # The axis ends here, or at its inverse.
WORKING_COLUMNS = ["is_indicator", "step", "strength"]


def coefficients_figure(
    study: Findings, name: str, table: pd.DataFrame, method: str
) -> Figure | None:
    """`table` is from `coefficient_table`. None if no term has a finite estimate."""
    summary, terms = study.summaries[name], table[table.term != INTERCEPT]
    if summary.scale == "log_odds":
        terms = with_odds_ratios(terms, terms.step)
        drawn = ["odds_ratio", "odds_ratio_low", "odds_ratio_high"]
    else:
        drawn = ["effect", "effect_low", "effect_high"]
        terms = terms.assign(unit=terms.step)
        terms[drawn] = terms[["estimate", "low", "high"]].mul(terms.step, axis=0)
    shown, how = picked(summary, terms, MOST_ROWS)
    if shown.estimate.isna().all():
        return None
    dots = shown[drawn].set_axis(["value", "low", "high"], axis=1)
    dots["model"] = study.label(name)
    dots["row"] = [_row_label(study, each) for each in shown.to_dict("records")]
    dots["text"] = [
        "not finite" if is_separated else _text(summary, row.value, row.low, row.high)
        for is_separated, row in zip(shown.separated, dots.itertuples(), strict=True)
    ]
    ends = dots[["value", "low", "high"]].to_numpy()
    ticks = _log_ticks(ends) if summary.scale == "log_odds" else None
    title = _axis_title(study, name)
    chart = dot_chart(
        dots, look_of(study), "Term", title, reference=1 if ticks else 0, log_ticks=ticks
    )
    caption = list(_reading(study, name, has_intervals=bool(dots.low.notna().any())))
    if ticks and ((ends < ticks[0]) | (ends > ticks[-1])).any():
        caption.append("Marks stop at the ends of the axis.")
    if len(shown) < len(terms):
        caption.append(f"{len(shown)} of {len(terms):,} coefficients are shown.")
    return Figure(
        "odds-ratios" if ticks else "estimates",
        chart,
        terms.drop(columns=WORKING_COLUMNS),
        sentences(caption),
        f"A dot for each term of {study.label(name)}. {title}.",
        finding=_finding(study, name, terms),
        method=sentences(
            "A number's step is the largest power of ten within two standard deviations.",
            how,
            method,
        ),
    )


def picked(summary: Summary, table: pd.DataFrame, most: int) -> tuple[pd.DataFrame, str]:
    """The rows that most deserve the room, and how they were picked if that is not all."""
    empty = table[table.estimate.isna()]
    left_out = empty.index.difference(strongest(empty, MOST_WITHOUT_ESTIMATES).index)
    shown = strongest(table.drop(left_out), most)
    if len(shown) == len(table):
        return shown, ""
    if summary.coefficients[0].std_error is None:
        rule = "the largest effects for a standard deviation"
    elif all(np.isfinite(each.p or 0) for each in summary.coefficients):
        rule = "the smallest p-values"
    else:
        rule = "the smallest p-values (a term that has none is tested alone)"
    how = f"Shown are the {len(shown)} of {len(table):,} coefficients with {rule}."
    if len(left_out):
        kept = shown.estimate.isna().sum()
        how += f" They include {kept} of the {len(empty):,} that have no finite estimate."
    return shown, how


def odds_texts(ratio: float, low: float, high: float, digits: int) -> tuple[str, str]:
    """An odds ratio and its interval, with more digits if these would not tell them apart."""
    if ratio > low:
        digits = max(digits, math.ceil(-math.log10(ratio - low)))

    def text(value: float) -> str:
        if not 1e-5 <= value < 1e6:
            return f"{value:.1e}".replace("-", "−")
        if value >= 100 or (value >= 10 and digits <= 2):
            return fixed(float(f"{value:.3g}"), 0) if value >= 1000 else significant(value, 3)
        return significant(value, 2) if value < 10 ** (1 - digits) else fixed(value, digits)

    return text(ratio), "" if np.isnan(low) else f"{text(low)} to {text(high)}"


def _text(summary: Summary, value: float, low: float, high: float) -> str:
    if np.isnan(value):
        return "aliased"
    if summary.scale == "log_odds":
        middle, interval = odds_texts(value, low, high, 2)
    else:
        middle = decimals(value)
        interval = "" if np.isnan(low) else f"{decimals(low)} to {decimals(high)}"
    return f"{middle} ({interval})" if interval else middle


def _row_label(study: Findings, term: dict[Any, Any]) -> str:
    label = isolated(term["label"])
    if not term["is_indicator"]:
        label = f"{label}, per\u00a0{significant(term['step'], 1)}"
    if study.data.positive is None:
        label = f"{class_phrase(study, study.data.labels.index(term['class']))}: {label}"
    return label


def _log_ticks(ratios: Any) -> list[float]:
    """Round ratios on both sides of 1, whose first and last take in all but the extreme."""
    low = max(min(np.nanmin(ratios), 0.9), 1 / WIDEST_RATIO)
    high = min(max(np.nanmax(ratios), 1.1), WIDEST_RATIO)
    if high / low < 3:
        ticks = [0.25, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3]
    else:
        steps = (1, 2, 5) if high / low < 1000 else (1,)
        ticks = [float(f"{step}e{power}") for power in range(-3, 4) for step in steps]
    first, last = max(t for t in ticks if t <= low), min(t for t in ticks if t >= high)
    return [tick for tick in ticks if first <= tick <= last]


def _axis_title(study: Findings, name: str) -> str:
    scale = study.summaries[name].scale
    if scale == "margin":
        return "Change in the weighted sum"
    if study.data.positive is not None:
        if scale == "share":
            return f"Change in the share of {positive_name(study)}"
        return f"Odds ratio for {positive_name(study)} (log scale)"
    if scale == "share":
        return "Change in the share of the class"
    return f"Odds ratio against {class_phrase(study, reference_class(study, name))} (log scale)"


def reference_class(study: Findings, name: str) -> int:
    """The class that has no coefficients of its own."""
    own = {each.of_class for each in study.summaries[name].coefficients}
    return int(min(set(tabled_fit(study.runs[name]).order.tolist()) - own))


def _reading(study: Findings, name: str, *, has_intervals: bool) -> list[str]:
    label, scale = study.label(name), study.summaries[name].scale
    said = [f"{label}: each term's effect with the others held fixed."]
    if has_intervals:
        said.append("Lines are 95% intervals.")
    if _has_products(study, name):
        said.append("A term that is also in a product or a power cannot be read alone.")
    if study.data.positive is None:
        said.append("The class is in quotes.")
    references = reference_levels(study.data, tabled_fit(study.runs[name]))
    if references and scale != "margin":
        said.append(f"Levels are compared with {listing(references, most=4)}.")
    return said


def _has_products(study: Findings, name: str) -> bool:
    columns = tabled_fit(study.runs[name]).encoder.columns_
    return any(len(product) > 1 or product[0].power > 1 for product in columns)


def _finding(study: Findings, name: str, terms: pd.DataFrame) -> str:
    """The clearest odds ratio, if it survives Holm's correction and means something alone."""
    summary = study.summaries[name]
    has_enough_events = summary.figures.get("events_per_coefficient", 0) >= 10
    if study.data.positive is None or _has_products(study, name) or not has_enough_events:
        return ""
    clear = terms[holm(terms.p.to_numpy()) < 0.05]
    if clear.empty:
        return ""
    term = clear.loc[clear.strength.idxmax()]
    ratio = odds_texts(term.odds_ratio, term.odds_ratio_low, term.odds_ratio_high, 2)[0]
    odds = f"{ratio} times the odds of {positive_name(study)}"
    if term.is_indicator:
        return f"Rows with “{term.label}” have {odds}."
    return f"A rise of {significant(term.step, 1)} in {term.label} goes with {odds}."
