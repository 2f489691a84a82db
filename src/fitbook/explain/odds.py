"""Coefficients in steps that a reader can picture, and ranked for a page that cannot hold all."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fitbook.arrays import Array, ratio
from fitbook.dataset.records import Dataset
from fitbook.dataset.resamples import stratified_sample
from fitbook.explain.coefficients import Summary, coefficient_records
from fitbook.explain.names import INTERCEPT, weight_names
from fitbook.fitting.fitted import Fitted

MOST_ROWS = 100_000  # Enough to choose steps and an order.


def coefficient_table(data: Dataset, fitted: Fitted, summary: Summary) -> pd.DataFrame:
    """The coefficients' records, with is_indicator, step and strength.

    `step` is the largest power of ten within two of the column's standard deviations. `strength`
    is the size of the test statistic or, where that is withheld, of the score test of the column
    alone. In a fit that has no tests, it is the size of the effect of one standard deviation.
    """
    rows = fitted.train[stratified_sample(data.truth[fitted.train], MOST_ROWS, 0)]
    matrix, _ = replace(fitted, train=rows).training_rows(data)
    matrix *= fitted.encoder.spread_
    matrix += fitted.encoder.centre_
    # The coefficients run through the intercept and the columns, for one class after another.
    width = len(weight_names(data, fitted))
    classes = [each.of_class for each in summary.coefficients[::width]]
    spread = matrix.std(axis=0)
    is_whole = np.array([_is_whole(column) for column in matrix.T], dtype=bool) & (spread > 1e-4)
    is_indicator = is_whole & (matrix.min(axis=0) > -0.5) & (matrix.max(axis=0) < 1.5)
    step = 10 ** np.floor(np.log10(2 * np.where(spread > 0, spread, 1)))
    step = np.where(is_whole, np.maximum(step, 1), step)

    table = pd.DataFrame(coefficient_records(data, summary))
    table = table.astype(dict.fromkeys(["std_error", "statistic", "p", "low", "high"], float))
    table["is_indicator"] = np.tile([False, *is_indicator], len(classes))
    table["step"] = np.tile([1, *step], len(classes))
    if summary.coefficients[0].std_error is None:
        strength = table.estimate.abs() * np.tile([0, *spread], len(classes))
        strength = strength.mask(table.separated, np.inf)
    else:
        truth = data.truth[rows]
        alone = np.concatenate([[0, *_score_tests(matrix, spread, truth == k)] for k in classes])
        strength = table.statistic.fillna(pd.Series(alone)).abs()
    is_aliased = table.estimate.isna() & ~table.separated
    return table.assign(strength=strength.mask(is_aliased | (table.term == INTERCEPT), 0).fillna(0))


def with_odds_ratios(table: pd.DataFrame, unit: pd.Series) -> pd.DataFrame:
    """The odds ratio and its interval for a rise of `unit`. An intercept has none."""
    logs = table[["estimate", "low", "high"]].mul(unit.mask(table.term == INTERCEPT), axis=0)
    ratios = np.exp(logs.clip(-700, 700))  # Beyond this, a float overflows.
    return table.assign(
        unit=unit,
        odds_ratio=ratios.estimate,
        odds_ratio_low=ratios.low,
        odds_ratio_high=ratios.high,
    )


def strongest(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """The rows of most strength, in their own order."""
    return table[table.strength.rank(ascending=False, method="first") <= most]


def _is_whole(column: Array) -> bool:
    return all(np.abs(part - part.round()).max() <= 1e-6 for part in (column[:100], column))


def _score_tests(matrix: Array, spread: Array, outcome: Array) -> Array:
    """Each column's correlation with the outcome, as a z statistic."""
    covariance = (outcome - outcome.mean()) @ matrix / len(outcome)
    return np.asarray(ratio(covariance, spread * outcome.std()) * len(outcome) ** 0.5)
