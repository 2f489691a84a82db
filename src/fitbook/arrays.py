"""The array type, and arithmetic in which an undefined answer is NaN."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def ratio(top: ArrayLike, bottom: ArrayLike) -> Array:
    """Divide, giving NaN where the divisor is zero."""
    return np.asarray(np.asarray(top) / np.where(np.asarray(bottom) == 0, np.nan, bottom))


def known_mean(values: Array, axis: int = -1) -> Array:
    """The mean of the values that are not NaN, or NaN if there are none."""
    return ratio(np.nansum(values, axis), (~np.isnan(values)).sum(axis))


def softmax(logits: Array) -> Array:
    """Each row of log odds as probabilities."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def is_imbalanced(sizes: Array) -> bool:
    """Whether plain accuracy would reward ignoring the smallest of classes of these sizes."""
    return bool(sizes.max() >= 4 * sizes.min())


def rarer_class(truth: Array) -> int:
    """Of classes 0 and 1. A tie goes by row order, so that renaming the labels changes nothing."""
    counts = np.bincount(truth, minlength=2)
    return int(1 - truth[0] if counts[0] == counts[1] else counts.argmin())
