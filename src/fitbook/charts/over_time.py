"""Estimates and their intervals along a run of periods."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from fitbook.charts.curves import (
    PLOT_WIDTH,
    Plot,
    category_axis,
    joined_dots,
    model_legend,
    overlay,
    score_axis,
    text_tip,
)
from fitbook.charts.look import Look
from fitbook.charts.text import title
from fitbook.charts.theme import GREY

HEIGHT = 190


def period_scores_chart(
    scores: pd.DataFrame, periods: pd.DataFrame, measure: str, look: Look
) -> Plot:
    """`scores` has model, period, part, rows, score, low and high. `periods` has all, in order."""
    models = list(scores.model.unique())
    scores, x, boundary = _along(scores, periods)
    y = score_axis("score", measure, scores[["score", "low", "high"]])
    legend, text = model_legend(models, name="periods", beside=True)
    tooltip = _tips("score", measure, ",.3~r")
    dots = overlay(scores, look, x, y, tooltip, name="periods", legend=legend, dots=True)
    bars = _bars(scores, x, look.model_colour(models).legend(legend))
    offset = alt.XOffset("model:N", scale=alt.Scale(domain=models))
    return (boundary + (bars + dots).encode(offset)).properties(height=HEIGHT).add_params(text)


def prevalence_chart(shares: pd.DataFrame, periods: pd.DataFrame, look: Look) -> Plot:
    """`shares` has class, period, part, rows, share, low and high."""
    classes = list(shares["class"].unique())
    shares, x, boundary = _along(shares, periods)
    y = score_axis("share", "Share of rows", shares[["share", "low", "high"]])
    y = y.axis(format="~%", tickCount=4)
    legend, text = model_legend(classes, name="prevalence", beside=True)
    legend.values, legend.symbolType, legend.symbolSize = classes, alt.Undefined, 80
    colour, shape = look.class_colour("class"), look.class_shape("class")
    colour, shape = colour.legend(legend), shape.legend(legend)
    tooltip = [text_tip("class", title(look.target)), *_tips("share", "Share", ".1%")]
    dots = joined_dots(shares, x, y, colour, [], [shape], tooltip, name="prevalence")
    offset = alt.XOffset("class:N", scale=alt.Scale(domain=classes))
    chart = boundary + (_bars(shares, x, colour) + dots).encode(offset)
    return chart.properties(width=PLOT_WIDTH, height=HEIGHT).add_params(text)


def _along(table: pd.DataFrame, periods: pd.DataFrame) -> tuple[pd.DataFrame, alt.X, Plot]:
    """The table with a column `slot`, their axis, and a line where the test rows start.

    A period that the split cuts has two slots.
    """
    periods = periods[["period", "part"]].drop_duplicates()
    slots = periods.period.where(~periods.period.duplicated(), periods.period + " (test)")
    periods = periods.assign(slot=slots)
    scale = alt.Scale(type="band", domain=list(slots), paddingInner=0.4, paddingOuter=0.2)
    x = alt.X("slot:O", title=None, scale=scale, axis=category_axis(list(slots), PLOT_WIDTH))
    tested = periods[periods.part == "test"] if periods.part.nunique() > 1 else periods[:0]
    before = 0.2 * PLOT_WIDTH / len(slots)  # Half of the gap between two bands.
    start = alt.Chart(tested[:1]).encode(x.bandPosition(0))
    line = start.mark_rule(color=GREY, strokeDash=[5, 3], xOffset=-before)
    name = start.mark_text(align="left", dy=-8, color=GREY, text="Test rows").encode(y=alt.value(0))
    return table.merge(periods, on=["period", "part"]), x, line + name


def _bars(table: pd.DataFrame, x: alt.X, colour: alt.Color) -> Plot:
    bars = alt.Chart(table).mark_rule(opacity=0.45, strokeWidth=1.5)
    return bars.encode(x, colour, y="low:Q", y2="high:Q")


def _tips(field: str, measure: str, digits: str) -> Sequence[alt.Tooltip]:
    return [
        text_tip("slot", "Period"),
        alt.Tooltip(f"{field}:Q", title=measure, format=digits),
        alt.Tooltip("low:Q", title="95% interval from", format=digits),
        alt.Tooltip("high:Q", title="95% interval to", format=digits),
        alt.Tooltip("rows:Q", title="Rows", format=","),
    ]
