"""Estimates and their intervals along a run of periods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fitbook.charts.old_theme import GREY, INK, PALE, text_width
from fitbook.charts.panel import Axis, Panel, marks, panel, paths
from fitbook.words import count, decimals, span


def period_panel(
    table: pd.DataFrame,
    value: str,
    periods: Sequence[str],
    test_starts: float | None,
    y: Axis,
    width: int,
    title: str,
) -> Panel:
    """`table` has order, period, part, rows, low, high and the column `value`.

    `test_starts` is a position among the periods. One that it cuts has a dot on either side.
    """
    is_test = (table.part == "test").to_numpy()
    x = table.order + np.where(table.order == test_starts, np.where(is_test, 0.22, -0.22), 0)
    tips = [
        f"{row.period}, {count(row.rows, 'row')}: {decimals(each)} ({span(row.low, row.high)})"
        for row, each in zip(table.itertuples(), table[value], strict=True)
    ]
    inks = np.where(is_test, INK, GREY)
    dots = {
        "x": x,
        "y": table[value],
        "fill": inks,
        "shape": np.where(is_test, "circle", "diamond"),
        "tip": tips,
    }
    layers = [
        paths([(x, table[value])], color=PALE),
        marks("rule", {"x": x, "y": table.low, "y2": table.high, "stroke": inks}, strokeWidth=1.3),
        marks("point", dots, filled=True, size=42, opacity=1),
    ]
    if test_starts is not None:
        line = {"x": test_starts, "y": y.domain[0], "y2": y.domain[1]}
        layers.insert(0, marks("rule", line, color=GREY, strokeDash=[5, 3]))
    widest = max(map(text_width, periods))
    if width / len(periods) < widest + 8:  # Level names would touch. A narrower axis slants them.
        width = min(width, max(int((widest - 5) * len(periods)), 60))
    return panel(layers, Axis.of(None, periods), y, (width, 110), title)
