"""A model's predictions over a plane that runs through the training rows."""

import functools
from dataclasses import dataclass

import contourpy
import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.filling import typical_value
from fitbook.dataset.records import Dataset
from fitbook.evaluate.privacy import rounded
from fitbook.explain.axes import Axis
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.study import FittedStudy

GRID = 100, 76
FEW_SCORES = 40


@dataclass(frozen=True, eq=False)
class Plane:
    """Gives every feature a value at each position (x, y, level of the category that splits)."""

    x: Axis
    y: Axis
    split: Axis | None  # Each of its levels has a panel.
    held: Array  # A value for every feature, used for those that neither are axes nor follow.
    followers: list[int]
    slopes: Array  # Of the followers, on the columns of `design`.

    @property
    def axes(self) -> list[Axis]:
        return [self.x, self.y, self.split] if self.split else [self.x, self.y]

    @property
    def features(self) -> list[int]:
        return [axis.feature for axis in self.axes if axis.feature is not None]

    @property
    def panels(self) -> int:
        return len(self.split.levels) if self.split else 1

    def positions(self, data: Dataset, rows: Array) -> Array:
        """A column for each axis, with NaN where a value is missing."""
        return np.column_stack([axis.coordinates(data, rows) for axis in self.axes])

    def within(self, positions: Array) -> Array:
        """The positions, with those beyond an axis moved to its edge."""
        lows, highs = zip(*(axis.domain for axis in self.axes), strict=True)
        return np.asarray(np.clip(positions, lows, highs))

    def shares(self, positions: Array) -> Array:
        """Where positions are drawn, in the unit square."""
        return np.column_stack([self.x.shares(positions[:, 0]), self.y.shares(positions[:, 1])])

    def at(self, shares: Array) -> Array:
        """The inverse of `shares`."""
        return np.column_stack([self.x.at(shares[:, 0]), self.y.at(shares[:, 1])])

    def rows_at(self, positions: Array) -> Array:
        values = np.tile(self.held, (len(positions), 1))
        if self.followers:
            values[:, self.followers] = design(self.axes, positions) @ self.slopes
        for axis, column in zip(self.axes, positions.T, strict=True):
            if axis.feature is not None:
                values[:, axis.feature] = column
        return values

    def grid(self) -> tuple[Array, Array]:
        return self.x.steps(GRID[0]), self.y.steps(GRID[1])

    def mesh(self) -> Array:
        """The position at each panel, grid row (bottom first) and grid column."""
        x, y = self.grid()
        levels, up, across = np.meshgrid(
            np.arange(self.panels), self.y.snapped(y), self.x.snapped(x), indexing="ij"
        )
        return np.stack([across, up, levels][: len(self.axes)], axis=-1)

    @functools.cached_property
    def grid_rows(self) -> tuple[Array, Array]:
        """The distinct rows on the mesh, and which of them each of its points is."""
        mesh = self.mesh()
        across, up = mesh[0, 0, :, 0], mesh[0, :, 0, 1]
        _, columns, column_of = np.unique(across, return_index=True, return_inverse=True)
        _, rows, row_of = np.unique(up, return_index=True, return_inverse=True)
        distinct = mesh[:, rows][:, :, columns]
        numbers = np.arange(distinct[..., 0].size).reshape(distinct.shape[:-1])
        values = self.rows_at(distinct.reshape(-1, len(self.axes)))
        return values, numbers[:, row_of][:, :, column_of]


def design(axes: list[Axis], positions: Array) -> Array:
    """What the followers are regressed on: a constant, each number and each level."""
    columns = [np.ones((len(positions), 1))]
    for axis, column in zip(axes, positions.T, strict=True):
        if not axis.levels:
            columns.append((column[:, None] - axis.domain[0]) / np.ptp(axis.domain))
        elif not axis.is_class:
            columns.append(column[:, None] == np.arange(len(axis.levels)))
    return np.hstack(columns)


def typical_row(study: FittedStudy) -> Array:
    """Each feature's training median, rounded in a private report, or commonest level."""
    data = study.data
    columns = (data.values[:, index][data.train] for index in range(len(data.features)))
    row = [typical_value(bool(f.levels), c) for f, c in zip(data.features, columns, strict=True)]
    if study.spec.private:
        row = [rounded(data, index, value) for index, value in enumerate(row)]
    return np.array(row)


def surface(fitted: Fitted, plane: Plane) -> Array:
    """The model's scores, by panel, grid row (bottom first), grid column and class."""
    values, spread = plane.grid_rows
    return np.asarray(fitted.scores(values)[spread])


def predict(fitted: Fitted, values: Array) -> Array:
    return np.asarray(fitted.decider.decide(fitted.scores(values)))


def leads_of(fitted: Fitted, scores: Array) -> Array:
    """A grid of scores, moved so that the class that is predicted has the highest."""
    flat = scores.reshape(-1, scores.shape[-1])
    # The nudge settles exact ties as the model does.
    nudge = 1e-12 * np.eye(flat.shape[1])[fitted.decider.decide(flat)]
    return np.asarray((fitted.leads(flat) + nudge).reshape(scores.shape))


def borders(plane: Plane, leads: Array) -> list[Array]:
    """The lines along which the predicted class changes in one panel, by their corners."""
    lines: list[Array] = []
    for k in np.unique(leads.argmax(axis=2))[:-1]:
        lead = leads[..., k] - np.delete(leads, k, axis=2).max(axis=2)
        # Between flat regions, as a tree's are, interpolation would only make the line wobble.
        lead = np.sign(lead) if len(np.unique(lead)) < FEW_SCORES else lead
        contours = contourpy.contour_generator(z=lead, line_type="Separate")
        for line in map(np.asarray, contours.lines(0)):
            # Between two levels the border is midway, whatever the scores on either side.
            midway = (np.floor(line + 1e-6) + np.ceil(line - 1e-6)) / 2
            line = np.where([bool(plane.x.levels), bool(plane.y.levels)], midway, line)
            steps = zip(_corners(line).T, plane.grid(), strict=True)
            lines.append(np.column_stack([np.interp(at, range(len(to)), to) for at, to in steps]))
    return lines


def _corners(line: Array) -> Array:
    """The line without the points that lie along a straight run."""
    steps = np.diff(line, axis=0)
    first, second = steps[:-1, 0] * steps[1:, 1], steps[:-1, 1] * steps[1:, 0]
    bends = np.abs(first - second) > 1e-6 * (np.abs(first) + np.abs(second))
    return np.asarray(line[np.concatenate([[True], bends, [True]])[: len(line)]])
