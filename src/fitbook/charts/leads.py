"""Each model's lead over one of them, against the margin."""

from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts.look import Look
from fitbook.charts.text import title, wrapped
from fitbook.charts.theme import GREY, WHITE


def leads_chart(leads: pd.DataFrame, margin: float, x_title: str, look: Look) -> Any:
    """`leads` has model, lead, low, high and verdict. A dot is hollow unless the gap is clear."""
    leads = leads.assign(
        row=["\n".join(wrapped(model, 26)) for model in leads.model],
        fill=[
            WHITE if verdict == "too close to call" else look.colour_of(model)
            for model, verdict in zip(leads.model, leads.verdict, strict=True)
        ],
    )
    x = alt.X("lead:Q", title=title(x_title), axis=alt.Axis(grid=False, tickCount=7))
    tooltip = [
        alt.Tooltip("model:N", title="Model"),
        alt.Tooltip("lead:Q", title="Better by", format=".3~r"),
        alt.Tooltip("low:Q", title="From", format=".3~r"),
        alt.Tooltip("high:Q", title="To", format=".3~r"),
        alt.Tooltip("verdict:N", title="Verdict"),
    ]
    rows = alt.Chart(leads).encode(
        alt.Y("row:N", sort=None, title=None),
        look.model_colour(list(leads.model), legend=False),
        tooltip=tooltip,
    )
    band = alt.Chart(pd.DataFrame({"lead": [-margin], "high": [margin], "zero": [0]}))
    lines = max(row.count("\n") for row in leads.row) + 1
    return alt.layer(
        band.mark_rect(color=GREY, opacity=0.14).encode(x, x2="high:Q"),
        band.mark_rule(color=GREY, strokeDash=[3, 2]).encode(x="zero:Q"),
        rows.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        rows.mark_point(size=90, strokeWidth=2, opacity=1).encode(
            x="lead:Q", fill=alt.Fill("fill:N", scale=None)
        ),
    ).properties(width=560, height=alt.Step(10 + 14 * lines))
