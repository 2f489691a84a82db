"""Further fits at a model's final settings, for the views that ask for them."""

from collections.abc import Callable
from dataclasses import dataclass

from fitbook.arrays import Array
from fitbook.dataset.resamples import Resample, stratified_sample
from fitbook.fitting.fitted import Fitted, fit_once, fit_uncalibrated
from fitbook.fitting.job import Job
from fitbook.fitting.workers import Workers
from fitbook.scoring.scored import Scored
from fitbook.spec.models import AnyTree, Model, Neighbours, Perceptron
from fitbook.spec.views import RefitKind

SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Refit:
    train: Scored
    held_out: Scored
    fitted: Fitted | None  # Kept only where the view looks inside it.


def fewer_rows(job: Job, final: Fitted, workers: Workers) -> list[Refit]:
    """Each inner fold with a growing sample of its training rows, the smallest first."""
    folds, truth = job.inner_folds(final.train), job.data.truth
    most, least = min(len(fold.train) for fold in folds), 5 * len(job.data.labels)
    if isinstance(final.settings, Neighbours):
        least = max(least, final.settings.k)
    sizes = sorted({min(max(round(share * most), least), most) for share in SHARES})
    samples = [
        Resample(fold.train[stratified_sample(truth[fold.train], size, job.seed)], fold.held_out)
        for size in sizes
        for fold in folds
    ]
    calls = [(final.settings, final.decider.threshold, each, False) for each in samples]
    return workers.map(_refit, job, calls, "learning curve")


def unpruned_trees(job: Job, final: Fitted, workers: Workers) -> list[Refit]:
    """The tree grown whole on the training rows, and then on each inner fold. Not calibrated."""
    if not isinstance(final.settings, AnyTree):
        return []
    settings = final.settings.with_settings({"prune": 0.0, "calibrate": False})
    resamples = [Resample(final.train, final.train), *job.inner_folds(final.train)]
    calls = [(settings, final.uncalibrated.decider.threshold, each, True) for each in resamples]
    return workers.map(_refit, job, calls, "pruning")


def with_history(job: Job, final: Fitted, workers: Workers) -> list[Refit]:
    """A perceptron that remembers its weights after every epoch."""
    if not isinstance(final.settings, Perceptron):
        return []
    return workers.map(_keep_history, job, [(final.settings, final.train)], "epochs")


REFITS: dict[RefitKind, Callable[[Job, Fitted, Workers], list[Refit]]] = {
    "fewer_rows": fewer_rows,
    "unpruned_trees": unpruned_trees,
    "with_history": with_history,
}


def _refit(
    job: Job, settings: Model, threshold: float | None, resample: Resample, keep: bool
) -> Refit:
    fitted = fit_once(job, settings, resample.train, threshold)
    train, held_out = fitted.scored(job, resample.train), fitted.scored(job, resample.held_out)
    return Refit(train, held_out, fitted if keep else None)


def _keep_history(job: Job, settings: Model, train: Array) -> Refit:
    fitted = fit_uncalibrated(job, settings, train, keep_history=True)
    scored = fitted.scored(job, train)
    return Refit(scored, scored, fitted)
