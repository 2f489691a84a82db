"""Coarser values for a private report, in which nothing drawn stands for a single row."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.dataset.sheet import Text
from fitbook.evaluate.study import Study
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.scored import Scored


def common_values(data: Dataset, index: int) -> Array:
    """The values or levels of a feature that enough training rows share."""
    column = data.values[data.train, index]
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    return np.asarray(values[counts >= LEAST_PRIVATE_ROWS])


def common_levels(cells: Text) -> list[str]:
    """The values of a column of text that enough rows share."""
    counts = np.bincount(cells.codes[cells.codes >= 0], minlength=len(cells.values))
    return [cells.values[n] for n in np.flatnonzero(counts >= LEAST_PRIVATE_ROWS)]


def hides_folds(study: Study) -> bool:
    """Whether the report is private and some fold is too small to have its score shown."""
    return study.spec.private and any(
        len(fold.held_out) < LEAST_PRIVATE_ROWS for fold in study.data.folds
    )


def round_steps(data: Dataset, index: int, steps: int) -> Array:
    """Round numbers, about `steps` equal steps apart, across a numeric feature.

    The few lowest and highest rows have no say in them. With too few rows they are 0 and 1.
    """
    column = data.values[data.train, index]
    known = np.sort(column[~np.isnan(column)])
    if len(known) < 2 * LEAST_PRIVATE_ROWS:
        return np.array([0.0, 1.0])
    low, high = float(known[LEAST_PRIVATE_ROWS - 1]), float(known[-LEAST_PRIVATE_ROWS])
    wanted = (high - low or abs(high) or 1) / steps
    exponent = math.floor(math.log10(wanted))
    step = min((1, 2, 2.5, 5, 10), key=lambda n: abs(math.log(n * 10.0**exponent / wanted)))
    step *= 10.0**exponent
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return np.array([round(n * step, 1 - exponent) for n in range(first, last + 1)])


def round_least_positive(data: Dataset, index: int) -> float:
    """A power of ten below all but the few lowest of a feature's positive training values."""
    column = data.values[data.train, index]
    positive = np.sort(column[column > 0])
    if len(positive) < 2 * LEAST_PRIVATE_ROWS:
        return math.inf
    return 10.0 ** math.floor(math.log10(positive[LEAST_PRIVATE_ROWS - 1]))


def rounded(data: Dataset, index: int, value: float) -> float:
    """A typical value that is not one row's own, as a median may be."""
    if data.features[index].levels or value in common_values(data, index):
        return value
    steps = round_steps(data, index, 50)
    return float(steps[np.abs(steps - value).argmin()])


def run_numbers(sizes: Array) -> Array:
    """For items of these sizes, the number of the run that each joins so that no run is small."""
    numbers, number, waiting = np.zeros(len(sizes), dtype=int), 0, 0
    for index, size in enumerate(sizes.tolist()):
        numbers[index], waiting = number, waiting + size
        if waiting >= LEAST_PRIVATE_ROWS:
            number, waiting = number + 1, 0
    return np.asarray(np.minimum(numbers, max(number - 1, 0)))


def coarsely_ranked(scored: Scored, of_class: int) -> Scored:
    """The predictions with neighbouring scores tied, so that a curve's step is several rows."""
    _, ranks, sizes = np.unique(scored.scores[:, of_class], return_inverse=True, return_counts=True)
    scores = scored.scores.copy()
    scores[:, of_class] = run_numbers(sizes)[ranks]
    return replace(scored, scores=scores)


def coarse_thresholds(curve: pd.DataFrame, used: float) -> pd.DataFrame:
    """The threshold in use, and others so far apart that several rows lie between any two.

    Several rows lie beyond each too, or none: otherwise it would show the extreme row's class.
    """
    flagged = (curve.true_positives + curve.false_positives).to_numpy()
    passed = (curve.true_negatives + curve.false_negatives).to_numpy()
    fewer = np.minimum(flagged, passed)
    start = int(np.flatnonzero(curve.threshold == used)[0])
    kept = [start]
    for indices in (range(start + 1, len(curve)), range(start - 1, -1, -1)):
        last = start
        for index in indices:
            is_apart = abs(flagged[index] - flagged[last]) >= LEAST_PRIVATE_ROWS
            if is_apart and not 0 < fewer[index] < LEAST_PRIVATE_ROWS:
                kept.append(index)
                last = index
    return curve.iloc[sorted(kept)]
