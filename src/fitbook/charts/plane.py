"""Charts of a plane: a picture of predictions under borders, points and axes.

A table of points has `x` and `y` as drawn, `x_value` and `y_value` as text, `row`, `truth` and
`beyond`, the angle at which an outlier left the plot. On a map it also has `model`, `predicted`
and perhaps `probability`.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts import raster, text
from fitbook.charts.look import Look
from fitbook.charts.theme import GREY, INK, PAGE_WIDTH, SHAPES, WHITE, hex_code, tint
from fitbook.explain.axes import Axis

SPACING = 12
LETTER = 6  # About how wide one is, in pixels.
LEVEL_LETTERS = 16  # In a line of a level's name.
MOST_CORNERS = 4000
CENTRED = alt.ExprRef("-7 * (length(split(datum.label, '\\n')) - 1)")  # A label of several lines.
ARROWHEAD = "M1.5,-0.9L2.5,0L1.5,0.9"  # It lies beside the point that it is drawn at.


@dataclass(frozen=True)
class Canvas:
    """What the panels of one figure share. Its methods give their layers."""

    x: Axis
    y: Axis
    look: Look
    columns: int = 1
    rows: int = 1
    row_title: str = "Row"
    probability_title: str = "Probability of the predicted class"

    @property
    def width(self) -> int:
        labels = _level_names(self.y, LEVEL_LETTERS) or _end_labels(self.y)
        letters = max(len(line) for label in labels for line in label.split("\n"))
        title = 15 * len(text.wrapped(self.y.title, 20))
        room = (PAGE_WIDTH - 12) // self.columns - SPACING - 12 - title - LETTER * letters
        return min(max(room, 90), 660)

    @property
    def height(self) -> int:
        tallest = {1: 320, 2: 230}.get(self.columns, 190) if self.rows == 1 else 150
        lines = max((n.count("\n") + 1 for n in _level_names(self.y, LEVEL_LETTERS)), default=0)
        return max(min(self.width, tallest), 14 * lines * len(self.y.levels))

    def subtitles(self, facts: list[list[str]]) -> list[list[str]]:
        """Each panel's facts on one line if all of them fit, and otherwise on a line each."""
        joined = [" · ".join(each) for each in facts]
        if max(map(len, joined)) > self.width // 5 + 2:
            return facts
        return [[line] for line in joined]

    def heading(self, name: str, lines: Sequence[str], colour: str = INK) -> alt.Title:
        letters = self.width // LETTER + 2
        below = [part for line in lines for part in text.wrapped(line, self.width // 5 + 2)]
        return alt.Title(text.wrapped(name, letters), subtitle=below, color=colour)

    def panel(self, layers: Sequence[Any], title: Any = alt.Undefined) -> alt.LayerChart:
        """A category's names come from a band scale, laid over the scale that points spread on."""
        # Only one layer describes the scales and axes, as Altair is slow to copy them.
        x = alt.X("x:Q", scale=_scale(self.x), axis=_axis(self.x, self._x_title(), self.width / 50))
        y = alt.Y(
            "y:Q", scale=_scale(self.y), axis=_axis(self.y, self._y_title(), self.height / 40)
        )
        layers = [layers[0].encode(x, y), *layers[1:]]
        frame: dict[str, Any] = {"width": self.width, "height": self.height, "title": title}
        if self.x.levels:
            layers = [alt.layer(*layers), self._x_bands()]
            frame["resolve"] = {"scale": {"x": "independent"}}
        if self.y.levels:
            inner = alt.layer(*layers, resolve=frame.get("resolve", alt.Undefined))
            layers = [inner, self._y_bands()]
            frame["resolve"] = {"scale": {"y": "independent"}}
        return alt.LayerChart(layer=layers, **frame)

    def figure(self, panels: Sequence[alt.LayerChart]) -> Any:
        if len(panels) == 1:
            return panels[0]
        return alt.concat(*panels, columns=self.columns, spacing=SPACING)

    def picture(self, url: str, model: str) -> Any:
        (left, right), (bottom, top) = self.x.domain, self.y.domain
        corners = {"x": left, "x2": right, "y": bottom, "y2": top, "url": url, "model": model}
        image = alt.Chart(pd.DataFrame([corners])).mark_image(aspect=False)
        return image.encode(*self._position(), alt.X2("x2"), alt.Y2("y2"), alt.Url("url:N"))

    def borders(self, lines: Sequence[Array], model: str) -> list[alt.Chart]:
        """The longest lines first: the specks of a very ragged map go without an outline."""
        if not lines:
            return []
        lines = sorted(lines, key=len, reverse=True)
        table = self._path(np.vstack(lines)).assign(model=model)
        table["line"] = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
        chart = alt.Chart(table[:MOST_CORNERS]).mark_line(
            color=INK, strokeWidth=1.3 if len(table) < 600 else 0.7, strokeJoin="round"
        )
        return [chart.encode(*self._position(), alt.Detail("line:N"), alt.Order("step:Q"))]

    def shading(self, outline: Array) -> Any:
        shape = alt.Chart(self._path(outline)).mark_line(
            interpolate="linear-closed", fill=GREY, fillOpacity=0.2, strokeWidth=0, clip=True
        )
        return shape.encode(*self._position(), alt.Order("step:Q"))

    def points(self, points: pd.DataFrame, fill: alt.Color | None = None) -> list[alt.Chart]:
        """Rows in their true class's shape, and its colour unless `fill` gives another."""
        size = float(np.clip(0.09 * self.width * self.height / max(len(points), 30), 18, 60))
        points = points.assign(x=_rounded(self.x, points.x), y=_rounded(self.y, points.y))
        # At one size, pointed shapes look much smaller than circles and squares.
        shapes = dict(zip(self.look.classes, itertools.cycle(SHAPES)))
        is_blunt = points.truth.map(shapes).isin(["circle", "square"])
        points["size"] = np.where(is_blunt, round(0.85 * size), round(1.3 * size))
        base = alt.Chart(points).encode(*self._position(), tooltip=self._tooltip(points))
        edge = WHITE if fill is None else INK
        dots = base.mark_point(filled=True, opacity=1, stroke=edge, strokeWidth=0.5)
        colour = self.look.class_colour("truth") if fill is None else fill
        layers = [
            dots.encode(colour, self.look.class_shape("truth"), alt.Size("size:Q", scale=None))
        ]
        if points.beyond.notna().any():
            arrows = base.mark_point(shape=ARROWHEAD, size=size, stroke=INK, strokeWidth=1)
            arrows = arrows.encode(alt.Angle("beyond:Q", scale=None))
            layers.insert(0, arrows.transform_filter("isValid(datum.beyond)"))
        if "predicted" in points and fill is None:  # Rings would hide the shades of `fill`.
            rings = base.mark_point(
                size=2.2 * size + 16,
                stroke=INK,
                strokeWidth=0.8,
                fill=WHITE,
                fillOpacity=0,
                opacity=0.9,
            )
            if sum(len(name) + 7 for name in (self.look.target, *self.look.classes)) < 90:
                key = alt.Stroke("ring:N", title=None).scale(domain=["mistake"], range=[INK])
                rings = rings.encode(key).transform_calculate(ring="'mistake'")
            layers.append(rings.transform_filter("datum.predicted !== datum.truth"))
        return layers

    def class_key(self) -> Any:
        """The legend of the regions' colours, for a panel that has no points to give one."""
        nothing = alt.Chart(pd.DataFrame({"predicted": []})).mark_square(opacity=1)
        return nothing.encode(self.look.class_colour("predicted"))

    def _position(self) -> tuple[alt.X, alt.Y]:
        return (
            alt.X("x:Q", axis=None if self.x.levels else alt.Undefined),
            alt.Y("y:Q", axis=None if self.y.levels else alt.Undefined),
        )

    def _x_bands(self) -> Any:
        letters = self.width // len(self.x.levels) // LETTER
        is_narrow = letters < min(max(map(len, self.x.levels)), 8)
        names = _level_names(self.x, 2 * LEVEL_LETTERS if is_narrow else letters)
        axis = alt.Axis(title=self._x_title(), orient="bottom", labelAngle=-90 if is_narrow else 0)
        return _bands(names).encode(alt.X("level:N", sort=names, axis=axis))

    def _y_bands(self) -> Any:
        names = _level_names(self.y, LEVEL_LETTERS)
        axis = alt.Axis(title=self._y_title(), orient="left", titlePadding=3, labelOffset=CENTRED)
        return _bands(names).encode(alt.Y("level:N", sort=names[::-1], axis=axis))

    def _x_title(self) -> list[str]:
        return text.wrapped(_title(self.x), self.width // LETTER + 2)

    def _y_title(self) -> list[str]:
        return text.wrapped(_title(self.y), self.height // LETTER + 2)

    def _path(self, corners: Array) -> pd.DataFrame:
        x, y = _rounded(self.x, corners[:, 0]), _rounded(self.y, corners[:, 1])
        return pd.DataFrame({"x": x, "y": y, "step": np.arange(len(corners))})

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


def probability_fill(look: Look, positive: int, middle: float) -> alt.Color:
    """The colours of `raster.positive_class`, as a scale for points."""
    low, high = (
        hex_code(tint(look.class_colour_of(k), raster.STRONGEST)) for k in (1 - positive, positive)
    )
    scale = alt.Scale(domain=[0, middle, 1], range=[low, WHITE, high], interpolate="rgb")
    legend = _ramp(f"Probability of {look.classes[positive]}", [0, 0.5, 1], "top")
    return alt.Color("probability:Q", scale=scale, legend=legend)


def ramp_key(colour: alt.Color | alt.Fill) -> Any:
    """The legend of a picture's shades, where no point has them."""
    return alt.Chart(pd.DataFrame({"probability": []})).mark_square(opacity=1).encode(colour)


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


def _title(axis: Axis) -> str:
    return f"{axis.title} (log scale)" if axis.is_log else axis.title


def _scale(axis: Axis) -> alt.Scale:
    if axis.is_log:
        return alt.Scale(type="log", domain=list(axis.domain), nice=False)
    return alt.Scale(domain=list(axis.domain), nice=False, zero=False)


def _axis(axis: Axis, title: list[str], ticks: float) -> alt.Axis | None:
    if axis.levels:
        return None
    return alt.Axis(
        title=title,
        titlePadding=3,
        grid=False,
        tickCount=alt.Undefined if axis.is_log else max(round(ticks), 3),
        tickMinStep=1 if axis.jitter else alt.Undefined,
        values=_log_ticks(axis) if axis.is_log else alt.Undefined,
        format=",.12~g",
        labelOverlap="greedy" if axis.is_log else True,
        labelSeparation=4,
        labelFlush=False,
    )


def _log_ticks(axis: Axis) -> Any:
    low, high = np.log10(axis.domain)
    if high - low < 1:
        return alt.Undefined
    multiples = [1] if high - low > 3 else [1, 3]
    powers = range(int(np.floor(low)), int(high) + 1)
    return [float(f"{multiple}e{power}") for power in powers for multiple in multiples]


def _end_labels(axis: Axis) -> list[str]:
    """About the longest labels that a number's axis will have."""
    digits = max(_digits(axis) - 3, 0)
    return [f"{end:,.{digits}f}" for end in axis.domain]


def _digits(axis: Axis) -> int:
    """The decimals that place a mark to within a pixel."""
    span = axis.domain[0] if axis.is_log else np.ptp(axis.domain)
    return 3 - int(np.floor(np.log10(span / 2)))


def _rounded(axis: Axis, coordinates: Any) -> Any:
    return np.round(coordinates, _digits(axis))


def _level_names(axis: Axis, letters: int) -> list[str]:
    return ["\n".join(text.wrapped(level, letters)) for level in axis.levels]


def _bands(names: list[str]) -> Any:
    return alt.Chart(pd.DataFrame({"level": names})).mark_point(size=0)
