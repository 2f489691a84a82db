"""Each feature's best first split."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.panel import panel_figure
from fitbook.charts.rows import bars
from fitbook.document import Block, Table
from fitbook.explain.splits import first_splits
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Splits
from fitbook.views.common import first_rows
from fitbook.words import count, fixed, listing


def show(study: Findings, view: Splits) -> Iterator[Block]:
    data, table = study.data, first_splits(study)
    unsplit = int(len(data.train) - np.bincount(data.truth[data.train]).max())
    before = unsplit / len(data.train)
    top, rows_used = table[:15], count(len(data.train), "training row")
    if len(top):
        yield panel_figure(
            "splits",
            [
                bars(
                    list(top.feature),
                    top.error,
                    list(map(fixed, top.error)),
                    "Error after one split",
                    290,
                    solid=list((top.mistakes == top.mistakes.min()) & (top.mistakes < unsplit)),
                    line_at=before,
                )
            ],
            table,
            f"{_finding(table, unsplit, rows_used)} The dashed line is the error with no split, "
            f"{fixed(before)}.",
            "The error after each feature's best split.",
        )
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


def _finding(table: pd.DataFrame, unsplit: int, rows_used: str) -> str:
    if table.mistakes.min() >= unsplit:
        return f"No single split lowers the error on the {rows_used}."
    best = list(table.feature[table.mistakes == table.mistakes.min()])
    if len(best) > 1:
        finding = f"Splits on {listing(best, most=5)} tie for the lowest error on the {rows_used}."
    else:
        finding = f"A split on {best[0]} leaves the lowest error on the {rows_used}."
    return f"{finding} Even noise lowers it a little, as each split is chosen on these rows."
