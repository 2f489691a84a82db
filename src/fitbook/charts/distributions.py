"""A feature within each group: boxes, densities or bars. Each table has a column `group`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts.curves import category_axis, line_layers, text_tip
from fitbook.charts.text import title, wrapped
from fitbook.charts.theme import DASHES, INK

HEIGHT = 190


@dataclass(frozen=True)
class Frame:
    feature: str
    groups: list[str]
    heading: str  # What the groups are.
    colour: alt.Color
    width: int
    number: int  # Of the panel.

    def sized(self, chart: Any) -> Any:
        return chart.properties(width=self.width, height=HEIGHT)


def boxplots(boxes: pd.DataFrame, outliers: pd.DataFrame, frame: Frame) -> Any:
    x = alt.X("group:N", title=wrapped(frame.heading, frame.width // 6))
    x = x.scale(domain=frame.groups).axis(category_axis(frame.groups, frame.width))
    y = alt.Y("low:Q", title=wrapped(frame.feature, 32)).scale(zero=False).axis(tickCount=5)
    figures = {"high": "Upper whisker", "q3": "Upper quartile", "median": "Median",
               "q1": "Lower quartile", "low": "Lower whisker"}  # fmt: skip
    tooltip = [
        alt.Tooltip("group:N", title=title(frame.heading)),
        *(alt.Tooltip(f"{key}:Q", title=name, format=",.5~r") for key, name in figures.items()),
    ]
    base, size = (
        alt.Chart(boxes).encode(x, tooltip=tooltip),
        min(0.6 * frame.width / len(frame.groups), 56),
    )
    dots = alt.Chart(outliers).mark_point(size=14, color=INK, strokeWidth=0.7, opacity=0.7)
    return frame.sized(
        alt.layer(
            base.mark_rule(color=INK).encode(y, y2="high:Q"),
            base.mark_bar(size=size, stroke=INK, strokeWidth=0.7).encode(
                frame.colour, y="q1:Q", y2="q3:Q"
            ),
            base.mark_tick(size=size, thickness=2.5, color="white", opacity=1).encode(y="median:Q"),
            dots.encode(x, y="value:Q", tooltip=[alt.Tooltip("value:Q", title="Value")]),
        )
    )


def densities(table: pd.DataFrame, frame: Frame) -> Any:
    x = alt.X("value:Q", title=wrapped(frame.feature, frame.width // 6))
    x = x.scale(zero=False, nice=False).axis(grid=False, tickCount=frame.width // 55)
    y = alt.Y("density:Q", title="Density", stack=None).axis(labels=False, ticks=False, grid=False)
    dash = alt.StrokeDash(
        "group:N", scale=alt.Scale(domain=frame.groups, range=list(DASHES)), legend=None
    )
    tooltip = [
        text_tip("group", title(frame.heading)),
        alt.Tooltip("value:Q", title="Value", format=",.4~r"),
    ]
    name = f"density_{frame.number}"
    curves = line_layers(
        table, x, y, frame.colour, [dash], tooltip, name=name, width=frame.width, by=["group"]
    )
    area = alt.Chart(table).mark_area(opacity=0.18).encode(x, y, frame.colour)
    return alt.layer(area, *curves, width=frame.width, height=HEIGHT)


def share_bars(table: pd.DataFrame, frame: Frame) -> Any:
    levels = list(table.level.unique())
    x = alt.X("level:N", title=wrapped(frame.feature, frame.width // 6))
    bars = alt.Chart(table.assign(place=table.group.map(frame.groups.index))).mark_bar()
    return frame.sized(
        bars.encode(
            x.scale(domain=levels, paddingInner=0.25).axis(category_axis(levels, frame.width)),
            alt.Y("share:Q", title="Share of the group").axis(format="%", tickCount=5),
            alt.XOffset("place:O"),
            frame.colour,
            tooltip=[
                alt.Tooltip("group:N", title=title(frame.heading)),
                alt.Tooltip("level:N", title="Level"),
                alt.Tooltip("share:Q", title="Share", format=".1%"),
                alt.Tooltip("rows:Q", title="Rows", format=","),
            ],
        )
    )


def side_by_side(panels: Sequence[Any], columns: int) -> Any:
    return panels[0] if len(panels) == 1 else alt.concat(*panels, columns=columns, spacing=16)
