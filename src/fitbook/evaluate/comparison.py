"""Whether one model really beats another. docs/statistics.md gives the methods."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fitbook.arrays import known_mean
from fitbook.evaluate.scores import fold_scores
from fitbook.evaluate.study import Study
from fitbook.results_format import OPPOSITE, Outcome
from fitbook.scoring import paired
from fitbook.scoring.intervals import bootstrap
from fitbook.scoring.metrics import score

METHODS = {
    "mcnemar": "mid-p McNemar tests with Tango's intervals",
    "delong": "DeLong's tests",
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

    def flipped(self) -> "Comparison":
        return replace(
            self, a=self.b, b=self.a, difference=-self.difference, low=-self.high, high=-self.low,
            verdict=OPPOSITE[self.verdict],
        )  # fmt: skip


@dataclass(frozen=True)
class Standings:
    scores: dict[str, float]  # Of the models that have the metric, best first.
    method: str
    comparisons: list[Comparison]  # Every pair, in the spec's order.

    def between(self, a: str, b: str) -> Comparison:
        found = next(each for each in self.comparisons if {each.a, each.b} == {a, b})
        return found if found.a == a else found.flipped()

    def having(self, outcome: Outcome, against: str) -> list[str]:
        others = (name for name in self.scores if name != against)
        return [name for name in others if self.between(name, against).verdict == outcome]


def standings(study: Study) -> Standings:
    """Empty when no rows are held out."""
    metric, on = study.spec.metric, study.spec.compared_on
    if on is None:
        return Standings({}, "", [])
    if on == "folds":
        found = {
            n: float(known_mean(fold_scores(study, n, metric.name))) for n in study.predictions
        }
    else:
        found = {
            n: score(metric.name, study.scored(n, on), lenient=True) for n in study.predictions
        }
    found = {name: value for name, value in found.items() if not np.isnan(value)}
    method, test = _fold_test(study) if on == "folds" else _row_test(study, found)
    pairs = list(itertools.combinations(found, 2))
    results = [_with_fallback(study, a, b, test(a, b)) for a, b in pairs]
    comparisons = []
    for pair, result, adjusted in zip(
        pairs, results, paired.holm(np.array([r.p for r in results])), strict=True
    ):
        verdict: Outcome = "too_close"
        if adjusted < 0.05:
            verdict = "better" if result.difference * metric.sign > 0 else "worse"
        comparisons.append(
            Comparison(*pair, metric.name, **vars(result), p_adjusted=adjusted, verdict=verdict)
        )
    # On a tie, the baseline ranks first: nothing has beaten it.
    ranked = sorted(found, key=lambda n: (round(-metric.sign * found[n], 12), n != study.baseline))
    return Standings({name: found[name] for name in ranked}, method, comparisons)


Test = Callable[[str, str], paired.Difference]


def _fold_test(study: Study) -> tuple[str, Test]:
    metric, share = study.spec.metric.name, study.held_out_ratio
    scores = {name: fold_scores(study, name, metric) for name in study.predictions}
    return "corrected_t", lambda a, b: paired.corrected_t(scores[a] - scores[b], share)


def _row_test(study: Study, found: dict[str, float]) -> tuple[str, Test]:
    metric, data = study.spec.metric.name, study.data
    scored = {name: study.scored(name, "test") for name in found}
    if data.groups is None and metric == "accuracy":
        return "mcnemar", lambda a, b: paired.mcnemar(scored[a], scored[b])
    if data.groups is None and metric == "auc" and (positive := data.positive) is not None:
        return "delong", lambda a, b: paired.delong(scored[a], scored[b], positive)
    replicates, units = bootstrap(metric, scored, study.spec.seed) if found else ({}, 0)
    return (
        "bootstrap" if data.groups is None else "group_bootstrap",
        lambda a, b: paired.bootstrap_t(found[a] - found[b], replicates[a] - replicates[b], units),
    )


def _with_fallback(study: Study, a: str, b: str, result: paired.Difference) -> paired.Difference:
    """A gap with no spread (a perfect model against the baseline) is tested by a sign test."""
    if not np.isnan(result.p) or np.isnan(result.difference):
        return result
    first, second = (study.scored(name, study.spec.compared_on) for name in (a, b))
    leads = np.bincount(first.units, first.right * 1.0 - second.right)
    wins, losses = int((leads > 0).sum()), int((leads < 0).sum())
    agrees = (wins - losses) * result.difference * study.spec.metric.sign > 0
    return replace(result, p=paired.mid_p(wins, losses)) if agrees else result
