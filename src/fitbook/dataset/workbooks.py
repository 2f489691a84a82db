"""A workbook's sheets as a spreadsheet shows them, and the table on one of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from fitbook.dataset import headers
from fitbook.dataset.frames import from_frame
from fitbook.dataset.sheet import Sheet, cell_text
from fitbook.errors import InputError, Key, Note, Problem, SpecError
from fitbook.spec.schema import Read
from fitbook.spec.toml import toml_value
from fitbook.words import count, listing, match, quoted, suggest

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

Range = tuple[tuple[int, int], tuple[int, int]]  # Its first and last row and column.


@dataclass(frozen=True)
class Tab:
    title: str
    source: str
    is_hidden: bool
    rows: list[list[Any]]  # A cell that is merged downwards has its value in each row.
    merged: list[Range]

    @cached_property
    def head(self) -> list[list[str]]:
        return [[cell_text(cell) for cell in row] for row in self.rows[: headers.SEARCH_ROWS]]

    def header_of(self, target: str) -> int | None:
        return next((n for n, row in enumerate(self.head) if headers.is_header(row, target)), None)

    def under(self, header: int, target: str | None, read: Read) -> Sheet:
        """The table whose header starts in this row."""
        below = [[cell_text(cell) for cell in row] for row in self.rows[header + 1 : header + 100]]
        titles = [""] * len(self.rows[0])
        for (_, left), (bottom, right) in self.merged:
            if bottom == header - 1:
                titles[left : right + 1] = [self.head[bottom][left]] * len(titles[left : right + 1])
        names = headers.with_titles(self.head[header], titles)
        heading = headers.heading_of(self.source, names, below, target)
        start = header + 1 + heading.more_rows
        sheet = self.from_row(start, heading.names, read)
        return replace(sheet, notes=(*heading.notes(self.source, start + 1), *sheet.notes))

    def from_row(self, start: int, names: list[str], read: Read) -> Sheet:
        if len(names) != len(self.rows[0]):
            raise SpecError(Problem(("read", "names"), f"should name {len(self.rows[0])} columns."))
        cells = [
            [
                None if cell == "" else str(cell).upper() if type(cell) is bool else cell
                for cell in row
            ]
            for row in self.rows[start:]
        ]
        sheet = from_frame(
            self.source, pd.DataFrame(cells, columns=names), read, first_row=start + 1
        )
        columns = sorted(
            {left for (top, left), (bottom, _) in self.merged if start <= top < bottom}
        )
        if named := [quoted(names[each]) for each in columns if each < len(names) and names[each]]:
            said = f"Gave each row of a merged cell its value, in {listing(named)}."
            return replace(sheet, notes=(Note("merged-cells", said),))
        return sheet


def tabs_of(path: Path, wanted: str | None, key: Key | None) -> Iterator[Tab]:
    """The `wanted` sheet, or else all, with the visible ones first. Without a `key` to blame, a
    name that the workbook lacks is passed over.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    has_merges = path.suffix.lower() != ".ods"  # The library cannot see them there.
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        titles = [each.name for each in sheets]
        if wanted is not None and (index := match(wanted, titles)) is not None:
            sheets = [sheets[index]]
        elif wanted is not None and key:
            raise SpecError(
                Problem(key, f"{quoted(wanted)} is not a sheet. {suggest(wanted, titles)}")
            )
        for about in sorted(sheets, key=lambda each: each.visible != SheetVisibleEnum.Visible):
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            rows = sheet.to_python(skip_empty_area=False)
            merged = sheet.merged_cell_ranges if has_merges else []
            merged = [
                each for each in merged if each[0][0] < len(rows) and each[0][1] < len(rows[0])
            ]
            for (top, left), (bottom, _) in merged:
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
            source = f"{path.name} (sheet {quoted(about.name)})" if len(titles) > 1 else path.name
            if rows:
                yield Tab(
                    about.name, source, about.visible != SheetVisibleEnum.Visible, rows, merged
                )
    except (CalamineError, OSError) as error:
        raise InputError(f"{path.name}: cannot be read as a workbook: {error}") from None


def read_workbook(path: Path, read: Read, target: str, key: Key) -> Sheet:
    """The first sheet that has the target. `key` is the one that may name another."""
    tabs = list(tabs_of(path, read.sheet, key))
    having = [tab for tab in tabs if tab.header_of(target) is not None]
    having.sort(key=lambda tab: (tab.is_hidden, _is_codebook(tab, target)))
    if tabs and not read.has_header:
        tab = (having or tabs)[0]
        names = read.names or headers.numbered_names(len(tab.rows[0]))
        header = tab.header_of(target)
        is_there = header is not None and headers.is_replaced_header(
            tab.head[header], names, target
        )
        return tab.from_row(header + 1 if header is not None and is_there else 0, names, read)
    if not having:
        raise headers.no_header(path.name, target, (row for tab in tabs for row in tab.head))
    sheet = having[0].under(having[0].header_of(target) or 0, target, read)
    others = [t for t in having[1:] if not t.is_hidden and not _is_codebook(t, target)]
    return replace(sheet, notes=(*sheet.notes, *(_unused(path, tab, target) for tab in others)))


def _is_codebook(tab: Tab, target: str) -> bool:
    """It names the target too, but under rows as wide as that one."""
    widths = [sum(map(bool, row)) for row in tab.head[: (tab.header_of(target) or 0) + 1]]
    return len(widths) > 1 and max(widths[:-1]) >= widths[-1]


def _unused(path: Path, tab: Tab, target: str) -> Note:
    rows = count(len(tab.rows) - (tab.header_of(target) or 0) - 1, "row")
    return Note(
        "sheet-unused",
        f"Sheet {quoted(tab.title)} of {path.name} also has {quoted(target)}, and its {rows} are "
        f"not used. To test on them, add under [split]: test_sheet = {toml_value(tab.title)}",
    )
