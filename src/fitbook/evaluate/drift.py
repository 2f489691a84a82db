"""How far each feature's test rows have shifted from its training rows.

The measure is the total variation distance between the two sets of rows' shares in a few bins:
the share of the test rows that would have to change bins to match the training rows.
"""

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.readers import DateReader
from fitbook.dataset.records import Dataset

NUMBER_BINS = 10
LEVEL_BINS = 20
DRAWS = 2000


def clock_features(data: Dataset) -> list[int]:
    """The features that a split by time is bound to shift: the time, and dates but weekdays."""
    if data.time is None:
        return []
    return [
        index
        for index, reader in enumerate(data.blueprint.readers)
        if (
            reader.part != "weekday"
            if isinstance(reader, DateReader)
            else reader.column == data.time.column
        )
    ]


def feature_shifts(data: Dataset, features: list[int], seed: int) -> pd.DataFrame:
    """feature, label, shift, chance, beyond_chance, train_missing, test_missing.

    The features furthest beyond chance come first. If none has truly shifted, then about 19 times
    in 20 none is beyond `chance`, however many there are.
    """
    rng, rows = np.random.default_rng(seed), np.append(data.train, data.test)
    is_test = np.arange(len(rows)) >= len(data.train)
    found, draws = [], []
    for index in features:
        feature, values = data.features[index], data.values[rows, index]
        bins = _bins(values, is_category=feature.levels is not None)
        totals = np.bincount(bins)
        shift = _distance(np.bincount(bins[is_test], minlength=len(totals)), totals)
        # The test rows' counts when the rows are dealt out at random.
        shuffled = _distance(rng.multivariate_hypergeometric(totals, len(data.test), DRAWS), totals)
        if data.groups is not None:
            shuffled *= _design_effect(bins, is_test, data.groups[rows]) ** 0.5
        draws.append(shuffled)
        gaps = np.isnan(values)
        found.append(
            {
                "feature": feature.name,
                "label": feature.label,
                "shift": float(shift),
                "train_missing": gaps[~is_test].mean(),
                "test_missing": gaps[is_test].mean(),
            }
        )
    table = pd.DataFrame(found)
    table.insert(3, "chance", _joint_limits(np.array(draws)))
    excess = table["shift"] - table.chance
    table.insert(4, "beyond_chance", excess > 1e-9)
    return table.iloc[np.argsort(-excess.to_numpy(), kind="stable")].reset_index(drop=True)


def _bins(values: Array, *, is_category: bool) -> Array:
    """Each row's bin: a tenth of the numbers, a common level, the other levels, or the gaps."""
    is_known = ~np.isnan(values)
    distinct, codes, counts = np.unique(values[is_known], return_inverse=True, return_counts=True)
    if is_category:
        ranks = np.argsort(np.argsort(-counts, kind="stable"))
        codes = np.minimum(ranks, LEVEL_BINS - 1)[codes]
    elif len(distinct) > NUMBER_BINS:
        # By the middle of each value's ranks, so that a mass of zeros does not swallow the rest.
        middles = (np.cumsum(counts) - counts / 2) / counts.sum()
        codes = (middles * NUMBER_BINS).astype(int)[codes]
    bins = np.zeros(len(values), dtype=int)
    bins[is_known] = codes + 1
    return bins


def _distance(test_counts: Array, totals: Array) -> Array:
    train_counts = totals - test_counts
    test, train = (each / each.sum(axis=-1, keepdims=True) for each in (test_counts, train_counts))
    return np.asarray(np.abs(test - train).sum(axis=-1) / 2)


def _design_effect(bins: Array, is_test: Array, groups: Array) -> float:
    """How many times the groups multiply the variance of the differences in shares, at least 1."""
    weights = np.where(is_test, 1 / is_test.sum(), -1 / (~is_test).sum())
    groups = pd.factorize(groups)[0]
    grouped = independent = 0.0
    for each in np.unique(bins):
        is_in = bins == each
        influences = weights * (is_in - is_in.mean())
        grouped += np.square(np.bincount(groups, influences)).sum()
        independent += np.square(influences).sum()
    return max(grouped / independent, 1.0) if independent else 1.0


def _joint_limits(draws: Array) -> Array:
    """For features by draws, limits that all the features keep within in 95% of the draws."""
    means, spreads = draws.mean(axis=1), draws.std(axis=1)
    standardised = (draws - means[:, None]) / np.maximum(spreads, 1e-12)[:, None]
    reach = np.quantile(standardised.max(axis=0), 0.95, method="higher")
    return np.asarray(np.minimum(means + reach * spreads, 1))
