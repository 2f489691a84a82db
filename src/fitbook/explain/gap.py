"""Where a straight line can divide two classes. Points lie in the unit square, as drawn."""

import math

import numpy as np

from fitbook.arrays import Array

ANGLES = np.linspace(0, 2 * np.pi, 2880, endpoint=False)
NORMALS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def dividing_band(points: Array, is_above: Array) -> Array | None:
    """The outline of all straight lines that part two classes, or None if no line does."""
    lows = (points[~is_above] @ NORMALS.T).max(axis=0)
    highs = (points[is_above] @ NORMALS.T).min(axis=0)
    parts = lows < highs
    if not parts.any():
        return None
    # Walk along the middle line, and at each step find how far the others reach to either side.
    across = NORMALS[parts].mean(axis=0) / np.linalg.norm(NORMALS[parts].mean(axis=0))
    walk = np.outer(np.linspace(-1.5, 1.5, 121), [-across[1], across[0]])
    slopes, passed = NORMALS[parts] @ across, walk @ NORMALS[parts].T
    near = ((lows[parts] - passed) / slopes).min(axis=1)
    far = ((highs[parts] - passed) / slopes).max(axis=1)
    outline = np.vstack([walk + np.outer(near, across), (walk + np.outer(far, across))[::-1]])
    return np.asarray(np.clip(outline, -20, 20))


def dividing_interval(x: Array, is_above: Array) -> Array | None:
    """With one feature, the outline of the values that part two classes, or None if none does."""
    lower, upper = sorted((x[is_above], x[~is_above]), key=np.min)
    if lower.max() >= upper.min():
        return None
    return np.array([[lower.max(), 0], [upper.min(), 0], [upper.min(), 1], [lower.max(), 1]])


def chance_of_dividing(points: Array, size: int) -> float:
    """The share of all sets of `size` points that a straight line parts from the rest."""
    if points.shape[1] == 1:
        return 2 / math.comb(len(points), size)
    lowest = np.sort(np.argsort(NORMALS @ points.T, axis=1)[:, :size], axis=1)
    return len(np.unique(lowest, axis=0)) / math.comb(len(points), size)
