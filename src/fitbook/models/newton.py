"""Maximum likelihood for logistic regression with two classes or more, by Newton's method."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from fitbook.arrays import Array
from fitbook.models.basis import CHUNK_ROWS

MOST_STEPS = 200


@dataclass(frozen=True)
class Optimum:
    weights: Array  # Columns by classes, without the reference class.
    deviance: float
    information: Array  # Ordered class by class.
    converged: bool
    separated: bool


def maximise(
    columns: Array,
    indicators: Array,
    weights: Array,
    start: Array | None = None,
    *,
    deviance_only: bool = False,
) -> Optimum:
    """`indicators` has a 0/1 column for each class but the reference. `start` may be short of rows.

    For the deviance only, the information matrix is reused while it still gives fast progress.
    """
    current = np.zeros((columns.shape[1], indicators.shape[1]))
    if start is not None:
        current[: len(start)] = start
    logits = columns @ current
    deviance, probabilities = _deviance(logits, indicators, weights)
    promised, is_stale = np.inf, True
    for _ in range(MOST_STEPS):
        gradient = (columns.T @ ((indicators - probabilities) * weights[:, None])).T.ravel()
        if is_stale:
            information = _information(columns, probabilities, weights)
            information += np.eye(len(gradient)) * 1e-14 * max(information.diagonal().max(), 1e-6)
            factors = lu_factor(information, check_finite=False)
        step = lu_solve(factors, gradient, check_finite=False)
        before, promised = promised, gradient @ step
        is_stale = not deviance_only or promised > before / 5
        step = step.reshape(indicators.shape[1], -1).T
        moved = columns @ step
        for _ in range(40):
            trial, trial_probabilities = _deviance(logits + moved, indicators, weights)
            if trial <= deviance * (1 + 1e-12):
                current, logits = current + step, logits + moved
                break
            step, moved = step / 2, moved / 2
        else:
            trial, trial_probabilities = deviance, probabilities
        deviance, probabilities = trial, trial_probabilities
        if promised < 1e-11 * (deviance + 10):
            # Under separation the deviance settles while some log odds keep growing by about 1.
            return Optimum(current, deviance, information, True, bool(np.abs(moved).max() > 0.3))
    return Optimum(current, deviance, information, False, bool(np.abs(logits).max() > 30))


def _deviance(logits: Array, indicators: Array, weights: Array) -> tuple[float, Array]:
    top = np.maximum(logits.max(axis=1), 0)
    odds = np.exp(logits - top[:, None])
    total = np.exp(-top) + odds.sum(axis=1)
    losses = top - (indicators * logits).sum(axis=1) + np.log(total)
    return 2 * float(weights @ losses), odds / total[:, None]


def _information(columns: Array, probabilities: Array, weights: Array) -> Array:
    width, classes = columns.shape[1], probabilities.shape[1]
    information = np.zeros((classes * width, classes * width))
    own = np.zeros((classes, width, width))
    for start in range(0, len(columns), CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        chunk, p, w = columns[rows], probabilities[rows], weights[rows, None]
        for index, root in enumerate(np.sqrt(w * p * (1 - p)).T):
            weighted = chunk * root[:, None]
            own[index] += weighted.T @ weighted
        if classes > 1:
            crossed = ((np.sqrt(w) * p)[:, :, None] * chunk[:, None, :]).reshape(len(chunk), -1)
            information -= crossed.T @ crossed
    for index in range(classes):
        block = slice(index * width, (index + 1) * width)
        information[block, block] = own[index]
    return information
