"""Precision, recall and cost against the threshold, with a slider for each model."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from fitbook.charts.curves import MODEL_TIP, Plot, line_layers, panel_title, text_tip
from fitbook.charts.look import Look
from fitbook.charts.text import title
from fitbook.charts.theme import INK, grid_shape
from fitbook.words import significant

X = alt.X(
    "threshold:Q", title="Threshold", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(tickCount=5)
)
TIPS = [MODEL_TIP, alt.Tooltip("threshold:Q", title="Threshold", format=".3~r")]


def threshold_chart(
    curves: pd.DataFrame, in_use: Mapping[str, float], look: Look, *, sliders: bool
) -> Plot:
    """`curves` has model, threshold, the four counts, precision, recall and perhaps cost."""
    columns, width = grid_shape(len(in_use), 3, margin=68, widest=480)
    colour, panels, positions = look.model_colour(list(in_use), legend=False), [], []
    for number, (model, used) in enumerate(in_use.items()):
        name, curve = f"threshold_{number}", curves[curves.model == model]
        stops = _stops(curve, used)
        if sliders:
            slider = alt.binding_range(min=0, max=1, step=0.01, name=f"{title(model)}: threshold ")
            positions.append(alt.param(name, value=used, bind=slider).param)
            here = alt.Chart(stops).transform_filter(f"datum.stop == round(100 * {name})")
        else:
            here = alt.Chart(stops[stops.threshold == used])
        rule = here.mark_rule(color=INK).encode(X)
        counts = here.mark_text(align="left", baseline="bottom", lineBreak="\n", lineHeight=14)
        counts = counts.encode(x=alt.value(0), y=alt.value(-38), text="counts:N")
        marker = (
            alt.Chart(stops[stops.threshold == used])
            .mark_point(shape="triangle-down", filled=True, color=INK, size=70, opacity=1)
            .encode(X, y=alt.value(-4), tooltip=TIPS)
        )
        layers = [rule, counts, *_shares(curve, colour, name, width), marker]
        panel: Plot = alt.layer(*layers, width=width, height=110, title=panel_title(model, width))
        if "cost" in curve:
            costs = _cost(curve, curves.cost.max(), colour, name, width)
            panel = alt.vconcat(panel, alt.layer(rule, *costs, width=width, height=70), spacing=6)
        panels.append(panel)
    return alt.concat(*panels, columns=columns, spacing=14, params=positions or alt.Undefined)


def _stops(curve: pd.DataFrame, used: float) -> pd.DataFrame:
    """A row for each hundredth on the slider. The threshold in use takes over its nearest."""
    stops = curve.assign(stop=np.floor(100 * curve.threshold + 0.5))
    stops = stops[(stops.threshold == used) | (stops.stop != np.floor(100 * used + 0.5))]
    counts = [
        f"At {significant(row.threshold, 3)}{' (in use)' if row.threshold == used else ''}:\n"
        f"{row.true_positives:,} true, {row.false_positives:,} false positives\n"
        f"{row.true_negatives:,} true, {row.false_negatives:,} false negatives"
        for row in stops.itertuples()
    ]
    return stops[["model", "threshold", "stop"]].assign(counts=counts)


def _shares(curve: pd.DataFrame, colour: alt.Color, name: str, width: int) -> list[Plot]:
    shares = curve.rename(columns={"precision": "Precision", "recall": "Recall"}).melt(
        ["model", "threshold"], ["Precision", "Recall"], "measure", "share"
    )
    y = alt.Y("share:Q", title="Share", scale=alt.Scale(domain=[0, 1])).axis(format="%")
    dash = alt.StrokeDash(
        "measure:N",
        scale=alt.Scale(domain=["Precision", "Recall"], range=[[1, 0], [5, 3]]),
        legend=alt.Legend(title=None, symbolStrokeColor=INK, symbolSize=500),
    )
    tooltip = [
        *TIPS,
        text_tip("measure", "Measure"),
        alt.Tooltip("share:Q", title="Share", format=".1%"),
    ]
    return line_layers(
        shares, X, y, colour, [dash], tooltip, name=name, width=width, by=["measure"]
    )


def _cost(curve: pd.DataFrame, top: float, colour: alt.Color, name: str, width: int) -> list[Plot]:
    y = alt.Y("cost:Q", title="Cost per row", scale=alt.Scale(domain=[0, top or 1], nice=True))
    tooltip = [*TIPS, alt.Tooltip("cost:Q", title="Cost per row", format=",.4~r")]
    costs = curve[["model", "threshold", "cost"]]
    return line_layers(costs, X, y, colour, [], tooltip, name=f"{name}_cost", width=width)
