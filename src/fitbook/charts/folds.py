"""Each model's score in each fold."""

import altair as alt
import pandas as pd

from fitbook.charts.look import Look
from fitbook.charts.row_axis import label_height, label_width, row_axis, with_row_labels
from fitbook.charts.text import title
from fitbook.charts.theme import INK, PAGE_WIDTH, PALE


def folds_chart(scores: pd.DataFrame, look: Look, metric: str) -> alt.LayerChart:
    """`scores` has model, fold and score. A line joins the models' scores in one fold."""
    scores = with_row_labels(scores.dropna().assign(row=lambda table: table.model))
    models = list(scores.model.unique())
    scores["order"] = scores.model.map(models.index)
    x = alt.X(
        "score:Q",
        scale=alt.Scale(zero=False, padding=10, nice=False),
        axis=alt.Axis(title=title(metric), tickCount=7, grid=False),
    )
    y = row_axis(scores.label).bandPosition(0.5)
    folds = alt.Chart(scores).encode(x, y)
    lines = folds.mark_line(color=PALE, strokeWidth=1).encode(detail="fold:N", order="order:Q")
    dots = folds.mark_point(filled=True, size=50, opacity=0.75).encode(
        look.model_colour(models, legend=False),
        look.model_shape(models, legend=False),
        tooltip=[
            alt.Tooltip("model:N", title="Model"),
            alt.Tooltip("fold:N", title="Fold"),
            alt.Tooltip("score:Q", title=title(metric), format=",.4~r"),
        ],
    )
    means = alt.Chart(scores.groupby(["model", "label"], as_index=False).score.mean())
    ticks = means.mark_tick(color=INK, opacity=1, thickness=2.5, size=22).encode(
        x,
        y,
        tooltip=[
            alt.Tooltip("model:N", title="Model"),
            alt.Tooltip("score:Q", title="Mean of the folds", format=",.4~r"),
        ],
    )
    return alt.LayerChart(
        layer=[lines, dots, ticks],
        width=PAGE_WIDTH - label_width(scores.label) - 30,
        height=max(32, label_height(scores.label) + 6) * len(models),
    )
