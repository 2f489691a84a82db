"""Predicted probabilities against what happened."""

from collections.abc import Iterator
from itertools import product

import pandas as pd
from scipy.special import ndtri

from fitbook.charts.calibration import calibration_chart, is_crowded
from fitbook.document import Block, Figure, Table
from fitbook.evaluate.calibration import calibration_bins, calibration_scores
from fitbook.findings import Findings
from fitbook.scoring.calibration import MEASURES, NEAR_CERTAIN
from fitbook.spec.views import Calibration
from fitbook.views.shared.models import look_of, with_probabilities
from fitbook.views.shared.phrases import positive_name, rows_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled
from fitbook.words import decimals, fixed, listing, span

FAULTS = {
    "extreme": "too extreme",
    "timid": "not extreme enough",
    "backward": "in the wrong order",
    "high": "too high on average",
    "low": "too low on average",
}
# For one model and for several, the gravest fault first.
HEADLINES = {
    "backward": ("{} has its probabilities backward.", "{} have their probabilities backward."),
    "extreme": ("{} is too sure of itself.", "{} are too sure of themselves."),
    "timid": ("{} is not sure enough of itself.", "{} are not sure enough of themselves."),
    "high": (
        "{} gives probabilities that are too high.",
        "{} give probabilities that are too high.",
    ),
    "low": ("{} gives probabilities that are too low.", "{} give probabilities that are too low."),
}
MIXED_FAULTS = ("", "{} give probabilities that are off.")


def show(study: Findings, view: Calibration) -> Iterator[Block]:
    names, lacking = with_probabilities(study, view)
    if names and study.data.task == "binary":
        table = calibration_scores({name: study.scores[name][study.shown_part] for name in names})
        yield _figure(study, names, view.bins, _finding(study, table))
        yield _table(study, table)
    elif names:
        yield _figure(study, names, view.bins, "")
    yield from lacking


def _finding(study: Findings, table: pd.DataFrame) -> str:
    """The faults that still show once the intervals allow for the number of tests."""
    if study.shown_part == "train":
        return ""
    widening = ndtri(0.025 / (2 * len(table))) / ndtri(0.025)
    wide = table.set_index("model")
    for measure, end in product(MEASURES, ("low", "high")):
        wide[f"{measure}_{end}"] += (widening - 1) * (wide[f"{measure}_{end}"] - wide[measure])
    faults = calibration_scores(wide.to_dict("index"))
    faulty = faults[(faults.spread.fillna("") != "") | (faults.level.fillna("") != "")]
    shared = [f for f in HEADLINES if ((faulty.spread == f) | (faulty.level == f)).all()]
    of_one, of_several = HEADLINES[shared[0]] if shared else MIXED_FAULTS
    if len(faulty) > 2:
        some = "All" if len(faulty) == len(table) else f"{len(faulty)} of the"
        return of_several.format(f"{some} {len(table)} models")
    names = listing(map(study.label, faulty.model))
    return (of_one if len(faulty) == 1 else of_several).format(names) if names else ""


def _judgements(study: Findings, table: pd.DataFrame) -> Iterator[str]:
    if study.shown_part == "train":
        yield "No rows are held out, and a model's own training rows cannot show its calibration."
        return
    unshown, unjudged = [], []
    for row in table.itertuples():
        label = study.label(row.model)
        if faults := [FAULTS[fault] for fault in (row.spread, row.level) if fault]:
            yield f"{label} gives probabilities that are {listing(faults)}."
        elif pd.isna(row.calibration_slope_low):
            unjudged.append(label)
        else:
            unshown.append(label)
    if unshown:
        yield (
            f"No miscalibration is shown for {listing(unshown)}, though the intervals say how "
            "much could have been missed."
        )
    if unjudged:
        yield f"These rows cannot show whether the probabilities of {listing(unjudged)} are right."


def _table(study: Findings, table: pd.DataFrame) -> Table:
    rows = []
    for record in table.to_dict("records"):
        cells = [study.label(record["model"])]
        for measure in MEASURES:
            low, high = record[f"{measure}_low"], record[f"{measure}_high"]
            digits = 3 if {round(low, 2), round(high, 2)} & {_ideal(measure)} else 2
            cells += [fixed(record[measure], 2), span(low, high, digits)]
        rows.append(cells)
    header = ["Model", *["Estimate", "95% interval"] * len(MEASURES)]
    spans = [("", 1), ("Slope", 2), ("Intercept", 2), ("Observed / expected", 2)]
    caption = sentences(_table_caption(study, table), _judgements(study, table))
    return Table(
        "calibration-scores",
        header,
        rows,
        table,
        caption,
        spans=spans,
        is_supplement=True,
        is_detail=True,
    )


def _ideal(measure: str) -> int:
    return 0 if measure == "calibration_intercept" else 1


def _table_caption(study: Findings, table: pd.DataFrame) -> Iterator[str]:
    yield (
        f"Calibration of the probability of {positive_name(study)} on {rows_phrase(study)}. A "
        "slope under 1 means that the probabilities are too extreme. A ratio under 1 means that "
        "they are too high on average, as does an intercept under 0 where the slope is near 1."
    )
    if study.data.groups is not None:
        yield "The intervals allow for the groups."
    probabilities = (study.scored(name).scores[:, study.data.positive] for name in table.model)
    if any(each.min() == 0 or each.max() == 1 for each in probabilities):
        yield (
            f"For the slope and intercept, exactly 0 and 1 count as {NEAR_CERTAIN} and "
            f"{1 - NEAR_CERTAIN}, or as the model's most extreme other value if that is beyond."
        )
    if table.calibration_slope.isna().any():
        yield "A slope is undefined when the probabilities are all equal or separate the classes."


def _figure(study: Findings, names: list[str], bins: int | None, finding: str) -> Figure:
    data = by_model({name: calibration_bins(study.scored(name), bins) for name in names})
    look, part = look_of(study), study.shown_part
    briers = {study.label(name): study.scores[name][part]["brier"] for name in names}
    scores = {label: f"Brier {decimals(each and round(each, 5))}" for label, each in briers.items()}
    barred = look.recommended if look.recommended in scores else study.label(names[0])
    event = "the predicted class" if study.data.positive is None else positive_name(study)
    caption = [
        f"The probability given to {event} against how often it was true, for "
        f"{rows_phrase(study)}. Honest probabilities lie on the diagonal. Bars are 95% intervals "
        f"for {barred}."
    ]
    if is_crowded(data):
        caption.append("The axes have a square-root scale.")
    method = ["Each dot is a bin. Bins are of about equal size, and equal probabilities share one."]
    if part == "folds":
        method.append("The Brier score is the mean over all the folds.")
    return Figure(
        "calibration",
        calibration_chart(labelled(study, data), scores, look, barred),
        data,
        sentences(caption),
        "A line for each model, of observed shares against predicted probabilities.",
        finding=finding,
        method=sentences(method),
    )
