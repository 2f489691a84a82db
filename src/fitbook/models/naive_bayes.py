"""Naive Bayes as R's e1071 has it, but in log space so that a tiny density stays tiny."""

from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array, known_mean, ratio, softmax
from fitbook.models.base import Fit, Rows
from fitbook.spec.models import NaiveBayes

FLOOR = 0.001  # e1071's stand-in for a zero standard deviation or level probability.


@dataclass
class BayesFit(Fit):
    log_priors: Array
    normals: dict[int, tuple[Array, Array]]  # Means and standard deviations, by class.
    tables: dict[int, Array]  # Log probabilities of levels by class. The last row is for a gap.

    def scores(self, values: Array) -> Array:
        logs = np.repeat(self.log_priors[:, None], len(values), axis=1)
        for place, (mean, sd) in self.normals.items():
            column = values[:, place]
            terms = -0.5 * ((column - mean[:, None]) / sd[:, None]) ** 2 - np.log(sd)[:, None]
            terms[:, np.isnan(column)] = 0
            logs += terms
        for place, table in self.tables.items():
            logs += table[np.nan_to_num(values[:, place], nan=-1).astype(int)].T
        return softmax(logs.T)


def _least_sd(known: list[Array]) -> float:
    """e1071's floor for whole numbers, and in proportion for a column in any other unit."""
    steps = np.diff(np.unique(np.concatenate(known)))
    return FLOOR * float(steps.min()) if len(steps) else 0.0


def fit(settings: NaiveBayes, rows: Rows) -> Fit:
    members = [np.flatnonzero(rows.truth == k) for k in range(rows.classes)]
    result = BayesFit(np.log([len(each) / len(rows.truth) for each in members]), {}, {})
    for place, given in enumerate(rows.inputs):
        known = [v[~np.isnan(v)] for v in (rows.values[:, place][each] for each in members)]
        if given.levels:
            size = max(given.levels) + 2
            counts = np.array([np.bincount(v.astype(int), minlength=size) for v in known]).T
            totals = counts.sum(axis=0) + settings.laplace * len(given.levels)
            shares = ratio(counts + settings.laplace, totals)
            result.tables[place] = np.log(np.where(shares > 0, shares, FLOOR))
            result.tables[place][-1] = 0
        elif all(map(len, known)):  # With no value for some class, the column cannot compare them.
            sd = [v.std(ddof=1) if np.ptp(v) else _least_sd(known) for v in known]
            if not all(sd):
                continue  # The column is constant.
            result.normals[place] = np.array([known_mean(v) for v in known]), np.array(sd)
    return result
