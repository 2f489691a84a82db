"""Each feature's best first split."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.bars import DARK, LIGHT, bar_chart
from fitbook.document import Block, Figure, Table
from fitbook.explain.splits import first_splits
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Splits
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.tables import first_rows
from fitbook.words import count, fixed, listing

MOST_BARS = 15
LOWEST, OTHER = "Lowest error", "Other splits"


def show(study: Findings, view: Splits) -> Iterator[Block]:
    data, table = study.data, first_splits(study)
    rows_used = count(len(data.train), "training row")
    if len(table):
        yield _figure(study, table, rows_used)
    rows, rest = first_rows(
        [[r.feature, r.branches, f"{r.mistakes:,}", fixed(r.error)] for r in table.itertuples()]
    )
    if study.spec.private:
        caption = (
            f"Each feature's best split of the {rows_used}, with the rows in each branch. Every "
            "branch predicts its majority. As this report is private, a split with a branch of "
            f"under {LEAST_PRIVATE_ROWS} rows is withheld.{rest}"
        )
    else:
        caption = (
            f"Each feature's best split of the {rows_used}, with each branch's rows counted as "
            f"{'/'.join(data.class_names)}. Every branch predicts its majority.{rest}"
        )
    yield Table(
        "splits", ["Feature", "Branches", "Mistakes", "Error"], rows, table, caption, words=(0, 1)
    )


def _figure(study: Findings, table: pd.DataFrame, rows_used: str) -> Figure:
    truth, top = study.data.truth[study.data.train], table[:MOST_BARS]
    unsplit = int(len(truth) - np.bincount(truth).max())
    is_lowest = (top.mistakes == top.mistakes.min()) & (top.mistakes < unsplit)
    bars = pd.DataFrame(
        {
            "row": top.feature,
            "kind": np.where(is_lowest, LOWEST, OTHER),
            "value": top.error,
            "text": top.error.map(fixed),
            "mistakes": top.mistakes,
            "limit": unsplit / len(truth),
        }
    )
    chart = bar_chart(
        bars,
        "Error after one split",
        {LOWEST: DARK, OTHER: LIGHT},
        {"row": "Feature", "text": "Error", "mistakes": "Mistakes"},
    )
    caption = [f"The upright line is the error with no split, {fixed(unsplit / len(truth))}."]
    if is_lowest.any():
        caption.append("Even noise lowers it a little, as each split is chosen on these rows.")
    if len(top) < len(table):
        caption.append(f"The best {len(top)} of {len(table):,} features are shown.")
    alt = "The error after each feature's best split."
    finding = _finding(table, unsplit, rows_used)
    return Figure("splits", chart, table, sentences(caption), alt, finding=finding)


def _finding(table: pd.DataFrame, unsplit: int, rows_used: str) -> str:
    if table.mistakes.min() >= unsplit:
        return f"No single split lowers the error on the {rows_used}."
    best = list(table.feature[table.mistakes == table.mistakes.min()])
    if len(best) > 1:
        return f"Splits on {listing(best, most=5)} tie for the lowest error on the {rows_used}."
    return f"A split on {best[0]} leaves the lowest error on the {rows_used}."
