"""Whether probabilities of two classes can be taken at face value (Van Calster and others, 2019).

The intervals are Wald's, at 95%. With groups they are cluster-robust, as R's `sandwich::vcovCL`,
with one degree of freedom fewer than there are groups.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit, stdtrit

from fitbook.arrays import Array
from fitbook.scoring.intervals import Z, cluster_variance, share_interval
from fitbook.scoring.scored import Scored

MEASURES = ("calibration_slope", "calibration_intercept", "observed_over_expected")
NEAR_CERTAIN = 0.001
MOST_STEPS = 100


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


UNDEFINED = Estimate(np.nan, np.nan, np.nan)


def calibration(scored: Scored) -> dict[str, Estimate]:
    """Each of `MEASURES`, for the probabilities of the positive class."""
    probabilities, happened = scored.scores[:, scored.positive], scored.truth == scored.positive
    log_odds = finite_log_odds(probabilities)
    estimates = (
        slope(log_odds, happened, scored.groups),
        intercept(log_odds, happened, scored.groups),
        observed_over_expected(probabilities, happened, scored.groups),
    )
    return dict(zip(MEASURES, estimates, strict=True))


def finite_log_odds(probabilities: Array) -> Array:
    """Exactly 0 counts as 0.001, or as the lowest other probability if that is lower; 1 likewise.

    A clip at 1e-15 would let one pure leaf decide the slope, and a wider one would move real
    values.
    """
    others = probabilities[(probabilities > 0) & (probabilities < 1)]
    lowest, highest = others.min(initial=NEAR_CERTAIN), others.max(initial=1 - NEAR_CERTAIN)
    return np.asarray(logit(np.clip(probabilities, lowest, highest)))


def slope(log_odds: Array, happened: Array, groups: Array | None) -> Estimate:
    """As `glm(y ~ qlogis(p), binomial)`. Undefined if the log odds are constant or separate y."""
    yes, no = log_odds[happened], log_odds[~happened]
    if not len(yes) or not len(no) or np.ptp(log_odds) < 1e-9:
        return UNDEFINED
    if yes.min() >= no.max() or no.min() >= yes.max():
        return UNDEFINED
    spread = log_odds.std()
    columns = np.vstack([np.ones(len(log_odds)), (log_odds - log_odds.mean()) / spread])
    weights = _logistic_weights(columns, happened, np.array([log_odds.mean(), spread]))
    if weights is None:
        return UNDEFINED
    fitted = expit(weights @ columns)
    covariance = np.linalg.inv(_information(columns, fitted))
    if groups is None:
        reach = Z * covariance[1, 1] ** 0.5
    else:
        reach = _cluster_reach((covariance[1] @ columns) * (happened - fitted), groups)
    return _around(weights[1] / spread, reach / spread)


def intercept(log_odds: Array, happened: Array, groups: Array | None) -> Estimate:
    """As `glm(y ~ offset(qlogis(p)), binomial)`. Undefined if the rows are of one class."""
    if happened.all() or not happened.any():
        return UNDEFINED
    # The likeliest shift is the one after which the mean probability is the observed share.
    share = happened.mean()
    ends = logit(share) - log_odds.max() - 1, logit(share) - log_odds.min() + 1
    shift = brentq(lambda by: expit(log_odds + by).mean() - share, *ends, xtol=1e-10)
    fitted = expit(log_odds + shift)
    information = fitted @ (1 - fitted)
    if information < 1e-9:  # Every row is all but certain, so that any shift nearby fits as well.
        return UNDEFINED
    if groups is None:
        return _around(shift, Z / information**0.5)
    return _around(shift, _cluster_reach((happened - fitted) / information, groups))


def observed_over_expected(probabilities: Array, happened: Array, groups: Array | None) -> Estimate:
    """The positives over the sum of the probabilities. Undefined if that sum is zero.

    The interval is the delta method's for the log of a ratio of two sums. Rows of one class
    have no variance to give it, so they get the exact interval of their share.
    """
    observed, expected = happened.sum(), probabilities.sum()
    if not expected:
        return UNDEFINED
    value = float(observed / expected)
    if observed in (0, len(happened)):
        low, high = np.array(share_interval(happened, groups)) / probabilities.mean()
        return Estimate(value, float(low), float(high))
    influences = happened / observed - probabilities / expected
    if groups is None:
        reach = Z * (influences @ influences) ** 0.5
    else:
        reach = _cluster_reach(influences, groups)
    return Estimate(value, float(value * np.exp(-reach)), float(value * np.exp(reach)))


def _logistic_weights(columns: Array, happened: Array, guess: Array) -> Array | None:
    """By Newton's method, halving any step that overshoots. None if it does not converge."""
    signed = columns * np.where(happened, -1.0, 1.0)

    def loss(weights: Array) -> float:
        wrong = weights @ signed
        return float((np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))).sum())

    starts = guess, np.array([logit(happened.mean()), 0.0])
    current, weights = min(((loss(each), each) for each in starts), key=lambda pair: pair[0])
    for _ in range(MOST_STEPS):
        fitted = expit(weights @ columns)
        gradient, information = columns @ (happened - fitted), _information(columns, fitted)
        if np.linalg.cond(information) > 1e14:
            return None
        step = np.linalg.solve(information, gradient)
        if gradient @ step < 1e-10 * current:
            return np.asarray(weights + step)
        while (trial := loss(weights + step)) > current:
            step /= 2
        weights, current = weights + step, trial
    return None


def _information(columns: Array, fitted: Array) -> Array:
    return np.asarray((columns * (fitted * (1 - fitted))) @ columns.T)


def _cluster_reach(influences: Array, groups: Array) -> float:
    """Half the width of the interval. NaN for one group."""
    df = len(np.unique(groups)) - 1
    return float(stdtrit(df, 0.975) * cluster_variance(influences, groups) ** 0.5)


def _around(value: float, reach: float) -> Estimate:
    return Estimate(float(value), float(value - reach), float(value + reach))
