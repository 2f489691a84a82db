"""Rosenblatt's rule from zero weights, in row order, on scikit-learn's loop."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.linear_model import Perceptron

from fitbook.arrays import Array, rarer_class
from fitbook.models.base import Classifier, row_weights, two_sided
from fitbook.models.basis import linear_scores

# scikit-learn updates on every row with z = 0. A last column this small, added after all the
# others, turns an exact 0 into a win for +1 and leaves any other z as it is.
TIE_VALUE, TIE_WEIGHT = 1e-150, 1e-100


class PerceptronClassifier(Classifier):
    """One unit for two classes, which calls the rarer +1, or else a unit for each class.

    `weights_` has the intercept and the columns by unit; with two classes, a positive sum is for
    the second. `history_` has them after the last epoch or, with `keep_history`, after each.
    """

    def __init__(
        self,
        rate: float = 0.01,
        epochs: int = 100,
        shuffle: bool = False,
        keep_history: bool = False,
        random_state: int = 0,
    ) -> None:
        self.rate = rate
        self.epochs = epochs
        self.shuffle = shuffle
        self.keep_history = keep_history
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        matrix, truth = self._training_rows(X, y)
        size, classes = len(truth), len(self.classes_)
        plus = [rarer_class(truth)] if classes == 2 else list(range(classes))
        self.sign_ = -1 if plus == [0] else 1
        order = np.arange(size)
        if self.shuffle:
            order = np.random.default_rng(self.random_state).permutation(size)
        matrix = np.column_stack([matrix, np.ones(size), np.full(size, TIE_VALUE)])[order]
        matrix, weights = np.ascontiguousarray(matrix), row_weights(sample_weight, size)[order]
        units = np.zeros((len(plus), matrix.shape[1]))
        units[:, -1] = TIE_WEIGHT
        self.history_ = []
        for epochs in [1] * self.epochs if self.keep_history else [self.epochs]:
            # The update is rate × (truth − predicted), and those differ by 2.
            loop = Perceptron(
                eta0=2 * self.rate, max_iter=epochs, tol=None, shuffle=False, fit_intercept=False
            )
            for unit, of_class in zip(units, plus, strict=True):
                loop.fit(matrix, truth[order] == of_class, unit.copy(), sample_weight=weights)
                unit[:] = loop.coef_[0]
            self.history_.append(self.sign_ * np.roll(units[:, :-1], 1, axis=1).T)
        self.weights_ = self.history_[-1]
        return self

    def decision_function(self, X: Any) -> Array:
        matrix = self._matrix(X)
        return self._margins(self.weights_, matrix)

    def staged_decision_function(self, X: Any) -> Iterator[Array]:
        matrix = self._matrix(X)
        return (self._margins(weights, matrix) for weights in self.history_)

    def predict(self, X: Any) -> Array:
        highest = two_sided(self.decision_function(X)).argmax(axis=1)
        return np.asarray(self.classes_[highest])

    def _margins(self, weights: Array, matrix: Array) -> Array:
        margins = linear_scores(weights, matrix) + self.sign_ * TIE_VALUE
        return margins[:, 0] if len(self.classes_) == 2 else margins
