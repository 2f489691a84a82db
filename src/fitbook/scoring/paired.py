"""Tests of whether two models differ on the same rows. Each difference is a minus b.

An interval leaves out the chance `tail` on each side, and misses zero exactly when p < 2 × tail.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, ndtr, ndtri, stdtr, stdtrit

from fitbook.arrays import Array, known_mean
from fitbook.scoring.intervals import cluster_variance, delong_variance
from fitbook.scoring.scored import Scored


@dataclass(frozen=True)
class Difference:
    difference: float
    low: float
    high: float
    p: float


def mcnemar(a: Scored, b: Scored, tail: float = 0.025) -> Difference:
    """McNemar's test with no continuity correction, and Tango's interval, which inverts it."""
    wins, losses = int((a.right & ~b.right).sum()), int((b.right & ~a.right).sum())
    z = -float(ndtri(tail))
    low, high = -_tango_high(losses, wins, len(a), z), _tango_high(wins, losses, len(a), z)
    p = 2 * float(ndtr(-abs(wins - losses) / max(wins + losses, 1) ** 0.5))
    return Difference((wins - losses) / len(a), low, high, p)


def sign_test(difference: float, wins: int, losses: int, tail: float) -> Difference:
    """The mid-p sign test, and the normal interval that has the same p.

    `wins` counts the rows or groups that agree with the difference.
    """
    if wins <= losses:
        return Difference(difference, np.nan, np.nan, np.nan)
    size = wins + losses
    p = float(bdtr(losses, size, 0.5) + (bdtr(losses - 1, size, 0.5) if losses else 0))
    reach = abs(difference) * float(ndtri(tail) / ndtri(max(p, 1e-300) / 2))
    return Difference(difference, difference - reach, difference + reach, p)


def delong(a: tuple[Array, Array], b: tuple[Array, Array], tail: float = 0.025) -> Difference:
    """From each model's `placements`."""
    hits, others = a[0] - b[0], a[1] - b[1]
    difference = float(hits.mean()) if len(hits) else np.nan
    return student(difference, delong_variance(hits, others), np.inf, tail)


def mean_t(gaps: Array, groups: Array | None, tail: float = 0.025) -> Difference:
    """For a score that is a mean over the rows, from each row's difference."""
    mean, units = float(gaps.mean()), len(gaps if groups is None else np.unique(groups))
    if units < 2:
        return Difference(mean, np.nan, np.nan, np.nan)
    if groups is None:
        return student(mean, gaps.var(ddof=1) / units, units - 1, tail)
    return student(mean, cluster_variance((gaps - mean) / len(gaps), groups), units - 1, tail)


def corrected_t(gaps: Array, test_to_train: float, tail: float = 0.025) -> Difference:
    """Folds share training rows, so the plain standard error is too small (Nadeau and Bengio)."""
    gaps = gaps[~np.isnan(gaps)]
    if len(gaps) < 2:
        return Difference(float(known_mean(gaps)), np.nan, np.nan, np.nan)
    variance = gaps.var(ddof=1) * (1 / len(gaps) + test_to_train)
    return student(float(gaps.mean()), variance, len(gaps) - 1, tail)


def bootstrap_t(estimate: float, replicates: Array, units: int, tail: float = 0.025) -> Difference:
    """A t interval on the bootstrap's standard error. `units` is what the estimate rests on."""
    replicates = replicates[~np.isnan(replicates)]
    if units < 2 or len(replicates) < 2:
        return Difference(estimate, np.nan, np.nan, np.nan)
    variance = replicates.var(ddof=1) * units / (units - 1)
    return student(estimate, variance, min(units, len(replicates)) - 1, tail)


def student(estimate: float, variance: float, df: float, tail: float = 0.025) -> Difference:
    """With no variance at all, p is 1 for no difference and undefined for any other."""
    if variance < 1e-24:
        if abs(estimate) < 1e-12:
            return Difference(0.0, 0.0, 0.0, 1.0)
        return Difference(estimate, np.nan, np.nan, np.nan)
    error = variance**0.5
    reach = -float(stdtrit(df, tail)) * error
    p = 2 * float(stdtr(df, -abs(estimate) / error))
    return Difference(estimate, estimate - reach, estimate + reach, p)


def holm(p: Array) -> Array:
    """Holm's adjustment. An undefined p stays undefined and is not counted, as in R."""
    order = np.argsort(p)
    known = np.count_nonzero(~np.isnan(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * (known - np.arange(len(p)))), 1)
    return adjusted


def _tango_high(wins: int, losses: int, size: int, z: float) -> float:
    """The largest difference that Tango's (1998) score test does not reject, by bisection."""
    low, high = (wins - losses) / size, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        slope = (2 * size - wins + losses) * middle - wins - losses
        root = max(slope**2 + 8 * size * losses * middle * (1 - middle), 0) ** 0.5
        variance = size * ((root - slope) / (2 * size) + middle * (1 - middle))
        if size * middle - wins + losses > z * max(variance, 0) ** 0.5:
            high = middle
        else:
            low = middle
    return low
