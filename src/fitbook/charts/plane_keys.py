"""The legends of a map's colours."""

from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts import raster, text
from fitbook.charts.look import Look
from fitbook.charts.theme import GREY, WHITE, hex_code, tint


def probability_fill(look: Look, positive: int, middle: float) -> alt.Color:
    """The colours of `raster.positive_class`, as a scale for points."""
    low, high = (
        hex_code(tint(look.class_colour_of(k), raster.STRONGEST)) for k in (1 - positive, positive)
    )
    scale = alt.Scale(domain=[0, middle, 1], range=[low, WHITE, high], interpolate="rgb")
    legend = _ramp(f"Probability of {look.classes[positive]}", [0, 0.5, 1], "top")
    return alt.Color("probability:Q", scale=scale, legend=legend)


def key(colour: alt.Color | alt.Fill) -> Any:
    """The legend of a picture's colours, where no point has them."""
    nothing = pd.DataFrame({"probability": [], "predicted": []})
    return alt.Chart(nothing).mark_square(opacity=1).encode(colour)


def strength_fill(look: Look) -> alt.Fill:
    """The strengths of `raster.likeliest_class`, in grey."""
    ends = [1 / len(look.classes), 1]
    colours = [WHITE, hex_code(tint(GREY, raster.STRONGEST))]
    scale = alt.Scale(domain=ends, range=colours, interpolate="rgb")
    legend = _ramp("Probability of the likeliest class", ends, "bottom")
    return alt.Fill("probability:Q", scale=scale, legend=legend)


def _ramp(title: str, values: list[float], orient: Any) -> alt.Legend:
    return alt.Legend(
        title=text.wrapped(title, 36),
        values=values,
        format=".0%",
        orient=orient,
        gradientLength=130,
        gradientThickness=9,
    )
