"""Confusion heatmaps."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.heatmap import confusion_heatmap
from fitbook.charts.panel import panel_figure
from fitbook.document import Block
from fitbook.findings import Findings
from fitbook.scoring.metrics import confusions
from fitbook.scoring.thresholds import classes_at
from fitbook.spec.views import Confusion
from fitbook.views.common import (
    by_model,
    chosen,
    class_phrase,
    positive_phrase,
    rows_phrase,
    sentences,
)
from fitbook.words import count, listing, significant


def show(study: Findings, view: Confusion) -> Iterator[Block]:
    classes = study.data.class_names
    counts = {name: confusions(study.scored(name))[0].astype(int) for name in chosen(study, view)}
    panels = [
        confusion_heatmap(each, classes, study.label(name), _subtitle(study, name, each))
        for name, each in counts.items()
    ]
    cells = pd.MultiIndex.from_product([classes, classes], names=["truth", "predicted"]).to_frame(
        False
    )
    caption = sentences(
        f"True against predicted class for {rows_phrase(study)}. Cells give the count and are "
        "shaded by its share of the row; those on the diagonal are right.",
        _commonest_mistake(study, list(counts.values())),
        _rule(study, counts),
    )
    data = by_model({name: cells.assign(rows=each.ravel()) for name, each in counts.items()})
    yield panel_figure("confusion", panels, data, caption, "A confusion matrix for each model.")


def _subtitle(study: Findings, name: str, counts: Array) -> str:
    scored, threshold = study.scored(name), study.predictions[name].threshold
    if scored.positive is None:
        return count(counts.sum() - np.trace(counts), "mistake")
    if threshold is None or scored.output == "label":
        return "no threshold"
    if (classes_at(scored.scores, scored.positive, threshold) == scored.predicted).all():
        return f"threshold {significant(threshold, 3)}"
    return "threshold by fold" if study.shown_part == "folds" else "its own classes"


def _rule(study: Findings, counts: dict[str, Array]) -> Iterator[str]:
    """For two classes, whose panels give the threshold in place of the mistakes."""
    if study.data.positive is None:
        return
    mistakes = [f"{each.sum() - np.trace(each):,}" for each in counts.values()]
    if len(mistakes) > 1:
        yield f"In order, the models make {listing(mistakes, most=len(mistakes))} mistakes."
    else:
        yield f"The model makes {mistakes[0]} {'mistake' if mistakes == ['1'] else 'mistakes'}."
    yield positive_phrase(study)
    yield "A row is called positive when it scores above the threshold."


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
