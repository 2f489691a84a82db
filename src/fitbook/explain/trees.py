"""A single tree's nodes, in the data's own names and units."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.explain.names import input_names, level_names
from fitbook.fitting.fitted import Fitted
from fitbook.scoring.splits import answers_to
from fitbook.spec.models import AnyTree, ErrorTree
from fitbook.words import significant


@dataclass(frozen=True)
class Node:
    """`loss` is its share of the loss of the whole tree, were it a leaf."""

    number: int
    counts: Array  # By the estimator's classes.
    loss: float
    answer: str = ""  # To its parent's question.
    question: str = ""
    children: tuple["Node", ...] = ()

    def leaves(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            waiting += reversed(node.children)
            if not node.children:
                yield node


def tree_of(data: Dataset, fitted: Fitted) -> Node | None:
    """The root, or None for another kind of model, or a fit to rows of one class."""
    if not isinstance(fitted.settings, AnyTree) or len(fitted.order) < 2:
        return None
    if isinstance(fitted.settings, ErrorTree):
        return _error_tree(data, fitted)
    return _cart(data, fitted)


def _error_tree(data: Dataset, fitted: Fitted) -> Node:
    grown, answers, nodes = fitted.estimator.nodes_, dict[int, str](), dict[int, Node]()
    for branch in grown:
        if branch.split:
            said = answers_to(branch.split, level_names(data, fitted.inputs[branch.column]))
            answers.update(zip(branch.children, said, strict=True))
    for number, branch in reversed(list(enumerate(grown))):
        nodes[number] = Node(
            number=number,
            counts=branch.counts,
            loss=branch.mistakes / grown[0].counts.sum(),
            answer=answers.get(number, ""),
            question=input_names(data, fitted.inputs[branch.column])[1] if branch.split else "",
            children=tuple(nodes[child] for child in branch.children),
        )
    return nodes[0]


def _cart(data: Dataset, fitted: Fitted) -> Node:
    grown, ends = fitted.estimator.grown_.tree_, fitted.estimator.ends_
    lefts, rights, weights = (
        grown.children_left,
        grown.children_right,
        grown.weighted_n_node_samples,
    )
    answers, questions = {0: ""}, {}
    for node in np.flatnonzero((lefts >= 0) & (ends[lefts] == lefts)).tolist():
        questions[node], answers[lefts[node]], answers[rights[node]] = _rule(data, fitted, node)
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


def _rule(data: Dataset, fitted: Fitted, node: int) -> tuple[str, str, str]:
    """What a node asks about, and the answers that lead left and right."""
    grown, encoder = fitted.estimator.grown_.tree_, fitted.encoder
    encoded, threshold = grown.feature[node], grown.threshold[node]
    (factor,) = encoder.columns_[encoded]
    column = fitted.inputs[factor.column]
    question, levels = input_names(data, column)[1], level_names(data, column)
    if np.isinf(threshold):
        return question, "known", "missing"
    if factor.level is None or not levels:
        cut = significant(encoder.in_units(encoded, threshold), 5)
        sides = [f"≤ {cut}", f"> {cut}"]
    else:
        level = levels[factor.level]
        others = [levels[code] for code in encoder.levels_[factor.column] if code != factor.level]
        sides = [others[0] if len(others) == 1 else f"not {level}", level]
    if fitted.estimator.has_gaps_[encoded]:
        sides[0 if grown.missing_go_to_left[node] else 1] += " or missing"
    return question, sides[0], sides[1]
