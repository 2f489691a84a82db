"""ROC, precision-recall and threshold curves, thinned for drawing."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.scoring.metrics import by_rank, ranks
from fitbook.scoring.scored import Scored
from fitbook.scoring.thresholds import counts_at, scores_at


def classes_drawn(scored: Scored) -> list[int]:
    """The positive class, or each class against the rest, where both sides have rows."""
    classes = range(scored.classes) if scored.positive is None else [scored.positive]
    return [k for k in classes if 0 < np.count_nonzero(scored.truth == k) < len(scored)]


def roc_curve(scored: Scored, of_class: int) -> tuple[Array, Array]:
    """False and true positive rates."""
    hits, others = (np.append(0, each) for each in _flagged(scored, of_class))
    return thinned(others / others[-1], hits / hits[-1], scored.classes)


def precision_recall_curve(scored: Scored, of_class: int) -> tuple[Array, Array]:
    """Recall and precision, as the steps whose area is the average precision."""
    hits, others = _flagged(scored, of_class)
    recall, precision = np.append(0, hits / hits[-1]), hits / (hits + others)
    return thinned(np.repeat(recall, 2)[1:-1], np.repeat(precision, 2), scored.classes)


def thinned(x: Array, y: Array, classes: int) -> tuple[Array, Array]:
    """A curve in the unit square, without the points that fall in the last one's pixel."""
    steps = 300 if classes <= 3 else 60  # Among many curves, fine detail cannot be seen.
    moved = np.diff((x * steps).round()) + 1j * np.diff((y * steps).round()) != 0
    kept = np.append(True, moved)
    kept[-1] = True
    x, y = x[kept], y[kept]
    bends = np.diff(x)[:-1] * np.diff(y)[1:] != np.diff(y)[:-1] * np.diff(x)[1:]
    kept = np.concatenate([[True], bends, [True]])[: len(x)]
    return x[kept], y[kept]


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


def _flagged(scored: Scored, of_class: int) -> tuple[Array, Array]:
    hits, others = by_rank(*ranks(scored, of_class), np.ones((1, len(scored))))
    return hits[0].cumsum(), others[0].cumsum()
