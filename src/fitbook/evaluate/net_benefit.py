"""Decision curves (Vickers and Elkin, 2006)."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array, ratio
from fitbook.evaluate.curves import outcome_counts
from fitbook.scoring.scored import Scored

ROUND_ENDS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)


def threshold_grid(prevalence: float, in_use: float) -> Array:
    """From 0 to a round number past the threshold in use and five times the prevalence."""
    wanted = max(5 * prevalence, in_use)
    end = next((each for each in ROUND_ENDS if each >= wanted), 0.99)
    return np.linspace(0, end, 100 if end == 0.99 else 101).round(8)


def net_benefit_curve(scored: Scored, thresholds: Array) -> pd.DataFrame:
    """threshold, the four counts, and net_benefit, treat_all and treat_none for each row scored."""
    table = outcome_counts(scored, thresholds)
    odds = ratio(thresholds, 1 - thresholds)
    return table.assign(
        net_benefit=(table.true_positives - table.false_positives * odds) / len(scored),
        treat_all=treat_all(float(np.mean(scored.truth == scored.positive)), thresholds),
        treat_none=0.0,
    )


def treat_all(prevalence: float, thresholds: Array) -> Array:
    return prevalence - (1 - prevalence) * ratio(thresholds, 1 - thresholds)
