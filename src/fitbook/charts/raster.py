"""A grid of predictions as a palette PNG. A mesh of rectangles is twenty times the size."""

import base64
import io

import numpy as np
from PIL import Image

from fitbook.arrays import Array
from fitbook.charts.look import Look
from fitbook.charts.theme import tint

ZOOM = 4
SHADES = 32
STRONGEST = 0.56  # The tint of a probability of 1.


def regions(leads: Array, look: Look) -> str:
    """Each class's region in a pale tint. `leads` is by grid row, grid column and class."""
    present = np.unique(leads.argmax(axis=2)).tolist()
    winner = np.argmax([_enlarged(leads[..., k]) for k in present], axis=0)
    return _url(winner, np.array([tint(look.class_colour_of(k), 0.2) for k in present]))


def likeliest_class(probabilities: Array, look: Look) -> str:
    """The likeliest class's colour, from white where all are equally likely."""
    present = np.unique(probabilities.argmax(axis=2)).tolist()
    enlarged = np.array([_enlarged(probabilities[..., k]) for k in present])
    shades = min(SHADES, 256 // len(present))
    shade = np.interp(enlarged.max(axis=0), [1 / probabilities.shape[2], 1], [0, shades - 1])
    palette = [tint(look.class_colour_of(k), np.linspace(0, STRONGEST, shades)) for k in present]
    return _url(enlarged.argmax(axis=0) * shades + shade.round(), np.vstack(palette))


def positive_class(probability: Array, positive: int, middle: float, look: Look) -> str:
    """From the other class's colour at 0, through white at `middle`, to the positive's at 1."""
    strengths = np.linspace(0, STRONGEST, SHADES)
    below = tint(look.class_colour_of(1 - positive), strengths[:0:-1])
    palette = np.vstack([below, tint(look.class_colour_of(positive), strengths)])
    shade = np.interp(_enlarged(probability), [0, middle, 1], [0, SHADES - 1, len(palette) - 1])
    return _url(shade.round(), palette)


def _enlarged(grid: Array) -> Array:
    """Bilinear interpolation whose first and last samples lie on the edges of the plot."""
    rows, columns = grid.shape
    size, box = (columns * ZOOM, rows * ZOOM), (0.5, 0.5, columns - 0.5, rows - 0.5)
    image = Image.fromarray(np.clip(grid, -1e30, 1e30).astype(np.float32))
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR, box))


def _url(pixels: Array, palette: Array) -> str:
    image, file = Image.fromarray(pixels[::-1].astype(np.uint8)), io.BytesIO()
    image.putpalette(palette.round().astype(np.uint8).tobytes())
    image.save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
