"""Legends as panels of their own, so that one serves every panel of a figure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array
from fitbook.charts.old_theme import DASHES, INK, colour, hex_code, limit, shape, text_width
from fitbook.charts.panel import Axis, Layer, Panel, marks, panel
from fitbook.words import printable

WIDEST, LINE = 400, 18


@dataclass(frozen=True)
class Entry:
    text: str
    colour: str = INK
    shape: str = ""  # A symbol, "ring", or one of the dashes. With none, the entry is a title.


def class_entries(title: str, names: Sequence[str], ink: str = "") -> list[Entry]:
    return [
        Entry(f"{title}:"),
        *(Entry(n, ink or colour(k), shape(k)) for k, n in enumerate(names)),
    ]


def legend(entries: Sequence[Entry]) -> Panel:
    x = y = widest = 0.0
    layers: list[Layer] = []
    texts, symbols = [], []
    for entry in entries:
        key = 24 if entry.shape in DASHES else 15 if entry.shape else 0
        width = key + min(text_width(entry.text), 220) + (14 if entry.shape else 6)
        if x and x + width > WIDEST:
            x, y = 0, y + LINE
        texts.append((x + key, y, printable(entry.text)))
        if entry.shape in DASHES:
            ends = {"x": x, "x2": x + 19, "y": y}
            layers.append(
                marks(
                    "rule",
                    ends,
                    color=entry.colour,
                    strokeWidth=1.8,
                    strokeDash=DASHES[entry.shape],
                )
            )
        elif entry.shape == "ring":
            layers.append(
                marks("point", {"x": x + 5, "y": y}, size=110, stroke=INK, strokeWidth=1, opacity=1)
            )
        elif entry.shape:
            symbols.append((x + 5, y, entry.colour, entry.shape))
        x += width
        widest = max(widest, x)
    if symbols:
        columns = dict(zip(("x", "y", "fill", "shape"), zip(*symbols, strict=True), strict=True))
        layers.append(marks("point", columns, filled=True, size=60, opacity=1))
    columns = dict(zip(("x", "y", "text"), zip(*texts, strict=True), strict=True))
    layers.append(
        marks("text", columns, align="left", limit=limit((entry.text for entry in entries), 220))
    )
    across, down = Axis(None, (0, widest), hidden=True), Axis(None, (y + 8, -8), hidden=True)
    return panel(layers, across, down, (int(widest), int(y + 16)))


def ramp(title: str, colours: Array, low: float = 0) -> Panel:
    """A key to probabilities from `low` to 1, given their colours at even steps."""
    edges, width = np.linspace(low, 1, len(colours) + 1), 130
    fills = [hex_code(each) for each in colours]
    cells = {"x": edges[:-1], "x2": edges[1:], "y": 0, "y2": 1, "fill": fills, "stroke": fills}
    label = {"x": low, "y": 0.5, "text": printable(title)}
    layers = [
        marks("rect", cells, strokeWidth=0.5),
        marks("text", label, align="right", dx=-8, limit=limit([title], 200)),
    ]
    x = Axis(None, (low, 1), ticks=(low, (low + 1) / 2, 1), format=".2~f")
    return panel(layers, x, Axis(None, (0, 1), hidden=True), (width, 10))
