"""Predictions row by row, as predictions.csv has them."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.resamples import Resample
from fitbook.evaluate.study import Study
from fitbook.spec.models import Output

PREDICTION_COLUMNS = ("model", "part", "truth", "predicted", "fold")


def prediction_tables(study: Study) -> Iterator[pd.DataFrame]:
    """The long table of predictions, a model and a part at a time."""
    data, labels = study.data, study.data.labels
    outputs = {each.output for each in study.predictions.values()}
    blank = dict.fromkeys((f"p_{label}" for label in labels), np.nan)
    if outputs & {"share", "margin"}:
        blank |= dict.fromkeys((f"score_{label}" for label in labels), np.nan)
    for name, own in study.predictions.items():
        folds = [("fold", fold, number) for number, fold in enumerate(own.folds, 1)]
        for part, scored, fold in [("test", own.test, None), ("train", own.train, None), *folds]:
            if scored is None:
                continue
            same = np.zeros(len(scored), dtype=np.int8)
            yield pd.DataFrame(
                {
                    "model": pd.Categorical.from_codes(same, [name]),
                    "part": pd.Categorical.from_codes(same, [part]),
                    **row_names(study, scored.rows),
                    "truth": pd.Categorical.from_codes(scored.truth, labels),
                    "predicted": pd.Categorical.from_codes(scored.predicted, labels),
                    **(blank | score_columns(data.labels, scored.scores, own.output)),
                    "fold": same + float(fold or np.nan),
                }
            )


def split_tables(study: Study) -> Iterator[pd.DataFrame]:
    """splits.csv, a resample and a role at a time: the test split, then each fold."""
    data = study.data
    resamples = {"test": Resample(data.train, data.test)} if len(data.test) else {}
    resamples |= {f"fold {number}": fold for number, fold in enumerate(data.folds, 1)}
    for name, resample in resamples.items():
        for role, rows in (("train", resample.train), ("held_out", resample.held_out)):
            if len(rows):
                names = row_names(study, rows, ("resample", "role"))
                yield pd.DataFrame(names | {"resample": name, "role": role})


def row_names(
    study: Study, rows: Array, beside: Sequence[str] = PREDICTION_COLUMNS
) -> dict[str, Any]:
    """The columns that name these rows: their numbers, in which file, and any ids.

    The ids are under "id" if their own name is one of the columns `beside` them.
    """
    data, split = study.data, study.spec.split
    names: dict[str, Any] = {"row": data.rows[rows]}
    if split.test_file:
        files = [PurePath(study.spec.data).name, split.test_source]
        files = files if files[0] != files[1] else ["data", "test_file"]
        names["file"] = pd.Categorical.from_codes(data.from_test_file[rows] * 1, files)
    if data.id_column and data.ids is not None:
        taken = data.id_column in (*names, *beside)
        names["id" if taken else data.id_column] = data.ids[rows]
    return names


def score_columns(labels: Sequence[str], scores: Array, output: Output) -> dict[str, Any]:
    """`p_LABEL` for probabilities, `score_LABEL` for other scores, and nothing for labels."""
    if output == "label":
        return {}
    prefix = "p" if output == "probability" else "score"
    return {f"{prefix}_{label}": scores[:, k] for k, label in enumerate(labels)}
