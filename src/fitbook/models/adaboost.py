"""scikit-learn's AdaBoost."""

from collections.abc import Iterator
from dataclasses import dataclass

from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from fitbook.arrays import Array
from fitbook.errors import Note
from fitbook.models.base import Fit, Rows, Stages
from fitbook.models.encoding import one_hot
from fitbook.models.wrapped import Wrapped
from fitbook.spec.models import AdaBoost

SHRUNK = "its probabilities shrink toward even odds, so its log loss and Brier score understate it."


class AdaBoostFit(Wrapped):
    notes = (Note("shrunk-probabilities", SHRUNK),)

    def stages(self, rows: Rows) -> Stages:
        return Rounds(self)


@dataclass
class Rounds(Stages):
    step = "round"
    final: AdaBoostFit

    def scores(self, values: Array) -> Iterator[Array]:
        yield from self.final.estimator.staged_predict_proba(self.final.encoder(values))


def fit(settings: AdaBoost, rows: Rows) -> Fit:
    estimator = AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=settings.max_depth),
        n_estimators=settings.rounds,
        learning_rate=settings.rate,
        random_state=rows.seed,
    )
    return AdaBoostFit(one_hot(rows).gridded(rows.values), estimator).learn(rows)
