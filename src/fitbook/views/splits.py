"""Each feature's best first split."""

from collections.abc import Iterator

import numpy as np

from fitbook.analysis.splits import first_splits
from fitbook.blocks import Block, Figure, Table
from fitbook.charts.rows import bars
from fitbook.fitting.study import Study
from fitbook.spec.views import Splits
from fitbook.views.common import first_rows
from fitbook.words import count, fixed


def show(study: Study, view: Splits) -> Iterator[Block]:
    data, table = study.data, first_splits(study)
    before = 1 - np.bincount(data.truth[data.train]).max() / len(data.train)
    top, rows_used = table[:15], count(len(data.train), "training row")
    if len(top):
        yield Figure(
            "splits",
            [
                bars(
                    list(top.feature),
                    top.error,
                    list(map(fixed, top.error)),
                    "Error after one split",
                    290,
                    solid=list(top.error == top.error.min()),
                    line_at=before,
                )
            ],
            table,
            f"{top.feature.iloc[0]} gives the best first split of the {rows_used}. The dashed "
            f"line is the error with no split, {fixed(before)}.",
            "The error after each feature's best split.",
        )
    rows, rest = first_rows(
        [[r.feature, r.branches, f"{r.mistakes:,}", fixed(r.error)] for r in table.itertuples()]
    )
    caption = (
        f"Each feature's best split of the {rows_used}, with each branch's rows counted as "
        f"{'/'.join(data.class_names)}. Every branch predicts its majority.{rest}"
    )
    yield Table(
        "splits", ["Feature", "Branches", "Mistakes", "Error"], rows, table, caption, words=(0, 1)
    )
