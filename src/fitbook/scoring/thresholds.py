"""What happens as the threshold moves."""

import numpy as np

from fitbook.arrays import Array
from fitbook.scoring.metrics import from_counts
from fitbook.scoring.scored import Scored
from fitbook.spec.metrics import METRICS


def classes_at(scores: Array, positive: int, threshold: float) -> Array:
    """Each row's class, of two. A row is positive when it scores above the threshold."""
    return np.where(scores[:, positive] > threshold, positive, 1 - positive)


def counts_at(scored: Scored, thresholds: Array) -> Array:
    """The confusion matrix at each threshold. It agrees with `classes_at`."""
    assert scored.positive is not None
    counts = np.zeros((len(thresholds), 2, 2))
    for truth in (0, 1):
        scores = np.sort(scored.scores[scored.truth == truth, scored.positive])
        passed = np.searchsorted(scores, thresholds, side="right")
        counts[:, truth, 1 - scored.positive] = passed
        counts[:, truth, scored.positive] = len(scores) - passed
    return counts


def scores_at(metric: str, scored: Scored, thresholds: Array, *, lenient: bool) -> Array:
    """A metric of the predicted classes at each threshold."""
    if metric != "cost":
        return from_counts(metric, counts_at(scored, thresholds), scored, lenient)
    assert scored.costs is not None and scored.positive is not None
    scores, if_flagged = scored.scores[:, scored.positive], scored.costs[:, scored.positive]
    order = np.argsort(scores)
    extra_if_passed = (scored.costs[:, 1 - scored.positive] - if_flagged)[order]
    passed = np.searchsorted(scores[order], thresholds, side="right")
    totals = if_flagged.sum() + np.append(0, extra_if_passed.cumsum())[passed]
    return np.asarray(totals / len(scored))


def threshold_goal(metric: str, has_costs: bool) -> str:
    """What a tuned threshold serves. Some metrics ignore it, or favour flagging all or none."""
    if has_costs:
        return "cost"
    one_sided = metric in ("precision", "recall", "specificity", "npv")
    return "balanced_accuracy" if one_sided or METRICS[metric].needs != "class" else metric


def best_threshold(scored: Scored, goal: str) -> float:
    """The best midpoint between neighbouring scores. Of equals, the nearest to 0.5 wins."""
    edges = np.unique([0, 1, *np.clip(scored.scores[:, scored.positive or 0], 0, 1)])
    thresholds = np.append(0.5, (edges[:-1] + edges[1:]) / 2)
    values = scores_at(goal, scored, thresholds, lenient=True)
    values = np.nan_to_num(values * METRICS[goal].sign, nan=-np.inf)
    best = thresholds[values >= values.max() - 1e-12 * max(abs(values.max()), 1)]
    return float(best[np.abs(best - 0.5).argmin()])
