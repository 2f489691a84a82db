"""Breiman's (2001) forest on scikit-learn's trees.

The trees are regression trees on class indicators, whose squared error is the Gini impurity
divided by the number of classes. They split as classification trees do, but skip checks of the
labels that take most of the time of scikit-learn's own forest on a small table.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
import sklearn
from sklearn.tree import DecisionTreeRegressor

from fitbook.arrays import Array
from fitbook.models.base import Classifier, for_growing, row_weights

BATCH = 10  # Trees that share a random stream. It is fixed, so that threads change nothing.
ROWS_WORTH_THREADS = 4000


class ForestClassifier(Classifier):
    """`column_share` is the share of the columns that each split tries."""

    takes_gaps = True

    def __init__(
        self,
        n_estimators: int = 500,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        column_share: float = 1.0,
        n_jobs: int = 1,
        random_state: int = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.column_share = column_share
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        matrix, truth = self._training_rows(X, y)
        matrix, weights = (
            np.asfortranarray(matrix, np.float32),
            row_weights(sample_weight, len(truth)),
        )
        indicators = np.eye(len(self.classes_))[truth]
        if len(self.classes_) == 2:
            indicators = indicators[:, 1:].copy()
        has_gaps = bool(np.isnan(matrix).any())  # Trees find the gaps as they check their input.
        self.n_rows_, matrix = len(truth), for_growing(matrix)

        def grow(first: int) -> list[Any]:
            stream, trees = np.random.RandomState([self.random_state, first]), []
            with sklearn.config_context(skip_parameter_validation=True):
                for number in range(first, min(first + BATCH, self.n_estimators)):
                    tree = DecisionTreeRegressor(
                        max_depth=self.max_depth,
                        min_samples_leaf=self.min_samples_leaf,
                        max_features=max(round(self.column_share * matrix.shape[1]), 1),
                        random_state=stream,
                    )
                    drawn = self.times_drawn(number) * weights
                    trees.append(tree.fit(matrix, indicators, drawn, check_input=has_gaps))
            return trees

        with ThreadPoolExecutor(self.n_jobs) as pool:
            batches = pool.map(grow, range(0, self.n_estimators, BATCH))
            self.estimators_ = [tree for batch in batches for tree in batch]
        return self

    def predict_proba(self, X: Any) -> Array:
        def mean_shares(rows: Array) -> Array:
            total = sum(tree.predict(rows, check_input=False) for tree in self.estimators_)
            return _every_class(np.asarray(total) / len(self.estimators_))

        matrix = np.ascontiguousarray(self._matrix(X), np.float32)
        parts = min(self.n_jobs, len(matrix) // ROWS_WORTH_THREADS + 1)
        with ThreadPoolExecutor(parts) as pool:
            return np.vstack(list(pool.map(mean_shares, np.array_split(matrix, parts))))

    def times_drawn(self, tree: int) -> Array:
        """How many times each training row is in a tree's bootstrap sample."""
        rng = np.random.default_rng([self.random_state, tree])
        return np.bincount(rng.integers(self.n_rows_, size=self.n_rows_), minlength=self.n_rows_)

    def shares(self, tree: int, rows: Array) -> Array:
        """One tree's probabilities for each row of a C-ordered matrix in single precision."""
        return _every_class(self.estimators_[tree].predict(rows, check_input=False))

    def votes(self, tree: int, rows: Array) -> Array:
        return np.asarray(self.shares(tree, rows).argmax(axis=1))


def _every_class(shares: Array) -> Array:
    return np.column_stack([1 - shares, shares]) if shares.ndim == 1 else shares
