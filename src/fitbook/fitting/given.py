"""Predictions that need no fit: those made elsewhere, and a baseline with no training rows."""

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.given import GivenScores
from fitbook.fitting.cutoffs import fixed_threshold
from fitbook.fitting.job import Job
from fitbook.scoring.scored import Predictions
from fitbook.scoring.thresholds import classes_at
from fitbook.spec.models import Given


def given_predictions(job: Job) -> Predictions:
    data = job.data
    if isinstance(job.model, Given):
        given = data.given[job.name]
    else:  # Knowing the test rows' own shares makes it a little harder to beat.
        shares = np.bincount(data.truth[data.test], minlength=len(data.labels)) / len(data.test)
        given = GivenScores("probability", np.tile(shares, (len(data.test), 1)))
    threshold, predicted = None, given.predicted
    if data.positive is not None and given.output != "label":
        threshold = _threshold(job, given, given.scores[:, data.positive])
        if predicted is None or _is_overruled(job, given):
            predicted = classes_at(given.scores, data.positive, threshold)
    if predicted is None:
        predicted = given.scores.argmax(axis=1)
    scored = job.scored(data.test, predicted, given.scores, given.output)
    return Predictions(given.output, threshold, scored)


def _is_overruled(job: Job, given: GivenScores) -> bool:
    """Whether the spec sets a threshold, which then replaces the file's own classes."""
    has_own = isinstance(job.model, Given) and job.model.threshold is not None
    has_shared = "threshold" in job.spec.decision.model_fields_set
    return has_own or (has_shared and given.output == "probability")


def _threshold(job: Job, given: GivenScores, scores: Array) -> float:
    if isinstance(job.model, Given) and job.model.threshold is not None:
        return job.model.threshold
    usual = fixed_threshold(job, given.output)
    if given.predicted is not None and not _is_overruled(job, given):
        flagged = given.predicted == job.data.positive
        return usual if ((scores > usual) == flagged).all() else _cut(scores, int(flagged.sum()))
    # A margin or a log odds is cut at 0. Any other score has no natural place for a cut.
    if given.output == "probability" or (scores.min() < -0.5 and scores.max() > 0):
        return usual
    return _cut(scores, int((job.data.truth[job.data.test] == job.data.positive).sum()))


def _cut(scores: Array, flagged: int) -> float:
    """A threshold that about this many of the scores are above."""
    values, counts = np.unique(scores, return_counts=True)
    if len(values) == 1:
        return float(values[0])
    above = len(scores) - counts.cumsum()[:-1]  # Equal scores fall on one side together.
    nearest = np.abs(above - flagged).argmin()
    return float(values[nearest : nearest + 2].mean())
