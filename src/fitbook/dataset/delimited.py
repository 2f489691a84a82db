"""CSV and its relatives. We find the header and the dialect; pandas' C parser does the rest."""

import csv
import io
import itertools
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fitbook.dataset import headers
from fitbook.dataset.headers import is_header
from fitbook.dataset.numbers import NUMBER_GAP_MARKS, PLAIN, decimal_mark
from fitbook.dataset.sheet import Cells, Sheet, Text, checked_names
from fitbook.errors import InputError, Note
from fitbook.spec.schema import Read
from fitbook.words import count, loose

SEPARATORS = (",", ";", "\t", "|", " ")
SAMPLE_CELLS = 6000
_WORD = re.compile(r"(?!true|false|inf|nan)[^\W\d]", re.IGNORECASE)
# A line that a spreadsheet took for one value, and saved again in quotes.
_WRAPPED = re.compile(rb'(?m)^"((?:[^"\n]|"")*)"[,;]*$')
csv.field_size_limit(2**31 - 1)


class Header(NamedTuple):
    separator: str
    above: int  # The number of lines above it.
    cells: list[str]


@dataclass(frozen=True)
class _Body:
    """The lines under the header."""

    source: str
    content: bytes
    start: int
    first_row: int
    separator: str
    path: Path | None  # From a path, pandas can parse on several cores.

    def stream(self) -> io.BytesIO:
        stream = io.BytesIO(self.content)
        stream.seek(self.start)
        return stream

    def records(self) -> Iterator[list[str]]:
        return split_lines(self.stream(), self.separator)

    def count(self, text: str) -> int:
        return self.content.count(text.encode(), self.start)


@dataclass(frozen=True)
class Table:
    """A file whose header is found and whose first rows are seen, but which is not yet parsed."""

    body: _Body
    names: list[str]
    sample: list[list[str]]  # The first cells of each column.
    notes: tuple[Note, ...]


def read_delimited(
    source: str,
    content: bytes,
    path: Path | None,
    read: Read,
    target: str,
    as_text: Collection[str],
) -> Sheet:
    """The table in UTF-8 `content`. Columns whose loose names are in `as_text` stay text."""
    if _WRAPPED.match(content) and _is_wrapped(content):
        content, path = _WRAPPED.sub(lambda line: line[1].replace(b'""', b'"'), content), None
    header = _find_header(source, content, read, target)
    table = open_table(source, content, path, read, header, target)
    usual = None if header.separator == ";" else "."
    decimal = read.decimal or decimal_mark(itertools.chain(*table.sample), usual)
    return parse_table(table, decimal, as_text)


def _is_wrapped(content: bytes) -> bool:
    """Whether the first lines all hold as many of one separator, once out of their quotes."""
    lines = content[:100_000].split(b"\n")[:3]
    bare = [_WRAPPED.sub(lambda found: found[1].replace(b'""', b'"'), line) for line in lines]
    widths = ({len(row) for row in split_lines(bare, each)} for each in SEPARATORS[:-1])
    return any(len(each) == 1 and max(each) > 1 for each in widths)


