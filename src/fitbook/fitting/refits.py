"""Further fits at a model's final settings, for the views that ask for them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from fitbook.arrays import Array
from fitbook.dataset.resamples import Resample, stratified_sample
from fitbook.fitting.fitted import Fitted, fit_once, fit_uncalibrated
from fitbook.fitting.job import Job
from fitbook.fitting.run import Run, has_classical_tests
from fitbook.fitting.workers import Workers
from fitbook.scoring.scored import Scored
from fitbook.spec.models import AnyTree, Model, Neighbours, Perceptron
from fitbook.spec.rules import slider_model
from fitbook.spec.views import Bootstrap, Map, RefitKind, View

BOOTSTRAP_BATCH = 50
SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Refit:
    train: Scored
    held_out: Scored
    fitted: Fitted | None  # Kept only where the view looks inside it.


def fewer_rows(job: Job, run: Run, workers: Workers, view: View) -> list[Refit]:
    """Each inner fold with a growing sample of its training rows, the smallest first."""
    folds, truth = job.inner_folds(run.final.train), job.data.truth
    most, least = min(len(fold.train) for fold in folds), 5 * len(job.data.labels)
    if isinstance(run.final.settings, Neighbours):
        least = max(least, run.final.settings.k)
    sizes = sorted({min(max(round(share * most), least), most) for share in SHARES})
    samples = [
        Resample(fold.train[stratified_sample(truth[fold.train], size, job.seed)], fold.held_out)
        for size in sizes
        for fold in folds
    ]
    calls = [(run.final.settings, run.final.decider.threshold, each, False) for each in samples]
    return workers.map(_refit, job, calls, "learning curve")


def unpruned_trees(job: Job, run: Run, workers: Workers, view: View) -> list[Refit]:
    """The tree grown whole on the training rows, and then on each inner fold. Not calibrated."""
    if not isinstance(run.final.settings, AnyTree):
        return []
    settings = run.final.settings.with_settings({"prune": 0.0, "calibrate": False})
    resamples = [Resample(run.final.train, run.final.train), *job.inner_folds(run.final.train)]
    calls = [(settings, run.final.uncalibrated.decider.threshold, each, True) for each in resamples]
    return workers.map(_refit, job, calls, "pruning")


def with_history(job: Job, run: Run, workers: Workers, view: View) -> list[Refit]:
    """A perceptron that remembers its weights after every epoch."""
    if not isinstance(run.final.settings, Perceptron):
        return []
    return workers.map(_keep_history, job, [(run.final.settings, run.final.train)], "epochs")


def along_slider(job: Job, run: Run, workers: Workers, view: View) -> list[Refit]:
    """The slider's model at each of its values. With no test rows, training rows stand in."""
    assert isinstance(view, Map)
    if job.name != slider_model(view, job.spec):
        return []
    ((setting, values),) = view.slider.items()
    resample = Resample(run.final.train, job.data.test if len(job.data.test) else run.final.train)
    settings = [run.final.settings.with_settings({setting: value}) for value in values]
    calls = [(each, run.final.decider.threshold, resample, True) for each in settings]
    return workers.map(_refit, job, calls, "slider")


def resampled(job: Job, run: Run, workers: Workers, view: View) -> list[Array]:
    """A regression's weights on each bootstrap sample of its table's rows, or of their groups."""
    assert isinstance(view, Bootstrap)
    if job.data.task != "binary" or not has_classical_tests(run.final):
        return []
    tabled = run.complete or run.final
    starts = range(0, view.resamples, BOOTSTRAP_BATCH)
    calls = [(tabled, range(n, min(n + BOOTSTRAP_BATCH, view.resamples))) for n in starts]
    return [each for batch in workers.map(_bootstrap, job, calls, "bootstrap") for each in batch]


REFITS: dict[RefitKind, Callable[[Job, Run, Workers, View], list[Any]]] = {
    "fewer_rows": fewer_rows,
    "unpruned_trees": unpruned_trees,
    "with_history": with_history,
    "along_slider": along_slider,
    "resampled": resampled,
}


def _refit(
    job: Job, settings: Model, threshold: float | None, resample: Resample, keep: bool
) -> Refit:
    fitted = fit_once(job, settings, resample.train, threshold)
    train, held_out = fitted.scored(job, resample.train), fitted.scored(job, resample.held_out)
    return Refit(train, held_out, fitted if keep else None)


def _bootstrap(job: Job, fitted: Fitted, draws: range) -> list[Array]:
    """NaN where a sample leaves a weight with no finite estimate."""
    matrix, truth = fitted.training_rows(job.data)
    groups = job.data.groups
    units = np.arange(len(truth)) if groups is None else pd.factorize(groups[fitted.train])[0]
    size, found = units.max() + 1, []
    for draw in draws:
        drawn = np.random.default_rng([job.seed, draw]).integers(size, size=size)
        rows = np.repeat(np.arange(len(truth)), np.bincount(drawn, minlength=size)[units])
        weights = np.full(matrix.shape[1] + 1, np.nan)
        if np.ptp(truth[rows]):
            refit = clone(fitted.estimator).fit(matrix[rows], truth[rows])
            is_separated = getattr(refit, "separated_", False)
            weights = np.where(is_separated, np.nan, refit.weights_)[:, -1]
        found.append(weights)
    return found


def _keep_history(job: Job, settings: Model, train: Array) -> Refit:
    fitted = fit_uncalibrated(job, settings, train, keep_history=True)
    scored = fitted.scored(job, train)
    return Refit(scored, scored, fitted)
