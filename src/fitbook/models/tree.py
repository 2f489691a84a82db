"""scikit-learn's CART, pruned as R's rpart prunes."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from fitbook.arrays import Array
from fitbook.models.base import Classifier, for_growing


class PrunedTreeClassifier(Classifier):
    """Grows `tree`, and keeps the splits that remove `complexity` of the root's mistakes.

    `ends_` gives, for each grown node, itself or the ancestor that pruning makes a leaf.
    """

    takes_gaps = True

    def __init__(self, tree: Any = None, complexity: float = 0.0) -> None:
        self.tree = tree
        self.complexity = complexity

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        matrix, truth = self._training_rows(X, y)
        tree = DecisionTreeClassifier(random_state=0) if self.tree is None else clone(self.tree)
        self.grown_ = tree.fit(for_growing(matrix), truth, sample_weight=sample_weight)
        self.has_gaps_ = np.isnan(matrix).any(axis=0)
        self.ends_ = _pruned_by_error(self.grown_.tree_, self.complexity)
        return self

    def apply(self, X: Any) -> Array:
        """The number of each row's leaf."""
        matrix = self._matrix(X)
        return np.asarray(self.ends_[self.grown_.apply(matrix)])

    def predict_proba(self, X: Any) -> Array:
        leaves = self.apply(X)
        return np.asarray(self.grown_.tree_.value[leaves, 0])


def _pruned_by_error(grown: Any, complexity: float) -> Array:
    ends, lefts, rights = np.arange(grown.node_count), grown.children_left, grown.children_right
    if not complexity:
        return ends
    mistakes = (1 - grown.value[:, 0].max(axis=1)) * grown.weighted_n_node_samples
    costs, stays = mistakes + complexity * mistakes[0], np.zeros(len(ends), dtype=bool)
    splits = np.flatnonzero(lefts >= 0).tolist()  # Children come after their parents.
    for node in reversed(splits):
        below = costs[lefts[node]] + costs[rights[node]]
        if below < costs[node] - 1e-9:
            costs[node], stays[node] = below, True
    for node in splits:
        if not stays[node] or ends[node] != node:
            ends[[lefts[node], rights[node]]] = ends[node]
    return ends
