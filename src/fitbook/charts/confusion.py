"""Confusion heatmaps, one for each model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from fitbook.charts.facets import Heading, faceted
from fitbook.charts.look import Look
from fitbook.charts.row_axis import CENTRED, LINE, LINES, label_height, label_width
from fitbook.charts.text import wrapped
from fitbook.charts.theme import PAGE_WIDTH, WHITE, grid_shape, hex_code, ink_on, tint
from fitbook.words import percent

SPACING = 14
MARGIN = 26 + SPACING  # What a panel takes across, besides its cells and its labels.
PALEST = 0.05  # The tint of an empty cell.
TWO_LINES = 34  # The side of a cell that can hold a share under its count.
MOST_CLASSES_WITH_ZEROS = 40  # Beyond this, an empty cell is not drawn.


@dataclass(frozen=True)
class Layout:
    """What the panels of a figure share."""

    labels: list[str]  # The classes, wrapped, less the words that they all share,
    shared: str  # which go in the axes' titles.
    columns: int
    cell_width: int
    cell_height: int
    has_counts: bool
    is_upright: bool = False  # The true classes are written up the side, which saves width.

    @property
    def has_shares(self) -> bool:
        return self.has_counts and self.cell_height >= TWO_LINES

    @property
    def is_slanted(self) -> bool:
        """Whether the labels are too long to lie level under their columns."""
        return label_width(self.labels) > self.cell_width + 2

    @property
    def width(self) -> int:
        return self.cell_width * len(self.labels)

    @property
    def height(self) -> int:
        return self.cell_height * len(self.labels)

    @property
    def panel_height(self) -> int:
        below = label_width(self.labels) if self.is_slanted else label_height(self.labels)
        return self.height + below + 80


def layout_of(classes: Sequence[str], panels: int, largest_count: int) -> Layout:
    """As many panels across as leave room in a cell for its numbers."""
    names, shared = _without_shared_words(classes)
    size, longest_word = len(names), max(len(word) for name in names for word in name.split(" "))
    letters = min(max(longest_word, 12), 24) if size <= 3 else 24
    labels = ["\n".join(wrapped(name, letters)) for name in names]
    number = label_width([f"{largest_count:,}"]) + 6
    if size == 2 and panels >= 4 and max(label_width(names), number) <= 58:
        columns, width = grid_shape(panels, 4, LINE + MARGIN, 180)
        return Layout(labels, shared, columns, width // 2, 58, has_counts=True, is_upright=True)

    lowest = max(44 if size <= 4 else 18, label_height(labels) + 2)
    narrowest, margin = max(lowest, number + 2), label_width(labels) + MARGIN
    across = min(max(PAGE_WIDTH // (margin + narrowest * size), 1), 4)
    columns, width = grid_shape(panels, across, margin, max(narrowest, min(90, 440 // size)) * size)
    cell = width // size
    height = min(cell, max(lowest, 58 if size <= 3 and panels <= columns else TWO_LINES + 2))
    return Layout(labels, shared, columns, cell, max(height, LINE), has_counts=cell >= number)


def confusion_chart(
    cells: pd.DataFrame, look: Look, layout: Layout, subtitles: Mapping[str, list[str]]
) -> alt.FacetChart:
    """`cells` has model, truth, predicted, rows and share. `subtitles` gives the models to draw."""
    labels = dict(zip(look.classes, layout.labels, strict=True))
    cells = cells[cells.model.isin(list(subtitles))]
    cells = cells.assign(
        panel=cells.model.map(list(subtitles).index),
        truth_label=cells.truth.map(labels),
        predicted_label=cells.predicted.map(labels),
        share_text=[percent(share, 0) for share in cells.share],
        share=cells.share.fillna(0),
    )
    if len(labels) > MOST_CLASSES_WITH_ZEROS:
        cells = cells[cells.rows > 0]
    colours = [look.colour_of(model) for model in cells.model]
    shades = np.array(list(map(tint, colours, PALEST + (1 - PALEST) * cells.share)))
    cells = cells.assign(shade=list(map(hex_code, shades)), ink=ink_on(shades))
    letters = max(layout.width // 7, 19)
    headings = [
        Heading(text=wrapped(model, letters), subtitle=subtitle, color=look.colour_of(model))
        for model, subtitle in subtitles.items()
    ]
    return faceted(
        cells,
        _heatmap(layout, cells.rows.max()),
        headings,
        width=layout.width,
        height=layout.height,
        columns=layout.columns,
        spacing=SPACING,
    )


def _heatmap(layout: Layout, largest_count: int) -> list[Any]:
    classes = alt.Scale(domain=layout.labels)
    base = alt.Chart().encode(
        alt.X("predicted_label:N", scale=classes, axis=_predicted_axis(layout)),
        alt.Y("truth_label:N", scale=classes, axis=_truth_axis(layout)),
        tooltip=[
            alt.Tooltip("model:N", title="Model"),
            alt.Tooltip("truth:N", title="Truth"),
            alt.Tooltip("predicted:N", title="Predicted"),
            alt.Tooltip("rows:Q", title="Rows", format=","),
            alt.Tooltip("share_text:N", title="Share of the true class"),
        ],
    )
    layers = [base.mark_rect(stroke=WHITE, strokeWidth=1.5).encode(alt.Fill("shade:N", scale=None))]
    text = base.encode(alt.Color("ink:N", scale=None))
    counts = text.encode(alt.Text("rows:Q", format=","))
    if layout.has_shares:
        size = 16 if layout.cell_width >= 10 * len(f"{largest_count:,}") + 14 else 12
        shares = text.transform_filter(alt.datum.share_text != percent(float("nan")))
        layers.append(counts.mark_text(fontSize=size, fontWeight=600, dy=-6))
        layers.append(shares.mark_text(dy=9).encode(alt.Text("share_text:N")))
    elif layout.has_counts:
        layers.append(counts.transform_filter(alt.datum.rows > 0).mark_text())
    return layers


def _truth_axis(layout: Layout) -> alt.Axis:
    if layout.is_upright:
        return _axis("Truth", layout, labelAngle=-90, labelAlign="center", labelBaseline="bottom")
    return _axis("Truth", layout, labelOffset=CENTRED)


def _predicted_axis(layout: Layout) -> alt.Axis:
    if not layout.is_slanted:
        return _axis("Predicted", layout, labelAngle=0)
    if label_height(layout.labels) == LINE:
        return _axis("Predicted", layout, labelAngle=-45)
    return _axis("Predicted", layout, labelAngle=-90, labelOffset=CENTRED)


def _axis(name: str, layout: Layout, **settings: Any) -> alt.Axis:
    heading = f"{name}: {layout.shared}" if layout.shared else name
    return alt.Axis(
        title=wrapped(heading, min(layout.width, layout.height) // 5),
        titlePadding=4,
        labelExpr=LINES,
        labelLineHeight=LINE,
        labelPadding=4,
        **settings,
    )


def _without_shared_words(classes: Sequence[str]) -> tuple[list[str], str]:
    """The names less the words that begin and end them all, and those words around a blank."""
    names = [name.split(" ") for name in classes]
    before: list[str] = []
    after: list[str] = []
    for end, shared in ((0, before), (-1, after)):
        while all(len(words) > 1 and words[end] == names[0][end] for words in names):
            shared.append(names[0][end])
            for words in names:
                words.pop(end)
    if len(" ".join(before + after)) < 10:  # So few letters are not in the way.
        return list(classes), ""
    return [" ".join(words) for words in names], " ".join([*before, "___", *reversed(after)])
