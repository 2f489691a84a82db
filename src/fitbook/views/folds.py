"""Paired scores, fold by fold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.folds import folds_chart
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.privacy import hides_folds
from fitbook.evaluate.scores import fold_scores
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Folds
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import folds_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled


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
        folds = np.arange(len(found[names[0]])) + 1
        data = by_model({n: pd.DataFrame({"fold": folds, metric.name: found[n]}) for n in names})
        scores = labelled(study, data).rename(columns={metric.name: "score"})
        caption = [
            f"{metric.label} in {folds_phrase(study)}.",
            "Each dot is one fold and the bar is the mean.",
        ]
        if len(names) > 1:
            caption.append("A line joins the models' scores on the same rows.")
        yield Figure(
            "folds",
            folds_chart(scores, look_of(study), metric.label),
            data,
            sentences(caption),
            f"Each model's {metric.phrase} in each fold.",
        )
    yield from lacking
