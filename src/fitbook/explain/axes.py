"""The axes of a map: a feature, a weighted sum of features, or the class."""

import math
from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.evaluate.privacy import round_least_positive, round_steps
from fitbook.evaluate.study import Study, remembered

FEW_VALUES = 12


@dataclass(frozen=True, eq=False)
class WeightedSum:
    features: list[int]
    centre: Array
    weights: Array
    heaviest: list[int]  # The features, from the one that counts most.

    def of(self, values: Array) -> Array:
        """A missing value counts as the centre."""
        return np.asarray(np.nan_to_num(values[:, self.features] - self.centre) @ self.weights)


@dataclass(frozen=True, eq=False)
class Axis:
    """Levels lie at 0, 1, 2 and so on. With no feature and no sum, they are the classes."""

    title: str
    domain: tuple[float, float]
    feature: int | None = None
    weighted_sum: WeightedSum | None = None
    levels: tuple[str, ...] = ()
    is_log: bool = False
    jitter: float = 0  # How far a point may be moved so that equal values can be told apart.

    @property
    def is_class(self) -> bool:
        return self.feature is None and self.weighted_sum is None

    def coordinates(self, data: Dataset, rows: Array) -> Array:
        if self.weighted_sum:
            return self.weighted_sum.of(data.values[rows])
        if self.feature is None:
            return data.truth[rows].astype(float)
        return np.asarray(data.values[rows, self.feature])

    def steps(self, number: int) -> Array:
        """Coordinates that are evenly spaced as drawn, from edge to edge."""
        return self.at(np.linspace(0, 1, number))

    def at(self, shares: Array) -> Array:
        """The coordinates at these shares of the way along."""
        low, high = self.domain
        return np.asarray(
            low * (high / low) ** shares if self.is_log else low + (high - low) * shares
        )

    def shares(self, coordinates: Array) -> Array:
        """The inverse of `at`."""
        low, high = self.domain
        if self.is_log:
            return np.asarray(np.log(coordinates / low) / np.log(high / low))
        return (coordinates - low) / (high - low)

    def snapped(self, coordinates: Array) -> Array:
        """The nearest level, if there are levels."""
        if not self.levels:
            return coordinates
        return np.asarray(np.clip(coordinates.round(), 0, len(self.levels) - 1))

    def named(self, coordinates: Array) -> Array:
        """Levels by name, and numbers as they are."""
        return np.array(self.levels)[coordinates.astype(int)] if self.levels else coordinates


def class_axis(data: Dataset) -> Axis:
    """With one feature, the vertical axis only spreads the points by class."""
    return Axis(data.target_label, (-0.5, len(data.labels) - 0.5), None, None, data.class_names,
                jitter=0.35)  # fmt: skip


@remembered  # Several views ask, and it sorts every row.
def feature_axis(
    study: Study, index: int, limits: tuple[float, float] | None = None, *, is_log: bool = False
) -> Axis:
    data, feature = study.data, study.data.features[index]
    if feature.levels:
        domain = -0.5, len(feature.levels) - 0.5
        return Axis(feature.label, domain, index, levels=feature.levels, jitter=0.35)
    column, truth = data.values[:, index], data.truth
    if study.spec.private:
        column = round_steps(data, index, 10)
        if is_log and column[0] <= 0 < column[-1]:
            column = np.array(
                [min(round_least_positive(data, index), column[-1] / 100), column[-1]]
            )
        truth = np.zeros(len(column), dtype=int)
    known = column > 0 if is_log else ~np.isnan(column)
    column, truth = column[known], truth[known]
    if limits:
        low, high = limits
    elif is_log:
        low, high = np.exp(bulk(np.log(column), truth)).tolist()
    else:
        low, high = bulk(column, truth)
    is_count = not is_log and 1 < high - low <= FEW_VALUES and bool((column % 1 == 0).all())
    if is_count and not limits:
        low, high = min(low, np.ceil(low) - 0.4), max(high, np.floor(high) + 0.4)
    return Axis(feature.label, (low, high), index, is_log=is_log, jitter=0.25 if is_count else 0)


def bulk(column: Array, truth: Array) -> tuple[float, float]:
    """A range, with a margin, that leaves out only values far from the bulk of every class."""
    if not len(column):
        return 0.0, 1.0
    classes = [column[truth == k] for k in np.flatnonzero(np.bincount(truth) >= 5)]
    fences = np.array([_fences(each) for each in [column, *classes]])
    inside = column[(column >= fences.min()) & (column <= fences.max())]
    if not 0 < np.ptp(inside) < 0.8 * np.ptp(column):  # Little room would be gained.
        inside = column
    margin = 0.05 * float(np.ptp(inside)) or 0.5
    return float(inside.min()) - margin, float(inside.max()) + margin


def _fences(column: Array) -> tuple[float, float]:
    """Tukey's outer fences, widened if need be to hold the middle nine tenths."""
    ordered, last = np.sort(column), len(column) - 1
    least, lower = (ordered[math.ceil(share * last)] for share in (0.05, 0.25))
    upper, most = (ordered[math.floor(share * last)] for share in (0.75, 0.95))
    return min(least, lower - 3 * (upper - lower)), max(most, upper + 3 * (upper - lower))
