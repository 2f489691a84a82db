"""One model fitted to one set of training rows."""

import time
import warnings
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.dataset.resamples import stratified_sample
from fitbook.errors import FitbookError
from fitbook.fitting.prepare import Preparer, learn_preparer
from fitbook.models import baseline, fit_model, preload
from fitbook.models.base import Fit, Rows
from fitbook.scoring.scored import Scored
from fitbook.scoring.thresholds import classes_at
from fitbook.spec.models import Baseline, Model, Weighted
from fitbook.spec.schema import Spec

NEVER = -1e30  # The margin of a class that was not among the training rows.
CHUNK_CELLS = 2_000_000


@dataclass(frozen=True)
class Job:
    """All that another process needs to fit one of the spec's models."""

    spec: Spec
    data: Dataset
    name: str
    threads: int = 1

    @property
    def model(self) -> Model:
        return self.spec.models[self.name]

    @property
    def seed(self) -> int:
        return self.spec.seed if self.model.seed is None else self.model.seed

    @property
    def costs(self) -> tuple[float, float] | None:
        costs = self.spec.decision.costs
        return (costs.false_positive, costs.false_negative) if costs else None

    def sampled(self, train: Array) -> Array:
        """The training rows that the model gets."""
        size = self.model.sample
        return train[stratified_sample(self.data.truth[train], size, self.seed)] if size else train


@dataclass(frozen=True)
class Fitted:
    name: str
    settings: Model  # With any tuned values in place.
    preparer: Preparer
    fit: Fit
    order: Array  # The data set's class for each of the fit's.
    classes: int
    positive: int | None
    threshold: float
    train: Array
    seconds: float

    def scores(self, values: Array) -> Array:
        """A score for each class, for rows that hold every feature of the data set."""
        step = max(CHUNK_CELLS // max(len(self.preparer.inputs), 1), 1)
        parts = [self.preparer(values[n : n + step]) for n in range(0, len(values), step)]
        try:
            return self.arranged(np.vstack([self.fit.scores(part) for part in parts]))
        except Exception as error:
            raise FitbookError(f'The model "{self.name}" failed to predict: {error}') from error

    def arranged(self, scores: Array) -> Array:
        """The fit's scores in the data set's order of classes."""
        absent = NEVER if self.fit.output == "margin" else 0.0
        arranged = np.full((len(scores), self.classes), absent)
        arranged[:, self.order] = scores
        return arranged

    def leads(self, scores: Array) -> Array:
        """Scores moved so that the class that is predicted has the highest."""
        if self.positive is None:
            return scores
        lead = scores[:, [self.positive]] - self.threshold
        return np.where(np.arange(2) == self.positive, lead, -lead)

    def classify(self, scores: Array) -> Array:
        if self.positive is None:
            return np.asarray(self.order[scores[:, self.order].argmax(axis=1)])
        return classes_at(scores, self.positive, self.threshold)

    def scored(self, job: Job, rows: Array, values: Array | None = None) -> Scored:
        """Predictions for rows of the data set, or for `values` in their place."""
        scores = self.scores(job.data.values[rows] if values is None else values)
        if not np.isfinite(scores).all():
            raise FitbookError(f'The model "{job.name}" gave scores that are not finite numbers.')
        chances = self.fit.output == "probability"
        truth = job.data.truth[rows]
        groups = None if job.data.groups is None else job.data.groups[rows]
        return Scored(
            rows, truth, self.classify(scores), scores, chances, self.positive, job.costs, groups
        )

    def rows(self, job: Job) -> Rows:
        """The training rows as the fit saw them."""
        return _rows(job, self.settings, self.preparer, self.order, self.train)


def fit_once(job: Job, settings: Model, train: Array, threshold: float | None = None) -> Fitted:
    """Raises `FitbookError`, naming the model, if it cannot be fitted."""
    data = job.data
    preload(settings)
    if isinstance(settings, Baseline):
        # A fold's own shares lean away from its held-out rows: left one out, they are always wrong.
        train = data.train
    started = time.perf_counter()
    preparer = learn_preparer(data, data.inputs[job.name], train, settings.handles_missing)
    # Estimators break ties by class number. Numbering by row order keeps names out of that.
    order = pd.unique(data.truth[train])
    if data.positive is not None and len(order) == 2:
        order = np.array([1 - data.positive, data.positive])
    rows = _rows(job, settings, preparer, order, train)
    try:
        with warnings.catch_warnings(action="ignore"):
            fit = fit_model(settings, rows) if len(order) > 1 else baseline.fit(settings, rows)
    except Exception as error:
        raise FitbookError(f'The model "{job.name}" failed to fit: {error}') from error
    seconds = time.perf_counter() - started
    cut = _fixed_threshold(job, settings, fit, rows)
    fitted = Fitted(
        job.name,
        settings,
        preparer,
        fit,
        order,
        len(data.labels),
        data.positive,
        cut,
        train,
        seconds,
    )
    return (
        fitted
        if threshold is None or fit.output == "margin"
        else replace(fitted, threshold=threshold)
    )


def _fixed_threshold(job: Job, settings: Model, fit: Fit, rows: Rows) -> float:
    wanted = job.spec.decision.threshold
    if fit.output == "margin":
        return 0.0
    if isinstance(settings, Baseline):
        return _baseline_threshold(job)
    if wanted != "from_costs" or not job.costs:
        return 0.5 if isinstance(wanted, str) else wanted
    false_positive, false_negative = job.costs
    if rows.classes == 2 and rows.weights is not None:
        # Class weights have already multiplied the odds by their ratio (Elkan, 2001).
        negative, positive = np.bincount(rows.truth, rows.weights) / np.bincount(rows.truth)
        false_positive, false_negative = false_positive * positive, false_negative * negative
    return float(false_positive / (false_positive + false_negative))


def _baseline_threshold(job: Job) -> float:
    """The baseline gives the answer that is hardest to beat on the deciding metric."""
    metric = job.spec.metric.name
    if metric in ("precision", "recall", "f1"):
        return 0.0
    if metric == "specificity":
        return 1.0
    return job.costs[0] / sum(job.costs) if job.costs and metric != "accuracy" else 0.5


def _rows(job: Job, settings: Model, preparer: Preparer, order: Array, train: Array) -> Rows:
    data = job.data
    numbers = np.zeros(len(data.labels), dtype=int)
    numbers[order] = np.arange(len(order))
    truth, weights = numbers[data.truth[train]], None
    wanted = settings.class_weight if isinstance(settings, Weighted) else None
    if wanted == "balanced":
        weights = (len(truth) / len(order) / np.bincount(truth))[truth]
    elif isinstance(wanted, dict):
        by_class = {data.find_class(label): weight for label, weight in wanted.items()}
        weights = np.array([by_class.get(int(k), 1.0) for k in order])[truth]
    return Rows(
        values=preparer(data.values, train),
        inputs=preparer.inputs,
        truth=truth,
        class_names=tuple(data.class_names[k] for k in order),
        reference=0 if data.positive is not None else int(order.argmin()),
        weights=weights,
        terms=data.terms.get(job.name),
        seed=job.seed,
        threads=job.threads,
        groups=None if data.groups is None else data.groups[train],
        labels=tuple(data.labels[k] for k in order),
        sorted_classes=tuple(np.argsort(order).tolist()),
    )
