"""A tree, drawn from left to right so that its rules read as lines of text."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from fitbook.charts.old_theme import (
    GREY,
    INK,
    PAGE_WIDTH,
    WHITE,
    colour,
    hex_code,
    text_width,
    tint,
)
from fitbook.charts.panel import Axis, Panel, marks, panel, paths

ROW, GAP = 41, 18


def tree_diagram(nodes: pd.DataFrame, details: Sequence[str], of_class: Sequence[int]) -> Panel:
    """`nodes` has rule, depth, parent and is_leaf, with each parent before its children."""
    rows, children = [0.0] * len(nodes), nodes.groupby("parent").indices
    ends = [place for place in range(len(nodes)) if place not in children]
    for row, place in enumerate(ends):
        rows[place] = row
    for place in sorted(set(children) - {-1}, reverse=True):
        rows[place] = (rows[children[place][0]] + rows[children[place][-1]]) / 2
    levels = int(nodes.depth.max()) + 1
    longest = max(map(text_width, [*nodes.rule, *details])) + 16
    width = int(min(longest, (PAGE_WIDTH - 10 + GAP) / levels - GAP, 240))
    x, y = nodes.depth.to_numpy() * (width + GAP), pd.Series(rows).to_numpy() * ROW

    links = [
        ([x[up] + width, x[n] - GAP / 2, x[n] - GAP / 2, x[n]], [y[up], y[up], y[n], y[n]])
        for n, up in enumerate(nodes.parent)
        if up >= 0
    ]
    pairs = list(zip(of_class, nodes.is_leaf, strict=True))
    boxes = {
        "x": x, "x2": x + width, "y": y - 17, "y2": y + 17,
        "fill": [hex_code(tint(colour(k), 0.22)) if leaf else WHITE for k, leaf in pairs],
        "stroke": [colour(k) if leaf else GREY for k, leaf in pairs],
        "tip": [f"{rule}\n{detail}" for rule, detail in zip(nodes.rule, details, strict=True)],
    }  # fmt: skip
    look: dict[str, Any] = {"align": "left", "limit": width - 8, "color": INK}
    layers = [
        paths(links, color=GREY, strokeWidth=1),
        marks("rect", boxes, cornerRadius=3, strokeWidth=1),
        marks("text", {"x": x + 6, "y": y - 7, "text": nodes.rule}, fontWeight=600, **look),
        marks("text", {"x": x + 6, "y": y + 8, "text": details}, fontSize=11, **look),
    ]
    size = levels * (width + GAP) - GAP, len(ends) * ROW
    across = Axis(None, (0, size[0]), hidden=True)
    return panel(layers, across, Axis(None, (size[1] - ROW / 2, -ROW / 2), hidden=True), size)
