"""The logistic function."""

import altair as alt
import pandas as pd

from fitbook.charts.curves import PLOT_WIDTH, Plot, guide, nearest_point
from fitbook.charts.theme import INK


def sigmoid_chart(table: pd.DataFrame) -> Plot:
    """`table` has log_odds, odds and probability."""
    x = alt.X("log_odds:Q", title="Log odds, z")
    y = alt.Y(
        "probability:Q",
        title="Probability",
        axis=alt.Axis(values=[0, 0.25, 0.5, 0.75, 1], format=".2~f"),
    )
    base, nearest = alt.Chart(table).encode(x, y), nearest_point("sigmoid")
    dots = base.mark_circle(color=INK, size=70).encode(
        opacity=alt.condition(nearest, alt.value(1), alt.value(0)),
        tooltip=[
            alt.Tooltip("log_odds:Q", title="Log odds", format=".1f"),
            alt.Tooltip("odds:Q", title="Odds", format=".3~r"),
            alt.Tooltip("probability:Q", title="Probability", format=".3f"),
        ],
    )
    chart = guide([-6, 0, 0], [0.5, 0.5, 0], x, y) + base.mark_line(color=INK)
    return (chart + dots.add_params(nearest)).properties(width=PLOT_WIDTH, height=170)
