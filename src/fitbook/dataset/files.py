"""A data file of any supported type, or a DataFrame, as a `Sheet`."""

import itertools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset import workbooks
from fitbook.dataset.delimited import read_delimited
from fitbook.dataset.foreign import naming_format
from fitbook.dataset.frames import FRAME, as_pandas, from_frame
from fitbook.dataset.numbers import GAP_MARKS, PLAIN
from fitbook.dataset.sheet import Cells, Sheet, Text, gaps
from fitbook.dataset.text_files import read_utf8
from fitbook.dataset.typed_files import is_typed, read_typed
from fitbook.errors import InputError, Key
from fitbook.spec.schema import Read
from fitbook.words import listing, loose, match, quoted

APART = "it stands apart from the table, like a legend"

Marks = Mapping[str, Sequence[str]]  # For a gap, by the name of the one column that has them.


def read_sheet(
    data: Path | pd.DataFrame,
    read: Read,
    target: str,
    as_text: Collection[str] = (),
    marks: Marks | None = None,
    sheet_key: Key = ("read", "sheet"),
) -> Sheet:
    """The table, without its empty rows, and with every mark for "missing" made a gap."""
    if not isinstance(data, Path):
        sheet = from_frame(FRAME, as_pandas(data), read, as_text)
    elif is_typed(data):
        frame, notes = read_typed(data, read)
        sheet = replace(from_frame(data.name, frame, read, as_text), notes=tuple(notes))
    elif data.suffix.lower() in workbooks.SUFFIXES:
        sheet = workbooks.read_workbook(data, read, target, sheet_key)
    else:
        with naming_format(data):
            sheet = read_delimited(data.name, *read_utf8(data, read), read, target, as_text)
    filled = filled_rows(sheet)
    sheet = with_gaps(_with_legends(sheet, target), read, marks or {})
    return sheet if filled.all() else sheet[filled]


def with_distinct_names(sheet: Sheet, used: Collection[str | None] | None = None) -> Sheet:
    """Columns may share a name only if the spec uses none of them. By default it uses all."""
    names = Counter(filter(None, sheet.names))
    twice = [name for name, times in names.items() if times > 1]
    if needed := [name for name in twice if used is None or name in used]:
        raise InputError(
            f"{sheet.source}: has a duplicate header: {listing(map(quoted, needed))}. "
            "Give each column a name of its own, or list the others in features."
        )
    seen, distinct = Counter[str](), []
    for name in sheet.names:
        seen[name] += 1
        distinct.append(f"{name} (copy {seen[name]})" if name and seen[name] > 1 else name)
    return replace(sheet, names=distinct)


def filled_rows(sheet: Sheet) -> Array:
    """Which rows have anything in them. Raises `InputError` if none has."""
    filled = np.zeros(len(sheet.rows), dtype=bool)
    for cells in sheet.columns:
        if (filled := filled | ~gaps(cells)).all():
            break
    if not filled.any():
        raise InputError(f"{sheet.source}: has no rows under its header.")
    return filled


def _with_legends(sheet: Sheet, target: str) -> Sheet:
    """Marks the columns that an empty one parts from the target's, and that stop far short."""
    is_spacer = [
        not n and bool(gaps(c).all()) for n, c in zip(sheet.names, sheet.columns, strict=True)
    ]
    own = match(target, sheet.names)
    if own is None or not any(is_spacer):
        return sheet
    rows, unusable = (~gaps(sheet.columns[own])).sum(), dict(sheet.unusable)
    for _, run in itertools.groupby(range(len(is_spacer)), is_spacer.__getitem__):
        block = list(run)
        filled = np.flatnonzero(~np.all([gaps(sheet.columns[n]) for n in block], axis=0))
        if own not in block and len(filled) and np.ptp(filled) + 1 < rows / 2:
            unusable |= {
                sheet.names[n]: APART for n in block if sheet.names.count(sheet.names[n]) == 1
            }
    return replace(sheet, unusable=unusable)


def with_gaps(sheet: Sheet, read: Read, own: Marks) -> Sheet:
    """The sheet with every mark for "missing" made a gap, and without empty unnamed columns."""
    own = {loose(name): marks for name, marks in own.items()}
    names, columns, gap_numbers = [], [], {}
    for name, cells in zip(sheet.names, sheet.columns, strict=True):
        if name or not gaps(cells).all():
            marks = {*GAP_MARKS, *(read.missing or ()), *own.get(loose(name), ())}
            gap_numbers[name] = tuple(float(mark) for mark in marks if PLAIN["."].fullmatch(mark))
            names.append(name)
            columns.append(_without(cells, marks, gap_numbers[name]))
    return replace(sheet, names=names, columns=columns, gap_numbers=gap_numbers)


def _without(cells: Cells, marks: set[str], numbers: tuple[float, ...]) -> Cells:
    if not isinstance(cells, Text):
        return np.where(np.isin(cells, numbers), np.nan, cells) if numbers else cells
    if marks.isdisjoint(cells.values):
        return cells
    return cells.renamed(["" if value in marks else value for value in cells.values])
