"""Choosing settings and a threshold by cross-validation within a set of training rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitbook.arrays import Array, known_mean
from fitbook.dataset.resamples import fold_numbers
from fitbook.errors import FitbookError
from fitbook.fitting.fitted import Job, fit_once
from fitbook.scoring.metrics import score
from fitbook.scoring.scored import Scored, pooled
from fitbook.scoring.thresholds import best_threshold, classes_at, threshold_goal
from fitbook.spec.rules import tunes_threshold


@dataclass(frozen=True)
class Trial:
    """How one choice of settings scored in each inner fold."""

    settings: dict[str, Any]
    validation: Array
    training: Array
    threshold: float | None


def folds_of(job: Job, train: Array, folds: int, repeat: int = 0) -> list[tuple[Array, Array]]:
    """The rows to fit and the rows to score, for each fold."""
    groups = None if job.data.groups is None else job.data.groups[train]
    numbers = fold_numbers(job.data.truth[train], groups, folds, job.spec.seed, repeat)
    if not numbers.any():
        raise FitbookError(f'The model "{job.name}" has too few rows or groups to cross-validate.')
    return [(train[numbers != fold], train[numbers == fold]) for fold in np.unique(numbers)]


def try_settings(job: Job, train: Array, chosen: dict[str, Any], curves: bool) -> Trial:
    """Cross-validate one choice. Training scores are computed only for `curves`."""
    settings, held, seen = job.model.with_settings(chosen), [], []
    for inner, outer in folds_of(job, train, job.spec.split.inner_folds):
        fitted = fit_once(job, settings, inner)
        held.append(fitted.scored(job, outer))
        seen += [fitted.scored(job, inner)] if curves else []
    metric, threshold = job.spec.metric.name, None
    if tunes_threshold(job.spec, settings) and fitted.fit.output != "margin":
        threshold = best_threshold(pooled(held), threshold_goal(metric, job.costs is not None))
    validation, training = (
        np.array([score(metric, _cut(part, threshold), lenient=True) for part in parts])
        for parts in (held, seen)
    )
    return Trial(chosen, validation, training, threshold)


def best_trial(job: Job, trials: list[Trial]) -> Trial:
    """The trials come simplest first, so a tie goes to the simpler."""
    means = np.array([known_mean(trial.validation) for trial in trials]) * job.spec.metric.sign
    if len(trials) > 1 and np.isnan(means).all():
        metric = job.spec.metric.phrase
        raise FitbookError(f'The model "{job.name}" cannot be tuned: its {metric} is undefined.')
    means = np.nan_to_num(means, nan=-np.inf)
    return trials[int(np.argmax(means >= means.max() - 1e-12))]


def _cut(scored: Scored, threshold: float | None) -> Scored:
    if threshold is None or scored.positive is None:
        return scored
    return replace(scored, predicted=classes_at(scored.scores, scored.positive, threshold))
