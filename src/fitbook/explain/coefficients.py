"""A linear model's coefficients, in the data's own units, with R's tests where they hold."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from fitbook.arrays import Array, ratio
from fitbook.dataset.records import Dataset
from fitbook.explain.names import weight_names
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.run import Run, has_classical_tests
from fitbook.models.basis import orthogonal_basis
from fitbook.models.recipe import reference_class
from fitbook.spec.models import Linear, Logistic, Perceptron

FEWEST_GROUPS = 20  # With fewer, cluster errors are much too small.


@dataclass(frozen=True)
class Coefficient:
    term: str  # As R names it.
    label: str
    of_class: int
    estimate: float  # NaN for an aliased or separated column.
    separated: bool = False  # It has no finite estimate.
    std_error: float | None = None  # None where the method has none; NaN where it is withheld.
    statistic: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Summary:
    scale: Literal["log_odds", "share", "margin"]
    coefficients: list[Coefficient]
    figures: dict[str, float] = field(default_factory=dict)


def tabled_fit(run: Run) -> Fitted:
    """The fit behind a model's tables: that to the complete rows, if there is one."""
    return run.complete or run.final


def has_too_few_complete_rows(run: Run) -> bool:
    return bool(run.filled_rows) and run.complete is None


def summarise(data: Dataset, run: Run) -> Summary | None:
    """None for a model with no coefficients."""
    fitted = tabled_fit(run)
    if isinstance(fitted.settings, Perceptron):
        classes = fitted.order[1:] if len(fitted.order) == 2 else fitted.order
        weights = fitted.encoder.unscaled(fitted.estimator.weights_)
        return Summary("margin", _coefficients(data, fitted, classes, weights))
    if isinstance(fitted.settings, Logistic):
        is_penalised = fitted.settings.penalty != "none"
        found = _penalised(data, fitted) if is_penalised else _logistic(data, fitted)
    elif isinstance(fitted.settings, Linear):
        found = _least_squares(data, fitted)
    else:
        return None
    return _without_tests(found) if has_too_few_complete_rows(run) else found


def coefficient_records(data: Dataset, summary: Summary) -> list[dict[str, Any]]:
    return [
        {"class": data.labels[each.of_class]}
        | {key: value for key, value in vars(each).items() if key != "of_class"}
        for each in summary.coefficients
    ]


def _penalised(data: Dataset, fitted: Fitted) -> Summary:
    estimator, reference = fitted.estimator, reference_class(data, fitted.order.tolist())
    weights = fitted.encoder.unscaled(np.vstack([estimator.intercept_, estimator.coef_.T]))
    if len(fitted.order) > 2:
        weights = np.delete(weights - weights[:, [reference]], reference, axis=1)
    classes = np.delete(fitted.order, reference)
    return Summary("log_odds", _coefficients(data, fitted, classes, weights))


def _logistic(data: Dataset, fitted: Fitted) -> Summary:
    estimator = fitted.estimator
    classes, separated = np.delete(fitted.order, estimator.reference), estimator.separated_
    weights = np.where(separated, np.nan, estimator.weights_)
    if not has_classical_tests(fitted):
        return Summary("log_odds", _coefficients(data, fitted, classes, weights, separated))
    errors, df = estimator.standard_errors_, np.inf
    if data.groups is not None:
        matrix, truth = fitted.training_rows(data)
        expected = np.delete(estimator.predict_proba(matrix), estimator.reference, axis=1)
        residuals, groups = estimator.indicators(truth) - expected, data.groups[fitted.train]
        errors, df = _cluster_errors(matrix, residuals, estimator.basis_covariance_, groups)
    errors = np.where(separated, np.nan, errors)
    counts, size = np.bincount(data.truth[fitted.train])[fitted.order], len(fitted.train)
    null, deviance = -2 * float(counts @ np.log(counts / size)), estimator.deviance_
    estimated = estimator.rank_ * len(classes)
    figures = {
        "null_deviance": null,
        "df_null": (size - 1) * len(classes),
        "residual_deviance": deviance,
        "df_residual": size * len(classes) - estimated,
        "aic": deviance + 2 * estimated,
        "bic": deviance + np.log(size) * estimated,
        "mcfadden_r2": 1 - deviance / null,
        "events_per_coefficient": float(ratio(counts.min(), estimator.rank_ - 1)),
    }
    coefficients = _coefficients(data, fitted, classes, weights, separated, errors, df)
    return Summary("log_odds", coefficients, figures)


