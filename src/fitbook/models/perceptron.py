"""Rosenblatt's perceptron: from zero weights, in row order, and z >= 0 predicts +1.

Which of two classes is +1 changes the first update and so every later one. It is the rarer
class, so that neither the labels' names nor the choice of `positive` can change a prediction.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn import linear_model

from fitbook.arrays import Array, rarer_class
from fitbook.models.base import Coefficient, Fit, Rows, Stages, Summary, two_sided
from fitbook.models.basis import linear_scores
from fitbook.models.encoding import Encoder, one_hot
from fitbook.spec.models import Perceptron

# scikit-learn updates on every row with z = 0. A last column this small, added after all the
# others, turns an exact 0 into a win for +1 and leaves any other z as it is.
TIE_VALUE, TIE_WEIGHT = 1e-150, 1e-100


@dataclass
class PerceptronFit(Fit):
    output = "margin"
    settings: Perceptron
    encoder: Encoder
    plus: list[int]  # The class that each unit calls +1.
    weights: Array  # The intercept and the columns, by unit.

    def scores(self, values: Array) -> Array:
        return self.scores_with(self.weights, self.encoder(values))

    def scores_with(self, weights: Array, matrix: Array) -> Array:
        margins = linear_scores(weights, matrix) + TIE_VALUE
        return two_sided(-margins if self.plus == [0] else margins)

    def summary(self) -> Summary:
        weights = self.encoder.unscaled(-self.weights if self.plus == [0] else self.weights)
        classes = self.plus if len(self.plus) > 1 else [1]
        return Summary(
            "margin",
            [
                Coefficient(*names, of_class, weights[place, unit])
                for unit, of_class in enumerate(classes)
                for place, names in enumerate(self.encoder.column_names())
            ],
        )

    def stages(self, rows: Rows) -> Stages:
        steps = [1] * self.settings.epochs
        return Epochs(self, list(_train(self.settings, rows, self.encoder, self.plus, steps)))


@dataclass
class Epochs(Stages):
    step = "epoch"
    final: PerceptronFit
    weights: list[Array]

    def scores(self, values: Array) -> Iterator[Array]:
        matrix = self.final.encoder(values)
        return (self.final.scores_with(weights, matrix) for weights in self.weights)


def fit(settings: Perceptron, rows: Rows) -> Fit:
    plus = [rarer_class(rows.truth)] if rows.classes == 2 else list(range(rows.classes))
    encoder = one_hot(rows, scale=settings.scale)
    weights = next(_train(settings, rows, encoder, plus, [settings.epochs]))
    return PerceptronFit(settings, encoder, plus, weights)


def _train(
    settings: Perceptron, rows: Rows, encoder: Encoder, plus: list[int], steps: list[int]
) -> Iterator[Array]:
    """The weights after each run of epochs."""
    size = len(rows.truth)
    order = np.random.default_rng(rows.seed).permutation(size) if settings.shuffle else slice(None)
    matrix = np.column_stack([encoder(rows.values), np.ones(size), np.full(size, TIE_VALUE)])
    matrix = np.ascontiguousarray(matrix[order])
    weights = np.zeros((len(plus), matrix.shape[1]))
    weights[:, -1] = TIE_WEIGHT
    for epochs in steps:
        for unit, of_class in enumerate(plus):
            # The update is rate × (truth − predicted), and those differ by 2.
            estimator = linear_model.Perceptron(
                eta0=2 * settings.rate,
                max_iter=epochs,
                tol=None,
                shuffle=False,
                fit_intercept=False,
            )
            weights[unit] = estimator.fit(
                matrix,
                rows.truth[order] == of_class,
                coef_init=weights[unit].copy(),
                sample_weight=None if rows.weights is None else rows.weights[order],
            ).coef_[0]
        yield np.roll(weights[:, :-1], 1, axis=1).T
