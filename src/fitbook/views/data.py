"""Class balance, and what happened to every row and column."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.dataset import sheet
from fitbook.dataset.features import PREDICTS
from fitbook.dataset.records import ColumnAccount
from fitbook.document import Block, Bullets, Table, Text
from fitbook.evaluate.characteristics import row_flow
from fitbook.evaluate.notes import CAUTIONS
from fitbook.evaluate.privacy import common_levels
from fitbook.findings import Findings
from fitbook.spec.views import Data
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.tables import first_rows
from fitbook.words import count, listing, percent, significant, when

MOST_NOTES_OF_A_KIND = 5
MOST_MAIN_COLUMNS = 15  # A longer table of columns goes to the appendix.


def show(study: Findings, view: Data) -> Iterator[Block]:
    data, split = study.data, study.spec.split
    if not len(data.train):
        held = ""
    elif data.time:
        start = data.time.show(data.time.values[data.test].min()) if len(data.test) else ""
        held = when(start, f"The test rows are those with {data.time.column} from {start} on.")
    elif split.test_file:
        held = f"The test rows are those of {split.test_source}."
    elif split.test_last:
        held = f"The last {len(data.test):,} are the test rows."
    else:
        whole = f"keeping {data.grouping} together" if data.grouping else "within each class"
        held = when(
            split.has_test, f"The {len(data.test):,} test rows were drawn at random, {whole}."
        )
    in_gap = len(data.truth) - len(data.train) - len(data.test)
    used = f"Of those, {len(data.truth):,} are used." if len(data.truth) < data.rows_read else ""
    if not used and not in_gap:
        used = "All are used."
    yield Text(
        sentences(
            f"{count(data.rows_read, 'row')} were read from {data.source}.",
            used,
            held,
        )
    )
    if notes := _notes(study):
        yield Bullets(notes)
    yield _classes(study)
    yield _columns(study)
    yield _flow(study)


def _notes(study: Findings) -> list[str]:
    elsewhere = (
        *CAUTIONS,
        "column-left-out",
        "shrunk-probabilities",
        "complete-rows",
        "metric-chosen",
    )
    kinds: dict[str, list[str]] = {}
    for note in study.notes:
        if note.code not in elsewhere:
            kinds.setdefault(note.code, []).append(note.message)
    return [bullet for messages in kinds.values() for bullet in _bullets(messages)]


def _bullets(messages: list[str]) -> list[str]:
    """A long run of notes of one kind would hide the other kinds, so its first stands for it."""
    if len(messages) <= MOST_NOTES_OF_A_KIND:
        return messages
    return [f"{messages[0]} There are {len(messages) - 1:,} more notes like this in results.json."]


def _flow(study: Findings) -> Table:
    table = row_flow(study.data)
    rows = [[step, f"{rows:,}"] for step, rows in table.itertuples(index=False)]
    return Table("flow", ["Step", "Rows"], rows, table, "The flow of rows.", is_detail=True)


def _classes(study: Findings) -> Table:
    data = study.data
    parts = {"Rows": slice(None)} | (
        {"Training": data.train, "Test": data.test} if len(data.test) and len(data.train) else {}
    )
    counts = {
        t: np.bincount(data.truth[rows], minlength=len(data.labels)) for t, rows in parts.items()
    }
    rows = [
        [
            name + when(name != label, f" ({label})") + when(k == data.positive, ", positive"),
            percent(counts["Rows"][k] / len(data.truth)),
            *(f"{each[k]:,}" for each in counts.values()),
        ]
        for k, (label, name) in enumerate(zip(data.labels, data.class_names, strict=True))
    ]
    table = pd.DataFrame({"class": data.labels} | {title.lower(): n for title, n in counts.items()})
    return Table(
        "classes", [data.target_label, "Share", *counts], rows, table, "Rows in each class."
    )


def _columns(study: Findings) -> Table:
    table = pd.DataFrame(_describe(column, study.spec.private) for column in study.data.columns)
    # If the table is cut short, the columns that were left out must still be seen.
    ordered = (
        table.sort_values("role", key=lambda r: r != "left out", kind="stable")
        if len(table) > 40
        else table
    )
    rows, rest = first_rows(
        [
            [r.column or "(no name)", r.role, f"{r.missing:,}", f"{r.distinct:,}", r.about]
            for r in ordered.itertuples()
        ],
        most=max(40, int((table.role == "left out").sum())),
    )
    used = f"{len(study.data.truth):,} rows used"
    caption = f"Every column but the target, over the {used} and before any filling.{rest}"
    if not study.spec.fitted_models:
        caption = f"Every column but the target, over the {used}.{rest}"
    header = ["Column", "Use", "Missing", "Distinct", "Values, or why left out"]
    return Table(
        "columns",
        header,
        rows,
        table,
        caption,
        words=(0, 1, 4),
        is_detail=len(rows) > MOST_MAIN_COLUMNS,
    )


def _describe(column: ColumnAccount, private: bool) -> dict[str, object]:
    cells = column.cells
    if isinstance(cells, sheet.Text):
        levels = common_levels(cells) if private else cells.values[:1000]
        distinct, about = len(cells.values), listing(levels, most=5)
    else:
        known = cells[~np.isnan(cells)]
        distinct, about = len(np.unique(known)), ""
        if not column.reason:
            low, high, mean = (
                significant(each) for each in (known.min(), known.max(), known.mean())
            )
            about = f"mean {mean}" if private else f"{low} to {high}, mean {mean}"
    return {
        "column": column.name,
        "role": "predictions" if column.reason == PREDICTS else column.role.replace("_", " "),
        "missing": column.missing,
        "distinct": distinct,
        "about": column.reason or about,
    }
