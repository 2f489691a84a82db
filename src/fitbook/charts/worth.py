"""What acting on a model brings: cumulative gains and decision curves."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from fitbook.charts.curves import Plot, guide, model_legend, overlay
from fitbook.charts.look import Look
from fitbook.charts.theme import GREY


def gains_chart(table: pd.DataFrame, scores: Mapping[str, str], look: Look) -> Plot:
    """`table` has model, share_taken and share_found."""
    scale, axis = alt.Scale(domain=[0, 1]), alt.Axis(format="%", tickCount=5)
    x = alt.X("share_taken:Q", title="Rows acted on", scale=scale, axis=axis)
    y = alt.Y("share_found:Q", title="Positives found", scale=scale, axis=axis)
    tooltip = [
        alt.Tooltip("share_taken:Q", title="Rows acted on", format=".0%"),
        alt.Tooltip("share_found:Q", title="Positives found", format=".1%"),
    ]
    legend, text = model_legend(list(scores), scores, name="gains", beside=True)
    origins = table.drop_duplicates("model").assign(share_taken=0.0, share_found=0.0)
    table = pd.concat([origins, table])
    return overlay(
        table, look, x, y, tooltip, name="gains", legend=legend, dots=True,
        under=[guide([0, 1], [0, 1], x, y)], params=[text.param],
    )  # fmt: skip


def net_benefit_chart(curves: pd.DataFrame, treat_all: pd.DataFrame, look: Look) -> Plot:
    """Both tables have threshold and net_benefit. Values far below zero lie on the floor."""
    prevalence, end = treat_all.net_benefit.iloc[0], treat_all.threshold.iloc[-1]
    floor = -0.2 * prevalence
    x = alt.X("threshold:Q", title="Threshold", scale=alt.Scale(domain=[0, end], nice=False))
    scale = alt.Scale(domain=[floor, 1.05 * prevalence], nice=False)
    y = alt.Y("drawn:Q", title="Net benefit", scale=scale, axis=alt.Axis(tickCount=5))
    tooltip = [
        alt.Tooltip("threshold:Q", title="Threshold", format=".3~r"),
        alt.Tooltip("net_benefit:Q", title="Net benefit", format=".3~r"),
    ]
    legend, text = model_legend(list(curves.model.unique()), name="net_benefit", beside=True)
    curves = curves.assign(drawn=curves.net_benefit.clip(lower=floor))
    shown = treat_all[treat_all.net_benefit >= floor]
    spot = shown[shown.net_benefit >= 0].iloc[-1]
    policies = pd.DataFrame(
        {"threshold": [spot.threshold, 0], "drawn": 0, "policy": ["Treat all", "Treat none"]}
    )
    # One name lies under the line at zero and the other over it, since the two may meet.
    under = alt.Chart(policies[:1]).mark_text(color=GREY, align="right", dy=12)
    over = alt.Chart(policies[1:]).mark_text(color=GREY, align="left", dx=4, dy=-9)
    guides = (
        guide(list(shown.threshold), list(shown.net_benefit), x, y),
        guide([0, end], [0, 0], x, y),
        under.encode(x, y, text="policy:N"),
        over.encode(x, y, text="policy:N"),
    )
    return overlay(
        curves,
        look,
        x,
        y,
        tooltip,
        name="net_benefit",
        legend=legend,
        under=guides,
        params=[text.param],
    )
