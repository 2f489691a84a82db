"""Confusion heatmaps."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.blocks import Block, Figure
from fitbook.charts.heatmap import confusion_heatmap
from fitbook.findings import Findings
from fitbook.scoring.metrics import confusions
from fitbook.spec.views import Confusion
from fitbook.views.common import (
    by_model,
    chosen,
    class_phrase,
    positive_phrase,
    rows_phrase,
    sentences,
)
from fitbook.words import count, when


def show(study: Findings, view: Confusion) -> Iterator[Block]:
    classes = study.data.class_names
    counts = {name: confusions(study.scored(name))[0].astype(int) for name in chosen(study, view)}
    panels = [
        confusion_heatmap(
            each, classes, study.label(name), count(each.sum() - np.trace(each), "mistake")
        )
        for name, each in counts.items()
    ]
    cells = pd.MultiIndex.from_product([classes, classes], names=["truth", "predicted"]).to_frame(
        False
    )
    caption = sentences(
        f"True against predicted class for {rows_phrase(study)}. Cells give the count and are "
        "shaded by its share of the row; those on the diagonal are right.",
        _commonest_mistake(study, list(counts.values())),
        when(study.data.positive is not None, positive_phrase(study)),
    )
    data = by_model({name: cells.assign(rows=each.ravel()) for name, each in counts.items()})
    yield Figure("confusion", panels, data, caption, "A confusion matrix for each model.")


def _commonest_mistake(study: Findings, matrices: list[Array]) -> str:
    """A sentence if the same mistake outnumbers every other in each panel."""
    found = set()
    for counts in matrices:
        wrong = counts - np.diag(np.diag(counts))
        found |= {(int(truth), int(said)) for truth, said in np.argwhere(wrong == wrong.max())}
    if len(found) > 1:
        return ""
    truth, said = (class_phrase(study, k) for k in found.pop())
    return f"The commonest mistake is to call {truth} rows {said}."
