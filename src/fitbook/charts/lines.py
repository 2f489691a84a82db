"""Curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fitbook.charts.legends import Entry
from fitbook.charts.old_theme import DASHES, GREY, INK
from fitbook.charts.panel import Axis, Layer, Panel, marks, panel, paths, share_axis, stacked
from fitbook.words import decimals, significant

MOST_TOOLTIPS = 60


@dataclass(frozen=True)
class Series:
    name: str
    x: Any
    y: Any
    colour: str = INK
    dash: str = "solid"
    shape: str = ""  # Of the dots, if they are to be seen.

    @property
    def entry(self) -> Entry:
        return Entry(self.name, self.colour, self.dash)


def curves(series: Sequence[Series], x_names: Sequence[str] | None = None) -> list[Layer]:
    """A line for each series, with tooltips along it."""
    layers = []
    for each in series:
        x, y = np.asarray(each.x, dtype=float), np.asarray(each.y, dtype=float)
        layers.append(paths([(x, y)], color=each.colour, strokeDash=DASHES[each.dash]))
        step = 1 if each.shape else -(-len(x) * len(series) // MOST_TOOLTIPS)
        tips = [
            f"{each.name}: {decimals(b)} at {x_names[int(a)] if x_names else significant(a, 3)}"
            for a, b in zip(x[::step], y[::step], strict=True)
        ]
        look = (
            {"shape": each.shape, "size": 28, "opacity": 1}
            if each.shape
            else {"size": 70, "opacity": 0}
        )
        layers.append(
            marks(
                "point",
                {"x": x[::step], "y": y[::step], "tip": tips},
                filled=True,
                color=each.colour,
                **look,
            )
        )
    return layers


def guide(x: Sequence[float], y: Sequence[float]) -> Layer:
    """A faint line to judge a curve against."""
    return paths([(x, y)], color="#a9afb7", strokeWidth=1, strokeDash=[3, 3])


def ringed(x: Any, y: Any) -> Layer:
    return marks("point", {"x": x, "y": y}, size=110, stroke=INK, strokeWidth=1.1, opacity=1)


@dataclass(frozen=True)
class CalibrationAxis(Axis):
    is_root: bool = False  # A log scale would have no room for an observed share of 0.

    def encoding(self, field: str, length: int) -> dict[str, Any]:
        encoding = super().encoding(field, length)
        if self.is_root:
            encoding["scale"]["type"] = "sqrt"
        return encoding


def calibration_axis(bins: pd.DataFrame) -> CalibrationAxis:
    """One that holds every bin, on a square-root scale if most would crowd at the bottom."""
    values = bins[["predicted", "observed", "low", "high"]].to_numpy()
    top = float(np.nanmax(values))
    if bins.predicted.median() >= top / 6:
        low, high = Axis.around("", values).domain
        return CalibrationAxis(None, (max(low, -0.02 * top), min(high, 1.02)))
    ticks = [float(f"{top * share:.1g}") for share in (0, 0.05, 0.3, 0.8)]
    return CalibrationAxis(None, (0, 1.05 * max(top, *ticks)), ticks=ticks, is_root=True)


def calibration_panel(
    bins: pd.DataFrame, axis: Axis, size: int, title: str, subtitle: str
) -> Panel:
    tips = [
        f"{row.rows} rows: predicted {decimals(row.predicted)}, observed {decimals(row.observed)}"
        for row in bins.itertuples()
    ]
    layers = [
        guide(axis.domain, axis.domain),
        marks("rule", {"x": bins.predicted, "y": bins.low, "y2": bins.high}, color=GREY),
        marks(
            "circle",
            {"x": bins.predicted, "y": bins.observed, "tip": tips},
            color=INK,
            size=30,
            opacity=1,
        ),
    ]
    x, y = replace(axis, title="Predicted"), replace(axis, title="Observed")
    return panel(layers, x, y, (size, size), title, subtitle)


def threshold_series(table: pd.DataFrame) -> list[Series]:
    return [
        Series("Precision", table.threshold, table.precision),
        Series("Recall", table.threshold, table.recall, GREY, "dashed"),
    ]


def threshold_panel(
    table: pd.DataFrame, used: float, width: int, title: str, top_cost: float, *, movable: bool
) -> Panel:
    """The curves over the confusion counts at one threshold, which a slider may move."""
    steps = np.where(table.threshold == used, -1, (table.threshold * 100).round())
    here = (
        f"datum.step === (threshold === {used!r} || round(threshold * 100) / 100 === {used!r} ? "
        "-1 : round(threshold * 100))"
    )

    def cursor(top: float) -> Layer:
        line = {"x": table.threshold, "y": 0, "y2": top, "step": steps}
        return marks("rule", line, where=here, color=INK, strokeWidth=1)

    has_cost, hidden = "cost" in table, Axis(None, (0, 1), hidden=True)
    x = Axis("Threshold", (0, 1), ticks=(0, 0.25, 0.5, 0.75, 1))
    upper_x = Axis(None, x.domain, ticks=x.ticks) if has_cost else x
    layers = [*curves(threshold_series(table)), cursor(1)]
    parts = [panel(layers, upper_x, share_axis("Share", grid=True), (width, 100), title)]
    if has_cost:
        layers = [*curves([Series("Cost", table.threshold, table.cost)]), cursor(top_cost)]
        parts.append(panel(layers, x, Axis("Cost per row", (0, top_cost), grid=True), (width, 70)))
    counts = [
        f"At {significant(row.threshold, 3)}:\n{row.true_positives:,} true and "
        f"{row.false_positives:,} false positives"
        f"\n{row.true_negatives:,} true and {row.false_negatives:,} false negatives"
        for row in table.itertuples()
    ]
    said = {"x": 0, "y": 1, "text": counts, "step": steps}
    text = marks(
        "text", said, where=here, align="left", baseline="top", lineBreak="\n", lineHeight=14
    )
    parts.append(panel([text], hidden, hidden, (width, 42)))
    if not movable:
        return stacked(parts, {"name": "threshold", "value": used})
    slider = {"input": "range", "min": 0, "max": 1, "step": 0.01, "name": "Threshold "}
    return stacked(parts, {"name": "threshold", "value": used, "bind": slider})
