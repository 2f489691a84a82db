"""Which columns a model should not learn from unless the spec asks."""

import re

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.columns import is_dates
from fitbook.dataset.sheet import Cells, Text, gaps

MOST_LEVELS = 100
TICK_BOX = "it has one value and gaps (if a gap is an answer, set flag_missing = true)"
DATES = "it holds dates or times"
MANY_LEVELS = "too many for a category"
_ROW_NAME = re.compile(r"index|idx|row|rownames?|no\.?|nr\.?|#", re.IGNORECASE)


def unusable(name: str, cells: Cells, train: Array, truth: Array) -> str | None:
    """Why to leave the column out, or None to use it. Only training rows are consulted."""
    if not name or re.fullmatch(r"Unnamed: \d+|\.\.\.\d+", name):
        return "it has no name, like a column of row numbers"
    if not isinstance(cells, Text):  # Most are plainly measurements, and need no closer look.
        head = pd.unique(cells[train[:500]])
        if len(head) > MOST_LEVELS and (head % 1 > 0).any():
            return None
    empty = gaps(cells)
    known = train[~empty[train]] if empty.any() else train
    if not len(known):
        return "it is empty" if empty.all() else "it is empty in the training rows"
    if is_dates(cells):
        return DATES
    values = (cells.codes if isinstance(cells, Text) else cells)[known]
    distinct = np.flatnonzero(np.bincount(values)) if isinstance(cells, Text) else pd.unique(values)
    if len(distinct) == 1:
        return "it has only one value" if len(known) == len(train) else TICK_BOX
    if len(distinct) <= truth.max() + 1:
        pairs = pd.unique(pd.factorize(values)[0] * (truth.max() + 1) + truth[known])
        if len(distinct) == len(pairs) == len(pd.unique(truth[known])):
            return "it is a copy of the target"
    if isinstance(cells, Text):
        return _judge_text(cells, distinct, len(known))
    return _judge_numbers(name, cells, distinct, len(known))


def _judge_text(cells: Text, distinct: Array, rows: int) -> str | None:
    words = np.mean([len(cells.values[code].split()) for code in distinct[:200]])
    if words >= 5 and len(distinct) > max(10, rows / 5):
        return "it is free text"
    if len(distinct) == rows >= 5 or len(distinct) > max(15, rows / 2):
        return "nearly every row has its own value, like a name or an identifier"
    if len(distinct) > MOST_LEVELS:
        return f"it has {len(distinct):,} different values, {MANY_LEVELS}"
    return None


def _judge_numbers(name: str, cells: Array, distinct: Array, rows: int) -> str | None:
    if (distinct % 1).any():
        return None
    unique = len(distinct) == rows >= 8
    # The span is set against all the rows, because the training rows are a sample of the run.
    if unique and np.ptp(distinct) < 1.1 * np.count_nonzero(~np.isnan(cells)):
        return "it numbers the rows, like an identifier"
    if _ROW_NAME.fullmatch(name) and (unique or len(distinct) > 20):
        return "it is an identifier"
    return None
