"""One model fitted to one set of training rows."""

import contextlib
import copy
import time
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.errors import FitbookError
from fitbook.fitting.cutoffs import fixed_threshold
from fitbook.fitting.job import Job
from fitbook.fitting.threads import thread_pools
from fitbook.models.base import has_converged
from fitbook.models.calibrator import fit_calibrator
from fitbook.models.decision import Decider
from fitbook.models.encoding import Encoder
from fitbook.models.pipelines import make_pipeline
from fitbook.models.recipe import ROWS_WORTH_THREADS, Input, Recipe
from fitbook.scoring.scored import Scored
from fitbook.spec.models import GradientBoosting, Model, Output, has_threshold

CHUNK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Fitted:
    """Its methods take rows that hold every feature of the data set."""

    name: str
    settings: Model  # With any tuned values in place.
    pipeline: Any
    features: tuple[int, ...]  # Those that the pipeline takes.
    inputs: tuple[Input, ...]  # The columns that its filling makes of them.
    train: Array
    seconds: float
    before_calibration: "Fitted | None" = None  # It shares this one's estimator.
    calibrated_in_sample: bool = False  # Its rows allowed no folds.

    @property
    def uncalibrated(self) -> "Fitted":
        """The fit with the estimator's own scores, and the threshold that suits those."""
        return self.before_calibration or self

    @property
    def decider(self) -> Decider:
        decider: Decider = self.pipeline[-1]
        return decider

    @property
    def estimator(self) -> Any:
        return self.decider.estimator_

    @property
    def encoder(self) -> Encoder:
        encoder: Encoder = self.pipeline["encoder"]
        return encoder

    @property
    def output(self) -> Output:
        return self.decider.output_

    @property
    def order(self) -> Array:
        """The data set's class for each of the estimator's."""
        return self.decider.columns_

    @property
    def converged(self) -> bool:
        return has_converged(self.estimator)

    def matrix(self, values: Array) -> Array:
        """Rows as the estimator gets them."""
        return self._transformed(values[:, self.features])

    def training_rows(self, data: Dataset) -> tuple[Array, Array]:
        """The matrix and the class numbers that the estimator learned from."""
        numbers = np.zeros(len(data.labels), dtype=int)
        numbers[self.order] = np.arange(len(self.order))
        own, truth = _own_values(data, self.features, self.train), data.truth[self.train]
        if groups := _fit_params(self.pipeline, data, self.train):  # The encoding is cross-fitted.
            return clone(self.pipeline[:-1]).fit_transform(own, truth, **groups), numbers[truth]
        return self._transformed(own), numbers[truth]

    def scores(self, values: Array) -> Array:
        """A score for each row and class. The higher, the likelier."""
        return self.own_scores(values[:, self.features])

    def own_scores(self, values: Array) -> Array:
        """As `scores`, for rows that hold this model's features alone."""
        encoded = self.encoder.columns_ if "encoder" in self.pipeline.named_steps else ()
        step = CHUNK_CELLS // max(len(self.inputs), len(encoded), 1) + 1
        try:
            with _thread_limit(self.settings, len(values)):
                chunks = (values[start : start + step] for start in range(0, len(values), step))
                scores = np.vstack(
                    [self.decider.scores(self._transformed(rows)) for rows in chunks]
                )
        except Exception as error:
            raise FitbookError(f'The model "{self.name}" failed to predict: {error}') from error
        if not np.isfinite(scores).all():
            raise FitbookError(f'The model "{self.name}" gave scores that are not finite numbers.')
        return scores

    def leads(self, scores: Array) -> Array:
        """Scores moved so that the class that is predicted has the highest."""
        if self.decider.threshold is None:
            return scores
        positive = self.decider.order[1]
        lead = scores[:, [positive]] - self.decider.threshold
        return np.where(np.arange(2) == positive, lead, -lead)

    def scored(self, job: Job, rows: Array, values: Array | None = None) -> Scored:
        """Predictions for rows of the data set, or for `values` in their place."""
        scores = self.scores(job.data.values[rows] if values is None else values)
        return job.scored(rows, self.decider.decide(scores), scores, self.output)

    def _transformed(self, own: Array) -> Array:
        for _, step in self.pipeline.steps[:-1]:
            own = step.transform(own)
        return own


