"""scikit-learn's histogram gradient boosting."""

from dataclasses import dataclass
from typing import Any

from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import ThreadpoolController

from fitbook.arrays import Array
from fitbook.models.base import Fit, Rows
from fitbook.models.encoding import one_hot
from fitbook.models.wrapped import Wrapped
from fitbook.spec.models import GradientBoosting

ROWS_WORTH_THREADS = 20_000
_POOLS = ThreadpoolController()


def _threads(wanted: int, rows: int) -> Any:
    # On few rows, OpenMP's threads spend longer waiting for one another than working.
    return _POOLS.limit(limits=wanted if rows > ROWS_WORTH_THREADS else 1, user_api="openmp")


@dataclass
class BoostingFit(Wrapped):
    threads: int

    def scores(self, values: Array) -> Array:
        with _threads(self.threads, len(values)):
            return super().scores(values)


def fit(settings: GradientBoosting, rows: Rows) -> Fit:
    estimator = HistGradientBoostingClassifier(
        max_iter=settings.rounds,
        learning_rate=settings.rate,
        max_depth=settings.max_depth,
        max_leaf_nodes=settings.max_leaves,
        min_samples_leaf=settings.min_leaf,
        early_stopping=False,
        random_state=rows.seed,
    )
    with _threads(rows.threads, len(rows.truth)):
        encoder = one_hot(rows).gridded(rows.values)
        return BoostingFit(encoder, estimator, rows.threads).learn(rows)
