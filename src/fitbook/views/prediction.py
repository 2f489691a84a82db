"""Each model's answer for one row."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.document import Block, Table, Text
from fitbook.explain.maps import typical_row
from fitbook.findings import Findings
from fitbook.spec.views import Prediction
from fitbook.views.shared.models import chosen
from fitbook.views.shared.phrases import sentences
from fitbook.words import fixed, listing, when

MOST_CLASSES = 6


def show(study: Findings, view: Prediction) -> Iterator[Block]:
    data, names = study.data, chosen(study, view)
    if view.given and not view.row:
        values, subject, truth = typical_row(study), "a new case", ""
    elif study.spec.private:
        yield Text(
            "A private report shows no row of the data. Use given, without row, for a new case.",
            "note",
        )
        return
    else:
        order = np.concatenate([data.test, data.train])
        index = order[np.argmax(data.rows[order] == view.row)]
        values = data.values[index]
        subject = f"row {data.rows[index]}, a {'test' if index in data.test else 'training'} row"
        subject += when(view.given, ", changed")
        truth = when(not view.given, f"Its true class is {data.class_names[data.truth[index]]}.")
    values = data.row_with(values, view.given)

    finals = [study.runs[name].final for name in names]
    scores = [final.scores(values[None]) for final in finals]
    said = [data.class_names[f.decider.decide(s)[0]] for f, s in zip(finals, scores, strict=True)]
    probabilities = np.vstack(
        [
            s if f.output == "probability" else s * np.nan
            for f, s in zip(finals, scores, strict=True)
        ]
    )
    shown = np.sort(np.argsort(-np.nansum(probabilities, axis=0), kind="stable")[:MOST_CLASSES])
    shown = shown[~np.isnan(probabilities[:, shown]).all(axis=0)]
    rows = [
        [study.label(name), predicted, *(fixed(None if np.isnan(p) else p) for p in row[shown])]
        for name, predicted, row in zip(names, said, probabilities, strict=True)
    ]
    used = sorted({index for name in names for index in data.inputs[name]})
    given = listing(
        f"{data.features[p].label} = {study.data.features[p].show(values[p])}" for p in used
    )
    caption = sentences(
        f"Predictions for {subject}{when(given, f', with {given}')}.",
        truth,
        when(
            np.isnan(probabilities[:, shown]).any(), "A dash marks a model with no probabilities."
        ),
    )
    table = pd.DataFrame(
        {"model": names, "predicted": said}
        | {f"p_{label}": probabilities[:, k] for k, label in enumerate(data.labels)}
    )
    header = ["Model", "Predicted", *(f"P({data.class_names[k]})" for k in shown)]
    yield Table("prediction", header, rows, table, caption, words=(0, 1))
