"""New rows as a `Sheet`. They have no target to find the header by, and may be saved otherwise."""

import io
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from fitbook import limits
from fitbook.cache import parts_of
from fitbook.dataset import workbooks
from fitbook.dataset.delimited import SEPARATORS, Header, open_table, parse_table, split_lines
from fitbook.dataset.files import Marks, filled_rows, with_gaps
from fitbook.dataset.foreign import naming_format
from fitbook.dataset.frames import FRAME, as_pandas, flattened, from_frame
from fitbook.dataset.headers import SEARCH_ROWS
from fitbook.dataset.numbers import decimal_mark
from fitbook.dataset.sheet import Sheet, Text, cell_text, tidy_name
from fitbook.dataset.text_files import read_utf8
from fitbook.dataset.typed_files import is_typed, read_typed
from fitbook.errors import InputError, Note
from fitbook.spec.schema import Read
from fitbook.words import count, listing, loose, match, quoted

NO_SEPARATOR = "\x1f"  # For a file of one column, in which a comma is part of the value.


@dataclass(frozen=True)
class Layout:
    """How the training data was saved."""

    read: Read
    target: str
    separator: str | None
    decimal: str | None
    marks: Marks

    def usual_decimal(self, separator: str | None) -> str | None:
        """The decimal mark of new rows whose own numbers do not show it. None if in doubt."""
        if separator in (self.separator, NO_SEPARATOR):
            return self.decimal
        if separator == ";":
            return self.read.decimal
        return "." if separator == "," or self.decimal == "." else None

    def names_for(self, width: int) -> list[str] | None:
        """The names of so many columns with no header, which may lack the target."""
        names = self.read.names or []
        features = [name for name in names if loose(name) != loose(self.target)]
        return next((each for each in (names, features) if each and len(each) == width), None)


@dataclass(frozen=True)
class Wanted:
    """Columns, as the training data spells them."""

    needed: list[str]
    ids: list[str]  # The id, if there is one. New rows may lack it.
    known: list[str]  # Every feature's. They show which line is the header.
    numeric: list[str]  # Those that show the decimal mark. All others are read as text.

    @cached_property
    def _loose_names(self) -> set[str]:
        return {loose(name) for name in (*self.known, *self.ids)}

    def named_in(self, cells: Iterable[str]) -> int:
        return len(self._loose_names.intersection(map(loose, cells)))

    def find(self, source: str, names: list[str]) -> dict[str, int]:
        """The index of each column to read. Raises `InputError` if a needed one is not there."""
        found = {name: match(name, names) for name in (*self.needed, *self.ids)}
        if lacking := [name for name in self.needed if found[name] is None]:
            offer = f"Its columns are {listing(map(quoted, names))}." if names else "It has none."
            raise InputError(
                f"{source}: has no column {listing(map(quoted, lacking), 'or')}, which the model "
                f"needs. {offer}"
            )
        if twice := [
            name for name, n in found.items() if n is not None and names.count(names[n]) > 1
        ]:
            raise InputError(f"{source}: has two columns called {quoted(twice[0])}. Remove one.")
        return {name: index for name, index in found.items() if index is not None}

    def as_text(self) -> set[str]:
        return self._loose_names - {loose(name) for name in self.numeric}


def read_new_sheet(data: Path | pd.DataFrame, layout: Layout, wanted: Wanted) -> Sheet:
    """The wanted columns, under the names that they had in training."""
    if not isinstance(data, Path):
        return _from_frame(FRAME, as_pandas(data), layout, wanted)
    if not data.exists():
        raise InputError(f"{data}: is not a file.")
    if sum(part.stat().st_size for part in parts_of(data)) > limits.FILE_BYTES:
        raise InputError(f"{data.name}: is over the limit of 2 GiB. Score it in parts.")
    if is_typed(data):
        return _from_frame(data.name, read_typed(data, Read())[0], layout, wanted)
    if data.suffix.lower() in workbooks.SUFFIXES:
        sheet = _with_decimal(_read_workbook(data, layout, wanted), layout, wanted)
    else:
        with naming_format(data):
            sheet = _read_delimited(data, layout, wanted)

    # In a file of one column, an empty line is a row with a gap.
    is_one_column = sum(map(bool, sheet.names)) == 1
    filled = np.ones(len(sheet.rows), dtype=bool) if is_one_column else filled_rows(sheet)
    found = wanted.find(sheet.source, sheet.names)
    sheet = replace(sheet, names=list(found), columns=[sheet.columns[n] for n in found.values()])
    if between := (~filled[: len(filled) - filled[::-1].argmax()]).sum():
        message = f"Skipped {count(between, 'empty line')} among the rows of {sheet.source}."
        sheet = replace(sheet, notes=(*sheet.notes, Note("lines-skipped", message)))
    return with_gaps(sheet if filled.all() else sheet[filled], layout.read, layout.marks)


