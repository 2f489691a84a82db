"""Rows that were copied, as by pasting or oversampling, and are not just alike by chance."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.identifiers import identify
from fitbook.dataset.sheet import Sheet, Text


def find_copies(sheet: Sheet) -> Array | None:
    """A number for each row, shared by its copies, or None if chance explains all that repeat."""
    compared = []
    for name, cells in zip(sheet.names, sheet.columns, strict=True):
        values = cells.codes if isinstance(cells, Text) else cells
        if any(len(pd.unique(part)) < len(part) for part in (values[:5000], values)):
            compared.append(values)
        elif (values != np.round(values)).any() or identify(name, cells) not in (
            None,
            "record numbers",
        ):
            return None  # A measurement or a name tells rows apart. A fresh row number does not.
    if not compared:
        return None
    keys = sum(_hashed(values, index) for index, values in enumerate(compared))
    patterns, distinct = pd.factorize(keys)
    # Fewer copies than this move a score by under half of its standard error.
    if len(patterns) - len(distinct) < len(patterns) ** 0.5 / 2:
        return None
    counts, first = np.bincount(patterns), np.unique(patterns, return_index=True)[1]
    if _counts_have_a_spike(counts) or _are_isolated(
        [values[first] for values in compared], distinct, counts
    ):
        return np.asarray(patterns)
    return None


def _hashed(values: Array, index: int) -> Array:
    """A column's share of its rows' keys. Keys are sums, so a column can be taken out again."""
    return np.asarray(pd.util.hash_array(pd.util.hash_array(values) + np.uint64(index + 1)))


def _counts_have_a_spike(counts: Array) -> bool:
    """Whether too many rows occur exactly k times, as when a table is pasted in k times.

    If rows are drawn independently from any distribution, k! times the expected number that
    occur k times is log-convex in k (Good, 1953).
    """
    seen = np.bincount(counts, minlength=counts.max() + 2)
    least, most = np.maximum(seen - 3 * seen**0.5, 0), seen + 3 * seen**0.5 + 3
    k = np.arange(2, len(seen) - 1)
    return bool((k * least[k] ** 2 > (k + 1) * most[k - 1] * most[k + 1]).any())


def _are_isolated(columns: list[Array], keys: Array, counts: Array) -> bool:
    """Whether the rows that repeat lack near misses, which chance would bring along with them.

    Each array has one entry for each different row.
    """
    repeated = counts > 1
    if repeated.mean() > 0.6 or repeated.sum() < 3:
        return False
    explained = np.zeros(len(keys), dtype=bool)
    for index, values in enumerate(columns):
        near = pd.factorize(keys - _hashed(values, index))[0]
        same = pd.factorize(values, use_na_sentinel=False)[0]
        expected = (np.bincount(near)[near] - 1) * np.bincount(same)[same] / len(keys)
        explained |= expected >= 0.05
    return bool(explained[repeated].mean() < 0.5)
