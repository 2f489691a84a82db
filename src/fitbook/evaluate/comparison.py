"""Every pair of models on the same rows. docs/statistics.md gives the methods."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbook.arrays import known_mean
from fitbook.evaluate.scores import fold_scores, scoring_folds
from fitbook.evaluate.study import Study
from fitbook.results_format import Outcome, flipped
from fitbook.scoring import paired
from fitbook.scoring.intervals import bootstrap, placements
from fitbook.scoring.metrics import row_values, score
from fitbook.spec.metrics import METRICS, Metric

Rows = Literal["test", "folds"]
Test = Callable[[str, str], paired.Difference]

METHODS = {
    "mcnemar": "McNemar's tests with Tango's intervals",
    "delong": "DeLong's tests",
    "t": "paired t-tests of the rows",
    "group_t": "paired t-tests of the groups",
    "bootstrap": "a paired bootstrap of the rows",
    "group_bootstrap": "a paired bootstrap of the groups",
    "corrected_t": "Nadeau and Bengio's corrected t-tests",
}


@dataclass(frozen=True)
class Comparison:
    """The difference is a minus b, and the verdict is about a."""

    a: str
    b: str
    metric: str
    difference: float
    low: float
    high: float
    p: float
    p_adjusted: float
    verdict: Outcome


@dataclass(frozen=True)
class Standings:
    metric: Metric
    scores: dict[str, float]  # Of the models that have the metric, best first.
    method: str
    tail: float  # The chance left out on each side of an interval.
    comparisons: list[Comparison]  # Every pair, in the spec's order.

    def between(self, a: str, b: str) -> Comparison:
        found = next(each for each in self.comparisons if {each.a, each.b} == {a, b})
        return found if found.a == a else Comparison(**flipped(vars(found)))

    def lead(self, a: str, b: str) -> tuple[float, float, float]:
        """How much better a is than b, whichever way the metric runs, and the interval's ends."""
        found = self.between(a, b) if self.metric.sign > 0 else self.between(b, a)
        return found.difference, found.low, found.high

    def having(self, outcome: Outcome, against: str) -> list[str]:
        others = (name for name in self.scores if name != against)
        return [name for name in others if self.between(name, against).verdict == outcome]


def standings(study: Study) -> Standings:
    """On the deciding metric and rows. Empty when no rows are held out."""
    if study.spec.compared_on is None:
        return Standings(study.spec.metric, {}, "", 0.025, [])
    return compare_models(study, study.spec.metric, study.spec.compared_on)


def compare_models(study: Study, metric: Metric, on: Rows, against: str | None = None) -> Standings:
    """Every pair or, to save time, only the pairs with one model."""
    scores = _scores(study, metric.name, on)
    rivals = [name for name in scores if name not in (study.baseline, study.spec.compare.reference)]
    challenges = len(rivals) if study.spec.compare.reference else len(rivals) - 1
    tail = 0.05 / max(challenges, 2)
    method, test = _test(study, metric.name, on, scores, tail)
    comparisons = []
    for a, b in itertools.combinations(scores, 2):
        if against not in (None, a, b):
            continue
        found = test(a, b)
        if np.isnan(found.p) and not np.isnan(found.difference):
            found = _by_signs(study, (a, b), on, found.difference, metric.sign, tail)
        verdict: Outcome = "too_close"
        if found.low > 0 or found.high < 0:
            verdict = "better" if found.difference * metric.sign > 0 else "worse"
        adjusted = float(np.minimum(found.p * 0.025 / tail, 1))
        comparisons.append(
            Comparison(a, b, metric.name, **vars(found), p_adjusted=adjusted, verdict=verdict)
        )
    # A tie goes to the simpler model, and the baseline is the simplest of all.
    order = sorted(scores, key=lambda n: (round(-metric.sign * scores[n], 12), study.complexity(n)))
    return Standings(metric, {name: scores[name] for name in order}, method, tail, comparisons)


def _scores(study: Study, metric: str, on: Rows) -> dict[str, float]:
    if on == "folds":
        found = {n: float(known_mean(fold_scores(study, n, metric))) for n in study.predictions}
    else:
        found = {n: score(metric, study.scored(n, on), lenient=True) for n in study.predictions}
    return {name: value for name, value in found.items() if not np.isnan(value)}


def _test(
    study: Study, metric: str, on: Rows, scores: dict[str, float], tail: float
) -> tuple[str, Test]:
    if on == "folds":
        by_fold = {name: fold_scores(study, name, metric) for name in scores}
        ratio = scoring_folds(study, study.baseline, metric)[1]
        return "corrected_t", lambda a, b: paired.corrected_t(by_fold[a] - by_fold[b], ratio, tail)
    data, scored = study.data, {name: study.scored(name, "test") for name in scores}
    groups = None if data.groups is None else data.groups[data.test]
    prefix = "" if groups is None else "group_"
    if groups is None and metric == "accuracy":
        return "mcnemar", lambda a, b: paired.mcnemar(scored[a], scored[b], tail)
    if groups is None and metric == "error":
        return "mcnemar", lambda a, b: paired.mcnemar(scored[b], scored[a], tail)
    if groups is None and metric == "auc" and (positive := data.positive) is not None:
        placed = {name: placements(each, positive) for name, each in scored.items()}
        return "delong", lambda a, b: paired.delong(placed[a], placed[b], tail)
    if METRICS[metric].is_row_mean:
        values = {name: row_values(metric, each) for name, each in scored.items()}
        return f"{prefix}t", lambda a, b: paired.mean_t(values[a] - values[b], groups, tail)
    replicates, units = bootstrap(metric, scored, study.spec.seed) if scored else ({}, 0)
    return f"{prefix}bootstrap", lambda a, b: paired.bootstrap_t(
        scores[a] - scores[b], replicates[a] - replicates[b], units, tail
    )


def _by_signs(
    study: Study, pair: tuple[str, str], on: Rows, difference: float, sign: int, tail: float
) -> paired.Difference:
    """For a gap with no spread, such as a perfect model's over the baseline."""
    first, second = (study.scored(name, on) for name in pair)
    leads = np.bincount(first.units, first.right * 1.0 - second.right) * np.sign(difference) * sign
    return paired.sign_test(difference, int((leads > 0).sum()), int((leads < 0).sum()), tail)
