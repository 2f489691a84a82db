"""A file of predictions, matched to the test rows by their ids."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.files import read_sheet, with_distinct_names
from fitbook.dataset.ids import id_texts
from fitbook.dataset.own_predictions import is_long, unguarded, widened
from fitbook.dataset.sheet import Sheet
from fitbook.errors import InputError, SpecError
from fitbook.spec.schema import Read
from fitbook.words import count, listing, loose, match, quoted


def joined_sheet(path: Path, id_column: str, tested: Array, known: Array) -> Sheet:
    """The file's rows for the `tested` ids, in their order, without the id column.

    `known` has every id in the data, including those of training rows and of dropped rows.
    """
    try:
        sheet = with_distinct_names(read_sheet(path, Read(), id_column, {loose(id_column)}))
    except SpecError:
        raise InputError(
            f"{path.name}: has no column {quoted(id_column)}, by which its rows are matched."
        ) from None
    if is_long(sheet):
        sheet = widened(sheet)
    else:
        sheet = replace(sheet, columns=[unguarded(cells) for cells in sheet.columns])
    column = match(id_column, sheet.names) or 0
    ids = pd.Index(_as_spelled_in(known, id_texts(sheet.columns[column])), dtype=object)
    if (ids == "").any():
        row = sheet.rows[np.argmax(ids == "")]
        raise InputError(f"{sheet.source}: row {row} has no {id_column}.")
    faults = {
        "has more than one row for": ids[ids.duplicated()].unique(),
        "has predictions for ids that the data does not have, namely": ids[~ids.isin(known)],
        "has no prediction for these test rows:": tested[~pd.Index(tested, dtype=object).isin(ids)],
    }
    messages = [
        f"{sheet.source}: {fault} {listing(map(quoted, found[:5]))}"
        + (f" ({count(len(found), 'id')} in all)." if len(found) > 5 else ".")
        for fault, found in faults.items()
        if len(found)
    ]
    if messages:
        if len(ids[~ids.isin(known)].str.lstrip("0").intersection(_unpadded(tested))):
            messages.append("Some differ only in leading zeros, which a spreadsheet removes.")
        raise InputError("\n".join(messages))
    # A column with no name holds the row numbers that pandas and R write.
    others = [index for index, name in enumerate(sheet.names) if name and index != column]
    sheet = replace(
        sheet,
        names=[sheet.names[index] for index in others],
        columns=[sheet.columns[index] for index in others],
    )
    return sheet[ids.get_indexer(tested)]


def _as_spelled_in(known: Array, ids: Array) -> Array:
    """The ids, where one file writes all of its whole numbers as 1.0 and the other as 1."""
    ours, theirs = (all(each.endswith(".0") for each in side if each) for side in (known, ids))
    if ours == theirs:
        return ids
    if theirs:
        return np.array([each.removesuffix(".0") for each in ids], dtype=object)
    return np.array([f"{each}.0" if each.isdigit() else each for each in ids], dtype=object)


def _unpadded(ids: Array) -> list[str]:
    return [each.lstrip("0") for each in ids]
