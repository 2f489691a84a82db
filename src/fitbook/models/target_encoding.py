"""Categories of many levels as the share of each class among a level's training rows."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import TargetEncoder

from fitbook.arrays import Array
from fitbook.models.base import Estimator

FOLDS = 5


class ClassShares(TransformerMixin, Estimator):  # type: ignore[misc]
    """Replaces each of `columns` with scikit-learn's target encoding for each of `classes`.

    `fit_transform` encodes a row from other folds only, so that it never sees its own class,
    nor those of its group.
    """

    takes_gaps = True

    def __init__(
        self, columns: Sequence[int] = (0,), classes: Sequence[Any] = (1,), random_state: int = 0
    ) -> None:
        self.columns = columns
        self.classes = classes
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Array | None = None) -> Self:
        self.fit_transform(X, y, groups)
        return self

    def fit_transform(self, X: Any, y: Any, groups: Array | None = None) -> Array:
        matrix = self._matrix(X, reset=True)
        units = np.arange(len(matrix)) if groups is None else groups
        folds = min(FOLDS, len(np.unique(units)))
        if folds < 2:
            raise ValueError("Target encoding needs more than one sample or group.")
        splitter = GroupKFold(folds, shuffle=True, random_state=self.random_state)
        splits = list(splitter.split(matrix, groups=units))
        self.encoders_ = [TargetEncoder(target_type="continuous", cv=splits) for _ in self.classes]
        shares = [
            encoder.fit_transform(matrix[:, self.columns], (np.asarray(y) == label).astype(float))
            for encoder, label in zip(self.encoders_, self.classes, strict=True)
        ]
        return self._replaced(matrix, shares)

    def transform(self, X: Any) -> Array:
        matrix = self._matrix(X)
        shares = [encoder.transform(matrix[:, self.columns]) for encoder in self.encoders_]
        return self._replaced(matrix, shares)

    def _replaced(self, matrix: Array, shares: list[Array]) -> Array:
        blocks = [column[:, None] for column in matrix.T]
        for number, index in enumerate(self.columns):
            blocks[index] = np.column_stack([each[:, number] for each in shares])
        return np.hstack(blocks)
