"""Unpenalised logistic regression, as R's glm and multinom.

scikit-learn's spreads an effect over aliased columns, and does not detect separation.
"""

from typing import Any, Self

import numpy as np

from fitbook.arrays import Array, softmax
from fitbook.models.base import Classifier, row_weights
from fitbook.models.basis import Basis, linear_scores, orthogonal_basis
from fitbook.models.newton import maximise

# Under separation, a standard error is this many times that of a well-determined coefficient.
RUNAWAY = 200


class LogisticClassifier(Classifier):
    """`reference` is the index of the class that the others are compared with.

    `weights_`, `standard_errors_` and `separated_` have the intercept and the columns, by the
    other classes. An aliased column's weight is NaN. A separated one has no finite estimate.
    """

    def __init__(self, reference: int = 0) -> None:
        self.reference = reference

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        matrix, truth = self._training_rows(X, y)
        basis = orthogonal_basis(matrix)
        # Under separation the path decides where a fit stops, so it must not follow the reference.
        others = np.eye(len(self.classes_))[:, 1:]
        best = maximise(basis.columns, others[truth], row_weights(sample_weight, len(truth)))
        contrast = np.delete(others - others[self.reference], self.reference, axis=0)
        self.rank_, self.deviance_ = basis.rank, best.deviance
        self.converged_ = best.converged or best.separated
        self.weights_ = basis.spread_out(basis.to_units @ best.weights @ contrast.T)
        by_class = np.linalg.inv(best.information).reshape(2 * (len(contrast), basis.rank))
        moved = np.einsum("ai,ipjq,bj->apbq", contrast, by_class, contrast, optimize=True)
        self.basis_covariance_ = moved.reshape(best.information.shape)
        errors = _standard_errors(self.basis_covariance_, basis)
        runaway = (errors > RUNAWAY * basis.unit_errors()[:, None]) & best.separated
        self.standard_errors_ = basis.spread_out(errors)
        self.separated_ = basis.spread_out(runaway) == 1
        return self

    def predict_proba(self, X: Any) -> Array:
        matrix = self._matrix(X)
        return softmax(np.insert(linear_scores(self.weights_, matrix), self.reference, 0, axis=1))

    def indicators(self, truth: Array) -> Array:
        """A 0/1 column for each class but the reference."""
        others = np.delete(np.arange(len(self.classes_)), self.reference)
        return np.asarray(truth[:, None] == others, dtype=float)


def _standard_errors(covariance: Array, basis: Basis) -> Array:
    rank = basis.rank
    blocks = [covariance[n : n + rank, n : n + rank] for n in range(0, len(covariance), rank)]
    variances = [((basis.to_units @ block) * basis.to_units).sum(axis=1) for block in blocks]
    return np.asarray(np.sqrt(np.abs(variances)).T)
