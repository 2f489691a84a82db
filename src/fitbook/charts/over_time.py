"""Estimates and their intervals along a run of periods."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from fitbook.charts.curves import (
    PLOT_WIDTH,
    Plot,
    category_axis,
    dot_layers,
    model_legend,
    overlay,
    score_axis,
    text_tip,
)
from fitbook.charts.look import Look
from fitbook.charts.theme import GREY

HEIGHT = 190
# With no order of its own, Vega-Lite copies the labels into an expression, which some would break.
OFFSET = alt.XOffset("series:O", sort="ascending")


def period_scores_chart(
    scores: pd.DataFrame, periods: pd.DataFrame, measure: str, look: Look
) -> Plot:
    """`scores` has model, period, part, rows, score, low and high. `periods` has all, in order."""
    models = list(scores.model.unique())
    scores, x, boundary = _along(scores, periods, "model")
    y = score_axis("score", measure, _bulk(scores, "score"))
    legend, text = model_legend(models, name="periods", beside=True)
    tooltip = _tips("score", measure, ",.3~r")
    bars = _bars(scores, x, look.model_colour(models).legend(legend))
    return overlay(
        scores, look, x, y, tooltip, name="periods", legend=legend, dots=True,
        under=[*boundary, bars], channels=[OFFSET], height=HEIGHT, params=[text.param],
    )  # fmt: skip


def prevalence_chart(shares: pd.DataFrame, periods: pd.DataFrame, look: Look) -> Plot:
    """`shares` has class, period, part, rows, share, low and high."""
    classes = list(shares["class"].unique())
    shares, x, boundary = _along(shares, periods, "class")
    legend, text = model_legend(classes, name="prevalence", beside=True)
    legend.symbolType, legend.symbolSize = alt.Undefined, 80
    is_single = len(classes) == 1
    heading = f"Share of \u201c{classes[0]}\u201d" if is_single else "Share of rows"
    y = score_axis("share", heading, _bulk(shares, "share"))
    y = y.axis(format="~%", tickCount=4)
    colour = look.class_colour("class").legend(None if is_single else legend)
    shape = look.class_shape("class").legend(None if is_single else legend)
    tooltip = [text_tip("class", "Class"), *_tips("share", "Share", ".1%")]
    dots = dot_layers(shares, x, y, colour, [], [shape], tooltip, name="prevalence")
    layers = [*boundary, _bars(shares, x, colour), *(each.encode(OFFSET) for each in dots)]
    return alt.layer(*layers, width=PLOT_WIDTH, height=HEIGHT, params=[text.param])


def _along(
    table: pd.DataFrame, periods: pd.DataFrame, by: str
) -> tuple[pd.DataFrame, alt.X, list[Plot]]:
    """The table with a column `slot`, their axis, and a line where the test rows start.

    A period that the split cuts has two slots. `series` numbers the values of `by`.
    """
    table = table.assign(series=pd.factorize(table[by])[0])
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
    return table.merge(periods, on=["period", "part"]), x, [line, name]


def _bulk(table: pd.DataFrame, field: str) -> pd.DataFrame:
    """What the axis must hold. The far wider interval of a very short period runs off its edge."""
    reach = 2 * (table.high - table.low).median()
    return table[[field, "low", "high"]].clip(
        table[field].min() - reach, table[field].max() + reach
    )


def _bars(table: pd.DataFrame, x: alt.X, colour: alt.Color) -> Plot:
    bars = alt.Chart(table).mark_rule(opacity=0.45, strokeWidth=1.5, clip=True)
    return bars.encode(x, colour, OFFSET, y="low:Q", y2="high:Q")


def _tips(field: str, measure: str, digits: str) -> Sequence[alt.Tooltip]:
    return [
        text_tip("slot", "Period"),
        alt.Tooltip(f"{field}:Q", title=measure, format=digits),
        alt.Tooltip("low:Q", title="95% interval from", format=digits),
        alt.Tooltip("high:Q", title="95% interval to", format=digits),
        alt.Tooltip("rows:Q", title="Rows", format=","),
    ]
