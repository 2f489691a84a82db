"""A tree as a diagram."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fitbook.charts.diagram import tree_diagram
from fitbook.charts.panel import panel_figure
from fitbook.document import Block
from fitbook.explain.trees import Node, tree_of
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import TreeDiagram
from fitbook.views.common import able, sentences
from fitbook.words import count, percent, when

MOST_ROWS = 18
MOST_BRANCHES = 16


def show(study: Findings, view: TreeDiagram) -> Iterator[Block]:
    names, lacking = able(
        study, view, lambda n: tree_of(study.data, study.runs[n].final), "single tree to draw"
    )
    for name in names:
        final = study.runs[name].final.uncalibrated
        root = tree_of(study.data, final)
        assert root is not None
        least = LEAST_PRIVATE_ROWS if study.spec.private else 0
        for depth in range(view.depth, 0, -1):
            nodes = pd.DataFrame(_flatten(root, depth, least))
            if len(nodes) - nodes.parent.nunique() < MOST_ROWS:
                break
        counts = np.vstack(nodes.pop("counts"))
        shares = final.decider.arranged(counts / counts.sum(axis=1, keepdims=True))
        said = final.decider.decide(shares)
        nodes["rows"], nodes["share"] = (
            counts.sum(axis=1).round().astype(int),
            shares[nodes.index, said],
        )
        nodes["predicted"] = [study.data.class_names[k] for k in said]
        hidden = ~nodes.is_leaf & ~nodes.index.isin(nodes.parent)
        details = [
            f"{row.predicted}: {percent(row.share, 0)} of {row.rows:,}{when(more, ' …')}"
            for row, more in zip(nodes.itertuples(), hidden, strict=True)
        ]
        leaves = sum(1 for _ in root.leaves())
        caption = sentences(
            f"{study.label(name)} has {count(leaves, 'leaf', 'leaves')}. Read from the left: each "
            "box gives the rule that leads to it, the class it would predict, and that class's "
            "share of the training rows that reach it. Leaves are coloured.",
            when(getattr(final.settings, "class_weight", None), "Shares use the class weights."),
            _omissions(int(nodes.is_leaf.sum()), leaves, least),
        )
        yield panel_figure(
            "tree",
            [tree_diagram(nodes, details, list(said))],
            nodes,
            caption,
            f"The rules of {study.label(name)}.",
        )
    yield from lacking


def _omissions(drawn: int, leaves: int, least: int) -> Iterator[str]:
    if drawn == leaves:
        return
    yield f"The diagram reaches {drawn or 'none'} of them; dots mark where the tree goes on."
    if least:
        yield f"As this report is private, no split with a branch of under {least} rows is drawn."


def _flatten(root: Node, deepest: int, least: int) -> list[dict[str, Any]]:
    """The nodes to draw. A split with a branch of fewer than `least` rows is left out whole."""
    found: list[dict[str, Any]] = []

    def visit(node: Node, rule: str, depth: int, parent: int) -> None:
        index = len(found)
        found.append(
            {
                "rule": rule,
                "depth": depth,
                "parent": parent,
                "is_leaf": not node.children,
                "counts": node.counts,
            }
        )
        if any(round(child.counts.sum()) < least for child in node.children):
            return  # The other branches would give the small one away by subtraction.
        for child in node.children[:MOST_BRANCHES] if depth < deepest else ():
            joint = " " if child.answer[0] in "≤>" else ": "
            visit(child, node.question + joint + child.answer, depth + 1, index)

    visit(root, "All rows", 0, -1)
    return found
