"""Filling gaps and unseen levels with what the training rows show."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from fitbook.arrays import Array
from fitbook.dataset.filling import fill_value, typical_value
from fitbook.models.base import Estimator, levels_of


class Imputer(TransformerMixin, Estimator):  # type: ignore[misc]
    """Learns a fill for every column, whether or not it has gaps in training.

    `rules` gives a column "median", "mean", "most_common", "keep" or a value. Each column in
    `flagged` is followed by a 0/1 column that marks its gaps. With `keep_gaps`, for a model that
    can take them, the rule "keep" leaves gaps as they are and an unseen level becomes one.
    """

    takes_gaps = True

    def __init__(
        self,
        rules: Mapping[int, str | float] | None = None,
        categories: Sequence[int] = (),
        flagged: Sequence[int] = (),
        keep_gaps: bool = False,
    ) -> None:
        self.rules = rules
        self.categories = categories
        self.flagged = flagged
        self.keep_gaps = keep_gaps

    def fit(self, X: Any, y: Any = None) -> Self:
        matrix, categories = self._matrix(X, reset=True), set(self.categories)
        self.fills_ = np.full(matrix.shape[1], np.nan)
        self.levels_: dict[int, Array] = {}
        self.unseen_fills_: dict[int, float] = {}
        for index, column in enumerate(matrix.T):
            rule = (self.rules or {}).get(index, "median")
            if not (self.keep_gaps and rule == "keep"):
                self.fills_[index] = fill_value(rule, index in categories, column)
            if index in categories:
                self.levels_[index] = levels_of(np.nan_to_num(column, nan=self.fills_[index]))
                commonest = typical_value(True, column)
                self.unseen_fills_[index] = np.nan if self.keep_gaps else commonest
        return self

    def transform(self, X: Any) -> Array:
        matrix = self._matrix(X)
        gaps = np.isnan(matrix)
        filled = np.array(matrix, order="F")
        np.copyto(filled, self.fills_, where=gaps)
        for index, levels in self.levels_.items():
            column = filled[:, index]
            column[~np.isin(column, levels) & ~np.isnan(column)] = self.unseen_fills_[index]
        if not self.flagged:
            return filled
        flagged = np.array(self.flagged)
        return np.asfortranarray(np.insert(filled, flagged + 1, gaps[:, flagged], axis=1))
