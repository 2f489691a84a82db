"""Decision regions, probability maps and points on a plane."""

import base64
import io
from collections.abc import Sequence

import numpy as np
import pandas as pd
from PIL import Image

from fitbook.arrays import Array
from fitbook.charts.old_theme import GREY, INK, PALE, WHITE, colour, hex_code, shape, tint
from fitbook.charts.panel import Axis, Layer, marks, paths

ZOOM = 4
SHADES = 48


def regions(leads: Array, x: Axis, y: Axis) -> Layer:
    """Each class's region in a pale tint. `leads` is by grid row, grid column and class."""
    present = np.unique(leads.argmax(axis=2)).tolist()
    winner = np.argmax([_enlarged(leads[..., k]) for k in present], axis=0)
    return _image(winner, np.array([tint(colour(k), 0.2) for k in present]), x, y)


def probability_field(chances: Array, positive: int | None, x: Axis, y: Axis) -> Layer:
    present = np.unique(chances.argmax(axis=2)).tolist() if positive is None else [0, 1]
    enlarged = np.array([_enlarged(chances[..., k]) for k in present])
    shades = min(SHADES, 256 // len(present))
    sureness = _sureness(enlarged.max(axis=0), chances.shape[2])
    palette = [tint(colour(k), 0.03 + 0.52 * np.linspace(0, 1, shades)) for k in present]
    pixels = enlarged.argmax(axis=0) * shades + (sureness * (shades - 1)).round()
    return _image(pixels, np.vstack(palette), x, y)


def probability_colours(chances: Array) -> Array:
    """The likeliest class's colour, paler the nearer the row is to even odds."""
    strengths = 0.04 + 0.96 * _sureness(chances.max(axis=1), chances.shape[1])
    return np.array(
        [tint(colour(k), s) for k, s in zip(chances.argmax(axis=1), strengths, strict=True)]
    )


def border_lines(lines: Sequence[Array]) -> Layer:
    return paths((_corners(line).T for line in lines), color=INK, strokeWidth=1.3, clip=True)


def points(
    x: Array, y: Array, truth: Array, tips: list[str], size: float, chances: Array | None = None
) -> Layer:
    """Rows in their true class's shape, and in its colour unless `chances` colour them."""
    fills = (
        [colour(k) for k in truth]
        if chances is None
        else list(map(hex_code, probability_colours(chances)))
    )
    columns = {"x": x, "y": y, "fill": fills, "shape": [shape(k) for k in truth], "tip": tips}
    edge = WHITE if chances is None else INK
    return marks("point", columns, filled=True, size=size, opacity=1, stroke=edge, strokeWidth=0.5)


def counts_in_cells(
    counts: pd.DataFrame, tips: list[str], cells: tuple[int, int], size: tuple[int, int]
) -> list[Layer]:
    """A grid with a symbol over each count, side by side. `counts` has x, y, truth and rows."""
    in_cell = counts.groupby(["x", "y"]).truth
    beside = in_cell.transform("size")
    x = counts.x + (in_cell.cumcount() + 0.5) / beside - 0.5
    widest = min(size[0] / cells[0] / beside.max(), size[1] / cells[1] / 2)
    symbols = {
        "x": x,
        "y": counts.y + 0.16,
        "size": np.maximum(0.8 * widest**2 * counts.rows / counts.rows.max(), 14),
        "fill": [colour(k) for k in counts.truth],
        "shape": [shape(k) for k in counts.truth],
        "tip": tips,
    }
    numbers = {"x": x, "y": counts.y - 0.28, "text": [f"{rows:,}" for rows in counts.rows]}
    right, top = cells[0] - 0.5, cells[1] - 0.5
    return [
        marks("rule", {"x": np.arange(cells[0]) + 0.5, "y": -0.5, "y2": top}, color=PALE),
        marks("rule", {"x": -0.5, "x2": right, "y": np.arange(cells[1]) + 0.5}, color=PALE),
        marks("point", symbols, filled=True, opacity=1),
        marks("text", numbers, fontSize=11),
    ]


def rings(x: Array, y: Array, size: float) -> Layer:
    return marks("point", {"x": x, "y": y}, size=size * 3.2, stroke=INK, strokeWidth=0.9, opacity=1)


def shaded(outline: Array) -> Layer:
    return paths(
        [outline.T],
        interpolate="linear-closed",
        fill=GREY,
        fillOpacity=0.2,
        strokeWidth=0,
        clip=True,
    )


def _sureness(highest: Array, classes: int) -> Array:
    return np.asarray(np.clip((highest - 1 / classes) / (1 - 1 / classes), 0, 1))


def _enlarged(grid: Array) -> Array:
    """Bilinear interpolation whose first and last samples lie on the edges of the plot."""
    rows, columns = grid.shape
    size, box = (columns * ZOOM, rows * ZOOM), (0.5, 0.5, columns - 0.5, rows - 0.5)
    image = Image.fromarray(np.clip(grid, -1e30, 1e30).astype(np.float32))
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR, box))


def _image(pixels: Array, palette: Array, x: Axis, y: Axis) -> Layer:
    """A palette PNG: a mesh of rectangles would be twenty times the size, and blocky."""
    image, file = Image.fromarray(pixels[::-1].astype(np.uint8)), io.BytesIO()
    image.putpalette(palette.round().astype(np.uint8).tobytes())
    image.save(file, "PNG")
    url = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
    corners = {"x": x.domain[0], "x2": x.domain[1], "y": y.domain[0], "y2": y.domain[1]}
    return marks("image", corners | {"url": url}, aspect=False)


def _corners(line: Array) -> Array:
    """The line without the points that lie along a straight run."""
    steps = np.diff(line, axis=0)
    first, second = steps[:-1, 0] * steps[1:, 1], steps[:-1, 1] * steps[1:, 0]
    bends = np.abs(first - second) > 1e-6 * (np.abs(first) + np.abs(second))
    return np.asarray(line[np.concatenate([[True], bends, [True]])[: len(line)]])
