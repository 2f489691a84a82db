"""A scikit-learn estimator behind an encoder."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fitbook.arrays import Array
from fitbook.models.base import Fit, Rows, two_sided
from fitbook.models.encoding import Encoder


@dataclass
class Wrapped(Fit):
    encoder: Encoder
    estimator: Any

    def learn(self, rows: Rows) -> Self:
        weights = {} if rows.weights is None else {"sample_weight": rows.weights}
        self.estimator.fit(self.encoder(rows.values), rows.truth, **weights)
        self.output = "probability" if hasattr(self.estimator, "predict_proba") else "margin"
        return self

    def scores(self, values: Array) -> Array:
        matrix, estimator = self.encoder(values), self.estimator
        if self.output == "probability":
            return np.asarray(estimator.predict_proba(matrix), dtype=float)
        if hasattr(estimator, "decision_function"):
            return two_sided(estimator.decision_function(matrix))
        return np.where(estimator.predict(matrix)[:, None] == estimator.classes_, 1.0, -1.0)
