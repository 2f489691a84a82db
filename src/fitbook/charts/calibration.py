"""Predicted probabilities against what happened."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from fitbook.charts.curves import Plot, guide, model_legend, overlay
from fitbook.charts.look import Look


def is_crowded(bins: pd.DataFrame) -> bool:
    """Whether most bins would be pressed into the bottom corner of even axes."""
    return bool(bins.predicted.median() < bins[["predicted", "observed"]].max(axis=None) / 6)


def calibration_chart(
    bins: pd.DataFrame, scores: Mapping[str, str], look: Look, with_intervals: str
) -> Plot:
    """`bins` has model, predicted, observed, low, high and rows. One model has its intervals."""
    barred = bins[bins.model == with_intervals]
    values = np.concatenate([bins.predicted, bins.observed, barred.low, barred.high])
    low, high = np.floor(10 * np.nanmin(values)) / 10, min(1.05 * np.nanmax(values), 1) or 1
    low = min(low, 0.9)
    scale = alt.Scale(domain=[low, high], nice=False)
    axis = alt.Axis(format="~%", tickCount=5)
    if is_crowded(bins):  # A log scale would have no room for an observed share of 0.
        scale = alt.Scale(domain=[low, high], nice=False, type="sqrt")
        ticks = [float(f"{high * share:.1g}") for share in (0, 0.01, 0.05, 0.2, 0.4, 0.7, 1)]
        axis = alt.Axis(format="~%", values=sorted(set(ticks)))
    x = alt.X("predicted:Q", title="Predicted probability", scale=scale, axis=axis)
    y = alt.Y("observed:Q", title="Observed share", scale=scale, axis=axis)
    tooltip = [
        alt.Tooltip("predicted:Q", title="Predicted", format=".3~p"),
        alt.Tooltip("observed:Q", title="Observed", format=".3~p"),
        alt.Tooltip("low:Q", title="95% interval from", format=".3~p"),
        alt.Tooltip("high:Q", title="95% interval to", format=".3~p"),
        alt.Tooltip("rows:Q", title="Rows", format=","),
    ]
    legend, text = model_legend(list(scores), scores, name="calibration", beside=True)
    bars = (
        alt.Chart(barred)
        .mark_rule(color=look.colour_of(with_intervals), opacity=0.25, strokeWidth=4)
        .encode(x, alt.Y("low:Q"), alt.Y2("high:Q"))
    )
    return overlay(
        bins, look, x, y, tooltip, name="calibration", legend=legend, dots=True,
        under=[guide([low, high], [low, high], x, y), bars], params=[text.param],
    )  # fmt: skip
