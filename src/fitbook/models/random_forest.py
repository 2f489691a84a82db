"""Breiman's (2001) forest on scikit-learn's trees, with the importances of R's randomForest.

The trees are regression trees on class indicators, whose squared error is the Gini impurity
divided by the number of classes. They split as classification trees do, but skip checks of the
labels that take most of the time of scikit-learn's own forest on a small table.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import sklearn
from sklearn.tree import DecisionTreeRegressor

from fitbook.arrays import Array
from fitbook.models.base import Fit, Rows
from fitbook.models.encoding import Encoder, one_hot
from fitbook.spec.models import RandomForest

MOST_OUT_OF_BAG_ROWS = 1000
BATCH = 10  # Trees that share a random stream. It is fixed, so that threads change nothing.
ROWS_WORTH_THREADS = 4000


@dataclass
class ForestFit(Fit):
    encoder: Encoder
    trees: list[Any]
    threads: int

    def scores(self, values: Array) -> Array:
        def shares(matrix: Array) -> Array:
            total = sum(tree.predict(matrix).reshape(len(matrix), -1) for tree in self.trees)
            return _all_classes(np.asarray(total) / len(self.trees))

        parts = min(self.threads, len(values) // ROWS_WORTH_THREADS + 1)
        return np.vstack(
            _threaded(shares, np.array_split(_single(self.encoder(values)), parts), parts)
        )

    def own_importance(self, training: Callable[[], Rows]) -> dict[str, dict[int, Array]]:
        """Each tree's out-of-bag rows are shuffled, one source column at a time."""
        rows = training()
        matrix, rng = _single(self.encoder(rows.values)), np.random.default_rng(rows.seed)
        sources = np.array([rows.inputs[parts[0].place].source for parts in self.encoder.columns])
        places = {int(source): np.flatnonzero(sources == source) for source in np.unique(sources)}
        accuracy = {source: np.full(len(self.trees), np.nan) for source in places}
        for number, tree in enumerate(self.trees):
            unseen = rng.permutation(np.flatnonzero(_bag(rows, number) == 0))[:MOST_OUT_OF_BAG_ROWS]
            if not len(unseen):
                continue
            held, truth, shuffle = matrix[unseen], rows.truth[unseen], rng.permutation(len(unseen))
            votes = _all_classes(tree.value[:, :, 0]).argmax(axis=1)
            right = np.count_nonzero(votes[tree.apply(held)] == truth)
            for source, columns in places.items():
                original = held[:, columns]
                held[:, columns] = original[shuffle]
                still = np.count_nonzero(votes[tree.apply(held)] == truth)
                accuracy[source][number] = (right - still) / len(held)
                held[:, columns] = original
        gini = np.array([tree.compute_feature_importances(normalize=False) for tree in self.trees])
        gini *= len(matrix) * rows.classes
        return {
            "accuracy": accuracy,
            "gini": {s: gini[:, c].sum(axis=1) for s, c in places.items()},
        }


def fit(settings: RandomForest, rows: Rows) -> Fit:
    encoder = one_hot(rows).gridded(rows.values)
    # A category is one feature but several columns, so the same share of the columns is tried.
    features = len({given.source for given in rows.inputs})
    share = min((settings.split_features or int(features**0.5)) / features, 1)
    matrix = np.asfortranarray(encoder(rows.values), dtype=np.float32)
    indicators = np.eye(rows.classes)[rows.truth][:, int(rows.classes == 2) :].copy()
    has_gaps = bool(np.isnan(matrix).any())  # Trees find the gaps as they check their input.
    weights = 1.0 if rows.weights is None else rows.weights

    def grow(first: int) -> list[Any]:
        estimator = DecisionTreeRegressor(
            max_depth=settings.max_depth,
            min_samples_leaf=settings.min_leaf,
            max_features=max(round(share * matrix.shape[1]), 1),
            random_state=np.random.RandomState([rows.seed, first]),
        )
        with sklearn.config_context(skip_parameter_validation=True):
            return [
                estimator.fit(matrix, indicators, _bag(rows, number) * weights, has_gaps).tree_
                for number in range(first, min(first + BATCH, settings.trees))
            ]

    batches = _threaded(grow, range(0, settings.trees, BATCH), rows.threads)
    return ForestFit(encoder, [tree for batch in batches for tree in batch], rows.threads)


def _bag(rows: Rows, tree: int) -> Array:
    """How many times each row is in a tree's bootstrap sample."""
    size = len(rows.truth)
    return np.bincount(
        np.random.default_rng([rows.seed, tree]).integers(size, size=size), minlength=size
    )


def _all_classes(shares: Array) -> Array:
    return np.hstack([1 - shares, shares]) if shares.shape[1] == 1 else shares


def _single(matrix: Array) -> Array:
    return np.ascontiguousarray(matrix, dtype=np.float32)


def _threaded(work: Callable[[Any], Any], items: Any, threads: int) -> list[Any]:
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
