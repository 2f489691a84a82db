"""Predicted probabilities against what happened."""

from collections.abc import Iterator

import pandas as pd

from fitbook.charts.lines import calibration_axis, calibration_panel
from fitbook.charts.old_theme import panel_width
from fitbook.charts.panel import panel_figure
from fitbook.document import Block, Figure, Table, Text
from fitbook.evaluate.calibration import calibration_bins, calibration_scores
from fitbook.findings import Findings
from fitbook.scoring.calibration import MEASURES, NEAR_CERTAIN
from fitbook.spec.views import Calibration
from fitbook.views.common import by_model, positive_name, rows_phrase, sentences, with_probabilities
from fitbook.words import decimals, fixed, listing, span

FAULTS = {
    "extreme": "too extreme",
    "timid": "not extreme enough",
    "backward": "in the wrong order",
    "high": "too high on average",
    "low": "too low on average",
}


def show(study: Findings, view: Calibration) -> Iterator[Block]:
    names, lacking = with_probabilities(study, view)
    if names and study.data.task == "binary":
        table = calibration_scores({name: study.scores[name][study.shown_part] for name in names})
        yield Text(sentences(_findings(study, table)))
        yield _table(study, table)
    if names:
        yield _figure(study, names, view.bins)
    yield from lacking


def _findings(study: Findings, table: pd.DataFrame) -> Iterator[str]:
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
    caption = sentences(_table_caption(study, table))
    return Table(
        "calibration-scores", header, rows, table, caption, spans=spans, is_supplement=True
    )


def _ideal(measure: str) -> int:
    return 0 if measure == "calibration_intercept" else 1


def _table_caption(study: Findings, table: pd.DataFrame) -> Iterator[str]:
    yield (
        f"Calibration of the probability of {positive_name(study)} on {rows_phrase(study)}. A "
        "slope under 1 means that the probabilities are too extreme. An intercept under 0, or a "
        "ratio under 1, means that they are too high."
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


def _figure(study: Findings, names: list[str], bins: int | None) -> Figure:
    tables = {name: calibration_bins(study.scored(name), bins) for name in names}
    # On shared axes, one model's large probabilities would press a rare outcome's into a corner.
    axes = {name: calibration_axis(table) for name, table in tables.items()}
    data, size = by_model(tables), panel_width(len(names), 4, 220)
    panels = []
    for name in names:
        brier = f"Brier score {decimals(study.scores[name][study.shown_part]['brier'])}"
        panels.append(calibration_panel(tables[name], axes[name], size, study.label(name), brier))
    event = "the predicted class" if study.data.positive is None else positive_name(study)
    caption = [
        f"The predicted probability of {event} against how often it was true, with 95% intervals, "
        f"for {rows_phrase(study)} in bins of about equal size. Equal probabilities share a bin. "
        "Those that can be taken at face value lie on the diagonal."
    ]
    if len(names) > 1:
        caption.append("Each panel has its own axes.")
    if rooted := [study.label(name) for name in names if axes[name].is_root]:
        caption.append(f"A square-root scale spreads the small probabilities of {listing(rooted)}.")
    if study.shown_part == "folds":
        caption.append("The Brier score is the mean over all the folds.")
    return panel_figure(
        "calibration", panels, data, sentences(caption), "Calibration of each model."
    )
