"""Scores within the levels of one column."""

import itertools

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.records import MISSING_LEVEL
from fitbook.dataset.sheet import Cells, Text, as_text
from fitbook.dataset.spelling import label_value
from fitbook.evaluate.study import Study
from fitbook.limits import LEAST_PRIVATE_ROWS, SUBGROUPS
from fitbook.scoring.intervals import score_interval
from fitbook.scoring.metrics import score
from fitbook.words import significant


def subgroup_scores(study: Study, name: str, cells: Cells, metric: str) -> pd.DataFrame:
    """level, rows, score, low, high."""
    scored, found = study.scored(name), []
    text, is_cut = _levels(cells, scored.rows, study.spec.private)
    codes, names = text.codes, [*text.values, MISSING_LEVEL]
    for code in sorted(
        np.unique(codes),
        key=lambda c: (c < 0, c if is_cut else label_value(names[c]) or 0, names[c]),
    ):
        part = scored[codes == code]
        if study.spec.private and len(part) < LEAST_PRIVATE_ROWS:
            continue
        interval = score_interval(metric, part, study.spec.seed)
        found.append((names[code], len(part), score(metric, part), *interval))
    return pd.DataFrame(found, columns=["level", "rows", "score", "low", "high"])


def _levels(cells: Cells, rows: Array, private: bool) -> tuple[Text, bool]:
    """These rows' subgroups, and whether they are ranges of a number."""
    cells = cells[rows]
    if isinstance(cells, Text) or len(pd.unique(cells)) <= SUBGROUPS:
        return as_text(cells), False
    # A quartile can be one row's own value, so a private report gives fewer of its digits.
    quartiles, digits = np.nanquantile(cells, [0.25, 0.5, 0.75]), 2 if private else 3
    step = 10 ** (np.floor(np.log10(np.ptp(quartiles) or np.nanstd(cells))) - digits + 2)
    cuts = np.unique((quartiles / step).round() * step)
    texts = [significant(cut, 12) for cut in cuts]
    between = [f"{low} to under {high}" for low, high in itertools.pairwise(texts)]
    names = [f"under {texts[0]}", *between, f"{texts[-1]} or more"]
    return Text(np.where(np.isnan(cells), -1, np.digitize(cells, cuts)), names), True
