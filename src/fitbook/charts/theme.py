"""Colours, shapes, type and sizes."""

from typing import Any

import numpy as np

from fitbook.arrays import Array

INK, GREY, PALE, WHITE = "#22262b", "#6b727b", "#d5d9de", "#ffffff"
# Okabe and Ito's palette, then three more.
CLASS_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9bb1e",
                 "#444444", "#8fd3b6", "#f2a6a0")  # fmt: skip
# Dark enough for text, unlike any class's, and about 20 CIELAB units apart or more under each of
# the three kinds of colour blindness.
MODEL_COLOURS = ("#d1245f", "#332288", "#5c7a00", "#6b3e12", "#7a52cc", "#aa4499")
# For the levels of a category, which are neither classes nor models.
LEVEL_COLOURS = ("#22262b", "#0f8b8d", "#b5651d", "#8a919a", "#5f4b8b", "#9a8c00")
OTHER_MODELS = "#747b84"
SHAPES = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-left")
DASHES = ([1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [12, 3])

# No figure is wider, with its axes and legends. A page prints this width at 17.4 cm, where text of
# FONT_SIZE is 8 pt, and a desktop enlarges it by a fifth.
PAGE_WIDTH = 740
FONT_SIZE = 12

CONFIG: dict[str, Any] = {
    "font": "Source Sans Pro, sans-serif",
    "aria": False,  # Each figure has alt text. A label on every mark would double the page.
    "padding": 4,
    "background": WHITE,
    "lineBreak": "\n",
    "view": {"stroke": None},
    "title": {
        "fontSize": 13, "fontWeight": 600, "color": INK, "anchor": "start", "frame": "group",
        "offset": 6, "subtitleColor": GREY, "subtitleFontSize": FONT_SIZE, "subtitlePadding": 2,
    },
    "axis": {
        "labelFontSize": FONT_SIZE, "labelColor": "#4a5058", "titleFontSize": FONT_SIZE,
        "titleFontWeight": 400, "titleColor": INK, "titlePadding": 6, "domainColor": "#9aa1a9",
        "tickColor": "#9aa1a9", "tickSize": 3, "gridColor": "#e9ebee", "labelLimit": 0,
    },
    "axisBand": {"ticks": False, "domain": False, "labelPadding": 6},
    # Vega hangs a label's further lines below its first. This centres the whole label on its row.
    "axisYBand": {"labelOffset": {"expr": r"-7 * (length(split(datum.label, '\n')) - 1)"}},
    "legend": {
        "orient": "top", "direction": "horizontal", "titleOrient": "left", "labelLimit": 0,
        "titleLimit": 0, "labelFontSize": FONT_SIZE, "titleFontSize": FONT_SIZE,
        "labelColor": INK, "titleColor": INK, "titleFontWeight": 600, "offset": 10,
        "columnPadding": 14, "symbolOpacity": 1,
    },
    "header": {"labelFontSize": 13, "labelFontWeight": 600, "labelColor": INK, "labelLimit": 0},
    "text": {"fontSize": FONT_SIZE, "color": INK},
}  # fmt: skip


def grid_shape(
    panels: int, most_columns: int, margin: int = 62, widest: int = 330
) -> tuple[int, int]:
    """The columns, and each plot's width, at which panels fill the page in even rows.

    `margin` is what a panel takes besides its plot: its axis, and the space before the next.
    """
    columns = -(-panels // -(-panels // most_columns))
    return columns, min(widest, PAGE_WIDTH // columns - margin)


def rgb(code: str) -> Array:
    return np.array(list(bytes.fromhex(code[1:])), dtype=float)


def tint(code: str, strength: float | Array) -> Array:
    """From white at 0 to the colour itself at 1."""
    return np.asarray(255 + np.multiply.outer(strength, rgb(code) - 255))


def ink_on(shades: Array) -> Array:
    """Black or white for each shade, whichever has more contrast by WCAG: at least 4.5 to 1."""
    shares = shades / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    luminance = linear @ [0.2126, 0.7152, 0.0722]
    return np.where(1.05 / (luminance + 0.05) > (luminance + 0.05) / 0.05, WHITE, "#000000")


def hex_code(channels: Array) -> str:
    return "#" + bytes(channels.round().astype(np.uint8)).hex()
