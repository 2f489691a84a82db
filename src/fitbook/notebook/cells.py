"""A notebook's own cells: the data, the models and their scores."""

import json
from typing import Any
from urllib.parse import quote

from fitbook.fitting.study import FittedStudy
from fitbook.notebook.models import class_order, model_source, variable
from fitbook.notebook.source import Source, literal
from fitbook.notebook.table import column_name, fold_columns, free_name, whole_table
from fitbook.publish.tables import csv_bytes, csv_cell
from fitbook.words import for_github

Cell = dict[str, Any]

READING = """\
import altair as alt
import pandas as pd

features = {features}
classes = {classes}  # Numbered from 0 in y.
data = pd.read_csv(
    {file},
    dtype={text},
    keep_default_na=False,
    na_values="",
)
train, test = data[data[{part}] == "train"], data[data[{part}] == "test"]
X_train, y_train = train[features], train[{target}].map(classes.index)
X_test, y_test = test[features], test[{target}].map(classes.index)
train.head()"""
SCORING = """\
from sklearn import metrics


def score_of(model, X, y):
    found = {{"accuracy": metrics.accuracy_score(y, model.predict(X))}}
    if hasattr(model, "predict_proba"):
        p, labels = model.predict_proba(X), range(len(classes))
        found["brier"] = metrics.brier_score_loss(y, p, labels=labels)
        found["log_loss"] = metrics.log_loss(y, p.clip(1e-15, 1 - 1e-15), labels=labels)
    return found


models = {models}
scores = pd.DataFrame(
    {{name: score_of(model, X_{part}, y_{part}) for name, model in models.items()}}
).T
print(scores.round(3))"""
FOLDS = """\
from sklearn.model_selection import PredefinedSplit, cross_validate

splits = [
    split for column in {columns} for split in PredefinedSplit(train[column]).split()
]
folds = pd.DataFrame({{
    name: pd.DataFrame(
        cross_validate(models[name], X_train, y_train, cv=splits, scoring=score_of)
    ).mean()
    for name in {names}
}}).T.filter(like="test_")
print(folds.round(3))"""
NOT_IN_FOLDS = (
    "A model that is tuned, calibrated or fitted to a sample is left out, as the report does that "
    "anew within each fold."
)
CHART = """\
alt.Chart(scores.reset_index(names="model")).mark_point(filled=True, size=90).encode(
    alt.X("accuracy:Q").scale(zero=False), alt.Y("model:N").sort("-x"), tooltip="accuracy:Q"
)"""


def notebook_files(
    study: FittedStudy, name: str, title: str, lesson: list[Cell], models: list[str]
) -> dict[str, bytes]:
    """The notebook and its data. `lesson` has a lesson's cells, which may define some `models`."""
    file = f"{name}-data.csv"
    defined = {"".join(cell["source"]).strip() for cell in lesson if cell["cell_type"] == "code"}
    cells = [
        _markdown(f"# {for_github(title)}"),
        _markdown(
            f"Keep [the data]({quote(file)}) beside this notebook. It holds the report's own split."
        ),
        _code(_reading(study, file)),
        *(cell for cell in lesson if cell["source"] not in (["#"], "#")),  # Quarto's title.
        _markdown("## The models and their scores"),
    ]
    for model in models:
        if model_source(study, model) not in defined:
            cells += [
                _markdown(f"### {for_github(study.label(model))}"),
                _code(model_source(study, model)),
            ]
    cells += _scoring(study, models)
    notebook = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return {f"{name}.ipynb": text.encode(), file: csv_bytes([whole_table(study.data)])}


def _reading(study: FittedStudy, file: str) -> str:
    data, source = study.data, Source()
    target = csv_cell(data.target)
    text = [target, *(column_name(each) for each in data.features if each.levels)]
    return READING.format(
        features=source.of([column_name(each) for each in data.features]),
        classes=source.of([csv_cell(data.labels[k]) for k in class_order(study)]),
        file=literal(file),
        text=source.of(dict.fromkeys(text, "object")).replace("\n", "\n    "),
        part=literal(free_name(data, "part")),
        target=literal(target),
    )


def _scoring(study: FittedStudy, models: list[str]) -> list[Cell]:
    data, source = study.data, Source()
    pairs = "".join(f"    {literal(name)}: {variable(study, name)},\n" for name in models)
    part, rows = ("test", "test") if len(data.test) else ("train", "training")
    cells = [
        _markdown(f"### Scores on the {rows} rows"),
        _code(SCORING.format(models=f"{{\n{pairs}}}", part=part)),
        _code(CHART),
    ]
    # What was tuned, sampled or calibrated is done anew in each of the report's folds.
    names = [
        name
        for name, run in study.runs.items()
        if not (run.chosen or run.final.settings.sample or run.final.settings.calibrate)
        and name != study.baseline
        and name in models
    ]
    if (columns := fold_columns(data)) and names:
        folds = FOLDS.format(columns=source.of(columns), names=source.of(names, 10**6))
        cells += [_markdown(f"### Means over the folds\n\n{NOT_IN_FOLDS}"), _code(folds)]
    return cells


def _markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _code(text: str) -> Cell:
    return {
        "cell_type": "code",
        "metadata": {},
        "source": text,
        "execution_count": None,
        "outputs": [],
    }
