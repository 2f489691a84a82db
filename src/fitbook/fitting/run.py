"""Everything that is fitted for one model: its tuning, its final fit and its folds."""

from dataclasses import dataclass, replace

import numpy as np

from fitbook.arrays import Array
from fitbook.fitting.fitted import Fitted, Job, fit_once
from fitbook.fitting.tuning import Trial, best_trial, try_settings
from fitbook.fitting.workers import Workers
from fitbook.models import preload
from fitbook.scoring.scored import Scored
from fitbook.spec.rules import tunes_threshold

ROWS_PER_COEFFICIENT = 5


@dataclass(frozen=True)
class Fold:
    scored: Scored
    train_rows: int
    converged: bool
    fitted: Fitted | None  # Kept only where the views need it.


@dataclass(frozen=True)
class Run:
    final: Fitted
    train: Scored
    test: Scored | None
    folds: list[Fold]  # Repeat by repeat.
    trials: list[Trial]  # Those behind the final fit,
    chosen: Trial | None  # and the one that won.
    # A regression's p-values mean nothing once gaps are filled, so its tables use complete rows.
    filled_rows: int = 0  # Training rows with a gap that the spec leaves to the default.
    complete: Fitted | None = None  # The fit to the others, if there are enough.


def run_model(job: Job, workers: Workers) -> Run:
    split, data = job.spec.split, job.data
    preload(job.model)
    parts = [(data.train, data.test)]
    parts += [(fold.train, fold.held_out) for fold in data.folds]
    parts = [(job.sampled(train), held) for train, held in parts]

    trials: list[Trial] = []
    choices: list[Trial | None] = [None] * len(parts)
    if job.model.tune or tunes_threshold(job.spec, job.model):
        grid = job.model.candidates()
        calls = [(train, each, n == 0) for n, (train, _) in enumerate(parts) for each in grid]
        tried = workers.map(try_settings, job, calls, "tuning")
        choices = [
            best_trial(job, tried[n : n + len(grid)]) for n in range(0, len(tried), len(grid))
        ]
        trials = tried[: len(grid)]

    kept = 0 if split.has_test else split.folds
    fits = [(*part, choices[n], n == 0, 0 < n <= kept) for n, part in enumerate(parts)]
    final, *folds = workers.map(_fit_part, job, fits, "folds")
    assert isinstance(final, Run)
    return replace(final, folds=[f for f in folds if isinstance(f, Fold)], trials=trials)


def _complete(job: Job, final: Fitted) -> tuple[int, Fitted | None]:
    data, summary = job.data, final.fit.summary()
    if summary is None or summary.coefficients[0].std_error is None:
        return 0, None
    has_gap = np.zeros(len(final.train), dtype=bool)
    for place in data.inputs[job.name]:
        if not data.features[place].fill_is_chosen:
            has_gap |= np.isnan(data.values[:, place][final.train])
    rows = final.train[~has_gap]
    enough = len(rows) >= ROWS_PER_COEFFICIENT * len(summary.coefficients)
    if has_gap.any() and enough and len(np.unique(data.truth[rows])) == len(final.order):
        return int(has_gap.sum()), fit_once(job, final.settings, rows)
    return int(has_gap.sum()), None


def _fit_part(
    job: Job, train: Array, held: Array, chosen: Trial | None, is_final: bool, keep: bool
) -> Run | Fold:
    settings = job.model.with_settings(chosen.settings) if chosen else job.model
    fitted = fit_once(job, settings, train, chosen.threshold if chosen else None)
    if is_final:
        test = fitted.scored(job, held) if len(held) else None
        return Run(fitted, fitted.scored(job, train), test, [], [], chosen, *_complete(job, fitted))
    return Fold(
        fitted.scored(job, held), len(train), fitted.fit.converged, fitted if keep else None
    )
