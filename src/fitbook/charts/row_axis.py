"""The axis of a chart that has a row for each feature, term, level or model."""

import unicodedata
from collections.abc import Iterable

import altair as alt
import pandas as pd

from fitbook.charts.text import wrapped

LINE = 14  # The height of a line of text.
LETTERS = 34  # In a line of a row's label.
# Vega centres a label's first line on its row. This centres the whole label.
CENTRED = alt.ExprRef(f"-{LINE / 2} * (length(split(datum.value, '\\n')) - 1)")
LINES = "split(datum.label, '\\n')"


def with_row_labels(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a column `label`, which is its column `row` wrapped."""
    return table.assign(label=["\n".join(wrapped(row, LETTERS)) for row in table.row])


def row_axis(labels: Iterable[str], *, ruled: bool = False, padding: float = 0) -> alt.Y:
    """For the column `label`, in the order given. If `ruled`, lines part the rows."""
    domain = list(dict.fromkeys(labels))
    axis = alt.Axis(
        title=None,
        labelExpr=LINES,
        labelOffset=CENTRED,
        labelLineHeight=LINE,
        grid=ruled,
        tickBand="extent",
    )
    scale = alt.Scale(type="band", domain=domain, paddingInner=padding, paddingOuter=padding / 2)
    return alt.Y("label:N", scale=scale, axis=axis)


def label_height(labels: Iterable[str]) -> int:
    """That of the label with the most lines."""
    return LINE * max(label.count("\n") + 1 for label in labels)


def label_width(labels: Iterable[str]) -> int:
    """Room enough for the longest line, by a count of its letters."""
    return round(max(sum(map(_room, line)) for label in labels for line in label.split("\n")))


def _room(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 12
    return 8 if letter.isupper() or not letter.isascii() else 6
