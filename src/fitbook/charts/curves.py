"""Lines whose tooltips follow the pointer, and the overlay of models' curves made of them.

Each function's `name` is that of a selection, and so must be unique within the figure.
Altair copies all of a chart to add anything to it, so layers stay in lists until all are there.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import altair as alt
import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.look import Look
from fitbook.charts.text import wrapped
from fitbook.charts.theme import GREY, INK, MODEL_COLOURS, PAGE_WIDTH

Plot: TypeAlias = Any  # An Altair chart. Its own `+` and `encode` promise no narrower type.

# A single plot, which leaves the rest of the page's width to its axis and a legend beside it.
PLOT_WIDTH, PLOT_HEIGHT = 460, 250
LEGEND_LETTERS = 30


def text_tip(field: str, title: str) -> alt.Tooltip:
    """Vega-Lite 6 shows unformatted text as "undefined" under a `nearest` selection."""
    return alt.Tooltip(f"{field}:N", title=title, format="c")


MODEL_TIP = text_tip("model", "Model")


def overlay(
    table: pd.DataFrame,
    look: Look,
    x: alt.X,
    y: alt.Y,
    tooltip: Sequence[alt.Tooltip],
    *,
    name: str,
    legend: alt.Legend,
    dots: bool = False,
    steps: bool = False,
    width: int = PLOT_WIDTH,
    under: Sequence[Plot] = (),
    over: Sequence[Plot] = (),
    channels: Sequence[Any] = (),
    **properties: Any,
) -> Plot:
    """A curve for each model, in its colour and dash. The recommended model's is heavier."""
    models = list(table.model.unique())
    widths = [3 if each == look.recommended else 1.5 for each in models]
    colour = look.model_colour(models).legend(legend)
    strokes = [
        look.model_dash(models).legend(legend),
        alt.StrokeWidth(
            "model:O", scale=alt.Scale(type="ordinal", domain=models, range=widths), legend=legend
        ),
    ]
    # The grey curves are drawn first, so that they hide no coloured one.
    table = table.sort_values("model", key=lambda m: m.isin(look.models), kind="stable")
    tooltip = [MODEL_TIP, *tooltip]
    if dots:
        table, shape = with_symbols(table, look)
        layers = dot_layers(table, x, y, colour, strokes, [shape], tooltip, name=name)
    else:
        layers = line_layers(
            table, x, y, colour, strokes, tooltip, name=name, width=width, steps=steps
        )
    layers = [each.encode(*channels) for each in layers] if channels else layers
    properties = {"width": width, "height": min(width, PLOT_HEIGHT)} | properties
    return alt.layer(*under, *layers, *over, **properties)


def with_symbols(table: pd.DataFrame, look: Look) -> tuple[pd.DataFrame, alt.Shape]:
    """The models' shapes in a column. With a scale, they would replace the legend's lines."""
    models = list(table.model.unique())
    shapes = dict(zip(models, look.model_shape(models)["scale"]["range"], strict=True))
    return table.assign(symbol=table.model.map(shapes)), alt.Shape("symbol:N", scale=None)