def open_table(
    source: str, content: bytes, path: Path | None, read: Read, found: Header, target: str | None
) -> Table:
    separator, above, header = found
    stream, first_row = io.BytesIO(content), above + read.has_header + 1
    # A header cell may hold line breaks.
    for _ in range(first_row - 1 + ("".join(header).count("\n") if read.has_header else 0)):
        stream.readline()
    body = _Body(source, content, stream.tell(), first_row, separator, path)
    sample = list(itertools.islice(body.records(), max(SAMPLE_CELLS // len(header), 50)))
    heading = headers.Heading(header)
    if read.has_header and not all(len(row) == len(header) + 1 for row in sample[:9]):
        heading = headers.heading_of(source, header, sample[:100], target)
        header, rows = heading.names, heading.more_rows
        for _ in range(rows + sum("".join(row).count("\n") for row in sample[:rows])):
            stream.readline()
        body, sample = replace(body, start=stream.tell(), first_row=first_row + rows), sample[rows:]
    sample = [row for row in sample if any(cell.strip() for cell in row)]
    if not sample:
        raise InputError(f"{source}: has no rows under its header.")
    if all(len(row) == len(header) + 1 for row in sample):
        if not any(row[-1].strip() for row in sample):
            header = [*header, ""]
        elif read.has_header and all(row[0].strip().isdigit() for row in sample):
            header = ["", *header]  # R's write.table gives the row numbers no header cell.
    while not header[-1].strip() and all(len(row) < len(header) for row in sample):
        header = header[:-1]
    names = checked_names(source, header)

    seen = [list(column) for column in itertools.zip_longest(*sample, fillvalue="")]
    skipped = [line for line in content[:100_000].split(b"\n")[:above] if line.strip(b",;\t| ")]
    where = "above the header" if read.has_header else "at the top"
    message = f"Skipped {count(len(skipped), 'line')} {where} of {source}."
    notes = (Note("lines-skipped", message),) if skipped else ()
    return Table(body, names, seen, (*notes, *heading.notes(source, body.first_row)))


def parse_table(
    table: Table,
    decimal: str | None,
    as_text: Collection[str],
    unread: Collection[int] = (),
    ids: Collection[int] = (),
) -> Sheet:
    """Every row. The columns at the indices in `unread` show only where their gaps are."""
    body = table.body
    plain = [
        index
        for index, (name, cells) in enumerate(zip(table.names, table.sample, strict=False))
        if loose(name) not in as_text and _is_plain(cells, decimal)
    ]
    wordy = [index for index, cells in enumerate(table.sample) if _has_word(cells)]
    frame = _parse(body, len(table.names), plain, wordy, decimal, unread)
    columns: list[Cells] = []
    for index, cells in frame.items():
        if cells.dtype.kind in "iuf":
            columns.append(cells.to_numpy(float))
        elif index in unread:
            columns.append(np.where(cells.isna(), np.nan, 0.0))
        else:
            columns.append(Text.of_names(cells) if index in ids else Text.of(cells))
    return Sheet(
        body.source,
        table.names,
        columns,
        rows=np.arange(len(frame)) + body.first_row,
        decimal=decimal,
        separator=body.separator,
        na_among_numbers=any("NA" in table.sample[index] for index in plain),
        na_is_bare=_quotes_all_text(body) and b'"NA"' not in body.content,
        notes=table.notes,
    )


def split_lines(encoded: Iterable[bytes], separator: str) -> Iterator[list[str]]:
    lines: Iterator[str] = (line.decode() for line in encoded)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _find_header(source: str, content: bytes, read: Read, target: str) -> Header:
    separators = (read.separator,) if read.separator else SEPARATORS
    lines = list(itertools.islice(io.BytesIO(content), headers.SEARCH_ROWS))
    if not read.has_header:
        return _first_row(source, lines, separators, read.names, target)
    # Spaces come last, or a title that mentions the target would pass for the header.
    found: list[tuple[bool, int, str, list[str]]] = []
    tried: list[list[str]] = []
    for separator in separators:
        if separator == " " and found:
            break
        for above in range(len(lines)):
            rows_here = split_lines(lines[above : above + 20], separator)
            cells = next(rows_here, [])
            tried += [cells] if separator != " " or not any(len(row) > 1 for row in tried) else []
            if is_header(cells, target):
                below = next((row for row in rows_here if any(map(str.strip, row))), cells)
                # A line such as "Target:,result" names the target but is narrower than the table.
                fits = sum(map(bool, cells)) + 1 >= sum(map(bool, below)) and len(below) > 1
                narrow = sum(map(bool, cells)) < sum(map(bool, below)) and is_header(below, target)
                if separator != " " or fits:
                    found.append((not fits or narrow, above, separator, cells))
    if not found:
        raise headers.no_header(source, target, tried)
    _, above, separator, cells = min(found, key=lambda each: each[:2])
    return Header(separator, above, cells)


def _first_row(
    source: str, lines: list[bytes], separators: Sequence[str], names: list[str] | None, target: str
) -> Header:
    """Of a file with no header. A remark above the table has only one value."""
    filled = [line for line in lines if line.strip()]
    if not filled:
        raise InputError(f"{source}: is empty.")
    typical = filled[len(filled[:9]) // 2]
    widths = {each: len(next(split_lines([typical], each), [])) for each in separators}
    if names:
        width = len(names)
        separator = min(widths, key=lambda each: abs(widths[each] - width))
    else:
        separator = next((each for each in widths if widths[each] > 1), separators[0])
        names = headers.numbered_names(widths[separator])
    rows = [next(split_lines([line], separator), []) for line in lines]
    above = next((n for n, row in enumerate(rows) if len(row) > 1), 0)
    return Header(separator, above + headers.is_replaced_header(rows[above], names, target), names)


def _is_plain(cells: list[str], decimal: str | None) -> bool:
    known = [cell for cell in cells if cell not in NUMBER_GAP_MARKS]
    if decimal is None and any("." in cell for cell in known):
        return False
    return bool(known) and all(map(PLAIN[decimal or "."].fullmatch, known))


def _has_word(cells: list[str]) -> bool:
    return any(_WORD.match(cell) and cell not in NUMBER_GAP_MARKS for cell in cells[:50])


def _quotes_all_text(body: _Body) -> bool:
    head = body.stream().read(20_000).rpartition(b"\n")[0].decode(errors="ignore")
    bare = re.split(f"[\n{re.escape(body.separator)}]", re.sub(r'"[^"]*"', "", head))
    words = {cell for cell in bare if re.match(r"[^\W\d]", cell)}
    return '"' in head and words <= {"NA", "TRUE", "FALSE", "Inf", "NaN"}


def _parse(
    body: _Body,
    width: int,
    plain: list[int],
    wordy: list[int],
    decimal: str | None,
    unread: Collection[int],
) -> pd.DataFrame:
    """The `plain` columns as numbers, if they turn out to be, and the others as text."""
    has_quotes = body.content.find(b'"', body.start) >= 0
    above = body.content[: body.start]
    # Skipping spaces slows the parser by a third. Without quotes, cells can be stripped later.
    is_spaced = has_quotes or f"{body.separator} ".encode() in body.stream().read(100_000)
    by_path = body.path if b'"' not in above or above.count(b"\n") == 1 else None

    def parse(numbers: list[int], words: list[int], **options: Any) -> pd.DataFrame:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            return pd.read_csv(
                by_path or body.stream(),
                skiprows=above.count(b"\n") if by_path else 0,
                compression=None,
                header=None,
                sep=r"\s+" if body.separator == " " else body.separator,
                names=range(width),
                index_col=False,
                # pandas is five times as quick when it finds out for itself that words are text.
                dtype=dict.fromkeys(set(range(width)) - {*numbers, *words}, str),
                keep_default_na=False,
                na_values={p: NUMBER_GAP_MARKS if p in numbers else [""] for p in range(width)},
                decimal=decimal or ".",
                skipinitialspace=is_spaced,
                skip_blank_lines=False,
                **options,
            )

    try:
        frame = parse(plain, wordy)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        _refuse_ragged_rows(body, width)
        try:  # The surplus cells are all empty.
            frame = parse(plain, wordy, usecols=range(width))
        except ValueError as error:
            raise InputError(f"{body.source}: cannot be read as a table: {error}") from None
    # pandas pads a short row and lets an open quote swallow lines. Look only if either may be so.
    swallowed = has_quotes and len(frame) != body.count("\n") + (not body.content.endswith(b"\n"))
    if swallowed or (
        frame[width - 1].isna().any()
        and (has_quotes or body.count(body.separator) != len(frame) * (width - 1))
    ):
        _refuse_ragged_rows(body, width)

    late_text = [index for index in plain if frame[index].dtype.kind not in "iuf"]
    mixed = [
        p for p in range(width) if p in wordy and pd.api.types.infer_dtype(frame[p]) != "string"
    ]
    if again := sorted({*late_text, *mixed} - set(unread)):
        frame[again] = parse([], [], usecols=again)
    return frame


def _refuse_ragged_rows(body: _Body, width: int) -> None:
    source, separator = body.source, body.separator
    for number, row in enumerate(body.records(), body.first_row):
        if len(row) < width and any(map(str.strip, row)):
            mend = "Complete the row or remove it."
        elif len(row) > width and any(map(str.strip, row[width:])):
            mend = f"A value that holds {separator!r} needs double quotes around it."
        else:
            mend = ""
        swallowed = [cell for cell in row if "\n" in cell]
        if any(cell.split("\n")[1].count(separator) >= max(width - 1, 2) for cell in swallowed):
            raise InputError(f'{source}: row {number} opens a quote (") and does not close it.')
        if mend:
            raise InputError(
                f"{source}: row {number} has {count(len(row), 'value')} where the table has "
                f"{width} columns: {separator.join(row)[:80]}\n  {mend}"
            )
