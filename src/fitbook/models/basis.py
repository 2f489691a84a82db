"""An orthogonal basis for a model matrix, which finds aliased columns as R does."""

from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array
from fitbook.errors import Note
from fitbook.models.encoding import Encoder
from fitbook.words import listing

TOLERANCE = 1e-7
CHUNK_ROWS = 8192
FEWEST_GROUPS = 20


@dataclass(frozen=True)
class Basis:
    """Its columns have mean square 1, and the first j span the first j columns that are kept.

    Column 0 is the intercept, so positions are one more than in the encoder.
    """

    columns: Array
    kept: Array  # The positions of the columns that are not aliased.
    to_units: Array  # Turns weights on the basis into weights on the kept columns.

    @property
    def rank(self) -> int:
        return len(self.kept)


def orthogonal_basis(matrix: Array) -> Basis:
    size, width = matrix.shape
    centre = matrix.mean(axis=0)
    triangle = np.empty((0, width))
    for start in range(0, size, CHUNK_ROWS):
        chunk = matrix[start : start + CHUNK_ROWS] - centre
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, chunk]), mode="r"))

    kept: list[int] = []
    span = np.zeros((len(triangle), width))
    for place, column in enumerate(triangle.T):
        rest, known = column, span[:, : len(kept)]
        for _ in range(2):  # The second pass removes the rounding error of the first.
            rest = rest - known @ (known.T @ rest)
        length = np.linalg.norm(rest)
        noise = 1e-14 * abs(centre[place]) * size**0.5
        if length > max(TOLERANCE * float(np.linalg.norm(column)), noise):
            span[:, len(kept)] = rest / length
            kept.append(place)

    slopes = np.linalg.inv(np.linalg.qr(triangle[:, kept], mode="r")) * size**0.5
    to_units = np.eye(len(kept) + 1)
    to_units[0, 1:], to_units[1:, 1:] = -centre[kept] @ slopes, slopes
    columns = np.ones((size, len(kept) + 1), order="F")
    for start in range(0, size, CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        columns[rows, 1:] = (matrix[rows][:, kept] - centre[kept]) @ slopes
    return Basis(columns, np.array([0, *(place + 1 for place in kept)]), to_units)


def cluster_errors(
    basis: Basis, residuals: Array, bread: Array, groups: Array
) -> tuple[Array, float]:
    """Standard errors by column and outcome, as R's sandwich::vcovCL, and their degrees of freedom.

    `bread` is the inverse information, outcome by outcome. With few groups such errors are much
    too small, and are NaN instead.
    """
    codes = np.unique(groups, return_inverse=True)[1]
    size, outcomes = codes.max() + 1, residuals.shape[1]
    if size < max(FEWEST_GROUPS, basis.rank + 1):
        return np.full((basis.rank, outcomes), np.nan), np.inf
    totals = [np.bincount(codes, r * column) for r in residuals.T for column in basis.columns.T]
    influences = basis.to_units @ (bread @ np.array(totals)).reshape(outcomes, basis.rank, size)
    return np.sqrt((influences**2).sum(axis=2) * size / (size - 1)).T, float(size - 1)


def spread_out(values: Array, basis: Basis, encoder: Encoder) -> Array:
    """Values for the kept columns among all the columns, with NaN for the aliased."""
    everything = np.full((len(encoder.columns) + 1, *values.shape[1:]), np.nan)
    everything[basis.kept] = values
    return everything


def linear_scores(weights: Array, matrix: Array) -> Array:
    """The intercept plus the weighted columns. An aliased column counts for nothing."""
    return np.asarray(weights[0] + matrix @ np.nan_to_num(weights[1:]))


def aliasing_notes(basis: Basis, encoder: Encoder) -> tuple[Note, ...]:
    names, kept = encoder.column_names(), set(basis.kept.tolist())
    aliased = [label for place, (_, label) in enumerate(names) if place not in kept]
    message = (
        f"no coefficient is estimated for {listing(aliased)}, which the earlier columns already "
        "determine (aliased, shown as NA in R)."
    )
    return (Note("aliased", message),) if aliased else ()
