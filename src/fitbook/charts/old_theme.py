"""Colours, shapes, type and sizes."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from fitbook.arrays import Array

INK, GREY, PALE, WHITE = "#22262b", "#6b727b", "#d5d9de", "#ffffff"
# Okabe and Ito's palette, then two more. A class keeps its colour and its shape throughout.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b3a500", "#555555",
            "#7b4fa3", "#8c5a2b")  # fmt: skip
_SHAPES = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-left")
DASHES = {"solid": [1, 0], "dashed": [5, 3], "dotted": [1.5, 2.5]}
FONT_SIZE = 12
PAGE_WIDTH = 736

CONFIG: dict[str, Any] = {
    "font": "Source Sans Pro, sans-serif",
    "aria": False,  # Each figure has alt text. A label on every mark would double the page.
    "padding": 4,
    "background": WHITE,
    "view": {"stroke": None},
    "title": {
        "fontSize": 13, "fontWeight": 600, "color": INK, "anchor": "start", "frame": "group",
        "offset": 6, "subtitleColor": GREY, "subtitleFontSize": FONT_SIZE, "subtitlePadding": 2,
    },
    "axis": {
        "labelFontSize": 11, "labelColor": "#4a5058", "titleFontSize": FONT_SIZE,
        "titleFontWeight": 400, "titleColor": INK, "titlePadding": 5, "domainColor": "#9aa1a9",
        "tickColor": "#9aa1a9", "tickSize": 3, "gridColor": "#e9ebee", "labelFlush": False,
        "labelLimit": 0,
    },
    "text": {"fontSize": FONT_SIZE, "color": INK},
}  # fmt: skip


def colour(of_class: int) -> str:
    return _COLOURS[of_class % len(_COLOURS)]


def shape(of_class: int) -> str:
    return _SHAPES[of_class % len(_SHAPES)]


def rgb(code: str) -> Array:
    return np.array(list(bytes.fromhex(code[1:])), dtype=float)


def tint(code: str, strength: float | Array) -> Array:
    """From white at 0 to the colour itself at 1."""
    return np.asarray(255 + np.multiply.outer(strength, rgb(code) - 255))


def hex_code(channels: Array) -> str:
    return "#" + bytes(channels.round().astype(np.uint8)).hex()


def panel_width(panels: int, across: int, most: int = 290, margin: int = 62) -> int:
    """The plot width at which the panels fill the page in even rows of at most `across`."""
    rows = -(-max(panels, 1) // across)
    return min(most, PAGE_WIDTH // -(-max(panels, 1) // rows) - margin)


def limit(texts: Iterable[str], most: float, size: float = FONT_SIZE) -> float:
    """The width at which Vega is to cut texts short, or 0 for none: it is slow to measure them."""
    return most if any(1.15 * text_width(text, size) > most for text in texts) else 0


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A generous estimate, in pixels."""
    return size * sum(1 if c > "\u2e7f" else 0.62 if c.isupper() else 0.48 for c in text)
