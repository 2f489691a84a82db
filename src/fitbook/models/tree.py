"""scikit-learn's CART."""

from dataclasses import dataclass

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

    def leaf_numbers(self, values: Array) -> Array:
        return np.asarray(self.estimator.apply(self.encoder(values)))

    def tree(self) -> Node:
        grown = self.estimator.tree_
        weights, lefts, rights = (
            grown.weighted_n_node_samples,
            grown.children_left,
            grown.children_right,
        )
        answers, questions = {0: ""}, {}
        for node in np.flatnonzero(lefts >= 0).tolist():
            (part,) = self.encoder.columns[grown.feature[node]]
            given = self.encoder.inputs[part.place]
            if part.level is None or not given.levels:
                cut = significant(grown.threshold[node], 5)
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
        for node in reversed(range(grown.node_count)):  # Children come after their parents.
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
        min_impurity_decrease=settings.min_gain,
        ccp_alpha=settings.prune,
        random_state=rows.seed,
    )
    return TreeFit(one_hot(rows), estimator, np.asarray(np.isnan(rows.values).any(axis=0))).learn(
        rows
    )
