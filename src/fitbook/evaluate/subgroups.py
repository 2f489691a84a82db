"""Scores within the levels of one column."""

import numpy as np
import pandas as pd

from fitbook.dataset.records import MISSING_LEVEL
from fitbook.dataset.sheet import Cells, as_text
from fitbook.dataset.spelling import label_value
from fitbook.evaluate.study import Study
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.intervals import score_interval
from fitbook.scoring.metrics import score


def subgroup_scores(study: Study, name: str, cells: Cells, metric: str) -> pd.DataFrame:
    """level, rows, score, low, high."""
    text, scored, found = as_text(cells), study.scored(name), []
    codes, names = text.codes[scored.rows], [*text.values, MISSING_LEVEL]
    for code in sorted(
        np.unique(codes), key=lambda c: (c < 0, label_value(names[c]) or 0, names[c])
    ):
        part = scored[codes == code]
        if study.spec.private and len(part) < LEAST_PRIVATE_ROWS:
            continue
        interval = score_interval(metric, part, study.spec.seed)
        found.append((names[code], len(part), score(metric, part), *interval))
    return pd.DataFrame(found, columns=["level", "rows", "score", "low", "high"])
