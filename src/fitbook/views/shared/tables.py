"""The models' numbers as one table, for a chart or a page."""

from collections.abc import Sequence
from typing import TypeVar

import pandas as pd

from fitbook.findings import Findings

Row = TypeVar("Row")
MOST_TABLE_ROWS = 40


def labelled(study: Findings, table: pd.DataFrame) -> pd.DataFrame:
    """A table for a chart, whose column `model` has labels in place of names."""
    return table.assign(model=table.model.map({n: study.label(n) for n in study.predictions}))


def by_model(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The models' tables as one, under a first column of their names."""
    return pd.concat(tables, names=["model", None]).reset_index(level=0)


def first_rows(rows: Sequence[Row], most: int = MOST_TABLE_ROWS) -> tuple[Sequence[Row], str]:
    """As many rows as a page can use, and a sentence if that is not all."""
    rest = f" The first {most} of {len(rows):,} rows are shown; the CSV file has them all."
    return rows[:most], rest * (len(rows) > most)
