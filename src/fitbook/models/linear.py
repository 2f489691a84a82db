"""Least squares on the 0/1 indicator of each class."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from fitbook.arrays import Array, ratio
from fitbook.models.base import Coefficient, Fit, Rows, Summary
from fitbook.models.basis import (
    aliasing_notes,
    cluster_errors,
    linear_scores,
    orthogonal_basis,
    spread_out,
)
from fitbook.models.encoding import Encoder, design
from fitbook.spec.models import Linear


@dataclass
class LinearFit(Fit):
    output = "share"
    encoder: Encoder
    weights: Array  # The intercept and the columns, by class.
    errors: Array
    figures: dict[str, float]
    df: float  # Of the t tests.

    def scores(self, values: Array) -> Array:
        return linear_scores(self.weights, self.encoder(values))

    def summary(self) -> Summary:
        df, classes = self.df, self.weights.shape[1]
        found = []
        for of_class in range(classes == 2, classes):
            for place, names in enumerate(self.encoder.column_names()):
                estimate, error = self.weights[place, of_class], self.errors[place, of_class]
                t, reach = float(ratio(estimate, error)), stdtrit(df, 0.975) * error
                tests = error, t, 2 * stdtr(df, -abs(t)), estimate - reach, estimate + reach
                found.append(Coefficient(*names, of_class, estimate, False, *tests))
        return Summary("share", found, self.figures)


def fit(settings: Linear, rows: Rows) -> Fit:
    encoder, size = design(rows), len(rows.truth)
    basis, hits = orthogonal_basis(encoder(rows.values)), np.eye(rows.classes)[rows.truth]
    weights = basis.columns.T @ hits / size
    left, df = ((hits - basis.columns @ weights) ** 2).sum(axis=0), size - basis.rank
    sigma = np.sqrt(ratio(left, df))
    errors = np.outer(np.linalg.norm(basis.to_units, axis=1) / size**0.5, sigma)
    figures: dict[str, float] = {"df_residual": df}
    test_df = float(df)
    if rows.groups is not None:
        bread = np.eye(basis.rank * rows.classes) / size
        errors, test_df = cluster_errors(basis, hits - basis.columns @ weights, bread, rows.groups)
        errors *= np.sqrt(ratio(size - 1, df))  # vcovCL's HC1, its default for lm.
    if rows.classes == 2:
        total, slopes = size * hits[:, 1].var(), basis.rank - 1
        f = float(ratio(total - left[1], slopes * sigma[1] ** 2))
        figures |= {
            "sigma": sigma[1],
            "r_squared": 1 - left[1] / total,
            "adjusted_r_squared": 1 - sigma[1] ** 2 * (size - 1) / total,
            "f": f,
            "df_model": slopes,
            "p": fdtrc(slopes, df, f) if rows.groups is None else np.nan,
        }
    estimates = spread_out(basis.to_units @ weights, basis, encoder)
    result = LinearFit(encoder, estimates, spread_out(errors, basis, encoder), figures, test_df)
    result.notes = aliasing_notes(basis, encoder)
    return result
