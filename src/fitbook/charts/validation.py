"""Training and validation scores, against whatever was varied."""

from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts.curves import (
    MODEL_TIP,
    Plot,
    category_axis,
    dot_layers,
    panel_title,
    ring,
    score_axis,
    text_tip,
)
from fitbook.charts.look import Look
from fitbook.charts.text import title, wrapped
from fitbook.charts.theme import INK, grid_shape

PARTS = ["Training", "Validation"]
HEIGHT, MARGIN = 140, 68
SCORES = ["training", "validation"]


def validation_panel(
    table: pd.DataFrame,
    colour: alt.Color,
    x: alt.X,
    y: alt.Y,
    tips: tuple[alt.Tooltip, str],
    *,
    name: str,
    **properties: Any,
) -> Plot:
    """One model's `table` has model, x's field, training, validation and perhaps `chosen`.

    `y` is of the field `score`. `tips` are x's line in the tooltip, and the title of the score's.
    """
    long = table.melt(list(table.columns.difference(SCORES)), SCORES, "part", "score")
    long["part"] = long.part.str.capitalize()
    dash = alt.StrokeDash(
        "part:N",
        scale=alt.Scale(domain=PARTS, range=[[4, 3], [1, 0]]),
        legend=alt.Legend(title=None, symbolStrokeColor=INK, symbolSize=500),
    )
    tooltip = [
        MODEL_TIP,
        tips[0],
        text_tip("part", "Scored on"),
        alt.Tooltip("score:Q", title=tips[1], format=",.4~r"),
    ]
    layers = dot_layers(long, x, y, colour, [dash], [], tooltip, name=name)
    if "chosen" in table:
        layers.append(ring(long[long.chosen & (long.part == "Validation")], x, y))
    return alt.layer(*layers, height=HEIGHT, **properties)


def learning_chart(table: pd.DataFrame, measure: str, look: Look) -> Plot:
    """A panel for each model, from model, rows, training and validation."""
    models = list(table.model.unique())
    columns, width = grid_shape(len(models), 4, MARGIN, widest=480)
    colour, y = look.model_colour(models, legend=False), score_axis("score", measure, table[SCORES])
    scale = alt.Scale(domain=[0, 1.05 * table.rows.max()], nice=False)
    x = alt.X("rows:Q", title="Training rows", scale=scale, axis=alt.Axis(tickCount=width // 50))
    tips = alt.Tooltip("rows:Q", title="Training rows", format=","), measure
    panels = [
        validation_panel(
            own,
            colour,
            x,
            y,
            tips,
            name=f"learning_{number}",
            width=width,
            title=panel_title(model, width),
        )
        for number, (model, own) in enumerate(table.groupby("model", sort=False))
    ]
    return alt.concat(*panels, columns=columns, spacing=14)


def tuning_chart(table: pd.DataFrame, measure: str, look: Look) -> Plot:
    """A panel for each model and setting, from those two, value, chosen and the two scores."""
    groups, panels = table.groupby(["model", "setting"], sort=False), []
    columns, width = grid_shape(len(groups), 3, MARGIN, widest=480)
    colour = look.model_colour(list(table.model.unique()), legend=False)
    y = score_axis("score", measure, table[SCORES])
    for number, ((model, setting), own) in enumerate(groups):
        values = list(own.value)
        x = alt.X("value:O", title=wrapped(setting, width // 6), scale=alt.Scale(domain=values))
        x = x.axis(category_axis(values, width))
        tips = text_tip("value", title(setting)), measure
        heading = panel_title(model, width, f"chosen: {setting} = {own.value[own.chosen].iloc[0]}")
        name = f"tuning_{number}"
        panels.append(
            validation_panel(own, colour, x, y, tips, name=name, width=width, title=heading)
        )
    return alt.concat(*panels, columns=columns, spacing=14)


def pruning_chart(table: pd.DataFrame, cheapest: pd.DataFrame, formula: str, look: Look) -> Plot:
    """One tree's errors and cost, from model, leaves, training, validation and cost."""
    width, most = grid_shape(2, 2, MARGIN)[1], table.leaves.max()
    ticks = [each for each in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000) if each <= most]
    scale = alt.Scale(type="log", domain=[0.9, 1.1 * most], nice=False)
    x = alt.X("leaves:Q", title="Leaves", scale=scale, axis=alt.Axis(values=ticks, format=",d"))
    colour = look.model_colour(list(table.model.unique()), legend=False)
    leaves, y = alt.Tooltip("leaves:Q", title="Leaves"), score_axis("score", "Error", table[SCORES])
    errors = validation_panel(
        table, colour, x, y, (leaves, "Error"), name="pruning_error", width=width, title="Error"
    )
    y = score_axis("cost", "Cost", table.cost)
    tooltip = [MODEL_TIP, leaves, alt.Tooltip("cost:Q", title="Cost", format=",.4~r")]
    costs = dot_layers(table, x, y, colour, [], [], tooltip, name="pruning_cost")
    costs.append(ring(cheapest, x, y))
    cost = alt.layer(*costs, width=width, height=HEIGHT, title=f"Cost: {formula}")
    return alt.concat(errors, cost, columns=2)
