"""A forest's own two measures of importance, as R's randomForest has them."""

from typing import Any

import numpy as np
import pandas as pd

from fitbook.arrays import Array, known_mean
from fitbook.dataset.records import Dataset
from fitbook.fitting.fitted import Fitted
from fitbook.spec.models import RandomForest

MOST_OUT_OF_BAG_ROWS = 1000


def forest_importance(data: Dataset, fitted: Fitted) -> dict[str, pd.DataFrame]:
    """By measure: feature, mean, low, high. The range is two standard errors over the trees.

    Empty for another kind of model.
    """
    if not isinstance(fitted.settings, RandomForest):
        return {}
    forest, (matrix, truth) = fitted.estimator, fitted.training_rows(data)
    owners = np.array(
        [fitted.inputs[first.column].feature for first, *_ in fitted.encoder.columns_]
    )
    features = np.unique(owners)
    blocks = [np.flatnonzero(owners == index) for index in features]
    removed = np.array([_impurity_removed(tree.tree_, len(owners)) for tree in forest.estimators_])
    removed *= len(matrix) * len(fitted.order)
    measures = {
        "accuracy": _accuracy_lost(forest, np.ascontiguousarray(matrix, np.float32), truth, blocks),
        "gini": np.array([removed[:, columns].sum(axis=1) for columns in blocks]),
    }
    labels, tables = [data.features[index].label for index in features], {}
    for measure, by_tree in measures.items():
        mean = known_mean(by_tree)
        reach = 2 * np.sqrt(known_mean((by_tree - mean[:, None]) ** 2) / by_tree.shape[1])
        tables[measure] = pd.DataFrame(
            {"feature": labels, "mean": mean, "low": mean - reach, "high": mean + reach}
        )
    return tables


def _accuracy_lost(forest: Any, matrix: Array, truth: Array, blocks: list[Array]) -> Array:
    """By feature and tree, when the tree's out-of-bag rows have that feature shuffled."""
    rng = np.random.default_rng(forest.random_state)
    lost = np.full((len(blocks), forest.n_estimators), np.nan)
    for tree in range(forest.n_estimators):
        rows = rng.permutation(np.flatnonzero(forest.times_drawn(tree) == 0))[:MOST_OUT_OF_BAG_ROWS]
        if not len(rows):
            continue
        held, shuffle = matrix[rows], rng.permutation(len(rows))
        right = np.mean(forest.votes(tree, held) == truth[rows])
        for feature, columns in enumerate(blocks):
            original = held[:, columns]
            held[:, columns] = original[shuffle]
            lost[feature, tree] = right - np.mean(forest.votes(tree, held) == truth[rows])
            held[:, columns] = original
    return lost


def _impurity_removed(tree: Any, columns: int) -> Array:
    splits = np.flatnonzero(tree.children_left >= 0)
    total = tree.impurity * tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
    removed = total[splits] - total[tree.children_left[splits]] - total[tree.children_right[splits]]
    return np.bincount(tree.feature[splits], removed, columns).astype(float)
