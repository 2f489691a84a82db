"""Classes as normal distributions, as in R's MASS. scikit-learn's use other divisors."""

from typing import Any, Self

import numpy as np

from fitbook.arrays import Array, softmax
from fitbook.models.base import Classifier
from fitbook.models.basis import orthogonal_basis

LEAST_VARIANCE = 1e-4  # Of a standardised column, in a direction along which a class is constant.


class DiscriminantClassifier(Classifier):
    """LDA if the covariance is `pooled`, or else QDA. `shrink` moves it toward the identity."""

    def __init__(self, pooled: bool = True, shrink: float = 0.0) -> None:
        self.pooled = pooled
        self.shrink = shrink

    def fit(self, X: Any, y: Any) -> Self:
        matrix, truth = self._training_rows(X, y)
        self.kept_ = orthogonal_basis(matrix).kept[1:] - 1
        members = [matrix[truth == k][:, self.kept_] for k in range(len(self.classes_))]
        self.means_ = [rows.mean(axis=0) for rows in members]
        centred = [rows - mean for rows, mean in zip(members, self.means_, strict=True)]
        squares = [rows.T @ rows for rows in centred]
        if self.pooled:
            shapes = [self._shape(np.sum(squares, axis=0), len(matrix) - len(members))] * len(
                members
            )
        else:
            shapes = [
                self._shape(own, len(rows) - 1) for own, rows in zip(squares, members, strict=True)
            ]
        self.whitening_, log_determinants, self.singular_ = zip(*shapes, strict=True)
        self.constants_ = np.log(np.bincount(truth)) - np.array(log_determinants) / 2
        return self

    def predict_proba(self, X: Any) -> Array:
        matrix = self._matrix(X)[:, self.kept_]
        if self.pooled:  # The part of the distance that is alike for every class drops out.
            centres = np.array(self.means_) @ self.whitening_[0]
            slopes = self.whitening_[0] @ centres.T
            return softmax(self.constants_ + matrix @ slopes - (centres**2).sum(axis=1) / 2)
        distances = [
            (((matrix - mean) @ whitening) ** 2).sum(axis=1)
            for mean, whitening in zip(self.means_, self.whitening_, strict=True)
        ]
        return softmax(self.constants_ - np.column_stack(distances) / 2)

    def _shape(self, squares: Array, df: int) -> tuple[Array, float, bool]:
        """A covariance's whitening matrix and log determinant, and whether it is singular."""
        variances, axes = np.linalg.eigh(squares / max(df, 1))
        variances = (1 - self.shrink) * variances + self.shrink
        is_flat = variances < 1e-10
        variances[is_flat] = LEAST_VARIANCE
        return axes / np.sqrt(variances), float(np.log(variances).sum()), bool(is_flat.any())
