"""The bar chart."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from fitbook.charts.row_axis import label_height, label_width, row_axis, with_row_labels
from fitbook.charts.text import title
from fitbook.charts.theme import INK, PAGE_WIDTH

DARK, LIGHT = "#7b838d", "#d0d5da"  # For bars that belong to no model.


def bar_chart(
    table: pd.DataFrame,
    value_title: str,
    colours: Mapping[str, str],
    tooltips: Mapping[str, str],
) -> alt.LayerChart:
    """`table` has row, kind, value and text, which is printed after the bar.

    `colours` is by kind, and `tooltips` gives the titles of columns. Bars that share a row lie side
    by side. A column `limit` puts a tick across each bar.
    """
    table = with_row_labels(table)
    table["end"] = table.filter(["value", "limit"]).max(axis=1)
    furthest = table.end.max()
    if "limit" in table:  # The text follows its bar, unless the tick would cross it.
        table["end"] = table.end.where(table.end - table.value < furthest / 8, table.value)
    kinds = [kind for kind in colours if kind in set(table.kind)]
    share_rows = bool(table.row.duplicated().any())
    step = max(30 if share_rows else 22, label_height(table.label) + 6)
    width = PAGE_WIDTH - label_width(table.label) - 30
    room_for_text = width / (width - label_width(table.text) - 10)
    scale = alt.Scale(domain=[0, furthest * room_for_text or 1], nice=False)
    axis = alt.Axis(title=title(value_title), tickCount=6, grid=False)

    rows = alt.Chart(table).encode(
        row_axis(table.label, padding=0.2),
        tooltip=[alt.Tooltip(f"{field}:N", title=title(name)) for field, name in tooltips.items()],
    )
    if share_rows:
        rows = rows.encode(alt.YOffset("kind:N", scale=alt.Scale(domain=kinds)))
    fills = alt.Scale(domain=kinds, range=[colours[kind] for kind in kinds])
    layers = [
        rows.mark_bar().encode(
            alt.X("value:Q", scale=scale, axis=axis, stack=None),
            alt.Color("kind:N", scale=fills, title=None),
        ),
        rows.mark_text(align="left", dx=5).encode(
            alt.X("end:Q", scale=scale, axis=axis), text="text:N"
        ),
    ]
    if "limit" in table:
        ticks = rows.mark_tick(color=INK, opacity=1, thickness=2, size=step)
        layers.append(ticks.encode(alt.X("limit:Q", scale=scale, axis=axis)))
    return alt.LayerChart(layer=layers, width=width, height=step * table.label.nunique())
