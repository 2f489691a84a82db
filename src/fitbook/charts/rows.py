"""Charts with one row for each model, feature or term."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fitbook.arrays import Array, known_mean
from fitbook.charts.old_theme import GREY, INK, PALE, WHITE
from fitbook.charts.panel import Axis, Layer, Panel, marks, panel, paths
from fitbook.words import decimals, exact_span

ROW = 19


def dots(
    names: Sequence[str],
    values: Any,
    low: Any,
    high: Any,
    x: Axis,
    width: int,
    title: str = "",
    *,
    rows: int = 0,
    solid: Sequence[bool] | None = None,
    line_at: float | None = 0,
    band: tuple[float, float] | None = None,
) -> Panel:
    """A dot and an interval in each row. A dot is hollow where `solid` is false."""
    places = np.arange(len(names))
    tips = [
        f"{n}: {decimals(v)} ({exact_span(a, b)})"
        for n, v, a, b in zip(names, values, low, high, strict=True)
    ]
    fills = [INK if each else WHITE for each in solid or [True] * len(names)]
    layers = [
        marks("rule", {"x": low, "x2": high, "y": places}, color=INK, strokeWidth=1.3),
        marks(
            "point",
            {"x": values, "y": places, "fill": fills, "tip": tips},
            size=42,
            stroke=INK,
            strokeWidth=1.3,
            opacity=1,
        ),
    ]
    if band:
        box = {"x": band[0], "x2": band[1], "y": -0.5, "y2": len(names) - 0.5}
        layers.insert(0, marks("rect", box, color=GREY, opacity=0.16))
    return _rows(layers, names, x, width, title, line_at, rows)


def bars(
    names: Sequence[str],
    values: Any,
    texts: Sequence[str],
    x_title: str,
    width: int,
    *,
    solid: Sequence[bool] | None = None,
    line_at: float | None = None,
) -> Panel:
    """Bars from zero, each with a text at its end. A bar is pale where `solid` is false."""
    places, values = np.arange(len(names)), np.asarray(values, dtype=float)
    fills = ["#4a5058" if each else "#b9bfc6" for each in solid or [True] * len(names)]
    tips = [f"{name}: {text}" for name, text in zip(names, texts, strict=True)]
    boxes = {
        "x": 0,
        "x2": values,
        "y": places - 0.32,
        "y2": places + 0.32,
        "fill": fills,
        "tip": tips,
    }
    ends = {"x": np.maximum(values, line_at or 0), "y": places, "text": texts}
    layers = [marks("rect", boxes), marks("text", ends, align="left", dx=5)]
    x = Axis(x_title, (0, 1.3 * max(values.max(initial=0), line_at or 0) or 1))
    return _rows(layers, names, x, width, "", line_at)


def limited_bars(names: Sequence[str], values: Any, limits: Any, x_title: str, width: int) -> Panel:
    """Bars from zero, each with a tick at its own limit. One that keeps within it is pale."""
    rows, values, limits = np.arange(len(names)), np.asarray(values), np.asarray(limits)
    tips = [
        f"{name}: {decimals(value)}, against {decimals(limit)}"
        for name, value, limit in zip(names, values, limits, strict=True)
    ]
    fills = np.where(values > limits + 1e-9, GREY, PALE)
    boxes = {"x": 0, "x2": values, "y": rows - 0.28, "y2": rows + 0.28, "fill": fills, "tip": tips}
    ticks = {"x": limits, "y": rows - 0.44, "y2": rows + 0.44}
    layers = [marks("rect", boxes), marks("rule", ticks, color=INK, strokeWidth=2)]
    x = Axis(x_title, (0, 1.05 * max(values.max(), limits.max()) or 1), grid=True)
    return _rows(layers, names, x, width, "", None)


def paired_rows(names: Sequence[str], scores: Array, x_title: str) -> Panel:
    """Scores by model and fold. A line joins the models' scores in one fold."""
    places, folds = np.arange(len(names)), scores.shape[1]
    tips = [
        f"{n}, fold {f + 1}: {decimals(s)}"
        for n, row in zip(names, scores, strict=True)
        for f, s in enumerate(row)
    ]
    means = known_mean(scores)
    layers = [
        paths(((column, places) for column in scores.T), color=PALE, strokeWidth=1),
        marks(
            "circle",
            {"x": scores.ravel(), "y": np.repeat(places, folds), "tip": tips},
            color=GREY,
            size=24,
        ),
        marks(
            "rule",
            {
                "x": means,
                "y": places - 0.33,
                "y2": places + 0.33,
                "tip": [f"mean {decimals(mean)}" for mean in means],
            },
            color=INK,
            strokeWidth=2.5,
        ),
    ]
    y = Axis.of(None, names, downward=True)
    return panel(layers, Axis.around(x_title, scores, grid=False), y, (300, 26 * len(names)))


def _rows(
    layers: list[Layer],
    names: Sequence[str],
    x: Axis,
    width: int,
    title: str,
    line_at: float | None,
    rows: int = 0,
) -> Panel:
    names = [*names, *[""] * (rows - len(names))]
    if line_at is not None:
        line = {"x": line_at, "y": -0.5, "y2": len(names) - 0.5}
        layers = [marks("rule", line, color=GREY, strokeDash=[3, 2]), *layers]
    return panel(
        layers, x, Axis.of(None, names, downward=True), (width, ROW * len(names) + 4), title
    )
