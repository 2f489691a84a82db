"""Confusion heatmaps, one for each model."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts.look import Look
from fitbook.charts.row_axis import CENTRED, LINE, LINES, label_height, label_width
from fitbook.charts.text import wrapped
from fitbook.charts.theme import INK, PAGE_WIDTH, WHITE, grid_shape, hex_code, tint
from fitbook.words import percent

SPACING = 14
PALEST = 0.05  # The tint of an empty cell.
TWO_LINES = 34  # The side of a cell that can hold a share under its count.
MOST_CLASSES_WITH_ZEROS = 40  # Beyond this, an empty cell is not drawn.


@dataclass(frozen=True)
class Layout:
    """What the panels of a figure share."""

    labels: list[str]  # The classes, wrapped, less
    prefix: str  # the words that they all begin with, which go in the axes' titles.
    columns: int
    cell: int
    has_counts: bool

    @property
    def has_shares(self) -> bool:
        return self.has_counts and self.cell >= TWO_LINES

    @property
    def is_slanted(self) -> bool:
        """Whether the labels are too long to lie level under their columns."""
        return label_width(self.labels) > self.cell + 2

    @property
    def panel_height(self) -> int:
        below = label_width(self.labels) if self.is_slanted else label_height(self.labels)
        return self.cell * len(self.labels) + below + 90


def layout_of(classes: Sequence[str], panels: int, largest_count: int) -> Layout:
    """As many panels across as leave room in a cell for its numbers."""
    prefix = _shared_words(classes)
    letters = 12 if len(classes) <= 3 else 24
    letters = max(letters, min(max(len(word) for name in classes for word in name.split(" ")), 24))
    labels = ["\n".join(wrapped(name.removeprefix(prefix), letters)) for name in classes]
    number = label_width([f"{largest_count:,}"]) + 6
    least = max(44 if len(classes) <= 4 else 18, number + 2, label_height(labels) + 2)
    margin = label_width(labels) + 24 + SPACING
    across = min(max(PAGE_WIDTH // (margin + least * len(classes)), 1), 4)
    widest = max(least, min(72, 400 // len(classes))) * len(classes)
    columns, width = grid_shape(panels, across, margin, widest)
    cell = width // len(classes)
    return Layout(labels, prefix.strip(), columns, cell, has_counts=cell >= number)


def confusion_chart(
    cells: pd.DataFrame, look: Look, layout: Layout, subtitles: Mapping[str, list[str]]
) -> alt.ConcatChart:
    """`cells` has model, truth, predicted, rows and share. `subtitles` gives the models to draw."""
    labels = dict(zip(look.classes, layout.labels, strict=True))
    cells = cells.assign(
        truth_label=cells.truth.map(labels),
        predicted_label=cells.predicted.map(labels),
        share_text=[percent(share, 0) for share in cells.share],
        share=cells.share.fillna(0),
    )
    if len(labels) > MOST_CLASSES_WITH_ZEROS:
        cells = cells[cells.rows > 0]
    panels = []
    for model, subtitle in subtitles.items():
        colour = look.colour_of(model)
        name = wrapped(model, max(layout.cell * len(labels) // 6, 19))
        heading = alt.Title(name, subtitle=subtitle, color=colour)
        panels.append(
            _heatmap(cells[cells.model == model], colour, layout).properties(title=heading)
        )
    chart = alt.ConcatChart(concat=panels, columns=layout.columns, spacing=SPACING)
    return chart.resolve_scale(fill="independent")


def _heatmap(cells: pd.DataFrame, colour: str, layout: Layout) -> alt.LayerChart:
    brightness = tint(colour, cells.share.to_numpy()) @ [0.299, 0.587, 0.114]
    classes, side = alt.Scale(domain=layout.labels), layout.cell * len(layout.labels)
    base = alt.Chart(cells.assign(is_dark=brightness < 140)).encode(
        alt.X("predicted_label:N", scale=classes, axis=_predicted_axis(layout)),
        alt.Y("truth_label:N", scale=classes, axis=_axis("Truth", layout, labelOffset=CENTRED)),
        tooltip=[
            alt.Tooltip("model:N", title="Model"),
            alt.Tooltip("truth:N", title="Truth"),
            alt.Tooltip("predicted:N", title="Predicted"),
            alt.Tooltip("rows:Q", title="Rows", format=","),
            alt.Tooltip("share_text:N", title="Share of the true class"),
        ],
    )
    shades = alt.Scale(
        domain=[0, 1], range=[hex_code(tint(colour, PALEST)), colour], interpolate="rgb"
    )
    layers = [
        base.mark_rect(stroke=WHITE, strokeWidth=1.5).encode(
            alt.Fill("share:Q", scale=shades, legend=None)
        )
    ]
    text = base.encode(color=alt.condition(alt.datum.is_dark, alt.value(WHITE), alt.value(INK)))
    counts = text.encode(alt.Text("rows:Q", format=","))
    if layout.has_shares:
        size = 16 if layout.cell >= 10 * len(f"{cells.rows.max():,}") + 14 else 12
        shares = text.transform_filter(alt.datum.share_text != percent(float("nan")))
        layers.append(counts.mark_text(fontSize=size, fontWeight=600, dy=-6))
        layers.append(shares.mark_text(dy=9).encode(text="share_text:N"))
    elif layout.has_counts:
        layers.append(counts.transform_filter(alt.datum.rows > 0).mark_text())
    return alt.LayerChart(layer=layers, width=side, height=side)


def _predicted_axis(layout: Layout) -> alt.Axis:
    if not layout.is_slanted:
        return _axis("Predicted", layout, labelAngle=0)
    if label_height(layout.labels) == LINE:
        return _axis("Predicted", layout, labelAngle=-45)
    return _axis("Predicted", layout, labelAngle=-90, labelOffset=CENTRED)


def _axis(name: str, layout: Layout, **settings: Any) -> alt.Axis:
    heading = f"{name}: {layout.prefix}" if layout.prefix else name
    return alt.Axis(
        title=wrapped(heading, layout.cell * len(layout.labels) // 6 + 4),
        titlePadding=4,
        labelExpr=LINES,
        labelLineHeight=LINE,
        labelPadding=4,
        **settings,
    )


def _shared_words(classes: Sequence[str]) -> str:
    """The whole words that begin every class's name, if they are long enough to be in the way."""
    shared = os.path.commonprefix(list(classes))
    shared = shared[: shared.rfind(" ") + 1]
    return shared if len(shared) >= 10 and shared not in classes else ""
