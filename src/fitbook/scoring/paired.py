"""Tests of whether two models differ on the same rows. Each difference is a minus b."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, stdtr, stdtrit

from fitbook.arrays import Array
from fitbook.scoring.intervals import Z, delong_variance, placements
from fitbook.scoring.scored import Scored


@dataclass(frozen=True)
class Difference:
    difference: float
    low: float
    high: float
    p: float


def mcnemar(a: Scored, b: Scored) -> Difference:
    """The mid-p McNemar test (Fagerland, Lydersen and Laake, 2013), with Tango's interval."""
    only_a, only_b = int((a.right & ~b.right).sum()), int((b.right & ~a.right).sum())
    low, high = -_tango_high(only_b, only_a, len(a)), _tango_high(only_a, only_b, len(a))
    return Difference((only_a - only_b) / len(a), low, high, mid_p(only_a, only_b))


def mid_p(wins: int, losses: int) -> float:
    fewer, size = min(wins, losses), wins + losses
    if wins == losses:
        return 1.0
    return float(bdtr(fewer, size, 0.5) + (bdtr(fewer - 1, size, 0.5) if fewer else 0))


def delong(a: Scored, b: Scored, of_class: int) -> Difference:
    first, second = placements(a, of_class), placements(b, of_class)
    hits, others = first[0] - second[0], first[1] - second[1]
    difference = float(hits.mean()) if len(hits) else np.nan
    return student(difference, delong_variance(hits, others), np.inf)


def corrected_t(gaps: Array, test_to_train: float) -> Difference:
    """Folds share training rows, so the plain standard error is too small (Nadeau and Bengio)."""
    gaps = gaps[~np.isnan(gaps)]
    if len(gaps) < 2:
        return Difference(np.nan, np.nan, np.nan, np.nan)
    variance = gaps.var(ddof=1) * (1 / len(gaps) + test_to_train)
    return student(float(gaps.mean()), variance, len(gaps) - 1)


def bootstrap_t(estimate: float, replicates: Array, units: int) -> Difference:
    """A t interval on the bootstrap's standard error. `units` is what the estimate rests on."""
    replicates = replicates[~np.isnan(replicates)]
    if units < 2 or len(replicates) < 2:
        return Difference(estimate, np.nan, np.nan, np.nan)
    variance = replicates.var(ddof=1) * units / (units - 1)
    return student(estimate, variance, min(units, len(replicates)) - 1)


def student(estimate: float, variance: float, df: float) -> Difference:
    """With no variance at all, p is 1 for no difference and undefined for any other."""
    if variance < 1e-24:
        none = abs(estimate) < 1e-12
        return Difference(estimate, *((0.0, 0.0, 1.0) if none else (np.nan, np.nan, np.nan)))
    error = variance**0.5
    reach = (Z if np.isinf(df) else stdtrit(df, 0.975)) * error
    p = 2 * float(stdtr(df, -abs(estimate) / error))
    return Difference(estimate, estimate - reach, estimate + reach, p)


def holm(p: Array) -> Array:
    """Holm's adjustment. An undefined p stays undefined and is not counted, as in R."""
    order = np.argsort(p)
    known = np.count_nonzero(~np.isnan(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * (known - np.arange(len(p)))), 1)
    return adjusted


def _tango_high(wins: int, losses: int, size: int) -> float:
    """The largest difference that Tango's (1998) score test does not reject, by bisection."""
    low, high = (wins - losses) / size, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        slope = (2 * size - wins + losses) * middle - wins - losses
        root = max(slope**2 + 8 * size * losses * middle * (1 - middle), 0) ** 0.5
        variance = size * ((root - slope) / (2 * size) + middle * (1 - middle))
        if size * middle - wins + losses > Z * max(variance, 0) ** 0.5:
            high = middle
        else:
            low = middle
    return low
