"""Partial dependence."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts.curves import (
    MODEL_TIP,
    PLOT_WIDTH,
    Plot,
    category_axis,
    dot_layers,
    line_layers,
    model_legend,
    overlay,
    panel_title,
    score_axis,
    text_tip,
)
from fitbook.charts.look import Look
from fitbook.charts.text import wrapped
from fitbook.charts.theme import grid_shape

HEIGHT, FEW_VALUES = 150, 9


def effects_by_feature(tables: Sequence[pd.DataFrame], measure: str, look: Look) -> Plot:
    """A panel of the models' curves for each table of model, feature, value and mean."""
    whole, is_single = pd.concat(tables), len(tables) == 1
    columns, width = (1, PLOT_WIDTH) if is_single else grid_shape(len(tables), 3, margin=82)
    legend, text = model_legend(list(whole.model.unique()), name="effects", beside=is_single)
    y, panels = score_axis("mean", measure, [0, *whole["mean"]]), []
    for number, table in enumerate(tables):
        x, tooltip = _across(table, width)
        name, dots = f"effects_{number}", _has_dots(table)
        frame: dict[str, Any] = {"params": [text.param]} if is_single else {"height": HEIGHT}
        panels.append(
            overlay(
                table, look, x, y, tooltip,
                name=name, legend=legend, dots=dots, width=width, **frame,
            )
        )  # fmt: skip
    if is_single:
        return panels[0]
    return alt.concat(*panels, columns=columns, spacing=14, params=[text.param])


def effects_by_model(table: pd.DataFrame, look: Look) -> Plot:
    """For one feature, a panel of the classes' curves for each model, which names its `measure`."""
    groups, panels = table.groupby("model", sort=False), []
    columns, width = grid_shape(len(groups), 4, margin=72, widest=PLOT_WIDTH)
    colour = look.class_colour("class")
    for number, (model, own) in enumerate(groups):
        measure, name = own.measure.iloc[0].capitalize(), f"effects_{number}"
        y = score_axis("mean", measure, [0, 1] if measure == "Probability" else own["mean"])
        x, tips = _across(own, width)
        tooltip = [MODEL_TIP, text_tip("class", "Class"), *tips]
        shape = look.class_shape("class")
        if _has_dots(own):
            layers = dot_layers(own, x, y, colour, [], [shape], tooltip, name=name)
        else:
            layers = line_layers(
                own, x, y, colour, [], tooltip, name=name, width=width, by=["class"]
            )
            # A symbol at each curve's peak tells the classes apart in greyscale.
            peaks = own.sort_values("mean").dropna().drop_duplicates("class", keep="last")
            symbols = alt.Chart(peaks).mark_point(filled=True, size=60, opacity=1)
            layers.insert(0, symbols.encode(x, y, colour, shape))
        panels.append(
            alt.layer(*layers, width=width, height=HEIGHT, title=panel_title(model, width))
        )
    return alt.concat(*panels, columns=columns, spacing=14)


def _is_numeric(table: pd.DataFrame) -> bool:
    return not isinstance(table.value.iloc[0], str)


def _has_dots(table: pd.DataFrame) -> bool:
    return not _is_numeric(table) or table.value.nunique() <= FEW_VALUES


def _across(table: pd.DataFrame, width: int) -> tuple[alt.X, list[alt.Tooltip]]:
    feature = table.feature.iloc[0]
    heading, mean = (
        wrapped(feature, width // 6),
        alt.Tooltip("mean:Q", title="Mean prediction", format=".3~r"),
    )
    if _is_numeric(table):
        scale = alt.Scale(zero=False, nice=False, padding=6)
        x = alt.X("value:Q", title=heading, scale=scale, axis=alt.Axis(tickCount=width // 50))
        return x, [alt.Tooltip("value:Q", title="Value", format=",.5~r"), mean]
    levels = list(table.value.unique())
    x = alt.X("value:N", title=heading, scale=alt.Scale(domain=levels))
    return x.axis(category_axis(levels, width)), [
        text_tip("value", "Value"),
        mean,
    ]
