"""A histogram of resampled estimates, under a normal curve."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.curves import PLOT_WIDTH
from fitbook.charts.look import Look
from fitbook.charts.text import wrapped
from fitbook.charts.theme import INK, WHITE


def bootstrap_chart(
    values: Array, estimate: float, error: float, term: str, model: str, look: Look
) -> Any:
    """The curve is left out if `error` is NaN."""
    counts, edges = np.histogram(values, min(round(len(values) ** 0.5), 40))
    bins = pd.DataFrame(
        {"model": model, "value": edges[:-1], "end": edges[1:], "resamples": counts}
    )
    x = alt.X("value:Q", title=wrapped(f"Coefficient of {term}", 70))
    x = x.scale(zero=False, nice=False).axis(grid=False, tickCount=6, format="~g")
    y = alt.Y("resamples:Q", title="Resamples").axis(tickCount=4)
    bars = alt.Chart(bins).mark_rect(color=look.colour_of(model), opacity=0.5, stroke=WHITE)
    tooltip = [
        alt.Tooltip("value:Q", title="From", format=".4~r"),
        alt.Tooltip("end:Q", title="To", format=".4~r"),
        alt.Tooltip("resamples:Q", title="Resamples"),
    ]
    centre = alt.Chart(pd.DataFrame({"value": [estimate]})).encode(x)
    layers = [
        bars.encode(x, y, alt.X2("end:Q"), alt.Y2Datum(0), tooltip=tooltip),
        centre.mark_rule(color=INK, strokeDash=[4, 3]),
        centre.mark_text(text="the estimate", baseline="bottom", dy=-3).encode(y=alt.value(0)),
    ]
    if np.isfinite(error):
        z = np.linspace(-3.5, 3.5, 71)
        heights = (
            len(values) * (edges[1] - edges[0]) * np.exp(-(z**2) / 2) / (error * (2 * np.pi) ** 0.5)
        )
        normal = pd.DataFrame({"value": estimate + z * error, "resamples": heights})
        layers.append(alt.Chart(normal).mark_line(color=INK, strokeWidth=1.8).encode(x, y))
    return alt.layer(*layers, width=PLOT_WIDTH, height=200)
