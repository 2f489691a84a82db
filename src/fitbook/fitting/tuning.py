"""Choosing settings and a threshold by cross-validation within a set of training rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitbook.arrays import Array, known_mean
from fitbook.errors import FitbookError
from fitbook.fitting.fitted import fit_once
from fitbook.fitting.job import Job
from fitbook.fitting.workers import Workers
from fitbook.scoring.metrics import score
from fitbook.scoring.scored import Scored, pooled
from fitbook.scoring.thresholds import best_threshold, classes_at, threshold_goal
from fitbook.spec.models import has_threshold
from fitbook.spec.rules import tunes_threshold


@dataclass(frozen=True)
class Trial:
    """How one choice of settings scored in each inner fold."""

    settings: dict[str, Any]
    validation: Array
    training: Array
    threshold: float | None


def tune(
    job: Job, training_sets: list[Array], workers: Workers
) -> tuple[list[Trial], list[Trial | None]]:
    """The trials on the first set of rows, and the winner on each. None if nothing is tuned."""
    if not job.model.tune and not tunes_threshold(job.spec, job.model):
        return [], [None] * len(training_sets)
    grid = job.model.candidates()
    calls = [(rows, each, n == 0) for n, rows in enumerate(training_sets) for each in grid]
    tried = workers.map(_try_settings, job, calls, "tuning")
    searches = [tried[start : start + len(grid)] for start in range(0, len(tried), len(grid))]
    return searches[0], [_best_trial(job, trials) for trials in searches]


def _try_settings(job: Job, train: Array, chosen: dict[str, Any], is_final: bool) -> Trial:
    """Cross-validate one choice. Training scores are computed only for the final fit's curves."""
    if is_final:
        folds = job.inner_folds(train)
    else:  # The first fold in time may have a single date to learn from.
        folds = job.data.inner_folds(train, job.spec.split.inner_folds, job.spec.seed)
    settings, held, seen = job.model.with_settings(chosen), [], []
    for fold in folds:
        fitted = fit_once(job, settings, fold.train)
        held.append(fitted.scored(job, fold.held_out))
        if is_final:
            seen.append(fitted.scored(job, fold.train))
    metric, threshold = job.spec.metric.name, None
    if held and tunes_threshold(job.spec, settings) and has_threshold(held[-1].output):
        threshold = best_threshold(pooled(held), threshold_goal(metric, job.costs is not None))
    validation, training = (
        np.array([score(metric, _cut(part, threshold), lenient=True) for part in parts])
        for parts in (held, seen)
    )
    return Trial(chosen, validation, training, threshold)


def _best_trial(job: Job, trials: list[Trial]) -> Trial:
    """The trials come simplest first, so a tie goes to the simpler, as does a lack of folds."""
    means = np.array([known_mean(trial.validation) for trial in trials]) * job.spec.metric.sign
    if len(trials) > 1 and len(trials[0].training) and np.isnan(means).all():
        metric = job.spec.metric.phrase
        raise FitbookError(f'The model "{job.name}" cannot be tuned: its {metric} is undefined.')
    means = np.nan_to_num(means, nan=-np.inf)
    return trials[int(np.argmax(means >= means.max() - 1e-12))]


def _cut(scored: Scored, threshold: float | None) -> Scored:
    if threshold is None or scored.positive is None:
        return scored
    return replace(scored, predicted=classes_at(scored.scores, scored.positive, threshold))
