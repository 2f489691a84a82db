"""ROC and precision-recall curves."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts.curves import (
    MODEL_TIP,
    PLOT_WIDTH,
    Plot,
    guide,
    model_legend,
    overlay,
    panel_title,
    text_tip,
    with_symbols,
)
from fitbook.charts.look import Look
from fitbook.charts.theme import WHITE, grid_shape


@dataclass(frozen=True)
class Plane:
    """The titles of a kind of curve's axes, which also name its table's columns."""

    name: str
    x: str
    y: str
    steps: bool


ROC = Plane("roc", "False positive rate", "True positive rate", steps=False)
PRECISION_RECALL = Plane("precision_recall", "Recall", "Precision", steps=True)


def ranking_chart(
    plane: Plane,
    curves: pd.DataFrame,
    in_use: pd.DataFrame,
    guessing: Mapping[str, tuple[float, float]],
    scores: Mapping[str, str],
    look: Look,
) -> Plot:
    """A plot for each class in `guessing`, which gives the heights of the ends of its guide.

    Both tables have model, class and the plane's columns. `curves` may have `threshold`, as text.
    """
    models, is_single = list(scores), len(guessing) == 1
    columns, width = (1, PLOT_WIDTH) if is_single else grid_shape(len(guessing), 4, margin=68)
    legend, text = model_legend(models, scores, name=plane.name, beside=is_single)
    scale = alt.Scale(domain=[0, 1])
    axis = alt.Axis(format="%", tickCount=5 if width > 250 else 2)
    x = alt.X(f"{plane.x}:Q", title=plane.x, scale=scale, axis=axis)
    y = alt.Y(f"{plane.y}:Q", title=plane.y, scale=scale, axis=axis)
    rates = [alt.Tooltip(f"{each}:Q", format=".1%") for each in (plane.y, plane.x)]
    tooltip = list(rates)
    if "threshold" in curves:
        tooltip.append(text_tip("threshold", "Flags scores of at least"))
    panels = []
    in_use, shape = with_symbols(in_use, look)
    for number, (of_class, ends) in enumerate(guessing.items()):
        own = curves[curves["class"] == of_class].drop(columns="class").round(5)
        symbols = (
            alt.Chart(in_use[in_use["class"] == of_class])
            .mark_point(
                filled=True, size=110 if is_single else 70, opacity=1, stroke=WHITE, strokeWidth=0.8
            )
            .encode(
                x,
                y,
                look.model_colour(models).legend(legend),
                shape,
                tooltip=[MODEL_TIP, *rates],
            )
        )
        frame: dict[str, Any] = (
            {"params": [text.param]} if is_single else {"title": panel_title(of_class, width)}
        )
        panels.append(
            overlay(
                own, look, x, y, tooltip,
                name=f"{plane.name}_{number}", legend=legend, steps=plane.steps, width=width,
                under=[guide([0, 1], ends, x, y)], over=[symbols], **frame,
            )
        )  # fmt: skip
    if is_single:
        return panels[0]
    return alt.concat(*panels, columns=columns, spacing=14, params=[text.param])
