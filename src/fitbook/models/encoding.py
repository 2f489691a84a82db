"""Filled columns as a model matrix: indicators for levels, powers, products and scaling."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import TransformerMixin

from fitbook.arrays import Array
from fitbook.models.base import Estimator, levels_of

Scaling = Literal["numbers", "all", "steps"]


@dataclass(frozen=True)
class Factor:
    """An input column raised to a power, or the indicator of one of its levels."""

    column: int
    power: int = 1
    level: int | None = None


Product = tuple[Factor, ...]


class Encoder(TransformerMixin, Estimator):  # type: ignore[misc]
    """Each term, a product of (column, power) pairs, becomes a run of columns.

    With `contrasts`, that is R's model matrix less its intercept. Without, every level has an
    indicator, but a category of two has just one. `scaling` standardises the numbers, or all the
    columns, or counts each number in steps of its usual gap: scikit-learn's trees work in single
    precision and ignore gaps under 1e-7, so they would miss a small unit or a large offset.
    Rounding to `single` precision makes ties fall alike in any unit.
    """

    takes_gaps = True

    def __init__(
        self,
        categories: Sequence[int] = (),
        terms: Sequence[Sequence[tuple[int, int]]] | None = None,
        contrasts: bool = False,
        scaling: Scaling | None = None,
        single: bool = False,
    ) -> None:
        self.categories = categories
        self.terms = terms
        self.contrasts = contrasts
        self.scaling = scaling
        self.single = single

    def fit(self, X: Any, y: Any = None) -> Self:
        matrix = self._matrix(X, reset=True)
        terms = self.terms or [[(column, 1)] for column in range(matrix.shape[1])]
        self.levels_ = {column: levels_of(matrix[:, column]).tolist() for column in self.categories}
        self.terms_ = [tuple(Factor(*pair) for pair in term) for term in terms]
        self.columns_: list[Product] = []
        self.term_of_: list[int] = []
        for number in range(len(self.terms_)):
            self.columns_ += (columns := self._columns_of(number))
            self.term_of_ += [number] * len(columns)
        self.centre_, self.spread_ = np.zeros(len(self.columns_)), np.ones(len(self.columns_))
        if self.scaling == "steps":
            self._learn_steps(self._expanded(matrix[:: max(len(matrix) // 10_000, 1)]))
        elif self.scaling:
            self._learn_standard_units(self._expanded(matrix))
        return self

    def transform(self, X: Any) -> Array:
        matrix = self._expanded(self._matrix(X))
        if self.scaling:
            matrix -= self.centre_
            matrix /= self.spread_
        if self.single:
            matrix[:] = np.clip(matrix, -1e30, 1e30, out=matrix).astype(np.float32)
        return matrix

    def in_units(self, column: int, value: float) -> float:
        """A value of an encoded column, in the data's own units."""
        return float(value * self.spread_[column] + self.centre_[column])

    def unscaled(self, weights: Array) -> Array:
        """Weights in the data's own units. The first row is the intercept."""
        slopes = weights[1:] / self.spread_[:, None]
        return np.vstack([weights[0] - self.centre_ @ slopes, slopes])

    def _columns_of(self, number: int) -> list[Product]:
        term, choices = self.terms_[number], []
        for factor in term:
            levels, rest = self.levels_.get(factor.column, []), set(term) - {factor}
            # R drops the first level only when the model already holds the rest of the term.
            covered = not rest or any(rest <= set(earlier) for earlier in self.terms_[:number])
            if len(levels) > 1 and (covered if self.contrasts else len(levels) == 2):
                levels = levels[1:]
            choices.append([replace(factor, level=level) for level in levels] or [factor])
        # The first factor varies fastest.
        return [product[::-1] for product in itertools.product(*reversed(choices))]

    def _expanded(self, inputs: Array) -> Array:
        matrix = np.empty((len(inputs), len(self.columns_)), order="F")
        has_gaps = {column: np.isnan(inputs[:, column]).any() for column in self.categories}
        for index, (first, *others) in enumerate(self.columns_):
            matrix[:, index] = _evaluate(first, inputs, has_gaps)
            for factor in others:
                matrix[:, index] *= _evaluate(factor, inputs, has_gaps)
        return matrix

    def _learn_standard_units(self, matrix: Array) -> None:
        is_number = [any(factor.level is None for factor in each) for each in self.columns_]
        scaled = np.array(is_number) | (self.scaling == "all")
        self.centre_ = np.where(scaled, matrix.mean(axis=0), 0)
        self.spread_ = np.where(scaled & (np.ptp(matrix, axis=0) > 0), matrix.std(axis=0), 1)

    def _learn_steps(self, matrix: Array) -> None:
        for index, column in enumerate(matrix.T):
            if self.columns_[index][0].level is not None:
                continue
            distinct = np.unique(column[~np.isnan(column)])
            if len(distinct) > 1:
                self.centre_[index] = distinct[len(distinct) // 2]
                self.spread_[index] = max(np.median(np.diff(distinct)), np.ptp(distinct) * 1e-12)


def _evaluate(factor: Factor, inputs: Array, has_gaps: Mapping[int, Any]) -> Array:
    column = inputs[:, factor.column]
    if factor.level is not None:
        is_level: Array = column == factor.level
        return np.where(np.isnan(column), np.nan, is_level) if has_gaps[factor.column] else is_level
    return column if factor.power == 1 else column**factor.power
