"""What is found among the rows that score highest. Rows that tie share their places equally."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitbook.arrays import Array, ratio
from fitbook.evaluate.study import Study
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.intervals import share_interval
from fitbook.scoring.metrics import ranks
from fitbook.scoring.scored import Scored

DECILES = 10


@dataclass(frozen=True)
class TopRows:
    """The yield of acting on the top rows, with 95% intervals that take the cut as fixed."""

    rows: int  # The capacity, or all the rows if they are fewer.
    found: float  # Positives among them. It is a fraction where rows tie at the cut.
    positives: int  # Among all the rows.
    precision: float
    precision_low: float
    precision_high: float
    recall: float
    recall_low: float
    recall_high: float


def gains_table(scored: Scored) -> pd.DataFrame:
    """decile, rows, positives, lift and, down to that decile, share_found and cumulative_lift.

    Each decile is exactly a tenth of the rows, so a row on a boundary is shared.
    """
    assert scored.positive is not None
    rank, is_positive = ranks(scored, scored.positive)
    rows_above = np.append(0, np.bincount(rank).cumsum())
    positives_above = np.append(0, np.bincount(rank, is_positive).cumsum())
    shares = np.arange(1, DECILES + 1) / DECILES
    found = np.interp(shares * len(scored), rows_above, positives_above)
    positives = np.diff(found, prepend=0)
    return pd.DataFrame(
        {
            "decile": np.arange(1, DECILES + 1),
            "rows": len(scored) / DECILES,
            "positives": positives,
            "lift": ratio(positives * DECILES, found[-1]),
            "share_found": ratio(found, found[-1]),
            "cumulative_lift": ratio(found, found[-1] * shares),
        }
    )


def at_capacity(study: Study, name: str) -> TopRows | None:
    """None without a capacity, or if a private report would give away the class of a few rows."""
    capacity, scored = study.spec.decision.capacity, study.scored(name)
    if capacity is None:
        return None
    if study.spec.private and 0 < min(capacity, len(scored) - capacity) < LEAST_PRIVATE_ROWS:
        return None
    return top_rows(scored, capacity)


def top_rows(scored: Scored, capacity: int) -> TopRows:
    assert scored.positive is not None
    rank, is_positive = ranks(scored, scored.positive)
    tied = np.bincount(rank)
    places_left = capacity - (tied.cumsum() - tied)
    taken = np.clip(places_left / tied, 0, 1)[rank]
    return TopRows(
        min(capacity, len(scored)),
        round(float(taken @ is_positive), 9),  # Shares that add up to a whole number must give it.
        int(is_positive.sum()),
        *_weighted_share(is_positive, taken, scored.groups),
        *_weighted_share(taken, is_positive, scored.groups),
    )


def _weighted_share(
    hits: Array, weights: Array, groups: Array | None
) -> tuple[float, float, float]:
    """A share of rows that may count in part, and its interval."""
    share = float(np.minimum(ratio(hits @ weights, weights.sum()), 1))
    return share, *share_interval(hits, groups, weights)
