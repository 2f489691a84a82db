"""The tree of introductory courses: grown greedily by classification error, then pruned."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from fitbook.arrays import Array
from fitbook.models.base import Classifier
from fitbook.scoring.splits import Split, best_split


@dataclass
class Branch:
    counts: Array
    column: int = -1
    split: Split | None = None
    children: list[int] = field(default_factory=list)  # Positions in `nodes_`.

    @property
    def mistakes(self) -> int:
        return int(self.counts.sum() - self.counts.max())


class ErrorTreeClassifier(Classifier):
    """`categories` lists the columns that hold codes of levels.

    A node stays a leaf at `max_depth`, with fewer than `min_node` rows, or when no split lowers
    its error by more than `min_gain`. Pruning then minimises error + `prune` × leaves.
    """

    takes_gaps = True

    def __init__(
        self,
        max_depth: int | None = None,
        min_node: int = 2,
        min_gain: float = 0.0,
        prune: float = 0.0,
        categories: Sequence[int] = (),
    ) -> None:
        self.max_depth = max_depth
        self.min_node = min_node
        self.min_gain = min_gain
        self.prune = prune
        self.categories = categories

    def fit(self, X: Any, y: Any) -> Self:
        values, truth = self._training_rows(X, y)
        self.nodes_: list[Branch] = []
        waiting: list[tuple[Branch | None, Array, int]] = [(None, np.arange(len(truth)), 0)]
        while waiting:
            parent, rows, depth = waiting.pop()
            node = Branch(np.bincount(truth[rows], minlength=len(self.classes_)))
            if parent:
                parent.children.append(len(self.nodes_))
            self.nodes_.append(node)
            if node.mistakes and depth != self.max_depth and len(rows) >= self.min_node:
                self._choose_split(node, values[rows], truth[rows])
            if node.split:
                sides = node.split.branch(values[rows, node.column])
                waiting += [
                    (node, rows[sides == n], depth + 1) for n in range(node.split.branches)
                ][::-1]
        if self.prune > 0:
            self._prune(self.prune * len(truth))
        return self

    def apply(self, X: Any) -> Array:
        """The position in `nodes_` of each row's leaf."""
        values = self._matrix(X)
        leaves = np.empty(len(values), dtype=int)
        waiting = [(0, np.arange(len(values)))]
        while waiting:
            index, rows = waiting.pop()
            if (node := self.nodes_[index]).split is None:
                leaves[rows] = index
            elif len(rows):
                sides = node.split.branch(values[rows, node.column])
                waiting += [(c, rows[sides == n]) for n, c in enumerate(node.children)]
        return leaves

    def predict_proba(self, X: Any) -> Array:
        leaves, counts = self.apply(X), np.array([node.counts for node in self.nodes_])
        return np.asarray((counts / counts.sum(axis=1, keepdims=True))[leaves])

    def _choose_split(self, node: Branch, values: Array, truth: Array) -> None:
        fewest = node.mistakes - self.min_gain * len(truth) - 1e-9
        for index, column in enumerate(values.T):
            split = best_split(column, truth, len(self.classes_), index in self.categories)
            if split and split.mistakes < fewest:
                node.column, node.split, fewest = index, split, split.mistakes

    def _prune(self, leaf_price: float) -> None:
        costs = np.zeros(len(self.nodes_))
        for index, node in reversed(list(enumerate(self.nodes_))):  # Children before parents.
            costs[index] = node.mistakes + leaf_price
            if node.children and costs[node.children].sum() < costs[index] - 1e-9:
                costs[index] = costs[node.children].sum()
            else:
                node.split, node.children = None, []
