"""A tree from left to right: boxes in columns or, where those do not fit, an indented outline."""

import altair as alt
import numpy as np
import pandas as pd

from fitbook.charts.look import Look
from fitbook.charts.row_axis import LINE, label_width
from fitbook.charts.text import wrapped
from fitbook.charts.theme import GREY, PAGE_WIDTH, WHITE

WIDTH, MOST_HEIGHT = PAGE_WIDTH - 12, 820
GAP, INDENT, PADDING = 18, 18, 6
MOST_COLUMNS = 5
OUTLINE_LETTERS = 42  # In a line of a rule, and of its outcome.


def outline_heights(nodes: pd.DataFrame) -> pd.Series:
    """The height that each node takes in an outline, into which any tree can be laid."""
    rules, outcomes = _texts(nodes, OUTLINE_LETTERS)
    return LINE * np.maximum(_lines(rules), _lines(outcomes)) + 7


def tree_chart(nodes: pd.DataFrame, look: Look) -> alt.LayerChart:
    """`nodes` is indexed by number, with each subtree straight after its root.

    It has model, rule (also as question and answer), depth, parent, is_leaf, predicted, rows, share
    and outcome, which is the last two in words.
    """
    boxes, links = _in_columns(nodes) or _as_outline(nodes)
    height = float(boxes.bottom.max()) + 2
    across, down = alt.Scale(domain=[0, WIDTH]), alt.Scale(domain=[height, -2])

    def at(x: str, y: str) -> tuple[alt.X, alt.Y]:
        return alt.X(f"{x}:Q", scale=across, axis=None), alt.Y(f"{y}:Q", scale=down, axis=None)

    base = alt.Chart(boxes).encode(
        tooltip=[
            alt.Tooltip("rule:N", title="Rule"),
            alt.Tooltip("predicted:N", title="Predicted"),
            alt.Tooltip("rows:Q", title="Training rows", format=","),
            alt.Tooltip("share:Q", title="Share in that class", format=".1%"),
        ]
    )
    box = base.encode(*at("left", "top"), x2="right:Q", y2="bottom:Q")
    text = base.mark_text(align="left", baseline="top", lineBreak="\n", lineHeight=LINE)
    rules = base.mark_text(
        align="left", baseline="top", lineBreak="\n", lineHeight=LINE, fontWeight=600
    )
    layers = [
        alt.Chart(links)
        .mark_line(color=GREY, strokeWidth=1)
        .encode(*at("x", "y"), detail="node:N", order="order:Q"),
        box.mark_rect(fill=WHITE, stroke=GREY, strokeWidth=0.8, cornerRadius=3),
        box.transform_filter(alt.datum.is_leaf)
        .mark_rect(fillOpacity=0.3, cornerRadius=3)
        .encode(look.class_colour("predicted").legend(None)),
        rules.encode(*at("rule_x", "rule_y"), text="rule_text:N"),
        text.encode(*at("outcome_x", "outcome_y"), text="outcome_text:N"),
    ]
    return alt.LayerChart(layer=layers, width=WIDTH, height=height)


def _in_columns(nodes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """A column for each level, as wide as its text. None if that would not fit on a page."""
    levels = int(nodes.depth.max()) + 1
    if levels > MOST_COLUMNS:
        return None
    for letters in range(40, 15, -2):
        rules, outcomes = _texts(nodes, letters)
        needs = [
            1.05 * label_width(pair) + 2 * PADDING for pair in zip(rules, outcomes, strict=True)
        ]
        widths = pd.Series(needs, nodes.index).groupby(nodes.depth).max()
        if widths.sum() + GAP * (levels - 1) <= WIDTH:
            break
    else:
        return None
    gap = min((WIDTH - widths.sum()) / max(levels - 1, 1), 70)
    left = nodes.depth.map((widths + gap).cumsum() - widths - gap)
    heights = LINE * (_lines(rules) + _lines(outcomes)) + 6
    middle = _middles(nodes, heights)
    top = middle - heights / 2
    if (top + heights).max() > MOST_HEIGHT:
        return None
    boxes = nodes.assign(
        left=left, right=left + nodes.depth.map(widths), top=top, bottom=top + heights,
        rule_text=rules, rule_x=left + PADDING, rule_y=top + 4,
        outcome_text=outcomes, outcome_x=left + PADDING, outcome_y=top + 4 + LINE * _lines(rules),
    )  # fmt: skip
    paths = {
        node: [
            (boxes.right[parent], middle[parent]),
            (left[node] - gap / 2, middle[parent]),
            (left[node] - gap / 2, middle[node]),
            (left[node], middle[node]),
        ]
        for node, parent in nodes.parent.iloc[1:].items()
    }
    return boxes, _links(paths)


def _middles(nodes: pd.DataFrame, heights: pd.Series) -> pd.Series:
    """Each subtree has a band of its own, and its root lies midway between its branches."""
    middles = pd.Series(0.0, nodes.index)

    def place(node: int, top: float) -> float:
        children, bottom = nodes.index[nodes.parent == node], top
        for child in children:
            bottom = place(child, bottom)
        between = middles[children[[0, -1]]].mean() if len(children) else top
        middles[node] = max(between, top + heights[node] / 2)
        return float(max(bottom, middles[node] + heights[node] / 2 + 6))

    place(nodes.index[0], 0)
    return middles


def _as_outline(nodes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each node, with the outcomes in a column of their own."""
    (rules, outcomes), heights = _texts(nodes, OUTLINE_LETTERS), outline_heights(nodes)
    left, top = nodes.depth * INDENT, heights.cumsum() - heights
    boxes = nodes.assign(
        left=left, right=WIDTH, top=top, bottom=top + heights - 3,
        rule_text=rules, rule_x=left + PADDING, rule_y=top + 3,
        outcome_text=outcomes, outcome_x=WIDTH - label_width(outcomes) - PADDING, outcome_y=top + 3,
    )  # fmt: skip
    paths = {
        node: [
            (left[node] - INDENT / 2, boxes.bottom[parent]),
            (left[node] - INDENT / 2, top[node] + 9),
            (left[node], top[node] + 9),
        ]
        for node, parent in nodes.parent.iloc[1:].items()
    }
    return boxes, _links(paths)


def _links(paths: dict[int, list[tuple[float, float]]]) -> pd.DataFrame:
    points = [(node, n, *point) for node, path in paths.items() for n, point in enumerate(path)]
    return pd.DataFrame(points, columns=["node", "order", "x", "y"])


def _texts(nodes: pd.DataFrame, letters: int) -> tuple[pd.Series, pd.Series]:
    """Rules and outcomes, wrapped so that a threshold or a share stays on one line."""

    def joined(first: str, second: str) -> str:
        head, tail = wrapped(first, letters), wrapped(second, letters)
        if len(head[-1]) + len(tail[0]) < letters:
            return "\n".join([*head[:-1], f"{head[-1]} {tail[0]}".strip(), *tail[1:]])
        return "\n".join([*head, *tail])

    rules = list(map(joined, nodes.question, nodes.answer))
    outcomes = list(map(joined, nodes.predicted + ":", nodes.outcome))
    return pd.Series(rules, nodes.index), pd.Series(outcomes, nodes.index)


def _lines(texts: pd.Series) -> pd.Series:
    return texts.str.count("\n") + 1
