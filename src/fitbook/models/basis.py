"""An orthogonal basis for a model matrix, which finds aliased columns as R does."""

from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array

TOLERANCE = 1e-7
CHUNK_ROWS = 8192


@dataclass(frozen=True)
class Basis:
    """Its columns have mean square 1, and the first j span the first j columns that are kept.

    Column 0 is the intercept, so positions are one more than in the encoder.
    """

    columns: Array
    kept: Array  # The positions of the columns that are not aliased.
    to_units: Array  # Turns weights on the basis into weights on the kept columns.
    width: int  # All the columns, with the intercept.

    @property
    def rank(self) -> int:
        return len(self.kept)

    def unit_errors(self) -> Array:
        """Each kept column's standard error in a least-squares fit with unit variance."""
        return np.asarray(np.linalg.norm(self.to_units, axis=1) / len(self.columns) ** 0.5)

    def spread_out(self, values: Array) -> Array:
        """Values for the kept columns among all the columns, with NaN for the aliased."""
        everything = np.full((self.width, *values.shape[1:]), np.nan)
        everything[self.kept] = values
        return everything


def orthogonal_basis(matrix: Array) -> Basis:
    size, width = matrix.shape
    centre = matrix.mean(axis=0)
    triangle = np.empty((0, width))
    for start in range(0, size, CHUNK_ROWS):
        chunk = matrix[start : start + CHUNK_ROWS] - centre
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, chunk]), mode="r"))

    noise = 1e-14 * np.abs(centre) * size**0.5
    kept = _independent(triangle, np.maximum(TOLERANCE * np.linalg.norm(triangle, axis=0), noise))
    slopes = np.linalg.inv(np.linalg.qr(triangle[:, kept], mode="r")) * size**0.5
    to_units = np.eye(len(kept) + 1)
    to_units[0, 1:], to_units[1:, 1:] = -centre[kept] @ slopes, slopes
    columns = np.ones((size, len(kept) + 1), order="F")
    for start in range(0, size, CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        columns[rows, 1:] = (matrix[rows][:, kept] - centre[kept]) @ slopes
    return Basis(columns, np.array([0, *(index + 1 for index in kept)]), to_units, width + 1)


def _independent(triangle: Array, least: Array) -> list[int]:
    """The columns of which more than `least` lies outside the span of those kept before."""
    width = triangle.shape[1]
    if len(triangle) == width and (np.abs(triangle.diagonal()) > least).all():
        return list(range(width))
    kept: list[int] = []
    span = np.zeros((len(triangle), width))
    for index, column in enumerate(triangle.T):
        rest, known = column, span[:, : len(kept)]
        for _ in range(2):  # The second pass removes the rounding error of the first.
            rest = rest - known @ (known.T @ rest)
        if (length := np.linalg.norm(rest)) > least[index]:
            span[:, len(kept)] = rest / length
            kept.append(index)
    return kept


def linear_scores(weights: Array, matrix: Array) -> Array:
    """The intercept plus the weighted columns. An aliased column counts for nothing."""
    return np.asarray(weights[0] + matrix @ np.nan_to_num(weights[1:]))
