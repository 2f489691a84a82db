"""The tree of introductory courses: grown greedily by classification error, then pruned."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fitbook.arrays import Array
from fitbook.models.base import Fit, Input, Node, Rows
from fitbook.models.error_splits import Split, answers_to, best_split
from fitbook.spec.models import ErrorTree


@dataclass
class Branch:
    counts: Array
    column: int = -1
    split: Split | None = None
    children: list[int] = field(default_factory=list)  # Positions in `nodes_`.

    @property
    def mistakes(self) -> int:
        return int(self.counts.sum() - self.counts.max())


class ErrorTreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier. `categories` lists the columns that hold codes of levels.

    A node stays a leaf at `max_depth`, with fewer than `min_node` rows, or when no split lowers
    its error by more than `min_gain`. Pruning then minimises error + `prune` × leaves.
    """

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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        values, y = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, truth = np.unique(y, return_inverse=True)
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
        check_is_fitted(self)
        values = validate_data(self, X, dtype=float, ensure_all_finite="allow-nan", reset=False)
        leaves = np.empty(len(values), dtype=int)
        waiting = [(0, np.arange(len(values)))]
        while waiting:
            place, rows = waiting.pop()
            if (node := self.nodes_[place]).split is None:
                leaves[rows] = place
            elif len(rows):
                sides = node.split.branch(values[rows, node.column])
                waiting += [(c, rows[sides == n]) for n, c in enumerate(node.children)]
        return leaves

    def predict_proba(self, X: Any) -> Array:
        leaves, counts = self.apply(X), np.array([node.counts for node in self.nodes_])
        return np.asarray((counts / counts.sum(axis=1, keepdims=True))[leaves])

    def predict(self, X: Any) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _choose_split(self, node: Branch, values: Array, truth: Array) -> None:
        fewest = node.mistakes - self.min_gain * len(truth) - 1e-9
        for place, column in enumerate(values.T):
            split = best_split(column, truth, len(self.classes_), place in self.categories)
            if split and split.mistakes < fewest:
                node.column, node.split, fewest = place, split, split.mistakes

    def _prune(self, leaf_price: float) -> None:
        costs = np.zeros(len(self.nodes_))
        for place, node in reversed(list(enumerate(self.nodes_))):  # Children before parents.
            costs[place] = node.mistakes + leaf_price
            if node.children and costs[node.children].sum() < costs[place] - 1e-9:
                costs[place] = costs[node.children].sum()
            else:
                node.split, node.children = None, []


@dataclass
class ErrorTreeFit(Fit):
    inputs: tuple[Input, ...]
    estimator: ErrorTreeClassifier

    def scores(self, values: Array) -> Array:
        return self.estimator.predict_proba(values)

    def leaf_numbers(self, values: Array) -> Array:
        return self.estimator.apply(values)

    def tree(self) -> Node:
        grown, answers, nodes = self.estimator.nodes_, dict[int, str](), dict[int, Node]()
        for branch in grown:
            if branch.split:
                said = answers_to(branch.split, self.inputs[branch.column])
                answers.update(zip(branch.children, said, strict=True))
        for place, branch in reversed(list(enumerate(grown))):
            nodes[place] = Node(
                number=place,
                counts=branch.counts,
                loss=branch.mistakes / grown[0].counts.sum(),
                answer=answers.get(place, ""),
                question=self.inputs[branch.column].label if branch.split else "",
                children=tuple(nodes[child] for child in branch.children),
            )
        return nodes[0]


def fit(settings: ErrorTree, rows: Rows) -> Fit:
    categories = [place for place, given in enumerate(rows.inputs) if given.levels]
    estimator = ErrorTreeClassifier(
        settings.max_depth, settings.min_node, settings.min_gain, settings.prune, categories
    )
    return ErrorTreeFit(rows.inputs, estimator.fit(rows.values, rows.truth))
