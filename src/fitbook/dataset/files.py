"""A data file of any supported type, or a DataFrame, as a `Sheet`."""

import codecs
import gzip
import zlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fitbook import limits
from fitbook.arrays import Array
from fitbook.dataset.delimited import read_delimited
from fitbook.dataset.numbers import GAP_MARKS, PLAIN, decimal_mark
from fitbook.dataset.sheet import (
    HEADER_SEARCH_ROWS,
    Cells,
    Sheet,
    Text,
    cell_text,
    checked_names,
    gaps,
    is_header,
    no_header,
)
from fitbook.errors import InputError, Problem, SpecError
from fitbook.spec.schema import Read
from fitbook.spec.source import decode
from fitbook.words import loose, match, quoted, suggest, when

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
FRAME = "the DataFrame"


def as_pandas(table: Any) -> pd.DataFrame:
    """A pandas, polars or Arrow table as a pandas DataFrame. A lazy one is collected."""
    if isinstance(table, pd.DataFrame):
        return table
    import narwhals

    found = narwhals.from_native(table, pass_through=True)
    if isinstance(found, narwhals.LazyFrame):
        found = found.collect()
    if not isinstance(found, narwhals.DataFrame):
        kind = f"{type(table).__module__.partition('.')[0]}.{type(table).__name__}"
        raise InputError(
            "The data should be a pandas or polars DataFrame or an Arrow table, not "
            f"{kind.removeprefix('builtins.')}. pandas.DataFrame(...) makes one from most things."
        )
    return found.to_pandas()


def read_sheet(
    data: Path | pd.DataFrame, read: Read, target: str, as_text: Collection[str] = ()
) -> Sheet:
    """The table, without its empty rows, and with every mark for "missing" made a gap."""
    if not isinstance(data, Path):
        sheet = from_frame(FRAME, as_pandas(data), read, as_text)
    elif data.suffix.lower() in WORKBOOKS:
        sheet = _read_workbook(data, read, target)
    elif data.suffix.lower() in PARQUET:
        sheet = from_frame(data.name, read_parquet(data), read, as_text)
    else:
        sheet = read_delimited(data.name, *read_utf8(data, read), read, target, as_text)
    filled = filled_rows(sheet)
    sheet = with_gaps(sheet, read)
    return sheet if filled.all() else sheet[filled]


def filled_rows(sheet: Sheet) -> Array:
    """Which rows have anything in them. Raises `InputError` if none has."""
    filled = np.zeros(len(sheet.rows), dtype=bool)
    for cells in sheet.columns:
        if (filled := filled | ~gaps(cells)).all():
            break
    if not filled.any():
        raise InputError(f"{sheet.source}: has no rows under its header.")
    return filled


def with_gaps(sheet: Sheet, read: Read) -> Sheet:
    """The sheet with every mark for "missing" made a gap, and without empty unnamed columns."""
    kept = [n for n, name in enumerate(sheet.names) if name or not gaps(sheet.columns[n]).all()]
    marks = {*GAP_MARKS, *(read.missing or ())}
    numbers = tuple(float(mark) for mark in marks if PLAIN["."].fullmatch(mark))
    return replace(
        sheet,
        names=[sheet.names[n] for n in kept],
        columns=[_without(sheet.columns[n], marks, numbers) for n in kept],
        gap_numbers=numbers,
    )


def _without(cells: Cells, marks: set[str], numbers: tuple[float, ...]) -> Cells:
    if not isinstance(cells, Text):
        return np.where(np.isin(cells, numbers), np.nan, cells) if numbers else cells
    if marks.isdisjoint(cells.values):
        return cells
    return cells.renamed(["" if value in marks else value for value in cells.values])


def read_utf8(path: Path, read: Read, may_differ: bool = False) -> tuple[bytes, Path | None]:
    """The text with plain line ends, and the path again if the file holds just that.

    With `may_differ`, a file that is plainly Unicode is read so, whatever encoding `read` names.
    """
    is_packed = path.suffix.lower() == ".gz"
    try:
        content = _unpacked(path) if is_packed else path.read_bytes()
        if may_differ and read.encoding and _is_unicode(content):
            read = Read()
        text = content.decode(read.encoding) if read.encoding else decode(content)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path.name}: cannot be read: {error}") from None
    except (UnicodeError, LookupError) as error:
        raise SpecError(Problem(("read", "encoding"), f"does not fit: {error}")) from None
    if text is None:
        raise InputError(
            f"{path.name}: is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8, or "
            'name its encoding in the spec: [read] encoding = "cp1252" (or "cp1251", "shift_jis")'
        )
    if (index := text.find("\0")) >= 0:  # pandas would silently cut the cell short there.
        line = text.count("\n", 0, index) + 1
        raise InputError(
            f"{path.name}: line {line} holds a NUL byte. Remove it or, if the file is not UTF-8, "
            "set [read] encoding."
        )
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    plain = content if text.isascii() and len(text) == len(content) else text.encode()
    if b"\r" in plain:
        plain = plain.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return plain, path if plain == content and not is_packed else None


