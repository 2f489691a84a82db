"""A model's predictions over a plane of two features, with the others held still."""

import functools
import math
from dataclasses import dataclass

import contourpy
import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.filling import typical_value
from fitbook.dataset.records import Dataset, Feature
from fitbook.evaluate.association import most_telling, training_sample
from fitbook.evaluate.privacy import round_steps, rounded
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.study import FittedStudy

GRID = 120, 90
FEW_VALUES = 8


@dataclass(frozen=True)
class Plane:
    """With one feature, `y` is None and the vertical axis only spreads the points by class."""

    x: int
    y: int | None
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    held: tuple[float, ...]  # A value for every feature.

    @property
    def axes(self) -> list[int]:
        return [self.x] if self.y is None else [self.x, self.y]

    def grid(self) -> tuple[Array, Array]:
        return np.linspace(*self.x_range, GRID[0]), np.linspace(*self.y_range, GRID[1])


def choose_plane(
    study: FittedStudy, models: list[str], axes: list[str] | None, hold: dict[str, str]
) -> Plane:
    data = study.data
    x, *rest = data.places(axes) if axes else _default_axes(study, models, data.places([*hold]))
    y = rest[0] if rest else None
    y_range = (-0.5, len(data.labels) - 0.5) if y is None else extent(study, y)
    held = data.row_with(typical_row(study), hold)
    return Plane(x, y, extent(study, x), y_range, tuple(held.tolist()))


def typical_row(study: FittedStudy) -> Array:
    """Each feature's training median, rounded in a private report, or commonest level."""
    data = study.data
    columns = (data.values[:, index][data.train] for index in range(len(data.features)))
    row = [typical_value(bool(f.levels), c) for f, c in zip(data.features, columns, strict=True)]
    if study.spec.private:
        row = [rounded(data, index, value) for index, value in enumerate(row)]
    return np.array(row)


def extent(study: FittedStudy, index: int) -> tuple[float, float]:
    data = study.data
    if levels := data.features[index].levels:
        return -0.5, len(levels) - 0.5
    values = round_steps(data, index, 10) if study.spec.private else data.values[:, index]
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = 0.05 * (high - low) or 0.5
    return low - margin, high + margin


def surface(study: FittedStudy, name: str, plane: Plane) -> Array:
    """The final model's scores, by grid row (bottom first), grid column and class."""
    return _surface(study.runs[name].final, study.data.features, plane)


@functools.lru_cache(maxsize=12)  # The boundaries and the probability maps ask for the same.
def _surface(fitted: Fitted, features: tuple[Feature, ...], plane: Plane) -> Array:
    values, spread = grid_rows(features, plane)
    return np.asarray(fitted.scores(values)[spread])


def grid_rows(features: tuple[Feature, ...], plane: Plane) -> tuple[Array, Array]:
    """The distinct rows on the grid, and which of them each grid point is."""
    steps, spreads = [], []
    for index, points in zip((plane.x, plane.y), plane.grid(), strict=True):
        if index is None or (levels := features[index].levels):
            points = np.clip(points.round(), 0, 0 if index is None else len(levels or ()) - 1)
        distinct, spread = np.unique(points, return_inverse=True)
        steps.append(distinct)
        spreads.append(spread)
    values = np.tile(plane.held, (len(steps[0]) * len(steps[1]), 1))
    for index, mesh in zip(plane.axes, np.meshgrid(*steps), strict=False):
        values[:, index] = mesh.ravel()
    return values, spreads[1][:, None] * len(steps[0]) + spreads[0]


def borders(plane: Plane, leads: Array) -> list[Array]:
    """The lines along which the predicted class changes."""
    lines: list[Array] = []
    for k in np.unique(leads.argmax(axis=2))[:-1]:
        lead = leads[..., k] - np.delete(leads, k, axis=2).max(axis=2)
        # Between flat regions, as a tree's are, interpolation would only make the line wobble.
        lead = np.sign(lead) if len(np.unique(lead)) < lead.size / 20 else lead
        drawn = contourpy.contour_generator(*plane.grid(), lead, line_type="Separate").lines(0)
        lines += [np.asarray(line) for line in drawn]
    return lines