def _least_squares(data: Dataset, fitted: Fitted) -> Summary:
    estimator, size, is_binary = fitted.estimator, len(fitted.train), len(fitted.order) == 2
    shown = slice(1, None) if is_binary else slice(None)
    classes, weights = fitted.order[shown], estimator.weights_[:, shown]
    if not has_classical_tests(fitted):
        return Summary("share", _coefficients(data, fitted, classes, weights))
    df, errors = size - estimator.rank_, estimator.standard_errors_
    figures, test_df = {"df_residual": df}, float(df)
    if data.groups is not None:
        matrix, truth = fitted.training_rows(data)
        residuals = np.eye(len(fitted.order))[truth] - estimator.fitted_values(matrix)
        bread = np.eye(estimator.rank_ * len(fitted.order)) / size
        errors, test_df = _cluster_errors(matrix, residuals, bread, data.groups[fitted.train])
        errors *= np.sqrt(ratio(size - 1, df))  # vcovCL's HC1, its default for lm.
    if is_binary:
        total, slopes = size * np.var(data.truth[fitted.train] == classes[0]), estimator.rank_ - 1
        left, sigma = estimator.residual_squares_[1], estimator.sigma_[1]
        f = float(ratio(total - left, slopes * sigma**2))
        figures |= {
            "sigma": sigma,
            "r_squared": 1 - left / total,
            "adjusted_r_squared": 1 - sigma**2 * (size - 1) / total,
            "f": f,
            "df_model": slopes,
            "p": fdtrc(slopes, df, f) if data.groups is None else np.nan,
        }
    coefficients = _coefficients(data, fitted, classes, weights, None, errors[:, shown], test_df)
    return Summary("share", coefficients, figures)


def _coefficients(
    data: Dataset,
    fitted: Fitted,
    classes: Array,
    weights: Array,
    separated: Array | None = None,
    errors: Array | None = None,
    df: float = np.inf,
) -> list[Coefficient]:
    """The arrays have the intercept and the columns, by class."""
    found, names = [], weight_names(data, fitted)
    for side, of_class in enumerate(classes.tolist()):
        for row, (term, label) in enumerate(names):
            estimate, tests = weights[row, side], list[float]()
            if errors is not None:
                error = errors[row, side]
                statistic, reach = float(ratio(estimate, error)), stdtrit(df, 0.975) * error
                p = 2 * stdtr(df, -abs(statistic))
                tests = [error, statistic, p, estimate - reach, estimate + reach]
            is_separated = separated is not None and bool(separated[row, side])
            found.append(Coefficient(term, label, of_class, estimate, is_separated, *tests))
    return found


def _cluster_errors(
    matrix: Array, residuals: Array, bread: Array, groups: Array
) -> tuple[Array, float]:
    """Standard errors by column and outcome, as R's sandwich::vcovCL, and their degrees of freedom.

    `bread` is the inverse information on the matrix's orthogonal basis, outcome by outcome.
    With few groups the errors are NaN.
    """
    basis, codes = orthogonal_basis(matrix), np.unique(groups, return_inverse=True)[1]
    size, outcomes = codes.max() + 1, residuals.shape[1]
    if size < max(FEWEST_GROUPS, basis.rank + 1):
        return np.full((basis.width, outcomes), np.nan), np.inf
    totals = [np.bincount(codes, r * column) for r in residuals.T for column in basis.columns.T]
    influences = basis.to_units @ (bread @ np.array(totals)).reshape(outcomes, basis.rank, size)
    errors = np.sqrt((influences**2).sum(axis=2) * size / (size - 1)).T
    return basis.spread_out(errors), float(size - 1)


def _without_tests(summary: Summary) -> Summary:
    coefficients = [
        replace(each, std_error=np.nan, statistic=np.nan, p=np.nan, low=np.nan, high=np.nan)
        for each in summary.coefficients
    ]
    figures = {key: np.nan if key == "p" else value for key, value in summary.figures.items()}
    return Summary(summary.scale, coefficients, figures)
