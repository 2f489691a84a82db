"""A table as its file holds it, before any column is given a role."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from fitbook import limits
from fitbook.arrays import Array
from fitbook.errors import InputError, Note
from fitbook.words import plain_number, quoted


@dataclass(frozen=True)
class Text:
    """A column of text: row i holds `values[codes[i]]`, or nothing where the code is -1."""

    codes: Array
    values: list[str]

    @staticmethod
    def of(cells: Any) -> "Text":
        codes, values = pd.factorize(cells)
        if isinstance(values, pd.DatetimeIndex) and not values.tz:
            seconds = values.to_numpy("datetime64[s]")
            if (seconds == values.to_numpy()).all():  # The same text, without a million objects.
                return Text(codes, np.datetime_as_string(seconds).tolist())
        found = values.tolist()
        if isinstance(values.dtype, pd.StringDtype):  # It may hold a million identifiers.
            names = list(map(str.strip, found))
            if names == found and all(names):
                return Text(codes, names)
        return Text(codes, found).renamed([cell_text(value) for value in found])

    @staticmethod
    def of_names(cells: pd.Series) -> "Text":
        """As `of`, but quicker for identifiers: equal values are not looked for, and may repeat."""
        if not isinstance(cells.dtype, pd.StringDtype):
            return Text.of(cells)
        names = cells.str.strip().fillna("")
        is_known = (names != "").to_numpy(bool)
        return Text(np.where(is_known, is_known.cumsum() - 1, -1), names[is_known].tolist())

    def renamed(self, names: Sequence[str]) -> "Text":
        """Each value under a new name. Equal names merge, and "" is a gap."""
        if list(names) == self.values and all(names) and len(set(names)) == len(names):
            return self
        codes, values = pd.factorize(np.array([name or None for name in names], dtype=object))
        return Text(np.append(codes, -1)[self.codes], values.tolist())

    def counts(self) -> Array:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def __getitem__(self, rows: Array) -> "Text":
        kept = Text(self.codes[rows], self.values)
        used = kept.counts() > 0
        if used.all():
            return kept
        return kept.renamed([v if u else "" for v, u in zip(self.values, used, strict=True)])


Cells = Array | Text  # An array holds floats, with NaN for a gap.


def gaps(cells: Cells) -> Array:
    return np.asarray(cells.codes < 0 if isinstance(cells, Text) else np.isnan(cells))


def as_text(cells: Cells) -> Text:
    return cells if isinstance(cells, Text) else Text.of(cells)


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        return plain_number(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    return str(value)


@dataclass(frozen=True)
class Sheet:
    source: str
    names: list[str]
    columns: list[Cells]
    rows: Array  # Each row's number, as a spreadsheet shows it.
    decimal: str | None = "."  # How to read 1.234 and 1,234. None if the file does not show.
    separator: str | None = None  # Of delimited text.
    na_among_numbers: bool = False
    na_is_bare: bool = False  # Text is quoted and NA is not, as R writes a gap.
    gap_numbers: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # Such as -999.
    categories: frozenset[str] = frozenset()  # Columns that the file itself declares so.
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Those that it gives levels.
    unusable: Mapping[str, str] = field(default_factory=dict)  # Why, by column.
    notes: tuple[Note, ...] = ()

    def column(self, name: str) -> Cells:
        return self.columns[self.names.index(name)]

    def refusal(self, name: str, cells: Text, faulty: Array, fault: str, mend: str) -> InputError:
        """The error for the first row whose value is faulty. `faulty` has a flag for each value."""
        index = np.argmax(np.append(faulty, False)[cells.codes])
        value = cells.values[cells.codes[index]]
        return InputError(
            f"{self.source}: row {self.rows[index]} of {quoted(name)} holds {quoted(value)}, "
            f"{fault}.\n  {mend}"
        )

    def __getitem__(self, rows: Array) -> "Sheet":
        return replace(self, columns=[cells[rows] for cells in self.columns], rows=self.rows[rows])


def tidy_name(cell: str) -> str:
    return " ".join(cell.replace("\ufeff", "").split())


def checked_names(source: str, cells: Iterable[str]) -> list[str]:
    names = [tidy_name(cell) for cell in cells]
    if len(names) > limits.COLUMNS:
        raise InputError(f"{source}: has {len(names):,} columns; the limit is {limits.COLUMNS:,}.")
    return names
