"""Maximum likelihood for logistic regression with two classes or more, by Newton's method."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from fitbook.arrays import Array
from fitbook.models.basis import CHUNK_ROWS

MOST_STEPS = 200
CACHED_ROWS = 32_768  # So many stay in the processor's cache.
PERFECT = 1e-8  # Only complete separation gives a lower deviance.


@dataclass(frozen=True)
class Optimum:
    weights: Array  # Columns by classes, without the reference class.
    deviance: float
    information: Array  # Ordered class by class.
    converged: bool
    separated: bool


class _Point(NamedTuple):
    deviance: float
    gradient: Array  # Of the log likelihood.
    probabilities: Array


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
    evaluate = functools.partial(_evaluate, columns, indicators, weights)
    here, promised, is_stale = evaluate(current), np.inf, True
    for _ in range(MOST_STEPS):
        if is_stale:
            information = _information(columns, here.probabilities, weights)
            information += np.eye(current.size) * 1e-14 * max(information.diagonal().max(), 1e-6)
            factors = lu_factor(information, check_finite=False)
        if here.deviance < PERFECT:
            return Optimum(current, here.deviance, information, True, True)
        step = lu_solve(factors, here.gradient, check_finite=False)
        before, promised = promised, here.gradient @ step
        is_stale = not deviance_only or promised > before / 2
        step = step.reshape(indicators.shape[1], -1).T
        if deviance_only and promised < 1e-10 * here.deviance:  # This step need not be tried.
            deviance = here.deviance - promised
            return Optimum(current, deviance, information, True, _runs_off(columns, step))
        current, here = _line_search(evaluate, current, step, here)
        if promised < 1e-11 * (here.deviance + 10):
            return Optimum(current, here.deviance, information, True, _runs_off(columns, step))
    is_separated = bool(np.abs(columns @ current).max() > 30)
    return Optimum(current, here.deviance, information, False, is_separated)


def _line_search(
    evaluate: Callable[[Array], _Point], start: Array, step: Array, here: _Point
) -> tuple[Array, _Point]:
    """The step is halved until it does no harm, and repeated while it halves the deviance."""
    for _ in range(40):
        there = evaluate(start + step)
        if there.deviance <= here.deviance * (1 + 1e-12):
            break
        step = step / 2
    else:
        return start, here
    end = start + step
    while PERFECT <= there.deviance < here.deviance / 2:  # As under complete separation.
        here, there = there, evaluate(end + step)
        if there.deviance >= here.deviance / 2:
            return end, here
        end = end + step
    return end, there


def _runs_off(columns: Array, last_step: Array) -> bool:
    """Under separation the deviance settles while some log odds keep growing by about 1."""
    return bool(np.abs(columns @ last_step).max() > 0.3)


def _evaluate(columns: Array, indicators: Array, weights: Array, at: Array) -> _Point:
    deviance, gradient, probabilities = 0.0, np.zeros_like(at.T), np.empty(indicators.shape)
    for start in range(0, len(columns), CACHED_ROWS):
        rows = slice(start, start + CACHED_ROWS)
        chunk, happened = columns[rows], indicators[rows].T
        logits = at.T @ chunk.T
        top = np.maximum(logits.max(axis=0), 0)
        odds = np.exp(logits - top)
        total = np.exp(-top) + odds.sum(axis=0)
        deviance += 2 * weights[rows] @ (top - (happened * logits).sum(axis=0) + np.log(total))
        odds /= total
        gradient += ((happened - odds) * weights[rows]) @ chunk
        probabilities[rows] = odds.T
    return _Point(deviance, gradient.ravel(), probabilities)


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
