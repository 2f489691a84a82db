"""Stratified samples and folds. They never depend on the labels' names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitbook.arrays import Array


@dataclass(frozen=True)
class Resample:
    """Indices of the rows that a model learns from, and of those that it is scored on."""

    train: Array
    held_out: Array


def random_folds(
    rows: Array, truth: Array, groups: Array | None, folds: int, seed: int, repeat: int = 0
) -> list[Resample]:
    """Folds of these rows of a data set. There are fewer with fewer groups, and none with one."""
    numbers = fold_numbers(
        truth[rows], None if groups is None else groups[rows], folds, seed, repeat
    )
    if not numbers.any():
        return []
    return [Resample(rows[numbers != fold], rows[numbers == fold]) for fold in np.unique(numbers)]


def stratified_sample(truth: Array, size: int, seed: int) -> Array:
    """The sorted positions of `size` rows, with every class in proportion and at least once."""
    if size >= len(truth):
        return np.arange(len(truth))
    _, strata, order = _shuffled_units(truth, None, np.random.default_rng(seed))
    return np.sort(_take(order, _quotas(np.bincount(strata), size, least=1), strata))


def held_out(truth: Array, groups: Array | None, share: float, seed: int) -> Array:
    """Which rows to test on: this share of each class's rows, or of its groups."""
    units, strata, order = _shuffled_units(truth, groups, np.random.default_rng(seed))
    sizes = np.bincount(strata)
    quotas = np.minimum(_quotas(sizes, max(1, round(share * len(strata))), least=0), sizes - 1)
    chosen = np.zeros(len(strata), dtype=bool)
    chosen[_take(order, quotas, strata)] = True
    return np.asarray(chosen[units])


def fold_numbers(truth: Array, groups: Array | None, folds: int, seed: int, repeat: int) -> Array:
    """Each row's fold. Rows, or whole groups, are dealt out class by class like cards."""
    units, _, order = _shuffled_units(truth, groups, np.random.default_rng([seed, repeat + 1]))
    dealt = np.empty(len(order), dtype=int)
    dealt[order] = np.arange(len(order)) % folds
    return np.asarray(dealt[units])


def _shuffled_units(
    truth: Array, groups: Array | None, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Each row's unit, each unit's stratum, and the units in random order within strata."""
    strata = pd.factorize(truth)[0]
    units = np.arange(len(truth))
    if groups is not None:
        # A group counts under the rarest class that it holds, to spread that class evenly.
        units = pd.factorize(groups)[0]
        rarity = np.argsort(np.argsort(np.bincount(strata), kind="stable"))[strata]
        rarest = np.full(units.max() + 1, rarity.max())
        np.minimum.at(rarest, units, rarity)
        strata = pd.factorize(rarest)[0]
    shuffled = rng.permutation(len(strata))
    return units, strata, shuffled[np.argsort(strata.astype(np.int16)[shuffled], kind="stable")]


def _quotas(sizes: Array, total: int, least: int) -> Array:
    """Shares of `total` in proportion to `sizes`, by largest remainder."""
    exact = sizes * total / sizes.sum()
    quotas = np.maximum(exact.astype(int), least)
    quotas[np.argsort(quotas - exact, kind="stable")[: max(total - quotas.sum(), 0)]] += 1
    while quotas.sum() > total and quotas.max() > least:
        quotas[quotas.argmax()] -= 1
    return np.asarray(quotas)


def _take(order: Array, quotas: Array, strata: Array) -> Array:
    parts = np.split(order, np.cumsum(np.bincount(strata))[:-1])
    return np.concatenate([part[:quota] for part, quota in zip(parts, quotas, strict=True)])
