"""Scores within the levels of one column."""

import numpy as np
import pandas as pd

from fitbook.analysis.comparison import bootstrap
from fitbook.dataset.records import MISSING_LEVEL
from fitbook.dataset.sheet import Cells, as_text
from fitbook.dataset.spelling import label_value
from fitbook.fitting.study import Study
from fitbook.scoring.intervals import auc_interval, clopper_pearson
from fitbook.scoring.metrics import score
from fitbook.scoring.paired import bootstrap_t
from fitbook.scoring.scored import Scored


def subgroup_scores(study: Study, name: str, cells: Cells, metric: str) -> pd.DataFrame:
    """level, rows, score, low, high."""
    text, scored, found = as_text(cells), study.scored(name), []
    codes, names = text.codes[scored.rows], [*text.values, MISSING_LEVEL]
    for code in sorted(
        np.unique(codes), key=lambda c: (c < 0, label_value(names[c]) or 0, names[c])
    ):
        part = scored[codes == code]
        found.append((names[code], len(part), *with_interval(study, part, metric)))
    return pd.DataFrame(found, columns=["level", "rows", "score", "low", "high"])


def with_interval(study: Study, scored: Scored, metric: str) -> tuple[float, float, float]:
    """A score and its 95% interval: exact for a share of rows, DeLong's, or by bootstrap."""
    value, yes = score(metric, scored), scored.positive
    if study.data.groups is None:
        among = {"accuracy": np.ones(len(scored), dtype=bool)}
        if yes is not None:
            among |= {"precision": scored.predicted == yes, "recall": scored.truth == yes,
                      "specificity": scored.truth != yes}  # fmt: skip
        if metric in among:
            return value, *clopper_pearson(scored.right[among[metric]].sum(), among[metric].sum())
        if metric == "auc" and yes is not None:
            return auc_interval(scored, yes)
    replicates, units = bootstrap(metric, {"": scored}, study.data.groups, study.spec.seed)
    found = bootstrap_t(value, replicates[""], units)
    least = -1 if metric in ("kappa", "mcc") else 0
    most = np.inf if metric in ("log_loss", "brier", "cost") else 1
    low, high = np.clip([found.low, found.high], least, most)
    return value, low, high
