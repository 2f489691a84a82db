"""Naive Bayes as R's e1071 has it, but in log space so that a tiny density stays tiny."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from fitbook.arrays import Array, ratio, softmax
from fitbook.models.base import Classifier, levels_of

FLOOR = 0.001  # e1071's stand-in for a zero standard deviation or level probability.


class NaiveBayesClassifier(Classifier):
    """Normal densities for numbers, and shares for the columns in `categories`. A gap is skipped.

    `normals_` has each number's means and standard deviations by class. `log_shares_` has each
    category's levels by class, and a last row of zeros for a gap.
    """

    takes_gaps = True

    def __init__(self, categories: Sequence[int] = (), laplace: float = 0.0) -> None:
        self.categories = categories
        self.laplace = laplace

    def fit(self, X: Any, y: Any) -> Self:
        matrix, truth = self._training_rows(X, y)
        members = [np.flatnonzero(truth == k) for k in range(len(self.classes_))]
        self.log_priors_ = np.log(np.bincount(truth) / len(truth))
        self.normals_: dict[int, tuple[Array, Array]] = {}
        self.log_shares_: dict[int, Array] = {}
        for index, column in enumerate(matrix.T):
            known = [values[~np.isnan(values)] for values in (column[rows] for rows in members)]
            if index in self.categories:
                self.log_shares_[index] = self._log_shares(levels_of(column), known)
            elif all(map(len, known)):  # With no value for some class, it cannot compare them.
                sd = [each.std(ddof=1) if np.ptp(each) else _least_sd(known) for each in known]
                if all(sd):  # Otherwise the column is constant.
                    self.normals_[index] = np.array([each.mean() for each in known]), np.array(sd)
        return self

    def predict_proba(self, X: Any) -> Array:
        matrix = self._matrix(X)
        logs = np.repeat(self.log_priors_[:, None], len(matrix), axis=1)
        for index, (mean, sd) in self.normals_.items():
            column = matrix[:, index]
            terms = -0.5 * ((column - mean[:, None]) / sd[:, None]) ** 2 - np.log(sd)[:, None]
            terms[:, np.isnan(column)] = 0
            logs += terms
        for index, table in self.log_shares_.items():
            logs += table[np.nan_to_num(matrix[:, index], nan=-1).astype(int)].T
        return softmax(logs.T)

    def _log_shares(self, levels: Array, known: list[Array]) -> Array:
        size = levels.max(initial=0) + 2
        counts = np.array([np.bincount(codes.astype(int), minlength=size) for codes in known]).T
        shares = ratio(counts + self.laplace, counts.sum(axis=0) + self.laplace * len(levels))
        logs = np.log(np.where(shares > 0, shares, FLOOR))
        logs[-1] = 0
        return np.asarray(logs)


def _least_sd(known: list[Array]) -> float:
    """e1071's floor for whole numbers, and in proportion for a column in any other unit."""
    steps = np.diff(np.unique(np.concatenate(known)))
    return FLOOR * float(steps.min()) if len(steps) else 0.0
