"""Curves of fitted probability, over the rows as ticks at 0 and 1."""

from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts.curves import (
    MODEL_TIP,
    PLOT_WIDTH,
    line_layers,
    model_legend,
    overlay,
    panel_title,
    text_tip,
)
from fitbook.charts.look import Look
from fitbook.charts.text import wrapped
from fitbook.charts.theme import GREY, PALE, grid_shape
from fitbook.explain.axes import Axis


def fitted_chart(
    curves: pd.DataFrame,
    ticks: pd.DataFrame | None,
    rates: pd.DataFrame | None,
    axis: Axis,
    by: str,
    look: Look,
) -> Any:
    """`curves` has model, class, level, x and probability, and `ticks` has x and truth.

    Without `by`, a class's panel overlays the models. With it, each model's overlays the levels.
    """
    groups, panels = curves.groupby(["class", "model"] if by else ["class"], sort=False), []
    columns, width = grid_shape(len(groups), 3, margin=70, widest=PLOT_WIDTH)
    low, high = min(curves.probability.min(), 0) - 0.05, max(curves.probability.max(), 1) + 0.05
    x = alt.X("x:Q", title=wrapped(axis.title, width // 6))
    x = x.scale(domain=list(axis.domain), nice=False, zero=False).axis(
        grid=False, tickCount=width // 70
    )
    tooltip = [
        alt.Tooltip("x:Q", title="Value", format=",.4~r"),
        alt.Tooltip("probability:Q", title="Probability", format=".3f"),
    ]
    legend, text = model_legend(list(curves.model.unique()), name="curve", beside=len(groups) == 1)
    for number, ((of_class, *model), own) in enumerate(groups):
        y = alt.Y("probability:Q", title=wrapped(f"Probability of {of_class}", 36))
        y = y.scale(domain=[low, high], nice=False).axis(grid=False, tickCount=6)
        under, name = _rows(ticks, of_class, x, y, look), f"curve_{number}"
        if not by:
            panel = overlay(
                own, look, x, y, tooltip, name=name, legend=legend, width=width, under=under
            )
        else:
            levels = list(curves.level.unique())
            colour, dash = (
                look.level_colour("level", levels, by),
                look.level_dash("level", levels, by),
            )
            for channel in (colour, dash):
                channel["legend"].symbolType, channel["legend"].symbolSize = "stroke", 400
            tips = [MODEL_TIP, text_tip("level", "Level"), *tooltip]
            if rates is not None:
                flat = alt.Chart(rates[rates["class"] == of_class]).mark_rule(opacity=0.7)
                under.append(flat.encode(y, colour, dash, tooltip=tooltip[1:]))
            drawn = line_layers(
                own, x, y, colour, [dash], tips, name=name, width=width, by=["level"]
            )
            panel = alt.layer(*under, *drawn, title=panel_title(model[0], width))
        panels.append(panel.properties(width=width, height=min(width, 250)))
    chart = panels[0] if len(panels) == 1 else alt.concat(*panels, columns=columns, spacing=14)
    return chart if by else chart.add_params(text)


def _rows(ticks: pd.DataFrame | None, of_class: str, x: alt.X, y: alt.Y, look: Look) -> list[Any]:
    layers = [alt.Chart(pd.DataFrame({"probability": [0, 1]})).mark_rule(color=PALE).encode(y)]
    if ticks is None:
        return layers
    own = look.classes.index(of_class)
    others = look.class_colour_of(1 - own) if len(look.classes) == 2 else GREY
    for height, colour in ((0, others), (1, look.class_colour_of(own))):
        rows = ticks[(ticks.truth == of_class) == bool(height)].assign(probability=height)
        marks = alt.Chart(rows).mark_tick(
            orient="vertical", size=9, thickness=1, color=colour, opacity=0.55
        )
        layers.append(marks.encode(x, y))
    return layers
