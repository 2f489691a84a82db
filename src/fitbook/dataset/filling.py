"""The value that stands in for a gap."""

import numpy as np

from fitbook.arrays import Array


def fill_value(rule: str | float, is_category: bool, column: Array) -> float:
    """What a feature's rule for gaps makes of its training values. 0 if all are gaps."""
    if not isinstance(rule, str):
        return rule
    known = column[~np.isnan(column)]
    if not len(known):
        return 0.0
    if rule == "mean":
        return float(known.mean())
    if is_category:
        return float(np.bincount(known.astype(int)).argmax())
    if rule == "most_common":
        values, counts = np.unique(known, return_counts=True)
        return float(values[counts.argmax()])
    known.partition(half := len(known) // 2)  # Several times as quick as np.median.
    return float(known[half] if len(known) % 2 else (known[:half].max() + known[half]) / 2)


def typical_value(is_category: bool, column: Array) -> float:
    """The median, or the commonest level."""
    return fill_value("median", is_category, column)
