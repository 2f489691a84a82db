"""Panels as the facets of one chart, each under a coloured title and a subtitle.

Altair is slow to copy layers, so a concatenation of panels takes several times as long to build.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

import altair as alt
import pandas as pd

from fitbook.charts.row_axis import LINE
from fitbook.charts.text import parameter
from fitbook.charts.theme import GREY


class Heading(TypedDict):
    """The arguments of an `alt.Title`."""

    text: list[str]
    subtitle: list[str]
    color: str


def faceted(
    table: pd.DataFrame,
    layers: Sequence[alt.Chart],
    headings: Sequence[Heading],
    *,
    width: int,
    height: int,
    params: Sequence[Any] = (),
    **properties: Any,
) -> alt.FacetChart:
    """`table` has `panel`, which is a position in `headings`.

    Every panel has its own axes, as a phone shows them one under another.
    """
    words = parameter(list(headings))
    header = alt.Header(
        title=None,
        labelExpr=f"{words.name}[datum.value].text",
        labelColor=alt.ExprRef(f"{words.name}[parent.panel].color"),
        labelAnchor="start",
        labelPadding=2,
    )
    # A header has only one style of text, so the subtitle is a mark above the plot.
    subtitle = (
        alt.Chart()
        .mark_text(
            text=alt.ExprRef(f"{words.name}[datum.panel].subtitle"),
            x=0,
            y=-4 - LINE * max(len(each["subtitle"]) for each in headings),
            align="left",
            baseline="top",
            color=GREY,
            lineHeight=LINE,
        )
        .transform_aggregate(rows="count()", groupby=["panel"])
    )
    # Altair cannot concatenate a faceted chart that has parameters unless its first layer is named.
    first = layers[0].properties(name=f"{words.name}_first")
    return alt.FacetChart(
        table,
        alt.LayerChart(layer=[first, *layers[1:], subtitle], width=width, height=height),
        alt.Facet("panel:O", header=header),
        params=[words.param, *params],
        resolve=alt.Resolve(axis=alt.AxisResolveMap(x="independent", y="independent")),
        **properties,
    )
