"""The last step of every pipeline: a classifier, with the rule that turns scores into classes."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from fitbook.arrays import Array
from fitbook.models.base import two_sided
from fitbook.models.calibrator import Calibrator
from fitbook.models.margins import margins
from fitbook.scoring.thresholds import classes_at
from fitbook.spec.models import Output

NEVER = -1e30  # The margin of a class that was not among the training rows.


def output_of(estimator: Any) -> Output:
    if hasattr(estimator, "predict_proba"):
        return "probability"
    if hasattr(estimator, "fitted_values"):
        return "share"
    return "margin" if hasattr(estimator, "decision_function") else "label"


def _has_probabilities(decider: "Decider") -> bool:
    output = output_of(getattr(decider, "estimator_", decider.estimator))
    return output == "probability" or decider.calibrator is not None


class Decider(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`order` lists every class of the task. The estimator gets those that occur as 0, 1, ...

    Estimators break ties by class number, so an order that owes nothing to the labels' names
    makes the results the same under any names. Of two classes, the second is the positive one,
    and is predicted when its score is above `threshold`. With none, the highest score wins.

    A `calibrator` turns the estimator's scores into probabilities. Like a tuned threshold, it is
    learned from folds of the whole pipeline, and `fit` leaves it as it is.
    """

    def __init__(
        self,
        estimator: Any,
        order: Sequence[Any],
        threshold: float | None = None,
        class_weight: Literal["balanced"] | Mapping[Any, float] | None = None,
        calibrator: Calibrator | None = None,
    ) -> None:
        self.estimator = estimator
        self.order = order
        self.threshold = threshold
        self.class_weight = class_weight
        self.calibrator = calibrator

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, y = np.sort(np.array(self.order)), np.asarray(y)
        present = [label for label in self.order if (y == label).any()]
        self.columns_ = np.searchsorted(self.classes_, present)  # By the estimator's number.
        truth = np.select([y == label for label in present], range(len(present)), -1)
        if truth.min() < 0:
            raise ValueError(f"y holds {y[truth.argmin()]!r}, which is not in {list(self.order)}.")
        self.class_weight_ = self._weights(present, np.bincount(truth))
        self.estimator_ = clone(self.estimator) if len(present) > 1 else DummyClassifier()
        if self.class_weight_ is None:
            self.estimator_.fit(X, truth)
        else:
            self.estimator_.fit(X, truth, sample_weight=self.class_weight_[truth])
        return self

    @property
    def output_(self) -> Output:
        output = output_of(self.estimator_)
        return output if self.calibrator is None else "probability"

    def scores(self, X: Any) -> Array:
        """A score for each row and each of `classes_`. The higher, the likelier."""
        check_is_fitted(self)
        scores = self._estimator_scores(X)
        if self.calibrator is not None:
            scores = self.calibrator.probabilities(scores)
        return self.arranged(scores)

    def arranged(self, scores: Array) -> Array:
        """The estimator's scores in the order of `classes_`."""
        absent = NEVER if self.output_ == "margin" else 0.0
        arranged = np.full((len(scores), len(self.classes_)), absent)
        arranged[:, self.columns_] = scores
        return arranged

    def decide(self, scores: Array) -> Array:
        """The index in `classes_` of each row's predicted class."""
        if self.threshold is None:
            return np.asarray(self.columns_[scores[:, self.columns_].argmax(axis=1)])
        positive = int(np.searchsorted(self.classes_, self.order[1]))
        return classes_at(scores, positive, self.threshold)

    def predict(self, X: Any) -> Array:
        decided = self.decide(self.scores(X))
        return np.asarray(self.classes_[decided])

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        return self.scores(X)

    @available_if(lambda decider: not _has_probabilities(decider))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Array:
        scores = self.scores(X)
        return np.asarray(scores[:, 1] - scores[:, 0]) / 2 if len(self.classes_) == 2 else scores

    def relabelled(self, labels: Sequence[Any]) -> Self:
        """The same fit with other labels, which are given in the order of `classes_`."""
        renamed, other = dict(zip(self.classes_.tolist(), labels, strict=True)), copy.copy(self)
        other.order = [renamed[label] for label in self.order]
        other.classes_ = np.sort(np.array(labels))
        other.columns_ = np.searchsorted(other.classes_, np.array(labels)[self.columns_])
        if isinstance(self.class_weight, Mapping):
            other.class_weight = {renamed[k]: weight for k, weight in self.class_weight.items()}
        return other

    def _estimator_scores(self, X: Any) -> Array:
        estimator, output = self.estimator_, output_of(self.estimator_)
        if output == "probability":
            return np.asarray(estimator.predict_proba(X))
        if output == "share":
            return np.asarray(estimator.fitted_values(X))
        if output == "margin":
            return two_sided(margins(estimator, X))
        return np.asarray(np.eye(len(self.columns_))[estimator.predict(X)])

    def _weights(self, present: list[Any], counts: Array) -> Array | None:
        if self.class_weight is None or len(present) == 1:
            return None
        if isinstance(self.class_weight, Mapping):
            return np.array([self.class_weight.get(label, 1.0) for label in present])
        return np.asarray(counts.sum() / len(counts) / counts)
