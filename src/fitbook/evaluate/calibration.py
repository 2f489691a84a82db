"""Predicted probabilities against what happened, as tables."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.evaluate.scores import CALIBRATION, Scores
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.intervals import share_interval
from fitbook.scoring.scored import Scored

LEAST_IN_A_BIN = max(8, LEAST_PRIVATE_ROWS)


def calibration_bins(scored: Scored, bins: int | None) -> pd.DataFrame:
    """predicted, observed, low, high, rows, for bins of about equally many rows, the lowest first.

    Equal probabilities share a bin and no bin is thin, so there may be fewer than were asked for.
    Beyond two classes, the probability is that of the predicted class.
    """
    if scored.positive is None:
        probabilities, happened = scored.scores.max(axis=1), scored.right
    else:
        probabilities, happened = scored.scores[:, scored.positive], scored.truth == scored.positive
    order = np.argsort(probabilities)
    cuts = _cuts(probabilities, bins or (10 if len(scored) >= 300 else 5))
    records = []
    for rows in np.split(order, cuts):
        groups = None if scored.groups is None else scored.groups[rows]
        low, high = share_interval(happened[rows], groups)
        records.append((probabilities[rows].mean(), happened[rows].mean(), low, high, len(rows)))
    return pd.DataFrame(records, columns=["predicted", "observed", "low", "high", "rows"])


def calibration_scores(scores: dict[str, Scores]) -> pd.DataFrame:
    """A row for each model of two classes: its measures, and the faults that they show.

    `spread` is "extreme", "timid" or "backward" where the slope's interval leaves out 1. `level` is
    "high" or "low" where the intervals of the intercept and of observed over expected agree on
    it. Each is otherwise empty.
    """
    table = pd.DataFrame(
        {"model": name} | {key: own[key] for key in CALIBRATION} for name, own in scores.items()
    )
    low, high = table.calibration_slope_low, table.calibration_slope_high
    too_high = (table.calibration_intercept_high < 0) & (table.observed_over_expected_high < 1)
    too_low = (table.calibration_intercept_low > 0) & (table.observed_over_expected_low > 1)
    return table.assign(
        spread=np.select([high < 0, high < 1, low > 1], ["backward", "extreme", "timid"], ""),
        level=np.select([too_high, too_low], ["high", "low"], ""),
    )


def _cuts(probabilities: Array, bins: int) -> list[int]:
    """Where each bin but the first starts among the sorted rows."""
    ends = np.unique(probabilities, return_counts=True)[1].cumsum()
    cuts, start = [], 0
    for bins_left in range(bins, 1, -1):
        # A few distinct values get a bin each. Otherwise the bins left share the rows left.
        size = 0 if len(ends) <= bins else (len(probabilities) - start) // bins_left
        wanted = min(start + max(size, LEAST_IN_A_BIN), len(probabilities))
        start = int(ends[np.searchsorted(ends, wanted)])
        if len(probabilities) - start < LEAST_IN_A_BIN:
            break
        cuts.append(start)
    return cuts
