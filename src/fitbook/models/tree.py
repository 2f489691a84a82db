"""scikit-learn's CART."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from fitbook.arrays import Array
from fitbook.models.base import Fit, Node, Rows
from fitbook.models.encoding import one_hot
from fitbook.models.wrapped import Wrapped
from fitbook.spec.models import Tree
from fitbook.words import significant


@dataclass
class TreeFit(Wrapped):
    has_gaps: Array  # By input.
    ends: Array = field(init=False)  # For each grown node, itself or the pruned leaf above it.

    def scores(self, values: Array) -> Array:
        return np.asarray(self.estimator.tree_.value[self.leaf_numbers(values), 0])

    def leaf_numbers(self, values: Array) -> Array:
        return np.asarray(self.ends[self.estimator.apply(self.encoder(values))])

    def tree(self) -> Node:
        grown = self.estimator.tree_
        weights, lefts, rights = (
            grown.weighted_n_node_samples,
            grown.children_left,
            grown.children_right,
        )
        answers, questions = {0: ""}, {}
        for node in np.flatnonzero((lefts >= 0) & (self.ends[lefts] == lefts)).tolist():
            (part,) = self.encoder.columns[grown.feature[node]]
            given = self.encoder.inputs[part.place]
            if part.level is None or not given.levels:
                cut = significant(
                    self.encoder.in_units(grown.feature[node], grown.threshold[node]), 5
                )
                sides = [f"≤ {cut}", f"> {cut}"]
            else:
                level, others = given.levels[part.level], list(given.levels.values())
                others.remove(level)
                sides = [others[0] if len(others) == 1 else f"not {level}", level]
            if np.isinf(grown.threshold[node]):
                sides = ["known", "missing"]
            elif self.has_gaps[part.place]:
                sides[0 if grown.missing_go_to_left[node] else 1] += " or missing"
            questions[node] = given.label
            answers[lefts[node]], answers[rights[node]] = sides
        nodes: dict[int, Node] = {}
        for node in sorted(answers, reverse=True):  # Children come after their parents.
            nodes[node] = Node(
                number=node,
                counts=grown.value[node, 0] * grown.n_node_samples[node],
                loss=grown.impurity[node] * weights[node] / weights[0],
                answer=answers[node],
                question=questions.get(node, ""),
                children=(nodes[lefts[node]], nodes[rights[node]]) if node in questions else (),
            )
        return nodes[0]


def fit(settings: Tree, rows: Rows) -> Fit:
    estimator = DecisionTreeClassifier(
        max_depth=settings.max_depth,
        min_samples_leaf=settings.min_leaf,
        min_samples_split=settings.min_node,
        min_impurity_decrease=settings.min_gain,
        ccp_alpha=settings.prune,
        random_state=rows.seed,
    )
    has_gaps = np.asarray(np.isnan(rows.values).any(axis=0))
    result = TreeFit(one_hot(rows).gridded(rows.values), estimator, has_gaps).learn(rows)
    result.ends = _pruned_by_error(estimator.tree_, settings.complexity)
    return result


def _pruned_by_error(grown: Any, complexity: float) -> Array:
    """For each node, itself or its ancestor that pruning makes a leaf.

    As in rpart, a leaf costs `complexity` times the root's mistakes.
    """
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
