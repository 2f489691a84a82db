"""Decision curves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.legends import Entry, legend
from fitbook.charts.old_theme import DASHES, GREY, INK, panel_width
from fitbook.charts.panel import Axis, Panel, panel, panel_figure, paths
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.curves import classes_drawn
from fitbook.evaluate.net_benefit import net_benefit_curve, threshold_grid, treat_all
from fitbook.evaluate.privacy import coarse_thresholds
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import NetBenefit
from fitbook.views.common import (
    by_model,
    positive_phrase,
    rows_phrase,
    sentences,
    with_probabilities,
)

LINES = (("Model", INK, "solid"), ("Treat all", GREY, "dashed"), ("Treat none", GREY, "dotted"))


def show(study: Findings, view: NetBenefit) -> Iterator[Block]:
    held = study.scored(study.baseline)
    if held.positive is None:
        yield Text("Net benefit applies to two classes only.", "note")
        return
    if not classes_drawn(held):
        yield Text(f"There is no curve, as only one class is among {rows_phrase(study)}.", "note")
        return
    if study.spec.private and len(held) < 2 * LEAST_PRIVATE_ROWS:
        yield Text("There are too few rows for a curve in a private report.", "note")
        return
    names, lacking = with_probabilities(study, view)
    if names:
        yield _figure(study, names, float(np.mean(held.truth == held.positive)))
    yield from lacking


def _figure(study: Findings, names: list[str], prevalence: float) -> Figure:
    # The default of 0.5 is nobody's choice, and would squeeze a rare outcome into a corner.
    is_chosen = study.spec.decision.threshold != 0.5
    in_use = max(study.predictions[name].threshold or 0 for name in names) if is_chosen else 0
    thresholds, width = threshold_grid(prevalence, in_use), panel_width(len(names), 3, 270)
    tables = {name: _curve(study, name, thresholds) for name in names}
    panels = [_panel(tables[n], thresholds, prevalence, width, study.label(n)) for n in names]
    caption = sentences(
        f"Net benefit on {rows_phrase(study)}: true positives for each row, less false positives "
        "weighted by the odds of the threshold (Vickers and Elkin, 2006).",
        positive_phrase(study),
        "A model is worth using at the thresholds where it lies above both treating all and "
        "treating none. Lines are cut off a little below zero.",
    )
    if study.spec.private:
        caption += (
            f" As this report is private, the thresholds drawn are at least {LEAST_PRIVATE_ROWS} "
            "rows apart."
        )
    keys = [legend([Entry(*line) for line in LINES])]
    alt = "Net benefit of each model by threshold."
    return panel_figure("net-benefit", panels, by_model(tables), caption, alt, keys)


def _curve(study: Findings, name: str, thresholds: Array) -> pd.DataFrame:
    if not study.spec.private:
        return net_benefit_curve(study.scored(name), thresholds)
    used = study.predictions[name].threshold or 0
    curve = net_benefit_curve(study.scored(name), np.union1d(thresholds, used))
    return coarse_thresholds(curve, used).loc[lambda kept: kept.threshold <= thresholds[-1]]


def _panel(
    table: pd.DataFrame, thresholds: Array, prevalence: float, width: int, title: str
) -> Panel:
    points = [
        (table.threshold, table.net_benefit),
        (thresholds, treat_all(prevalence, thresholds)),
        (thresholds[[0, -1]], [0, 0]),
    ]
    # Values far below the axis would take the digits that the visible ones need.
    layers = [
        paths([(x, np.maximum(y, -5 * prevalence))], color=ink, strokeDash=DASHES[dash], clip=True)
        for (x, y), (_, ink, dash) in zip(points, LINES, strict=True)
    ]
    y_axis = Axis("Net benefit", (-0.2 * prevalence, 1.05 * prevalence), grid=True)
    return panel(layers, Axis("Threshold", (0, thresholds[-1])), y_axis, (width, 150), title)
