"""The features described class by class, and the rows counted from the file to the split."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.records import MISSING_LEVEL, Dataset, Feature
from fitbook.limits import LEAST_PRIVATE_ROWS

MOST_LEVELS = 12
OTHER_LEVELS = "(other)"
COLUMNS = ["feature", "level", "class", "rows", "share", "mean", "sd", "q1", "median", "q3"]


def characteristics(data: Dataset, private: bool) -> pd.DataFrame:
    """A row for each number or level, and class, over all the rows used and before any filling.

    A private table has no quartiles, and pools or leaves out whatever rests on few rows.
    """
    members = [np.flatnonzero(data.truth == k) for k in range(len(data.labels))]
    records = []
    for feature, column in zip(data.features, data.values.T, strict=True):
        by_class = dict(zip(data.class_names, (column[rows] for rows in members), strict=True))
        describe = _category if feature.levels else _number
        records += [
            {"feature": feature.label} | each for each in describe(feature, by_class, private)
        ]
    return pd.DataFrame(records, columns=COLUMNS)


def row_flow(data: Dataset) -> pd.DataFrame:
    """step, rows: from those read to those that train and test."""
    steps = [("Read", data.rows_read)]
    steps += [(f"Dropped, with no {name}", rows) for name, rows in data.dropped.items()]
    if undrawn := data.rows_read - sum(data.dropped.values()) - len(data.truth):
        steps.append(("Not in the sample", undrawn))
    steps.append(("Used", len(data.truth)))
    between = len(data.truth) - len(data.train) - len(data.test)
    parts = {"Training": len(data.train), "In the gap of time": between, "Test": len(data.test)}
    return pd.DataFrame(
        steps + [each for each in parts.items() if each[1]], columns=["step", "rows"]
    )


def _number(
    feature: Feature, by_class: dict[str, Array], private: bool
) -> Iterator[dict[str, Any]]:
    for name, values in by_class.items():
        known = np.sort(values[~np.isnan(values)])  # The quartiles are then quick to find.
        if len(known) >= (LEAST_PRIVATE_ROWS if private else 1):
            sd = known.std(ddof=1) if len(known) > 1 else np.nan
            found = {"level": "", "class": name, "rows": len(known), "mean": known.mean(), "sd": sd}
            quartiles = np.full(3, np.nan) if private else np.quantile(known, [0.25, 0.5, 0.75])
            yield found | dict(zip(("q1", "median", "q3"), quartiles, strict=True))
    gaps = np.array([np.isnan(values).sum() for values in by_class.values()])
    if gaps.any() and not (private and _is_revealing(gaps)):
        yield from _counts(MISSING_LEVEL, gaps, by_class)


def _category(
    feature: Feature, by_class: dict[str, Array], private: bool
) -> Iterator[dict[str, Any]]:
    levels = np.array([*(feature.levels or ()), MISSING_LEVEL])
    codes = [np.nan_to_num(values, nan=len(levels) - 1).astype(int) for values in by_class.values()]
    counts = np.column_stack([np.bincount(each, minlength=len(levels)) for each in codes])
    shown = counts.sum(axis=1) > 0
    shown[np.argsort(-counts.sum(axis=1), kind="stable")[MOST_LEVELS:]] = False
    if private:
        shown &= ~np.array([_is_revealing(row) for row in counts])
        if _is_revealing(counts[~shown].sum(axis=0)):  # Subtraction would give it away.
            return
    for level, row in zip(levels[shown], counts[shown], strict=True):
        yield from _counts(str(level), row, by_class)
    if counts[~shown].any():
        yield from _counts(OTHER_LEVELS, counts[~shown].sum(axis=0), by_class)


def _counts(level: str, counts: Array, by_class: dict[str, Array]) -> Iterator[dict[str, Any]]:
    for (name, values), rows in zip(by_class.items(), counts.tolist(), strict=True):
        yield {"level": level, "class": name, "rows": rows, "share": rows / len(values)}


def _is_revealing(counts: Array) -> bool:
    return bool(((counts > 0) & (counts < LEAST_PRIVATE_ROWS)).any())
