"""Least squares on the 0/1 indicator of each class, as R's lm."""

from typing import Any, Self

import numpy as np

from fitbook.arrays import Array, ratio
from fitbook.models.base import Classifier
from fitbook.models.basis import linear_scores, orthogonal_basis


class LeastSquaresClassifier(Classifier):
    """`weights_` has the intercept and the columns, by class, with NaN for an aliased column."""

    def fit(self, X: Any, y: Any) -> Self:
        matrix, truth = self._training_rows(X, y)
        basis, indicators = orthogonal_basis(matrix), np.eye(len(self.classes_))[truth]
        on_basis = basis.columns.T @ indicators / len(truth)
        self.rank_ = basis.rank
        self.weights_ = basis.spread_out(basis.to_units @ on_basis)
        self.residual_squares_ = ((indicators - basis.columns @ on_basis) ** 2).sum(axis=0)
        self.sigma_ = np.sqrt(ratio(self.residual_squares_, len(truth) - basis.rank))
        self.standard_errors_ = basis.spread_out(np.outer(basis.unit_errors(), self.sigma_))
        return self

    def fitted_values(self, X: Any) -> Array:
        """They add up to 1 over the classes, but can leave the range 0 to 1."""
        matrix = self._matrix(X)
        return linear_scores(self.weights_, matrix)

    def predict(self, X: Any) -> Array:
        highest = self.fitted_values(X).argmax(axis=1)
        return np.asarray(self.classes_[highest])
