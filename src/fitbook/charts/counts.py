"""Counts of each class in the cells of a grid."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from fitbook.charts import text
from fitbook.charts.look import Look
from fitbook.charts.theme import PALE


def counts_chart(
    counts: pd.DataFrame, across: list[str], up: list[str], titles: tuple[str, str], look: Look
) -> Any:
    """`counts` has x and y, which are among the bins `across` and `up`, truth and rows."""
    width, height = 580, int(np.clip(50 * len(up), 140, 600))
    x_names = {name: "\n".join(text.wrapped(name, max(90 // len(across), 6))) for name in across}
    y_names = {name: "\n".join(text.wrapped(name, 18)) for name in up}
    in_cell = counts.groupby(["x", "y"]).truth
    beside = in_cell.transform("size")
    table = counts.assign(
        x=counts.x.map(x_names), y=counts.y.map(y_names), slot=(in_cell.cumcount() + 0.5) / beside
    )
    widest = min(width / len(across) / beside.max(), height / len(up) / 2)
    lines: dict[str, Any] = {"grid": True, "tickBand": "extent", "gridColor": PALE}
    x_title, y_title = map(text.title, titles)
    base = alt.Chart(table).encode(
        alt.X("x:N", title=text.wrapped(titles[0], 90))
        .scale(type="band", domain=list(x_names.values()), padding=0)
        .axis(labelAngle=0, **lines),
        alt.Y("y:N", title=text.wrapped(titles[1], height // 6))
        .scale(type="band", domain=list(y_names.values())[::-1], padding=0)
        .axis(**lines),
        alt.XOffset("slot:Q").scale(domain=[0, 1]),
        tooltip=[
            alt.Tooltip("truth:N", title="Class"),
            alt.Tooltip("rows:Q", title="Rows", format=","),
            alt.Tooltip("x:N", title=x_title),
            alt.Tooltip("y:N", title=y_title),
        ],
    )
    size = alt.Size("rows:Q", legend=None).scale(range=[10, 0.8 * widest**2], zero=True)
    symbols = base.mark_point(filled=True, opacity=1, yOffset=-7).encode(
        look.class_colour("truth"), look.class_shape("truth"), size
    )
    numbers = base.mark_text(dy=15).encode(alt.Text("rows:Q", format=","))
    return alt.layer(symbols, numbers).properties(width=width, height=height)
