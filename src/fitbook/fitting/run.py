"""Everything that is fitted for one model: its tuning, its final fit and its folds."""

from dataclasses import dataclass, replace

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.resamples import Resample
from fitbook.fitting.fitted import Fitted, fit_once, fit_uncalibrated
from fitbook.fitting.job import Job
from fitbook.fitting.tuning import Trial, tune
from fitbook.fitting.workers import Workers
from fitbook.scoring.scored import Predictions, Scored
from fitbook.spec.models import Baseline

ROWS_PER_COEFFICIENT = 5


@dataclass(frozen=True)
class Run:
    predictions: Predictions
    final: Fitted
    fold_fits: list[Fitted]  # Of the first repeat, where views show out-of-fold rows.
    folds_converged: bool
    folds_calibrated_in_sample: int
    trials: list[Trial]  # Those behind the final fit,
    chosen: Trial | None  # and the one that won.
    # A regression's p-values mean nothing once gaps are filled, so its tables use complete rows.
    filled_rows: int  # Training rows with a gap that the spec leaves to the default.
    complete: Fitted | None  # The fit to the others, if there are enough.


@dataclass(frozen=True)
class _Outcome:
    """What comes back from the fit to one resample."""

    held_out: Scored | None
    converged: bool
    calibrated_in_sample: bool
    fitted: Fitted | None = None
    train: Scored | None = None


def run_model(job: Job, workers: Workers) -> Run:
    data, split = job.data, job.spec.split
    resamples = [Resample(data.train, data.test), *data.folds]
    if isinstance(job.model, Baseline) and split.time is None:
        # A fold's own shares lean away from its held-out rows: left one out, they are always wrong.
        resamples = [replace(each, train=data.train) for each in resamples]
    resamples = [replace(each, train=job.sampled(each.train)) for each in resamples]
    trials, choices = tune(job, [each.train for each in resamples], workers)
    kept = 0 if len(data.test) else len(data.folds) // data.repeats
    calls = [(each, choices[n], n == 0, n <= kept) for n, each in enumerate(resamples)]
    whole, *folds = workers.map(_fit_resample, job, calls, "folds")
    assert whole.fitted is not None
    final = whole.fitted
    held_out = tuple(fold.held_out for fold in folds if fold.held_out)
    return Run(
        Predictions(final.output, final.decider.threshold, whole.held_out, whole.train, held_out),
        final,
        [fold.fitted for fold in folds if fold.fitted],
        all(fold.converged for fold in folds),
        sum(fold.calibrated_in_sample for fold in folds),
        trials,
        choices[0],
        *_fit_complete_rows(job, final, workers),
    )


def refit(job: Job, workers: Workers) -> Fitted:
    """The model tuned and fitted anew on every labelled row."""
    rows = job.sampled(np.arange(len(job.data.truth)))
    chosen = tune(job, [rows], workers)[1][0]
    return workers.map(_fit_chosen, job, [(rows, chosen)], "refit")[0]


def has_classical_tests(fitted: Fitted) -> bool:
    """Weights, a penalty or an encoding learned from the target make standard errors wrong."""
    is_encoded = any(each.role == "class_share" for each in fitted.inputs)
    is_weighted = fitted.decider.class_weight_ is not None
    return hasattr(fitted.estimator, "standard_errors_") and not is_weighted and not is_encoded


def _fit_chosen(job: Job, train: Array, chosen: Trial | None) -> Fitted:
    if chosen is None:
        return fit_once(job, job.model, train)
    return fit_once(job, job.model.with_settings(chosen.settings), train, chosen.threshold)


def _fit_resample(
    job: Job, resample: Resample, chosen: Trial | None, is_final: bool, keep: bool
) -> _Outcome:
    fitted = _fit_chosen(job, resample.train, chosen)
    return _Outcome(
        fitted.scored(job, resample.held_out) if len(resample.held_out) else None,
        fitted.converged,
        fitted.calibrated_in_sample,
        fitted if keep else None,
        fitted.scored(job, resample.train) if is_final else None,
    )


def _fit_complete_rows(job: Job, final: Fitted, workers: Workers) -> tuple[int, Fitted | None]:
    if not has_classical_tests(final):
        return 0, None
    data, has_gap = job.data, np.zeros(len(final.train), dtype=bool)
    for index in final.features:
        if not data.features[index].fill_is_chosen:
            has_gap |= np.isnan(data.values[:, index][final.train])
    if not has_gap.any():
        return 0, None
    rows, classes = final.train[~has_gap], len(final.order)
    coefficients = len(final.estimator.weights_) * (classes - 1)
    is_enough = len(rows) >= ROWS_PER_COEFFICIENT * coefficients
    if not is_enough or len(np.unique(data.truth[rows])) < classes:
        return int(has_gap.sum()), None
    (complete,) = workers.map(fit_uncalibrated, job, [(final.settings, rows)], "tables")
    return int(has_gap.sum()), complete