def positions(data: Dataset, plane: Plane, rows: Array) -> tuple[Array, Array]:
    """Where to draw rows: jittered within a level's band, and NaN where a value is missing."""
    rng, found = np.random.default_rng(0), []
    for index in (plane.x, plane.y):
        column = data.truth[rows] if index is None else data.values[rows, index]
        banded = index is None or data.features[index].levels
        found.append(column + rng.uniform(-0.35, 0.35, len(rows)) * bool(banded))
    return found[0], found[1]


def dividing_band(points: Array, is_above: Array, plane: Plane) -> Array | None:
    """The outline of all straight lines that part two classes, or None if no line does."""
    origin = np.array([plane.x_range[0], plane.y_range[0]])
    size = np.array([np.ptp(plane.x_range), np.ptp(plane.y_range)])
    unit = (points - origin) / size
    normals = _directions()
    lows, highs = (
        (unit[~is_above] @ normals.T).max(axis=0),
        (unit[is_above] @ normals.T).min(axis=0),
    )
    parts = lows < highs
    if not parts.any():
        return None
    # Walk along the middle line, and at each step find how far the others reach to either side.
    across = normals[parts].mean(axis=0) / np.linalg.norm(normals[parts].mean(axis=0))
    walk = np.outer(np.linspace(-1.5, 1.5, 121), [-across[1], across[0]])
    slopes, passed = normals[parts] @ across, walk @ normals[parts].T
    near = ((lows[parts] - passed) / slopes).min(axis=1)
    far = ((highs[parts] - passed) / slopes).max(axis=1)
    outline = np.vstack([walk + np.outer(near, across), (walk + np.outer(far, across))[::-1]])
    return np.asarray(np.clip(outline, -20, 20) * size + origin)


def dividing_interval(x: Array, is_above: Array, plane: Plane) -> Array | None:
    """With one feature, the outline of the values that part two classes, or None if none does."""
    lower, upper = sorted((x[is_above], x[~is_above]), key=np.min)
    if lower.max() >= upper.min():
        return None
    bottom, top = plane.y_range
    return np.array(
        [[lower.max(), bottom], [upper.min(), bottom], [upper.min(), top], [lower.max(), top]]
    )


def chance_of_dividing(points: Array, size: int, plane: Plane) -> float:
    """The share of all sets of `size` points that a straight line parts from the rest."""
    unit = points / [np.ptp(plane.x_range), np.ptp(plane.y_range)]
    lowest = np.sort(np.argsort(_directions() @ unit.T, axis=1)[:, :size], axis=1)
    parted = 2 if plane.y is None else len(np.unique(lowest, axis=0))
    return parted / math.comb(len(points), size)


def _directions() -> Array:
    angles = np.linspace(0, 2 * np.pi, 2880, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _default_axes(study: FittedStudy, models: list[str], held: list[int]) -> list[int]:
    """The strongest feature, and the strongest other, preferring a well-spread measurement."""
    data, rows = study.data, training_sample(study.data)
    ranked = [index for index in most_telling(study, models) if index not in held]
    ranked = [p for p in ranked if len(data.features[p].levels or ()) <= 20] or ranked
    ranked = ranked or [index for index in range(len(data.features)) if index not in held]

    def is_measured(index: int) -> bool:
        return (
            not data.features[index].levels
            and len(np.unique(data.values[rows, index])) > FEW_VALUES
        )

    def fills_its_axis(index: int) -> bool:
        least, low, high, most = np.nanquantile(data.values[rows, index], [0, 0.1, 0.9, 1])
        return bool(high - low > (most - least) / 4)

    measured = [index for index in ranked[1:8] if is_measured(index)]
    second = next(iter([*filter(fills_its_axis, measured), *measured]), None)
    chosen = ranked[:2] if second is None else [ranked[0], second]
    return sorted(chosen, key=lambda index: (not is_measured(index), index))