def _is_unicode(content: bytes) -> bool:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return not content.startswith(codecs.BOM_UTF32_LE)
    try:
        return b"\0" not in content and len(content.decode()) < len(content)
    except UnicodeError:
        return False


def _unpacked(path: Path) -> bytes:
    chunks, size = [], 0
    with gzip.open(path) as file:
        while chunk := file.read(2**26):
            chunks.append(chunk)
            if (size := size + len(chunk)) > limits.FILE_BYTES:
                raise InputError(f"{path.name}: unpacks to more than the limit of 2 GiB.")
    return b"".join(chunks)


def read_parquet(path: Path) -> pd.DataFrame:
    import pyarrow

    try:
        return pd.read_parquet(path)
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"{path.name}: cannot be read as Parquet: {error}") from None


def _read_workbook(path: Path, read: Read, target: str) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    tried: list[list[str]] = []
    found: tuple[str, list[str], list[Any], int] | None = None
    try:
        book = CalamineWorkbook.from_path(path)
        titles = book.sheet_names
        if read.sheet is not None:
            if (index := match(read.sheet, titles)) is None:
                message = f"{quoted(read.sheet)} is not a sheet. {suggest(read.sheet, titles)}"
                raise SpecError(Problem(("read", "sheet"), message))
            titles = [titles[index]]
        for title in titles:
            rows = book.get_sheet_by_name(title).to_python(skip_empty_area=False)
            head = [[cell_text(cell) for cell in row] for row in rows[:HEADER_SEARCH_ROWS]]
            tried += head
            start = next((n + 1 for n, row in enumerate(head) if is_header(row, target)), 0)
            if start or (read.names and rows):
                # A codebook names the target too, but under rows as wide as that one.
                widths = [sum(map(bool, row)) for row in head[:start]]
                is_listed = start > 1 and max(widths[:-1]) >= widths[-1]
                if not found or not is_listed:
                    found = title, read.names or head[start - 1], rows, start
                if not is_listed:
                    break
    except (CalamineError, OSError) as error:
        raise InputError(f"{path.name}: cannot be read as a workbook: {error}") from None
    if not found:
        raise no_header(path.name, target, tried)
    source = path.name + when(len(book.sheet_names) > 1, f" (sheet {quoted(found[0])})")
    return from_rows(source, *found[1:], read)


def from_rows(source: str, names: list[str], rows: list[Any], start: int, read: Read) -> Sheet:
    if len(names) != len(rows[0]):
        raise SpecError(Problem(("read", "names"), f"should name {len(rows[0])} columns."))
    cells = [
        [None if cell == "" else str(cell).upper() if type(cell) is bool else cell for cell in row]
        for row in rows[start:]
    ]
    return from_frame(source, pd.DataFrame(cells, columns=names), read, first_row=start + 1)


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame, with its index as a column if that has a name of its own."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        return frame.reset_index()
    return frame


def from_frame(
    source: str,
    frame: pd.DataFrame,
    read: Read,
    as_text: Collection[str] = (),
    first_row: int = 1,
    ids: Collection[str] = (),
) -> Sheet:
    frame = with_named_index(frame)
    names = checked_names(source, map(cell_text, frame.columns))
    columns: list[Cells] = []
    for name, (_, column) in zip(names, frame.items(), strict=True):
        column = column.infer_objects()
        is_code = column.dtype.kind in "iu" and loose(name) in as_text
        if is_code and (column.abs() > 2**53).any():  # A float would lose its last digits.
            columns.append(Text.of(column))
        elif column.dtype.kind in "iuf":
            columns.append(column.to_numpy(float, na_value=np.nan))
        elif name in ids:
            columns.append(Text.of_names(column))
        else:
            nested = column.dtype == object and any(map(pd.api.types.is_list_like, column))
            columns.append(Text.of(column.map(str, na_action="ignore") if nested else column))
    texts = [value for cells in columns if isinstance(cells, Text) for value in cells.values[:500]]
    decimal = read.decimal or decimal_mark(texts, ".")
    declared = frozenset(
        n for n, kind in zip(names, frame.dtypes, strict=True) if kind == "category"
    )
    rows = np.arange(len(frame)) + first_row
    return Sheet(source, names, columns, rows, decimal, categories=declared)
