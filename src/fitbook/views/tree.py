"""A tree as a diagram."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fitbook.charts.tree import MOST_HEIGHT, outline_heights, tree_chart
from fitbook.document import Block, Figure
from fitbook.explain.trees import Node, tree_of
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import TreeDiagram
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import sentences
from fitbook.words import count, percent

GOES_ON = " (+)"


def show(study: Findings, view: TreeDiagram) -> Iterator[Block]:
    names, lacking = able(
        study, view, lambda n: tree_of(study.data, study.runs[n].final), "single tree to draw"
    )
    for name in names:
        yield _figure(study, name, view.depth)
    yield from lacking


def _figure(study: Findings, name: str, depth: int) -> Figure:
    final, label = study.runs[name].final.uncalibrated, study.label(name)
    root = tree_of(study.data, final)
    assert root is not None
    least = LEAST_PRIVATE_ROWS if study.spec.private else 0
    nodes = pd.DataFrame(_flatten(root, depth, least))
    counts = np.vstack(nodes.pop("counts"))
    shares = final.decider.arranged(counts / counts.sum(axis=1, keepdims=True))
    predicted = final.decider.decide(shares)
    nodes["rows"] = counts.sum(axis=1).round().astype(int)
    nodes["share"] = shares[nodes.index, predicted]
    nodes["predicted"] = [study.data.class_names[k] for k in predicted]
    nodes["outcome"] = [f"{percent(row.share, 0)} of {row.rows:,}" for row in nodes.itertuples()]

    drawn = nodes[nodes.index.isin(_fitting_a_page(nodes))].assign(model=label)
    goes_on = drawn.branches > drawn.index.map(drawn.parent.value_counts()).fillna(0)
    drawn.loc[goes_on, "outcome"] += GOES_ON
    leaves = sum(1 for _ in root.leaves())
    caption = [
        f"{label} has {count(leaves, 'leaf', 'leaves')}, which are coloured. Each box gives a "
        "rule, the class that it predicts, and that class's share of its training rows."
    ]
    if getattr(final.settings, "class_weight", None):
        caption.append("Shares use the class weights.")
    if goes_on.any():
        reached = drawn.is_leaf.sum() or "none"
        caption.append(f"The diagram reaches {reached} of the leaves; (+) marks where it stops.")
    if len(drawn) < len(nodes):
        caption.append(
            "It keeps the deepest path and the splits with the most rows; the CSV file has all "
            f"{len(nodes):,} nodes to this depth."
        )
    if goes_on.any() and least:
        caption.append(
            f"As this report is private, no split with a branch of under {least} rows is drawn."
        )
    data = nodes.drop(columns=["question", "answer", "branches", "outcome"])
    chart = tree_chart(drawn, look_of(study))
    return Figure("tree", chart, data, sentences(caption), f"The rules of {label}.")


def _fitting_a_page(nodes: pd.DataFrame) -> list[int]:
    """The nodes to draw: along a path to the deepest level, then under the largest splits."""
    heights = outline_heights(nodes.assign(outcome=nodes.outcome + GOES_ON))
    path = [int(nodes.sort_values(["depth", "rows"], kind="stable").index[-1])]
    while path[0] != 0:
        path.insert(0, int(nodes.parent[path[0]]))
    drawn, children = set(path), nodes.groupby("parent").groups
    largest = nodes.sort_values("rows", ascending=False, kind="stable").index
    for node in [*path, *largest]:
        if node in drawn and node in children:
            branches = list(nodes.rows[children[node]].sort_values(ascending=False).index)
            room = MOST_HEIGHT - heights[list(drawn)].sum()
            missing = [each for each in branches if each not in drawn]
            used = heights[missing].cumsum()
            fitting = used.index[used <= room]
            if len(fitting) >= min(len(missing), 2):  # A lone branch would not show a split.
                drawn.update(fitting)
    return sorted(drawn)


def _flatten(root: Node, deepest: int, least: int) -> list[dict[str, Any]]:
    """The nodes to this depth. A split with a branch of under `least` rows is left out whole."""
    found: list[dict[str, Any]] = []

    def visit(node: Node, question: str, depth: int, parent: int) -> None:
        index = len(found)
        found.append(
            {
                "rule": f"{question} {node.answer}".strip(),
                "question": question,
                "answer": node.answer,
                "depth": depth,
                "parent": parent,
                "is_leaf": not node.children,
                "branches": len(node.children),
                "counts": node.counts,
            }
        )
        # The other branches would give a small one away by subtraction.
        if depth < deepest and all(round(child.counts.sum()) >= least for child in node.children):
            for child in node.children:
                is_cut = child.answer.startswith(("≤", ">"))
                visit(child, node.question if is_cut else f"{node.question}:", depth + 1, index)

    visit(root, "All rows", 0, -1)
    return found
