"""Confusion heatmaps."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.blocks import Block, Figure
from fitbook.charts.heatmap import confusion_heatmap
from fitbook.fitting.study import Study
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


def show(study: Study, view: Confusion) -> Iterator[Block]:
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
    wrong = np.sum(list(counts.values()), axis=0) * (1 - np.eye(len(classes)))
    truth, said = np.unravel_index(wrong.argmax(), wrong.shape)
    caption = sentences(
        f"True against predicted class for {rows_phrase(study)}. Cells give the count and are "
        "shaded by its share of the row; those on the diagonal are right.",
        when(
            np.count_nonzero(wrong == wrong.max()) == 1,
            f"The commonest mistake is to call {class_phrase(study, int(truth))} rows "
            f"{class_phrase(study, int(said))}.",
        ),
        when(study.data.positive is not None, positive_phrase(study)),
    )
    data = by_model({name: cells.assign(rows=each.ravel()) for name, each in counts.items()})
    yield Figure("confusion", panels, data, caption, "A confusion matrix for each model.")
