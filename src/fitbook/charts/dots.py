"""The dot-and-interval chart."""

from collections.abc import Iterable

import altair as alt
import pandas as pd

from fitbook.charts.look import Look
from fitbook.charts.row_axis import label_height, label_width, row_axis, with_row_labels
from fitbook.charts.text import title, wrapped
from fitbook.charts.theme import GREY, PAGE_WIDTH
from fitbook.words import decimals, exact_span

MOST_HEIGHT, MOST_ROW_HEIGHT = 860, 52


def most_rows(names: Iterable[str], models: int) -> int:
    """How many rows with such names fit on a page."""
    labels = with_row_labels(pd.DataFrame({"row": list(names)})).label
    return max(MOST_HEIGHT // _row_height(labels, models), 1)


def _row_height(labels: Iterable[str], models: int) -> int:
    return max(min(8 * models + 6, MOST_ROW_HEIGHT), label_height(labels) + 8)


def dot_chart(
    table: pd.DataFrame,
    look: Look,
    row_title: str,
    value_title: str,
    *,
    reference: float | None = 0,
    log_ticks: list[float] | None = None,
    interval_title: str = "95% interval",
    width: int = PAGE_WIDTH,
) -> alt.LayerChart:
    """`table` has row, model, value, low and high. Models that share a row are set apart in it.

    A column `text` is printed beside the rows. With `log_ticks`, the axis is logarithmic and
    ends at the first and the last of them, where any mark beyond them stops.
    """
    table = with_row_labels(table).assign(
        value_text=table.value.map(decimals),
        interval_text=list(map(exact_span, table.low, table.high)),
    )
    models, share_rows = list(table.model.unique()), bool(table.row.duplicated().any())
    step = _row_height(table.label, len(models) if share_rows else 1)
    scale = alt.Scale(zero=False, padding=10, nice=False)
    axis = alt.Axis(title=wrapped(value_title, width // 10), tickCount=width // 100)
    if log_ticks:
        scale = alt.Scale(type="log", domain=[log_ticks[0], log_ticks[-1]], clamp=True, nice=False)
        axis = alt.Axis(title=axis["title"], values=log_ticks, format=",~r", labelFlush=False)

    tooltips = {"model": "Model", "row": row_title, "value_text": value_title}
    if table.low.notna().any():
        tooltips["interval_text"] = interval_title
    if table.row.equals(table.model):
        del tooltips["row"]
    rows = alt.Chart(table).encode(
        row_axis(table.label, ruled=share_rows),
        tooltip=[alt.Tooltip(f"{field}:N", title=title(name)) for field, name in tooltips.items()],
    )
    marks = rows
    if share_rows:
        within_row = alt.Scale(domain=models, paddingOuter=min(len(models) / 8, 1))
        marks = rows.encode(alt.YOffset("model:N", scale=within_row))
    layers = [
        marks.mark_rule(strokeWidth=1.5).encode(
            alt.X("low:Q", scale=scale, axis=axis),
            alt.X2("high:Q"),
            look.model_colour(models, legend=share_rows),
        ),
        marks.mark_point(filled=True, opacity=1, size=36 if len(models) > 6 else 60).encode(
            alt.X("value:Q", scale=scale, axis=axis),
            look.model_colour(models, legend=share_rows),
            look.model_shape(models, legend=share_rows),
        ),
    ]
    if reference is not None:
        line = alt.Chart(pd.DataFrame({"value": [reference]}))
        layers.insert(
            0, line.mark_rule(color=GREY).encode(alt.X("value:Q", scale=scale, axis=axis))
        )
    width -= label_width(table.label) + 30
    if "text" in table:
        beside = rows.mark_text(align="left", dx=14, clip=False)
        layers.append(beside.encode(x=alt.value("width"), text="text:N"))
        width -= label_width(table.text) + 4
    return alt.LayerChart(layer=layers, width=width, height=step * table.label.nunique())
