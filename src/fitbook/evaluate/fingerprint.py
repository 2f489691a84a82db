"""Marks by which two reports can tell whether they scored the same rows."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.features import PREDICTS
from fitbook.dataset.records import Dataset
from fitbook.dataset.sheet import Cells, Text

MOST_COLUMNS = 15


def fingerprints(data: Dataset) -> dict[str, Any]:
    """For the test rows and for the rows of the folds, if there are any."""
    parts = {"test": data.test, "folds": data.train if data.folds else data.train[:0]}
    return {part: _fingerprint(data, rows) for part, rows in parts.items() if len(rows)}


def _fingerprint(data: Dataset, rows: Array) -> dict[str, Any]:
    """A column's mark is of its values with their classes, in any order of the rows."""
    labels = _hashed(Text(data.truth, list(data.labels)), rows)
    columns = [each for each in data.columns if each.reason != PREDICTS]
    columns.sort(key=lambda each: each.name != data.id_column)
    marks = {
        each.name: f"{pd.util.hash_array(_hashed(each.cells, rows) ^ labels).sum():016x}"
        for each in columns[:MOST_COLUMNS]
    }
    target = hashlib.sha256(labels.tobytes()).hexdigest()[:16]
    return {"rows": len(rows), "target": target, "id": data.id_column, "columns": marks}


def _hashed(cells: Cells, rows: Array) -> Array:
    if not isinstance(cells, Text):
        return np.asarray(pd.util.hash_array(cells[rows]))
    values = np.array([*cells.values, ""], dtype=object)
    return np.asarray(pd.util.hash_array(values, categorize=False)[cells.codes[rows]])
