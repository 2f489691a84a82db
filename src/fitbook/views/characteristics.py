"""The features by class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fitbook.document import Block, Table, Text
from fitbook.evaluate.characteristics import characteristics
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Characteristics
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.tables import first_rows
from fitbook.words import NOT_APPLICABLE, count, percent, significant

MOST_CLASSES = 4


def show(study: Findings, view: Characteristics) -> Iterator[Block]:
    data, private = study.data, study.spec.private
    table, sizes = characteristics(data, private), np.bincount(data.truth)
    if table.empty:
        yield Text("There are too few rows to describe in a private report.", "note")
        return
    classes = np.sort(np.argsort(-sizes, kind="stable")[:MOST_CLASSES])
    digits = {name: _digits(own["mean"], own.sd) for name, own in table.groupby("feature")}
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for record in table.to_dict("records"):
        row = cells.setdefault((record["feature"], record["level"]), {})
        row[record["class"]] = _cell(record, private, digits[record["feature"]])
    rows, rest = first_rows(
        [
            [
                f"{feature}: {level}" if level else feature,
                *(row.get(data.class_names[k], NOT_APPLICABLE) for k in classes),
            ]
            for (feature, level), row in cells.items()
        ]
    )
    header = ["Feature", *(f"{data.class_names[k]}\n{count(sizes[k], 'row')}" for k in classes)]
    said = [f"All {count(len(data.truth), 'row')}, before any filling."]
    if private:
        said.append(
            "A number has its mean and standard deviation, and a level its count. Counts below "
            f"{LEAST_PRIVATE_ROWS} are pooled or left out, as this report is private."
        )
    else:
        said.append("A number has its median and quartiles, and a level its count and share.")
    if len(classes) < len(sizes):
        said.append(f"The {MOST_CLASSES} largest classes are shown.")
    yield Table("characteristics", header, rows, table, sentences(said, rest))


def _digits(means: pd.Series, sds: pd.Series) -> int:
    """Three, or more for a number that varies little for its size, such as a year."""
    size, spread = means.abs().max(), sds.max()
    if not (size > 0 and spread > 0):
        return 3
    return int(np.clip(np.floor(np.log10(size)) - np.floor(np.log10(spread)) + 2, 3, 7))


def _cell(record: dict[str, Any], private: bool, digits: int) -> str:
    if record["level"]:
        return f"{record['rows']:,} ({percent(record['share'], 0)})"
    mean, sd, q1, median, q3 = (
        significant(record[key], digits) for key in ("mean", "sd", "q1", "median", "q3")
    )
    return f"{mean} ({sd})" if private else f"{median} ({q1} to {q3})"
