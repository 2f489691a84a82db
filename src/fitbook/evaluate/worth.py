"""The total cost of following a model, against acting on nobody and on everybody."""

from dataclasses import dataclass, replace

import numpy as np

from fitbook.evaluate.study import Study
from fitbook.scoring.intervals import score_interval
from fitbook.scoring.metrics import row_values
from fitbook.scoring.paired import mean_t
from fitbook.scoring.scored import Scored


@dataclass(frozen=True)
class Total:
    """Sums over the rows that views show, with 95% intervals."""

    flagged: int
    cost: float
    cost_low: float
    cost_high: float
    saving: float  # Over the cheaper policy.
    saving_low: float
    saving_high: float


@dataclass(frozen=True)
class Totals:
    policies: dict[str, Total]  # Of acting on "nobody" and on "everybody".
    cheaper_policy: str  # On these rows.
    models: dict[str, Total]


def total_costs(study: Study, names: list[str]) -> Totals:
    """For a study with costs."""
    scored, positive = study.scored(study.baseline), study.data.positive
    assert positive is not None
    policies = {
        "nobody": replace(scored, predicted=np.full(len(scored), 1 - positive)),
        "everybody": replace(scored, predicted=np.full(len(scored), positive)),
    }
    cheaper = min(policies, key=lambda policy: row_values("cost", policies[policy]).sum())
    return Totals(
        {policy: _total(study, each, policies[cheaper], 1) for policy, each in policies.items()},
        cheaper,
        {n: _total(study, study.scored(n), policies[cheaper], _widening(study)) for n in names},
    )


def _widening(study: Study) -> float:
    """Folds share training rows, so the plain interval is too short (Nadeau and Bengio, 2003)."""
    if study.shown_part != "folds":
        return 1
    return float(np.sqrt(1 + study.folds_per_repeat * study.held_out_ratio))


def _total(study: Study, scored: Scored, policy: Scored, widening: float) -> Total:
    def with_interval(total: float, low: float, high: float) -> tuple[float, float, float]:
        reach = widening * len(scored) * (high - low) / 2
        return total, total - reach, total + reach

    costs = row_values("cost", scored)
    savings = row_values("cost", policy) - costs
    paired = mean_t(savings, scored.groups)
    return Total(
        int(np.count_nonzero(scored.predicted == scored.positive)),
        *with_interval(float(costs.sum()), *score_interval("cost", scored, study.spec.seed)),
        *with_interval(float(savings.sum()), paired.low, paired.high),
    )
