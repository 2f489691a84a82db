"""Paired scores, fold by fold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.panel import panel_figure
from fitbook.charts.rows import paired_rows
from fitbook.document import Block, Text
from fitbook.evaluate.privacy import hides_folds
from fitbook.evaluate.scores import fold_scores
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Folds
from fitbook.views.common import able, by_model, folds_phrase
from fitbook.words import when


def show(study: Findings, view: Folds) -> Iterator[Block]:
    metric = study.spec.metric
    if not study.data.folds:
        yield Text("There are no folds to show.", "note")
        return
    if hides_folds(study):
        yield Text(
            f"The folds are not drawn: this report is private, and some have fewer than "
            f"{LEAST_PRIVATE_ROWS} rows.",
            "note",
        )
        return
    found = {name: fold_scores(study, name, metric.name) for name in study.predictions}
    names, lacking = able(
        study, view, lambda n: np.isfinite(found[n]).any(), f"{metric.phrase} in folds"
    )
    if names:
        scores = np.array([found[name] for name in names])
        folds = np.arange(scores.shape[1]) + 1
        yield panel_figure(
            "folds",
            [paired_rows([study.label(name) for name in names], scores, metric.label)],
            by_model({n: pd.DataFrame({"fold": folds, metric.name: found[n]}) for n in names}),
            f"{metric.label} in {folds_phrase(study)}. Each dot is one fold and the bar is the "
            "mean." + when(len(names) > 1, " A line joins the models' scores on the same rows."),
            f"Each model's {metric.phrase} in each fold.",
        )
    yield from lacking
