"""A map whose slider turns one setting, beside the errors at each of its values."""

from collections.abc import Callable
from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts.curves import category_axis, dot_layers, text_tip
from fitbook.charts.look import Look
from fitbook.charts.text import title
from fitbook.charts.theme import GREY, INK
from fitbook.charts.training import DASHES, PARTS

POSITION = "slider_position"
MAP_WIDTH, WIDTH, HEIGHT = 400, 220, 320


def slider_chart(
    draw_map: Callable[[str], Any], errors: pd.DataFrame, setting: str, look: Look
) -> Any:
    """`errors` has model, value (as text), training and perhaps test."""
    values, model = list(errors.value), errors.model.iloc[0]
    slider = alt.binding_range(min=0, max=len(values) - 1, step=1, name=f"{title(setting)} ")
    long = errors.rename(columns=PARTS).assign(position=range(len(values)))
    long = long.melt(["model", "value", "position"], var_name="rows", value_name="wrong")
    x = alt.X("value:O", title=title(setting), scale=alt.Scale(domain=values))
    x = x.axis(category_axis(values, WIDTH))
    y = alt.Y("wrong:Q", title="Rows wrong").axis(format=".1~%", tickCount=5)
    parts = list(long.rows.unique())
    dash = alt.StrokeDash("rows:N").scale(domain=parts, range=[DASHES[each] for each in parts])
    tooltip = [
        text_tip("value", title(setting)),
        text_tip("rows", "Scored on"),
        alt.Tooltip("wrong:Q", title="Rows wrong", format=".1%"),
    ]
    dash = dash.legend(title=None, symbolStrokeColor=INK, symbolSize=400)
    colour = look.model_colour([model], legend=False)
    curves = dot_layers(long, x, y, colour, [dash], [], tooltip, name="slider")
    here = alt.Chart(long).transform_filter(f"datum.position == {POSITION}")
    band = here.mark_rule(color=GREY, strokeWidth=14, opacity=0.1).encode(x)
    beside = alt.layer(band, *curves, width=WIDTH, height=HEIGHT)
    both = alt.concat(draw_map(POSITION), beside, columns=2)
    apart: dict[str, Any]
    apart = dict.fromkeys(("color", "shape", "stroke", "strokeDash"), "independent")
    return both.resolve_scale(**apart).add_params(alt.param(POSITION, value=0, bind=slider))
