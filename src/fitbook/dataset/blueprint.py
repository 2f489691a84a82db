"""What reading decided, replayed on new rows. After hardhat's `forge`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.dates import Dates, read_dates
from fitbook.dataset.ids import id_texts
from fitbook.dataset.new_files import Layout, Wanted, read_new_sheet
from fitbook.dataset.readers import DateReader, NumberReader, Reader
from fitbook.errors import InputError, Note
from fitbook.words import count


@dataclass(frozen=True)
class NewRows:
    values: Array  # Rows by features, as in `Dataset.values`. An unseen level is -1.
    id_column: str | None  # None unless the spec has an id and these rows have that column.
    ids: Array | None  # As text, with "" for a gap. They may repeat.
    rows: Array  # Row numbers in the file.
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Blueprint:
    """It holds no rows, but it does hold every level and range, even if the spec is private."""

    readers: tuple[Reader, ...]  # One for each of `Dataset.features`.
    layout: Layout
    id_column: str | None
    private: bool

    def read(self, source: Path | pd.DataFrame, features: Sequence[int]) -> NewRows:
        """These features of every new row. Raises `InputError` for what cannot be coded safely."""
        readers = [self.readers[index] for index in features]
        wanted = Wanted(
            needed=list(dict.fromkeys(reader.column for reader in readers)),
            ids=[self.id_column] if self.id_column else [],
            known=[reader.column for reader in self.readers],
            numeric=[
                reader.column
                for reader in self.readers
                if isinstance(reader, NumberReader) and reader.decimal is None
            ],
        )
        sheet = read_new_sheet(source, self.layout, wanted)
        columns = dict(zip(sheet.names, sheet.columns, strict=True))

        @cache  # Its parts share a column of dates.
        def dates_of(name: str, form: str | None) -> Dates:
            return read_dates(name, columns[name], sheet, form)

        values = np.empty((len(sheet.rows), len(readers)), order="F")
        notes, faults = list(sheet.notes), []
        for index, reader in enumerate(readers):
            try:
                if isinstance(reader, DateReader):
                    values[:, index] = reader.read(dates_of(reader.column, reader.format), notes)
                else:
                    values[:, index] = reader.read(columns[reader.column], sheet, notes)
            except InputError as error:
                faults.append(str(error))
                continue
            if empty := np.isnan(values[:, index]).sum():
                message = (
                    f"{reader.column}: has a gap in {count(empty, 'row')}, to be filled or kept "
                    "as the model does in training."
                )
                notes.append(Note("gaps-filled", message))
        if faults:
            raise InputError("\n".join(list(dict.fromkeys(faults))[:10]))
        if self.private:
            notes = [Note(note.code, note.without_values or note.message) for note in notes]
        id_column = self.id_column if self.id_column in columns else None
        ids = id_texts(columns[id_column]) if id_column else None
        # The parts of a date say the same things about it.
        return NewRows(values, id_column, ids, sheet.rows, tuple(dict.fromkeys(notes)))