def _from_frame(source: str, frame: pd.DataFrame, layout: Layout, wanted: Wanted) -> Sheet:
    frame = flattened(frame)
    found = wanted.find(source, [tidy_name(cell_text(name)) for name in frame.columns])
    columns = frame.iloc[:, list(found.values())].reset_index(drop=True)
    columns.columns = list(found)
    sheet = from_frame(source, columns, Read(decimal="."), wanted.as_text(), ids=wanted.ids)
    sheet = with_gaps(sheet, layout.read, layout.marks)
    return _with_decimal(sheet, layout, wanted)


def _with_decimal(sheet: Sheet, layout: Layout, wanted: Wanted) -> Sheet:
    texts = []
    for name, cells in zip(sheet.names, sheet.columns, strict=True):
        if isinstance(cells, Text) and match(name, wanted.numeric) is not None:
            texts += cells.values[:500]
    usual = layout.usual_decimal(None)
    return replace(sheet, decimal=decimal_mark(texts, usual) if texts else usual)


def _read_delimited(path: Path, layout: Layout, wanted: Wanted) -> Sheet:
    content, plain_path = read_utf8(path, layout.read, may_differ=True)
    header, read = _find_header(path.name, content, layout, wanted)
    if header.separator == NO_SEPARATOR and content.endswith(b"\n\n"):
        content, plain_path = content.rstrip(b"\n") + b"\n", None
    table = open_table(path.name, content, plain_path, read, header, None)
    numeric = {loose(name) for name in wanted.numeric}
    pairs = zip(table.names, table.sample, strict=False)
    texts = [text for name, cells in pairs if loose(name) in numeric for text in cells]
    decimal = decimal_mark(texts, layout.usual_decimal(header.separator))
    found = wanted.find(path.name, table.names)
    unread = set(range(len(table.names))) - set(found.values())
    ids = [found[name] for name in wanted.ids if name in found]
    return parse_table(table, decimal, wanted.as_text(), unread, ids)


def _find_header(
    source: str, content: bytes, layout: Layout, wanted: Wanted
) -> tuple[Header, Read]:
    """The first line that names the most known columns, or else the spec's `names`."""
    lines = list(itertools.islice(io.BytesIO(content), SEARCH_ROWS))
    filled = [above for above, line in enumerate(lines) if line.strip()]
    if not filled:
        raise InputError(f"{source}: is empty.")
    separators = dict.fromkeys(filter(None, (NO_SEPARATOR, layout.separator, *SEPARATORS)))

    def split(above: int, separator: str) -> Header:
        return Header(separator, above, next(split_lines(lines[above : above + 20], separator), []))

    best, most = None, 0
    for above, separator in itertools.product(filled, separators):
        header = split(above, separator)
        named = wanted.named_in(header.cells)
        # A title may mention columns, but its words do not match the line below in number.
        if separator == " " and named:
            below = next((each for each in filled if each > above), above)
            if len(split(below, " ").cells) - len(header.cells) not in (0, 1):
                continue
        if named > most:
            best, most = header, named
        if most >= len(set(wanted.known)) > 1:
            break
    if best:
        return best, Read()
    firsts = sorted((split(filled[0], each) for each in separators), key=lambda h: -len(h.cells))
    firsts.sort(key=lambda header: header.separator == " " != layout.separator)
    for first in firsts:
        if names := layout.names_for(len(first.cells)):
            return Header(first.separator, first.above, names), Read(names=names)
    return firsts[0], Read()


def _read_workbook(path: Path, layout: Layout, wanted: Wanted) -> Sheet:
    """Under the first row that names the most known columns, in a visible sheet if there is one."""
    rows = [
        (tab, above, wanted.named_in(cells))
        for tab in workbooks.tabs_of(path, layout.read.sheet, None)
        for above, cells in enumerate(tab.head)
        if any(cells)
    ]
    if not rows:
        raise InputError(f"{path.name}: is empty.")
    tab, above, named = max(rows, key=lambda row: (row[2] > 0 and not row[0].is_hidden, row[2]))
    if not named and (names := layout.names_for(len(tab.rows[0]))):
        return tab.from_row(above, names, Read(decimal="."))
    if above + 1 == len(tab.rows):
        raise InputError(f"{tab.source}: has no rows under its header.")
    return tab.under(above, None, Read(decimal="."))
