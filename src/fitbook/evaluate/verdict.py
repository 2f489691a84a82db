"""Which model to use: multiple comparisons with the best (Edwards and Hsu, 1983)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbook.evaluate.comparison import Standings
from fitbook.evaluate.study import Study
from fitbook.results_format import SIGN_OFFS, SignOffOutcome
from fitbook.scoring.metrics import perfect_score

Standing = Literal["best", "close_enough", "best_bet", "none_useful"]
MARGIN_SHARE = 0.02  # Of the baseline's loss.


@dataclass(frozen=True)
class SignOff:
    """Each challenger against the reference."""

    reference: str
    challenger: str  # The one with the best outcome.
    outcomes: dict[str, SignOffOutcome]

    @property
    def outcome(self) -> SignOffOutcome:
        return self.outcomes[self.challenger]


@dataclass(frozen=True)
class Verdict:
    standing: Standing
    leader: str  # It has the best score, the baseline apart.
    choice: str  # The recommended model or, if none is useful, the leader.
    ruled_out: list[str]
    bounds: dict[str, float]  # How far each may be behind the best. Infinite if that is unknown.
    margin: float
    rows_needed: int | None
    sign_off: SignOff | None

    @property
    def recommended(self) -> str | None:
        return None if self.standing == "none_useful" else self.choice


def decide(study: Study, table: Standings) -> Verdict | None:
    """None if there is no model to set against the baseline."""
    rivals = [name for name in table.scores if name != study.baseline]
    if not rivals or study.baseline not in table.scores:
        return None
    margin, leader = _margin(study, table), rivals[0]
    ruled_out = [name for name in rivals if set(table.having("better", name)) & set(rivals)]
    contenders = [name for name in rivals if name not in ruled_out]
    bounds = {name: _bound(table, name, contenders) for name in rivals}
    useful = table.having("better", study.baseline)
    near = [name for name in useful if bounds[name] <= margin]
    choice = min([leader, *near], key=study.complexity) if leader in useful else leader
    standing: Standing
    if leader not in useful:
        standing = "none_useful"
    elif contenders == [choice]:
        standing = "best"
    elif bounds[choice] <= margin:
        standing = "close_enough"
    else:
        standing = "best_bet"
    rows = (
        _rows_needed(study, table, choice, contenders, margin) if standing == "best_bet" else None
    )
    sign_off = _sign_off(study, table, margin)
    return Verdict(standing, leader, choice, ruled_out, bounds, margin, rows, sign_off)


def compared_rows(study: Study) -> int:
    data = study.data
    return len(data.train if study.spec.compared_on == "folds" else data.test)


def _margin(study: Study, table: Standings) -> float:
    if study.spec.compare.margin is not None:
        return study.spec.compare.margin
    perfect = perfect_score(table.metric.name, study.scored(study.baseline, study.spec.compared_on))
    return MARGIN_SHARE * abs(perfect - table.scores[study.baseline])


def _bound(table: Standings, name: str, contenders: list[str]) -> float:
    leads = [table.lead(other, name)[2] for other in contenders if other != name]
    lowest, highest = table.metric.limits
    possible = np.minimum([0.0, *leads], highest - lowest)
    return float(np.nan_to_num(possible, nan=np.inf, posinf=np.inf).max())


def _rows_needed(
    study: Study, table: Standings, choice: str, contenders: list[str], margin: float
) -> int | None:
    """About the rows at which the interval behind the bound would reach only the margin."""
    others = [name for name in contenders if name != choice]
    lead, _, high = max((table.lead(other, choice) for other in others), key=lambda each: each[2])
    if not margin or not np.isfinite(high):
        return None
    rows = compared_rows(study) * ((high - lead) / margin) ** 2
    step = 10 ** max(int(np.log10(rows)) - 1, 0)
    return int(np.ceil(rows / step) * step)


def _sign_off(study: Study, table: Standings, margin: float) -> SignOff | None:
    reference = study.spec.compare.reference
    challengers = [name for name in table.scores if name not in (reference, study.baseline)]
    if reference not in table.scores or reference is None or not challengers:
        return None
    outcomes: dict[str, SignOffOutcome] = {}
    for name in challengers:
        _, low, high = table.lead(name, reference)
        if low > 0:
            outcomes[name] = "better"
        elif low >= -margin:
            outcomes[name] = "no_worse"
        else:
            outcomes[name] = "worse" if high < 0 else "undecided"
    return SignOff(reference, min(outcomes, key=lambda n: SIGN_OFFS.index(outcomes[n])), outcomes)