def fit_once(job: Job, settings: Model, train: Array, threshold: float | None = None) -> Fitted:
    """Raises `FitbookError`, naming the model, if it cannot be fitted.

    `threshold` replaces the one that the spec implies.
    """
    fitted = fit_uncalibrated(job, settings, train)
    if settings.calibrate and len(fitted.order) > 1:
        fitted = _calibrated(job, fitted)
    if threshold is not None and has_threshold(fitted.output):
        fitted.decider.set_params(threshold=threshold)
    return fitted


def fit_uncalibrated(job: Job, settings: Model, train: Array, **params: Any) -> Fitted:
    """One fit of the estimator, whatever `calibrate` says. `params` are set on the classifier."""
    data, features = job.data, job.data.inputs[job.name]
    recipe = Recipe(job.name, data, data.truth[train], job.seed, job.threads)
    try:
        pipeline = make_pipeline(settings, recipe)
        pipeline[-1].estimator.set_params(**params)
        started = time.perf_counter()
        with warnings.catch_warnings(action="ignore"), _thread_limit(settings, len(train)):
            own = _own_values(data, features, train)
            pipeline.fit(own, recipe.truth, **_fit_params(pipeline, data, train))
    except Exception as error:
        raise FitbookError(f'The model "{job.name}" failed to fit: {error}') from error
    seconds, decider = time.perf_counter() - started, pipeline[-1]
    if data.task == "binary":
        decider.set_params(threshold=fixed_threshold(job, decider.output_, decider.class_weight_))
    return Fitted(job.name, settings, pipeline, features, tuple(recipe.inputs), train, seconds)


def _calibrated(job: Job, fitted: Fitted) -> Fitted:
    """The same fit, with a calibrator that is learned from out-of-fold scores of its own rows."""
    data, started = job.data, time.perf_counter()
    pairs = []
    for fold in data.inner_folds(fitted.train, job.spec.split.inner_folds, job.spec.seed):
        # A fit that never met one of the classes has no score for it.
        if len(np.unique(data.truth[fold.train])) == len(fitted.order):
            inner = fit_uncalibrated(job, fitted.settings, fold.train)
            pairs.append((fold.held_out, inner.scores(data.values[fold.held_out])))
    in_sample = not pairs  # The first fold in time may have a single date to learn from.
    if in_sample:
        pairs.append((fitted.train, fitted.scores(data.values[fitted.train])))
    rows, scores = map(np.concatenate, zip(*pairs, strict=True))
    truth = (data.truth[rows, None] == fitted.order).argmax(axis=1)
    decider = copy.copy(fitted.decider)
    decider.set_params(calibrator=fit_calibrator(scores[:, fitted.order], truth, fitted.output))
    if data.task == "binary":
        # The calibrator has undone any class weights, so the threshold must not allow for them.
        decider.set_params(threshold=fixed_threshold(job, "probability"))
    return replace(
        fitted,
        pipeline=Pipeline([*fitted.pipeline.steps[:-1], ("classifier", decider)]),
        seconds=fitted.seconds + time.perf_counter() - started,
        before_calibration=fitted,
        calibrated_in_sample=in_sample,
    )


def _own_values(data: Dataset, features: tuple[int, ...], rows: Array) -> Array:
    own = np.empty((len(rows), len(features)), order="F")
    for column, index in zip(own.T, features, strict=True):
        np.take(data.values[:, index], rows, out=column, mode="clip")  # It needs no buffer.
    return own


def _fit_params(pipeline: Any, data: Dataset, train: Array) -> dict[str, Array | None]:
    if "shares" not in pipeline.named_steps:
        return {}
    return {"shares__groups": None if data.groups is None else data.groups[train]}


def _thread_limit(settings: Model, rows: int) -> Any:
    if isinstance(settings, GradientBoosting) and rows <= ROWS_WORTH_THREADS:
        return thread_pools().limit(limits=1, user_api="openmp")
    return contextlib.nullcontext()
