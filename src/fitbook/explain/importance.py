"""How much each source column matters to a model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.resamples import stratified_sample
from fitbook.fitting.study import FittedStudy
from fitbook.scoring.metrics import scorer
from fitbook.scoring.paired import Difference, student
from fitbook.scoring.scored import Scored
from fitbook.spec.metrics import METRICS

MOST_ROWS = 2000
MOST_REPEATS = 10
# With many features, fewer rows keep a model's work near this many predictions.
PREDICTIONS = 30_000
STACK_CELLS = 4_000_000
BLOCKS = 20


@dataclass(frozen=True)
class Losses:
    """The score that one model loses when each of its features is shuffled."""

    indices: tuple[int, ...]
    # By feature: the loss on all the rows, then with each block of rows or groups left out.
    values: Array


def rows_shuffled(study: FittedStudy) -> int:
    budget = max(PREDICTIONS // len(study.data.features), 200)
    return min(budget, MOST_ROWS, len(study.scored(study.baseline)))


def default_repeats(study: FittedStudy) -> int:
    """Shuffling again is worth its time only while the rows are few."""
    each = rows_shuffled(study) * len(study.data.features)
    return min(max(PREDICTIONS // each, 1), MOST_REPEATS)


def permutation_losses(study: FittedStudy, name: str, metric: str, repeats: int) -> Losses:
    held = study.scored(name)
    held = held[stratified_sample(held.truth, rows_shuffled(study), 0)]
    weights = _jackknife_weights(study, held.rows)
    before = scorer(metric, held, lenient=True)(weights)
    repeated = np.tile(weights, repeats)
    after = [
        scorer(metric, shuffled, lenient=True)(repeated)
        for shuffled in _shuffled(study, name, held, repeats)
    ]
    return Losses(study.data.inputs[name], METRICS[metric].sign * (before - np.array(after)))


def permutation_importance(study: FittedStudy, losses: Losses) -> pd.DataFrame:
    """feature, mean, low, high: the score lost by shuffling a column, with a 95% interval."""
    found = [_jackknife(study, values) for values in losses.values]
    mean, low, high = np.array([(each.difference, each.low, each.high) for each in found]).T
    labels = [study.data.features[index].label for index in losses.indices]
    return pd.DataFrame({"feature": labels, "mean": mean, "low": low, "high": high})


def clear_leader(study: FittedStudy, models: list[Losses]) -> int | None:
    """The feature that matters most, or None unless the held-out rows show that one does.

    It must come first in every model. Averaged over the models, its loss must be above zero after
    Bonferroni's correction for being the largest of several, and above every other feature's.
    """
    if study.shown_part == "train":
        return None
    values = np.zeros((len(models), len(study.data.features), models[0].values.shape[1]))
    for of_model, losses in zip(values, models, strict=True):
        of_model[list(losses.indices)] = losses.values
    mean, used = values.mean(axis=0), {index for losses in models for index in losses.indices}
    leader = int(mean[:, 0].argmax())
    rivals = np.delete(values[:, :, 0], leader, axis=1).max(axis=1, initial=0)
    if not (values[:, leader, 0] > rivals).all():
        return None
    matters = _jackknife(study, mean[leader]).p * len(used) < 0.05
    leads = all(_jackknife(study, mean[leader] - mean[other]).p < 0.05 for other in used - {leader})
    return leader if matters and leads else None


def _shuffled(study: FittedStudy, name: str, held: Scored, repeats: int) -> Iterator[Scored]:
    """For each feature, the predictions for `repeats` copies of the rows with it shuffled.

    A row is predicted by the fit that held it out, but takes its new value from any of the rows:
    a fold may be too small to shuffle.
    """
    values, rng = study.data.values[held.rows], np.random.default_rng(study.spec.seed)
    shuffles = np.concatenate([rng.permutation(len(held)) for _ in range(repeats)])
    copies = held[np.tile(np.arange(len(held)), repeats)]
    fits = [(fitted, np.isin(copies.rows, own.rows)) for fitted, own in study.scorers(name)]
    indices, step = study.data.inputs[name], max(STACK_CELLS // (repeats * values.size), 1)
    for start in range(0, len(indices), step):  # One prediction serves many shuffled copies.
        batch = indices[start : start + step]
        stacked = np.tile(values, (len(batch), repeats, 1))
        for copy, index in zip(stacked, batch, strict=True):
            copy[:, index] = values[shuffles, index]
        predicted = np.tile(copies.predicted, (len(batch), 1))
        scores = np.tile(copies.scores, (len(batch), 1, 1))
        for fitted, own in fits:
            if own.any():
                rows = np.tile(copies.rows[own], len(batch))
                found = fitted.scored(study.job(name), rows, stacked[:, own].reshape(len(rows), -1))
                predicted[:, own] = found.predicted.reshape(len(batch), -1)
                scores[:, own] = found.scores.reshape(len(batch), -1, held.classes)
        for n in range(len(batch)):
            yield replace(copies, predicted=predicted[n], scores=scores[n])


def _jackknife_weights(study: FittedStudy, rows: Array) -> Array:
    """All the rows, then all but one block at a time. A group lies within one block."""
    units = rows if study.data.groups is None else study.data.groups[rows]
    codes = np.unique(units, return_inverse=True)[1]
    blocks = np.random.default_rng(study.spec.seed).permutation(codes.max() + 1)[codes] % BLOCKS
    return np.asarray(blocks != np.arange(-1, blocks.max() + 1)[:, None], dtype=float)


def _jackknife(study: FittedStudy, values: Array) -> Difference:
    """A t test on the variance from the delete-a-group jackknife (Kott, 2001)."""
    estimate, replicates = float(values[0]), values[1:]
    if len(replicates) < 2:
        return Difference(estimate, np.nan, np.nan, np.nan)
    variance = (len(replicates) - 1) * replicates.var()
    if study.shown_part == "folds":
        # Folds share training rows, so the plain variance is too small (Nadeau and Bengio, 2003).
        variance *= 1 + study.folds_per_repeat * study.held_out_ratio
    return student(estimate, variance, len(replicates) - 1)
