"""ROC, precision-recall and threshold curves."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fitbook.arrays import Array, ratio
from fitbook.evaluate.privacy import coarsely_ranked
from fitbook.scoring.metrics import by_rank, ranks
from fitbook.scoring.scored import Scored
from fitbook.scoring.thresholds import counts_at, scores_at


def classes_drawn(scored: Scored) -> list[int]:
    """The positive class, or each class against the rest, where both sides have rows."""
    classes = range(scored.classes) if scored.positive is None else [scored.positive]
    return [k for k in classes if 0 < np.count_nonzero(scored.truth == k) < len(scored)]


def ranking_curve(scored: Scored, of_class: int) -> pd.DataFrame:
    """threshold, false_positive_rate, recall and precision, from flagging no row to flagging all.

    As in scikit-learn, a point flags the rows that score its threshold or more. The first has an
    infinite threshold, and no precision.
    """
    counts = by_rank(*ranks(scored, of_class), np.ones((1, len(scored))))
    hits, others = (np.append(0, each[0].cumsum()) for each in counts)
    return pd.DataFrame(
        {
            "threshold": np.append(np.inf, np.unique(scored.scores[:, of_class])[::-1]),
            "false_positive_rate": others / others[-1],
            "recall": hits / hits[-1],
            "precision": ratio(hits, hits + others),
        }
    )


def coarse_ranking_curve(scored: Scored, of_class: int) -> pd.DataFrame:
    """For a private report: each step is several rows, and its threshold is a round number."""
    coarse = coarsely_ranked(scored, of_class)
    runs = pd.Series(scored.scores[:, of_class]).groupby(coarse.scores[:, of_class])
    thresholds = list(map(_roundest, runs.max().shift(fill_value=-np.inf), runs.min()))
    return ranking_curve(coarse, of_class).assign(threshold=[np.inf, *thresholds[::-1]])


def _roundest(above: float, at_most: float) -> float:
    candidates = (float(np.floor(at_most * 10.0**digits) / 10.0**digits) for digits in range(16))
    return next((each for each in candidates if above < each <= at_most), at_most)


def mean_curve(curves: Iterable[tuple[Array, Array]], *, steps: bool) -> tuple[Array, Array]:
    """The mean height of curves across the unit square, so that its area is their mean area.

    With `steps`, each height holds from the point before. Otherwise the points are joined.
    """
    grid = np.linspace(0, 1, 201)
    if steps:
        return grid[1:], np.mean([y[np.searchsorted(x, grid[1:])] for x, y in curves], axis=0)
    heights = np.mean([np.interp(grid, x, y) for x, y in curves], axis=0)
    return np.append(0, grid), np.append(0, heights)


def threshold_curve(scored: Scored, used: float) -> pd.DataFrame:
    """Counts, precision, recall and any cost, at every hundredth and at the threshold used."""
    thresholds = np.union1d(np.arange(101) / 100, used)
    metrics = ["precision", "recall"] if scored.costs is None else ["precision", "recall", "cost"]
    return outcome_counts(scored, thresholds).assign(
        **{name: scores_at(name, scored, thresholds, lenient=False) for name in metrics}
    )


def outcome_counts(scored: Scored, thresholds: Array) -> pd.DataFrame:
    """threshold, true_positives, false_positives, false_negatives, true_negatives."""
    assert scored.positive is not None
    yes, no = scored.positive, 1 - scored.positive
    counts = counts_at(scored, thresholds)
    cells = {"true_positives": (yes, yes), "false_positives": (no, yes),
             "false_negatives": (yes, no), "true_negatives": (no, no)}  # fmt: skip
    return pd.DataFrame(
        {"threshold": thresholds}
        | {name: counts[:, truth, said].astype(int) for name, (truth, said) in cells.items()}
    )
