"""Scores and class shares in each period of the time that orders the split."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.evaluate.study import Part, Study
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.intervals import score_interval, share_interval
from fitbook.scoring.metrics import score

KEYS = ["order", "period", "part", "rows"]


def period_scores(study: Study, name: str, metric: str) -> pd.DataFrame:
    """order, period, part, rows, score, low, high. A model made elsewhere has no folds."""
    found = []
    scored = {part: study.scored(name, part) for part in study.parts(name) if part != "train"}
    for key, part, rows in _periods(study):
        if part in scored:
            within = scored[part][np.isin(scored[part].rows, rows)]
            interval = score_interval(metric, within, study.spec.seed)
            found.append((*key, score(metric, within), *interval))
    return pd.DataFrame(found, columns=[*KEYS, "score", "low", "high"])


def period_shares(study: Study) -> pd.DataFrame:
    """order, period, part, rows, class, share, low, high: of the positive class, or of each."""
    data, found = study.data, []
    classes = range(len(data.labels)) if data.positive is None else [data.positive]
    for key, _, rows in _periods(study):
        groups = None if data.groups is None else data.groups[rows]
        for of_class in classes:
            hits = data.truth[rows] == of_class
            found.append((*key, data.labels[of_class], hits.mean(), *share_interval(hits, groups)))
    return pd.DataFrame(found, columns=[*KEYS, "class", "share", "low", "high"])


def _periods(study: Study) -> Iterator[tuple[tuple[Any, ...], Part, Array]]:
    """The `KEYS`, part and held-out rows of each period, in order.

    Out-of-fold rows and test rows are never pooled, so a period that has both comes twice.
    """
    data = study.data
    assert data.time is not None
    rows = np.concatenate([*(fold.held_out for fold in data.folds), data.test])
    is_test = np.isin(rows, data.test)
    indices, names = data.time.periods(rows)
    parts: dict[Part, Array] = {"folds": ~is_test, "test": is_test}
    least = LEAST_PRIVATE_ROWS if study.spec.private else 1
    order = 0
    for index, period in enumerate(names):
        cells = {part: rows[is_part & (indices == index)] for part, is_part in parts.items()}
        shown = {part: within for part, within in cells.items() if len(within) >= least}
        for part, within in shown.items():
            yield (order, period, part, len(within)), part, within
        order += bool(shown)
