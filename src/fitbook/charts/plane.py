"""Charts of a plane: a picture of predictions under borders, points and axes.

A table of points has `x` and `y` as drawn, `x_value` and `y_value` as text, `row`, `truth` and
`beyond`, the angle at which an outlier left the plot. On a map it also has `model`, `predicted`
and perhaps `probability`. With `is_support`, rings mark that in place of mistakes.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts import text
from fitbook.charts.facets import Heading, faceted
from fitbook.charts.look import Look
from fitbook.charts.plane_axes import (
    axis_scale,
    axis_title,
    digits_of,
    end_labels,
    level_names,
    number_axis,
)
from fitbook.charts.plane_keys import key
from fitbook.charts.row_axis import LINE
from fitbook.charts.theme import GREY, INK, PAGE_WIDTH, SHAPES, WHITE
from fitbook.explain.axes import Axis

SPACING = 12
LETTER = 6  # About how wide one is, in pixels.
LEVEL_LETTERS = 16  # In a line of a level's name.
MOST_CORNERS = 4000
STACKED_HEIGHT = 124  # Two figures of two rows then share a printed page.
# Vega-Lite ignores the facet for a layer that flattens, so the whole table is flattened first.
A_ROW_FOR_EACH_CORNER = [
    alt.CalculateTransform(calculate="datum.borders || [null]", **{"as": "corner"}),
    alt.FlattenTransform(flatten=["corner"]),
]
X, Y = alt.X("x:Q"), alt.Y("y:Q")
ARROWHEAD = "M1.5,-0.9L2.5,0L1.5,0.9"  # It lies beside the point that it is drawn at.


@dataclass(frozen=True)
class Guide:
    """A line that is no boundary, such as a margin."""

    corners: Array
    colour: str
    style: Literal["solid", "dashed", "filled"]


@dataclass(frozen=True)
class Panel:
    model: str
    title: str
    colour: str  # The title's.
    facts: list[str]  # For under the title.
    picture: str  # A URL.
    borders: Sequence[Array]
    points: pd.DataFrame | None
    guides: Sequence[Guide] = ()


@dataclass(frozen=True)
class Canvas:
    """What the panels of one figure share."""

    x: Axis
    y: Axis
    look: Look
    columns: int = 1
    rows: int = 1
    row_title: str = "Row"
    probability_title: str = "Probability of the predicted class"
    widest: int = 660

    @property
    def width(self) -> int:
        labels = level_names(self.y, LEVEL_LETTERS) or end_labels(self.y)
        letters = max(len(line) for label in labels for line in label.split("\n"))
        title = 15 * len(text.wrapped(self.y.title, 20))
        room = (PAGE_WIDTH - 12) // self.columns - SPACING - 12 - title - LETTER * letters
        return min(max(room, 90), self.widest if self.rows == 1 else 2 * STACKED_HEIGHT)

    @property
    def height(self) -> int:
        tallest = {1: 320, 2: 230}.get(self.columns, 190) if self.rows == 1 else STACKED_HEIGHT
        lines = max((n.count("\n") + 1 for n in level_names(self.y, LEVEL_LETTERS)), default=0)
        return max(min(self.width, tallest), LINE * lines * len(self.y.levels))

    def scatter(self, points: pd.DataFrame, outline: Array | None) -> alt.LayerChart:
        """The points, over the shading of what is inside `outline`."""
        layers = self._points(points, len(points), None)
        if outline is not None:
            corners = pd.DataFrame(self._rounded(outline), columns=["x", "y"])
            shading = alt.Chart(corners).mark_line(
                interpolate="linear-closed", order=False, clip=True,
                fill=GREY, fillOpacity=0.2, strokeWidth=0,
            )  # fmt: skip
            layers.insert(0, shading.encode(X, Y))
        table = self._placed(points, len(points))
        return alt.LayerChart(data=table, layer=self._with_axes(layers), **self._frame())

    def maps(
        self, panels: Sequence[Panel], fill: alt.Color | None = None, keys: Sequence[alt.Chart] = ()
    ) -> alt.LayerChart | alt.FacetChart:
        """`fill` colours points in place of their class, and `keys` add legends.

        The chart's table has a row for each point, and one for each panel's picture and borders.
        """
        table, layers = self._table_and_layers(panels, fill, keys)
        headings = self._headings(panels)
        frame: dict[str, Any] = self._frame() | {"transform": A_ROW_FOR_EACH_CORNER}
        if len(panels) == 1:
            return alt.LayerChart(data=table, layer=layers, title=alt.Title(**headings[0]), **frame)
        return faceted(table, layers, headings, columns=self.columns, spacing=SPACING, **frame)

    def one_at_a_time(
        self,
        panels: Sequence[Panel],
        position: str,
        fill: alt.Color | None,
        keys: Sequence[alt.Chart],
    ) -> alt.LayerChart:
        """As `maps`, but only the panel whose number the parameter `position` holds."""
        table, layers = self._table_and_layers(panels, fill, keys)
        lines = [" · ".join([each.title, *each.facts]) for each in panels]
        words = text.parameter([text.wrapped(line, self.width // LETTER) for line in lines])
        frame = self._frame()
        frame["params"].append(words.param)
        return alt.LayerChart(
            data=table,
            layer=layers,
            title=alt.Title(alt.ExprRef(f"{words.name}[{position}]"), color=panels[0].colour),
            transform=[alt.FilterTransform(f"datum.panel == {position}"), *A_ROW_FOR_EACH_CORNER],
            **frame,
        )

    def overlaid(
        self, points: pd.DataFrame | None, borders: Mapping[str, Sequence[Array]]
    ) -> alt.LayerChart:
        """Each model's boundary, in its colour and dash, over the points."""
        models = list(borders)
        corners = [
            [model, *each] for model, lines in borders.items() for each in self._corners(lines)
        ]
        colours = self.look.model_colour(models)
        legend = colours["legend"].copy()
        legend.symbolType, legend.symbolSize = "stroke", 500
        lines = (
            alt.Chart(pd.DataFrame(corners, columns=["model", "x", "y", "line"]))
            .mark_line(strokeWidth=2.2, strokeJoin="round", order=False)
            .encode(
                X, Y, alt.Detail("line:N"), self.look.model_dash(models).legend(legend),
                alt.Stroke("model:N", scale=colours["scale"], legend=legend),
                tooltip=[alt.Tooltip("model:N", title="Model")],
            )
        )  # fmt: skip
        if points is None:
            return alt.LayerChart(layer=self._with_axes([lines]), **self._frame())
        layers = self._with_axes([*self._points(points, len(points), None), lines])
        return alt.LayerChart(data=self._placed(points, len(points)), layer=layers, **self._frame())

    def _table_and_layers(
        self, panels: Sequence[Panel], fill: alt.Color | None, keys: Sequence[alt.Chart]
    ) -> tuple[pd.DataFrame, list[Any]]:
        tables, layers = [self._backdrops(panels)], [self._pictures(), _borders()]
        for number, panel in enumerate(panels):
            for index, guide in enumerate(panel.guides):
                corners = pd.DataFrame(self._rounded(guide.corners), columns=["x", "y"])
                style = {"tint": guide.colour, "style": guide.style}
                tables.append(corners.assign(panel=number, model=panel.model, guide=index, **style))
        if len(tables) > 1:
            layers.append(_guides())
        drawn = {n: each.points for n, each in enumerate(panels) if each.points is not None}
        if drawn:
            points = pd.concat(drawn, names=["panel", None]).reset_index(level=0)
            crowd = len(points) // len(panels)
            tables.append(self._placed(points, crowd))
            layers += self._points(points, crowd, fill)
        else:
            layers.append(key(self.look.class_colour("predicted") if fill is None else fill))
        return pd.concat(tables, ignore_index=True), self._with_axes([*layers, *keys])

    def _with_axes(self, layers: Sequence[alt.Chart]) -> list[Any]:
        """The first layer describes the scales and axes for all."""
        x = alt.X("x:Q", scale=axis_scale(self.x), axis=self._x_axis())
        y = alt.Y("y:Q", scale=axis_scale(self.y), axis=self._y_axis())
        return [layers[0].encode(x, y), *layers[1:]]

    def _frame(self) -> dict[str, Any]:
        params = [self._levels().param] if self.x.levels or self.y.levels else []
        return {"width": self.width, "height": self.height, "params": params}

    def _headings(self, panels: Sequence[Panel]) -> list[Heading]:
        """Each panel's facts are on one line if all of them fit, and otherwise on a line each."""
        letters, facts = self.width // 5 + 2, [each.facts for each in panels]
        if all(len(" · ".join(each)) <= letters for each in facts):
            facts = [[" · ".join(each)] for each in facts]
        return [
            {
                "text": text.wrapped(panel.title, self.width // LETTER + 2),
                "subtitle": [part for line in lines for part in text.wrapped(line, letters)],
                "color": panel.colour,
            }
            for panel, lines in zip(panels, facts, strict=True)
        ]

    def _backdrops(self, panels: Sequence[Panel]) -> pd.DataFrame:
        """Once `borders` is flattened, the row that has no corner draws the picture."""
        return pd.DataFrame(
            {
                "panel": range(len(panels)),
                "model": [each.model for each in panels],
                "x": self.x.domain[0],
                "y": self.y.domain[0],
                "url": [each.picture for each in panels],
                "borders": [[None, *self._corners(each.borders)] for each in panels],
            }
        )

    def _corners(self, lines: Sequence[Array]) -> list[list[float]]:
        """Each corner's x, y and line. The specks of a very ragged map go without an outline."""
        longest_first = enumerate(sorted(lines, key=len, reverse=True))
        corners = [[x, y, n] for n, line in longest_first for x, y in self._rounded(line).tolist()]
        return corners[:MOST_CORNERS]

    def _pictures(self) -> Any:
        far_corner = alt.X2Datum(self.x.domain[1]), alt.Y2Datum(self.y.domain[1])
        image = alt.Chart().mark_image(aspect=False)
        image = image.transform_filter("datum.url && !datum.corner")
        return image.encode(*far_corner, alt.Url("url:N"))

    def _point_size(self, crowd: int) -> float:
        return float(np.clip(0.09 * self.width * self.height / max(crowd, 30), 18, 60))

    def _placed(self, points: pd.DataFrame, crowd: int) -> pd.DataFrame:
        """At one size, pointed shapes would look much smaller than circles and squares."""
        shapes, size = (
            dict(zip(self.look.classes, itertools.cycle(SHAPES))),
            self._point_size(crowd),
        )
        is_blunt = points.truth.map(shapes).isin(["circle", "square"])
        x, y = self._rounded(points[["x", "y"]].to_numpy()).T
        return points.assign(x=x, y=y, size=np.where(is_blunt, 0.85 * size, 1.3 * size).round())

    def _points(self, points: pd.DataFrame, crowd: int, fill: alt.Color | None) -> list[Any]:
        """Rows in their true class's shape, and its colour unless `fill` gives another."""
        size = self._point_size(crowd)
        shared: dict[str, Any] = {"x": X, "y": Y, "tooltip": self._tooltip(points)}
        edge = WHITE if fill is None else INK
        dots = alt.Chart().mark_point(filled=True, opacity=1, stroke=edge, strokeWidth=0.5)
        layers = [
            dots.transform_filter("isValid(datum.truth)").encode(
                self.look.class_colour("truth") if fill is None else fill,
                self.look.class_shape("truth"),
                alt.Size("size:Q", scale=None),
                **shared,
            )
        ]
        if points.beyond.notna().any():
            arrows = alt.Chart().mark_point(shape=ARROWHEAD, size=size, stroke=INK, strokeWidth=1)
            arrows = arrows.transform_filter("isValid(datum.beyond)")
            layers.insert(0, arrows.encode(alt.Angle("beyond:Q", scale=None), **shared))
        if "predicted" in points and fill is None:  # Rings would hide the shades of `fill`.
            rings = alt.Chart().mark_point(
                size=2.2 * size + 16,
                stroke=INK,
                strokeWidth=0.8,
                fill=WHITE,
                fillOpacity=0,
                opacity=0.9,
            )
            meaning, test = "mistake", "datum.predicted !== datum.truth"
            if "is_support" in points:
                meaning, test = "support vector", "datum.is_support"
            rings = rings.transform_filter(test)
            if sum(len(name) + 7 for name in (self.look.target, *self.look.classes)) < 90:
                rings = rings.transform_calculate(ring=f"'{meaning}'")
                stroke = alt.Stroke("ring:N", title=None).scale(domain=[meaning], range=[INK])
                shared["stroke"] = stroke
            layers.append(rings.encode(**shared))
        return layers

    def _levels(self) -> alt.Parameter:
        """The names of a category's levels, which lie at 0, 1, 2 and so on."""
        return text.parameter({"x": self._x_levels()[0], "y": level_names(self.y, LEVEL_LETTERS)})

    def _x_levels(self) -> tuple[list[str], int]:
        """Their names, and the angle at which those fit."""
        letters = self.width // max(len(self.x.levels), 1) // LETTER
        if letters < min(max(map(len, self.x.levels), default=0), 8):
            return level_names(self.x, 2 * LEVEL_LETTERS), -90
        return level_names(self.x, letters), 0

    def _x_axis(self) -> alt.Axis:
        title = text.wrapped(axis_title(self.x), self.width // LETTER + 2)
        if self.x.levels:
            return self._level_axis("x", self.x, title=title, labelAngle=self._x_levels()[1])
        return number_axis(self.x, title, self.width / 50)

    def _y_axis(self) -> alt.Axis:
        title = text.wrapped(axis_title(self.y), self.height // LETTER + 2)
        if self.y.levels:
            lines = f"length(split({self._levels().name}.y[datum.value], '\\n'))"
            centred = alt.ExprRef(f"-7 * ({lines} - 1)")
            return self._level_axis("y", self.y, title=title, titlePadding=3, labelOffset=centred)
        return number_axis(self.y, title, self.height / 40)

    def _level_axis(self, channel: str, axis: Axis, **settings: Any) -> alt.Axis:
        return alt.Axis(
            values=list(range(len(axis.levels))),
            labelExpr=f"{self._levels().name}.{channel}[datum.value]",
            labelPadding=6,
            labelOverlap=False,
            labelFlush=False,
            grid=False,
            ticks=False,
            domain=False,
            **settings,
        )

    def _rounded(self, corners: Array) -> Array:
        x, y = corners.T
        return np.column_stack([x.round(digits_of(self.x)), y.round(digits_of(self.y))])

    def _tooltip(self, points: pd.DataFrame) -> list[alt.Tooltip]:
        titles = {
            "model": "Model",
            "row": self.row_title,
            "truth": "True class",
            "predicted": "Predicted",
            "x_value": self.x.title,
            "y_value": self.y.title,
        }
        if self.y.is_class:
            del titles["y_value"]
        lines = [
            alt.Tooltip(f"{field}:N", title=text.title(title))
            for field, title in titles.items()
            if field in points
        ]
        if "probability" in points:
            title = text.title(self.probability_title)
            lines.append(alt.Tooltip("probability:Q", title=title, format=".1%"))
        return lines


def _borders() -> Any:
    width = alt.ExprRef("length(datum.borders) < 600 ? 1.3 : 0.7")
    return (
        alt.Chart()
        .mark_line(color=INK, strokeWidth=width, strokeJoin="round", order=False)
        .transform_filter("datum.corner")
        .transform_calculate(x="datum.corner[0]", y="datum.corner[1]", line="datum.corner[2]")
        .encode(X, Y, alt.Detail("line:N"))
    )


def _guides() -> Any:
    dash = alt.condition("datum.style == 'dashed'", alt.value([5, 3]), alt.value([1, 0]))
    return (
        alt.Chart()
        .mark_line(
            order=False,
            clip=True,
            stroke=alt.ExprRef("datum.tint"),
            strokeWidth=alt.ExprRef("datum.style == 'filled' ? 0 : 1.5"),
            fill=alt.ExprRef("datum.style == 'filled' ? datum.tint : null"),
            fillOpacity=0.18,
        )
        .transform_filter("isValid(datum.guide)")
        .encode(X, Y, alt.Detail("guide:N"), strokeDash=dash)
    )
