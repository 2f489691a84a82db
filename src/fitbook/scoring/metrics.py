"""Every metric, computed for many weightings of the rows at once so that a bootstrap is quick.

An undefined score is NaN. A *lenient* score is 0 where only the model is to blame for that (it
never predicts a class), so that such a model can still be ranked.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fitbook.arrays import Array, known_mean, ratio
from fitbook.scoring.scored import Scored
from fitbook.spec.metrics import METRICS

CLIP = 1e-15


def applies(name: str, scored: Scored) -> bool:
    if name == "cost":
        return scored.costs is not None
    return METRICS[name].takes(scored.output)


def score(name: str, scored: Scored, *, lenient: bool = False) -> float:
    return float(scorer(name, scored, lenient=lenient)(np.ones((1, len(scored))))[0])


def scorer(name: str, scored: Scored, *, lenient: bool) -> Callable[[Array], Array]:
    """A function from weightings (one in each row, with a column for each case) to scores."""
    if not applies(name, scored):
        return lambda weights: np.full(len(weights), np.nan)
    if METRICS[name].needs == "class" and name != "cost":
        return lambda weights: from_counts(name, confusions(scored, weights), scored, lenient)
    if METRICS[name].is_row_mean:
        losses = row_values(name, scored)
        return lambda weights: ratio(weights @ losses, weights.sum(axis=1))
    area = _auc if name == "auc" else _average_precision
    classes = range(scored.classes) if scored.positive is None else [scored.positive]
    ranked = [ranks(scored, k) for k in classes]
    return lambda weights: known_mean(
        np.column_stack([area(*by_rank(*each, weights)) for each in ranked])
    )


def row_values(name: str, scored: Scored) -> Array:
    """Each row's own score, for a metric that is their mean."""
    if name == "accuracy":
        return scored.right.astype(float)
    if name == "error":
        return 1.0 - scored.right
    if name == "cost":
        assert scored.costs is not None
        return np.asarray(scored.costs[np.arange(len(scored)), scored.predicted])
    return _log_losses(scored) if name == "log_loss" else _squared_errors(scored)


def perfect_score(name: str, scored: Scored) -> float:
    """What a model that knew the truth would score on these rows."""
    certain = np.eye(scored.classes)[scored.truth]
    return score(
        name, replace(scored, predicted=scored.truth, scores=certain, output="probability")
    )


def confusions(scored: Scored, weights: Array | None = None) -> Array:
    """Counts by weighting, truth and prediction."""
    weights = np.ones((1, len(scored))) if weights is None else weights
    cells = _totals(scored.truth * scored.classes + scored.predicted, scored.classes**2, weights)
    return cells.reshape(-1, scored.classes, scored.classes)


def from_counts(name: str, counts: Array, scored: Scored, lenient: bool) -> Array:
    """A metric of the predicted classes, for each of a stack of confusion matrices.

    Counts do not say which rows they hold, so the cost here is at each class's mean costs. `score`
    and `thresholds.scores_at` use each row's own.
    """
    size, actual, flagged = counts.sum(axis=(1, 2)), counts.sum(axis=2), counts.sum(axis=1)
    hits = np.einsum("nkk->nk", counts)
    beyond_chance = hits.sum(axis=1) * size - (actual * flagged).sum(axis=1)
    if name == "accuracy":
        return ratio(hits.sum(axis=1), size)
    if name == "error":
        return ratio(size - hits.sum(axis=1), size)
    if name == "kappa":
        return ratio(beyond_chance, size**2 - (actual * flagged).sum(axis=1))
    if name == "mcc":
        truths, guesses = size**2 - (actual**2).sum(axis=1), size**2 - (flagged**2).sum(axis=1)
        value = ratio(beyond_chance, np.sqrt(truths * guesses))
        return np.where(lenient & (truths > 0), np.nan_to_num(value), value)
    if name == "cost":
        assert scored.costs is not None
        members = np.eye(scored.classes)[scored.truth].T
        means = members @ scored.costs / np.maximum(members.sum(axis=1, keepdims=True), 1)
        return ratio((counts * means).sum(axis=(1, 2)), size)

    multiclass_balance = name == "balanced_accuracy" and scored.positive is None
    values = class_figures(counts)["recall" if multiclass_balance else name]
    if lenient and name in ("precision", "npv", "f1"):
        present = actual < size[:, None] if name == "npv" else actual > 0
        values = np.where(present, np.nan_to_num(values), np.nan)
    if scored.positive is not None:
        return values[:, scored.positive]
    return ratio(np.where(actual > 0, values, 0).sum(axis=1), (actual > 0).sum(axis=1))


def class_figures(counts: Array) -> dict[str, Array]:
    """caret's figures for each class against the rest, by matrix and class."""
    size, actual, flagged = counts.sum(axis=(1, 2))[:, None], counts.sum(axis=2), counts.sum(axis=1)
    hits = np.einsum("nkk->nk", counts)
    passed = size - actual - flagged + hits
    recall, precision = ratio(hits, actual), ratio(hits, flagged)
    specificity = ratio(passed, size - actual)
    # caret derives predictive values from sensitivity and specificity, so it needs both.
    both = ~np.isnan(recall + specificity)
    return {
        "sensitivity": recall,
        "specificity": specificity,
        "positive_predictive_value": np.where(both, precision, np.nan),
        "negative_predictive_value": np.where(both, ratio(passed, size - flagged), np.nan),
        "precision": precision,
        "recall": recall,
        "npv": ratio(passed, size - flagged),
        "f1": ratio(2 * precision * recall, precision + recall),
        "prevalence": ratio(actual, size),
        "detection_rate": ratio(hits, size),
        "detection_prevalence": ratio(flagged, size),
        "balanced_accuracy": (recall + specificity) / 2,
    }


def ranks(scored: Scored, of_class: int) -> tuple[Array, Array]:
    """Each row's rank among the distinct scores, 0 for the highest, and whether it is a hit."""
    return np.unique(-scored.scores[:, of_class], return_inverse=True)[1], scored.truth == of_class


def by_rank(rank: Array, hit: Array, weights: Array) -> tuple[Array, Array]:
    """The weight of the hits and of the other rows at each rank."""
    both = _totals(2 * rank + hit, 2 * (rank.max() + 1), weights)
    return both[:, 1::2], both[:, ::2]


def _totals(ids: Array, size: int, weights: Array) -> Array:
    spread = (ids + size * np.arange(len(weights))[:, None]).ravel()
    return np.bincount(spread, weights.ravel(), size * len(weights)).reshape(-1, size)


def _auc(hits: Array, others: Array) -> Array:
    above = hits.cumsum(axis=1) - hits / 2
    return ratio((above * others).sum(axis=1), hits.sum(axis=1) * others.sum(axis=1))


def _average_precision(hits: Array, others: Array) -> Array:
    precision = hits.cumsum(axis=1) / np.maximum((hits + others).cumsum(axis=1), CLIP)
    return ratio((precision * hits).sum(axis=1), hits.sum(axis=1))


def _log_losses(scored: Scored) -> Array:
    given = scored.scores[np.arange(len(scored)), scored.truth]
    return np.asarray(-np.log(np.clip(given, CLIP, 1 - CLIP)))


def _squared_errors(scored: Scored) -> Array:
    squares = (scored.scores - (scored.truth[:, None] == np.arange(scored.classes))) ** 2
    return np.asarray(
        squares.sum(axis=1) if scored.positive is None else squares[:, scored.positive]
    )