def model_legend(
    models: Sequence[str], scores: Mapping[str, str] | None = None, *, name: str, beside: bool
) -> tuple[alt.Legend, alt.Parameter]:
    """A legend with each model's score by its label, and the parameter that holds its text.

    The colour scale's domain stays the models' labels, so that figures can share it.
    """
    entries = []
    for model in models:
        if not scores:
            entries.append(wrapped(model, LEGEND_LETTERS))
        elif len(models) > len(MODEL_COLOURS):
            entries.append(
                wrapped(f"{model}, {scores[model].replace(' ', chr(0xA0))}", LEGEND_LETTERS)
            )
        else:
            entries.append([*wrapped(model, LEGEND_LETTERS), scores[model]])
    text = alt.param(f"{name}_legend", value={"models": list(models), "entries": entries})
    longest = max(len(line) for entry in entries for line in entry)
    legend = alt.Legend(
        title=None,
        labelExpr=f"{text.name}.entries[indexof({text.name}.models, datum.value)] || datum.label",
        labelLimit=0,
        orient="right" if beside else "top",
        direction="vertical" if beside else "horizontal",
        columns=1 if beside else max((PAGE_WIDTH - 60) // (6 * longest + 50), 1),
        offset=20 if beside else 10,
        rowPadding=8 if beside and len(models) <= len(MODEL_COLOURS) else 3,
        gridAlign="each",
        symbolType="stroke",
        symbolSize=700,
        clipHeight=14,
    )
    return legend, text


def dot_layers(
    table: pd.DataFrame,
    x: alt.X,
    y: alt.Y,
    colour: alt.Color,
    strokes: Sequence[Any],
    shapes: Sequence[Any],
    tooltip: Sequence[alt.Tooltip],
    *,
    name: str,
) -> list[Plot]:
    """Curves of a few points, in the table's order. `strokes` and `shapes` are more channels."""
    nearest = nearest_point(name)
    base = alt.Chart(table).encode(x, y, colour)
    dots = base.mark_point(filled=True, opacity=1).encode(
        *shapes,
        size=alt.condition(nearest, alt.value(130), alt.value(40)),
        tooltip=list(tooltip),
    )
    return [base.mark_line(order=False).encode(*strokes), dots.add_params(nearest)]


def line_layers(
    table: pd.DataFrame,
    x: alt.X,
    y: alt.Y,
    colour: alt.Color,
    strokes: Sequence[Any],
    tooltip: Sequence[alt.Tooltip],
    *,
    name: str,
    width: int,
    by: Sequence[str] = ("model",),
    steps: bool = False,
) -> list[Plot]:
    """Curves of many points, one for each value of the columns `by`, in the table's order.

    Unseen anchors lie evenly along each curve, and each stands for that curve's nearest point.
    Without them, the middle of a long straight stretch would answer with another curve's point.
    With `steps`, each height holds from the point before, or from 0.
    """
    fields = _fields(x, y)
    table = table.dropna(subset=fields)
    extent = (table[fields].max() - table[fields].min()).replace(0, 1).to_numpy(dtype=float)
    curves = [curve for _, curve in table.groupby(list(by), sort=False)]
    paths, anchors = [], []
    for curve in curves:
        points, rows = curve[fields].to_numpy(dtype=float), np.arange(len(curve))
        if steps:
            across = np.repeat(np.append(0, points[:, 0]), 2)[1:-1]
            points, rows = np.column_stack([across, np.repeat(points[:, 1], 2)]), np.repeat(rows, 2)
        along = np.append(0, np.hypot(*np.diff(points / extent, axis=0).T).cumsum())
        kept = _visible(points / extent, along, min(width, 4000 // len(curves)) // 2)
        path = curve.iloc[rows[kept]].filter(dict.fromkeys(["model", *by]))
        paths.append(path.assign(**dict(zip(fields, points[kept].T, strict=True))))
        spots = np.linspace(0, along[-1], max(width // (2 * max(len(curves), 4)), 12))
        closest = np.interp(spots, along, np.arange(len(along))).round().astype(int)
        anchor_x, anchor_y = (
            np.interp(spots, along, each).round(4 - int(np.log10(span)))
            for each, span in zip(points.T, extent, strict=True)
        )
        anchors.append(curve.iloc[rows[closest]].assign(anchor_x=anchor_x, anchor_y=anchor_y))
    nearest = nearest_point(name)
    drawn = alt.Chart(pd.concat(paths or [table])).mark_line(order=False, strokeJoin="round")
    base = alt.Chart(pd.concat(anchors or [table]))
    dot = base.mark_point(filled=True, size=70, opacity=1).transform_filter(nearest)
    unseen = base.mark_point(opacity=0).encode(
        alt.X("anchor_x:Q"), alt.Y("anchor_y:Q"), tooltip=list(tooltip)
    )
    drawn = drawn.encode(x, y, colour, *strokes)
    return [drawn, dot.encode(x, y, colour), unseen.add_params(nearest)]


def _fields(*channels: Any) -> list[str]:
    return [channel.to_dict(validate=False)["field"] for channel in channels]


def _visible(points: Array, along: Array, most: int) -> Array:
    """The points of a path that the eye needs: its ends and corners, and about `most` others."""
    moves = np.diff(points, axis=0)
    straight = (moves[:-1, 0] * moves[1:, 1] == moves[:-1, 1] * moves[1:, 0]) & (
        (moves[:-1] * moves[1:]).sum(axis=1) > 0
    )
    corners = np.flatnonzero(np.concatenate([[True], ~straight, [True]])[: len(points)])
    # The first and last corner in each stretch are kept, so that long strokes keep their ends.
    stretch = (along[corners] * most / (along[-1] or 1)).astype(int)
    is_end = (np.diff(stretch, prepend=-1) > 0) | (np.diff(stretch, append=most + 1) > 0)
    return np.asarray(corners[is_end])


def nearest_point(name: str) -> alt.Parameter:
    return alt.selection_point(
        f"{name}_nearest",
        nearest=True,
        on="pointerover, pointerdown",
        clear="mouseout",
        toggle=False,
        empty=False,
    )


def guide(across: Sequence[float], up: Sequence[float], x: alt.X, y: alt.Y) -> Plot:
    """A faint line to judge curves against, on their own axes."""
    fields = _fields(x, y)
    line = alt.Chart(pd.DataFrame(dict(zip(fields, (across, up), strict=True)))).mark_line(
        color=GREY, strokeWidth=1, strokeDash=[3, 3], opacity=0.45, order=False
    )
    return line.encode(x, y)


def ring(table: pd.DataFrame, x: alt.X, y: alt.Y) -> Plot:
    return alt.Chart(table).mark_point(size=170, color=INK, strokeWidth=1.2, opacity=1).encode(x, y)


def score_axis(field: str, measure: str, values: Any) -> alt.Y:
    """One that fits these values, which may be those of several panels."""
    known = np.asarray(values, dtype=float)
    known = known[np.isfinite(known)]
    low, high = (known.min(), known.max()) if len(known) else (0, 1)
    margin = 0.05 * (high - low or abs(high) or 1)
    scale = alt.Scale(domain=[low - margin, high + margin], nice=False, zero=False)
    return alt.Y(f"{field}:Q", title=wrapped(measure, 26), scale=scale, axis=alt.Axis(tickCount=4))


def category_axis(labels: Sequence[str], width: int) -> alt.Axis:
    """Labels that wrap at their spaces, or turn where even their words would touch."""
    letters, angle = int(width / len(labels) / 6.5) - 1, 0
    if any(len(word) > letters for label in labels for word in label.split()):
        is_short = max(map(len, labels)) <= 16 and letters > 1
        letters, angle = (16, -45) if is_short else (30, -90)
    broken = f"replace(datum.label, regexp('(.{{1,{letters}}})( +|$)', 'g'), '$1\\n')"
    return alt.Axis(labelAngle=angle, labelLimit=0, labelExpr=f"split(trim({broken}), '\\n')")


def panel_title(text: str, width: int, subtitle: str = "") -> alt.Title:
    if not subtitle:
        return alt.Title(wrapped(text, width // 6))
    return alt.Title(wrapped(text, width // 6), subtitle=wrapped(subtitle, width // 6))
