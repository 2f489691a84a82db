"""What reading decided about one feature, in a form that codes the same column of new rows.

A reader adds to `notes` whatever the user should know. `UNSEEN` is the code of a new level.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.dates import DAY, MONTHS, WEEKDAYS, Dates, as_datetimes
from fitbook.dataset.numbers import (
    NUMBER_GAP_MARKS,
    OTHER_MARK,
    decimal_mark,
    is_currency,
    one_of_each_shape,
    read_numbers,
)
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text
from fitbook.dataset.spelling import label_value, na_is_gap, plain_spelling
from fitbook.errors import InputError, Note
from fitbook.spec.toml import toml_value
from fitbook.words import count, listing, quoted, significant

UNSEEN = -1
FAR = 0.5  # A value is far outside the training range if beyond it by this share of its width.

DatePart = Literal["days", "month", "weekday"]


@dataclass(frozen=True)
class NumberReader:
    column: str
    unit: str  # Such as "kg", "%" or "$", or "" for none.
    decimal: str | None  # The column's own mark, if that is not its file's.
    low: float  # The range of the training rows.
    high: float

    def read(self, cells: Cells, sheet: Sheet, notes: list[Note]) -> Array:
        if isinstance(cells, Text):
            values = self._from_text(cells, sheet, notes)
        else:
            values = cells
            if self.unit and (is_bare := np.isfinite(values) & (values != 0)).any():
                self._check_unit("", as_text(np.where(is_bare, values, np.nan)), sheet, notes)
        if (is_huge := np.abs(values) > 1e30).any():
            values = np.where(np.isinf(values), np.nan, values)
            if (is_huge := is_huge & ~np.isnan(values)).any():
                raise InputError(
                    f"{sheet.source}: row {sheet.rows[is_huge.argmax()]} of {quoted(self.column)} "
                    "holds a value beyond 1e30. Correct it, or list it under [read] missing."
                )
        if (is_far := _far_outside(values, self.low, self.high)).any():
            first = is_far.argmax()
            message = f"{self.column}: is far outside the training range in {_rows(is_far)}."
            example = (
                f"Row {sheet.rows[first]} holds {significant(values[first])}, and the range is "
                f"{significant(self.low)} to {significant(self.high)}."
            )
            notes.append(Note("outside-range", f"{message} {example}", message))
        return values

    def _from_text(self, cells: Text, sheet: Sheet, notes: list[Note]) -> Array:
        readings = read_numbers(cells.values)
        is_known = np.array([text not in NUMBER_GAP_MARKS for text in cells.values], dtype=bool)
        unread = {mark: (is_known & np.isnan(each)).sum() for mark, each in readings.under.items()}
        mark = self.decimal or sheet.decimal
        if unread["."] != unread[","]:
            mark = min(unread, key=unread.__getitem__)
        values = readings.under[mark or "."]
        if (stray := is_known & np.isnan(values)).any():
            first = toml_value(cells.values[stray.argmax()])
            fault = "which is not a number, as the training rows' values are"
            mend = f"Correct it, or add under [read]: missing = [{first}]"
            raise sheet.refusal(self.column, cells, stray, fault, mend)
        if mark is None and (doubtful := is_known & (values != readings.under[","])).any():
            fault = "which could have a decimal mark or a thousands separator"
            mend = "Save the new rows with the separator and decimal mark of the training data."
            raise sheet.refusal(self.column, cells, doubtful, fault, mend)

        values = np.where(np.isin(values, sheet.gap_numbers.get(self.column, ())), np.nan, values)
        units = np.array(readings.units, dtype=object)
        has_size = np.isfinite(values) & (values != 0)  # Zero is zero in any unit.
        for unit in dict.fromkeys(units[has_size]):
            if unit != self.unit:
                pairs = zip(cells.values, has_size & (units == unit), strict=True)
                having = cells.renamed([text if has_unit else "" for text, has_unit in pairs])
                self._check_unit(unit, having, sheet, notes)
        return np.asarray(np.append(values, np.nan)[cells.codes])

    def _check_unit(self, unit: str, having: Text, sheet: Sheet, notes: list[Note]) -> None:
        """Refuse the cells that have this other unit, unless they merely leave ours off."""
        if not unit and is_currency(self.unit):
            return
        if not unit and self.unit != "%":  # A bare 0.5 could be 0.5% or 50%.
            message = f"{self.column}: took numbers with no unit to be in {quoted(self.unit)}."
            notes.append(Note("unit-assumed", message))
            return
        if self.unit:
            fault = f"but the training rows are in {quoted(self.unit)}"
            mend = f"Convert the new values, and write them with {quoted(self.unit)}."
        else:
            fault = "but the training rows have no unit"
            mend = "Write the new values as plain numbers, on the scale of the training rows."
        raise sheet.refusal(self.column, having, np.ones(len(having.values), bool), fault, mend)


@dataclass(frozen=True)
class CategoryReader:
    column: str
    codes: dict[str, float]  # Of every spelling that was seen. NaN for one that means a gap.
    na_is_gap: bool | None  # For an NA that is not in `codes`. None leaves it to the new file.

    def read(self, cells: Cells, sheet: Sheet, notes: list[Note]) -> Array:
        column = as_text(cells)
        codes = np.array([self.codes.get(text, UNSEEN) for text in column.values], dtype=float)
        if (codes == UNSEEN).any():
            self._match_other_spellings(column, codes, sheet, notes)
        if (is_unseen := codes == UNSEEN).any():
            names = [column.values[index] for index in np.flatnonzero(is_unseen)]
            notes.append(unseen_levels(self.column, names, column.counts()[is_unseen]))
        return np.asarray(np.append(codes, np.nan)[column.codes])

    def _match_other_spellings(
        self, column: Text, codes: Array, sheet: Sheet, notes: list[Note]
    ) -> None:
        """Fill in the codes of the values that can mean only one level, as 7 can "007"."""
        meanings = defaultdict(set)
        for text, code in self.codes.items():
            if not np.isnan(code):
                meanings[_meaning(text)].add(code)
        respelt = []
        for index in np.flatnonzero(codes == UNSEEN).tolist():
            text = column.values[index]
            meaning = _meaning(text)
            if text == "NA":
                is_gap = na_is_gap(self.codes, sheet) if self.na_is_gap is None else self.na_is_gap
                codes[index] = np.nan if is_gap else UNSEEN
            elif len(meanings[meaning]) == 1:
                (codes[index],) = meanings[meaning]
                if isinstance(meaning, str):
                    respelt.append(index)
        if respelt:
            rows = count(column.counts()[respelt].sum(), "row")
            texts = listing((quoted(column.values[index]) for index in respelt), most=6)
            message = f"{self.column}: matched {texts} despite case or spacing ({rows})."
            plain = f"{self.column}: merged stray spellings in {rows}."
            notes.append(Note("spellings-merged", message, plain))


@dataclass(frozen=True)
class DateReader:
    column: str
    part: DatePart
    format: str | None
    origin: float  # The time from which days are counted.
    low: float  # The range of the training rows, in those days.
    high: float
    seen: tuple[int, ...] = ()  # The months or weekdays that are levels.

    def read(self, dates: Dates, notes: list[Note]) -> Array:
        notes += dates.notes
        values = self.code(dates.clock)
        if self.part == "days":
            if (is_far := _far_outside(values, self.low, self.high)).any():
                message = f"{self.column}: is far outside the training dates in {_rows(is_far)}."
                notes.append(Note("outside-range", message))
        elif (is_unseen := values == UNSEEN).any():
            numbers = date_part(dates.clock[is_unseen], self.part, self.origin).astype(int)
            numbers, counts = np.unique(numbers, return_counts=True)
            names = [(MONTHS if self.part == "month" else WEEKDAYS)[n] for n in numbers]
            notes.append(unseen_levels(f"{self.column} ({self.part})", names, counts))
        return values

    def code(self, clock: Array) -> Array:
        values = date_part(clock, self.part, self.origin)
        if self.part == "days":
            return values
        codes = np.append(np.full(len(MONTHS), UNSEEN), np.nan)
        codes[list(self.seen)] = np.arange(len(self.seen))
        return np.asarray(codes[np.nan_to_num(values, nan=-1).astype(int)])


Reader = NumberReader | CategoryReader | DateReader


def number_reader(name: str, sheet: Sheet, trained: Array) -> NumberReader:
    """The reader for a column of the sheet that was read as numbers."""
    cells, unit, mark = sheet.column(name), "", None
    if isinstance(cells, Text):
        texts = one_of_each_shape(cells.values)
        mark, readings = decimal_mark(texts, None), read_numbers(texts)
        sizes = np.fmax(*(np.abs(readings.under[each]) for each in OTHER_MARK))
        unit = max((readings.units[index] for index in np.flatnonzero(sizes > 0)), default="")
    own_mark = mark if mark != sheet.decimal else None
    return NumberReader(name, unit, own_mark, float(np.nanmin(trained)), float(np.nanmax(trained)))


def category_reader(
    name: str, sheet: Sheet, levels: Sequence[str], values: Array, guess_na: bool
) -> CategoryReader:
    """The reader for a column of the sheet whose rows were given these codes."""
    cells = as_text(sheet.column(name))
    of_spelling = np.full(len(cells.values) + 1, np.nan)
    of_spelling[cells.codes] = values
    codes = {level: float(code) for code, level in enumerate(levels)}
    codes.update(zip(cells.values, of_spelling[:-1].tolist(), strict=True))
    if not guess_na:
        return CategoryReader(name, codes, na_is_gap=False)
    return CategoryReader(name, codes, na_is_gap(cells.values, sheet) or None)


def date_part(clock: Array, part: DatePart, origin: float) -> Array:
    """Days since the origin, the month from January as 0, or the weekday from Monday as 0."""
    if part == "days":
        return np.asarray((clock - origin) / DAY)
    times = as_datetimes(np.nan_to_num(clock))
    if part == "month":
        numbers = times.astype("datetime64[M]").astype(int) % 12
    else:
        numbers = (times.astype("datetime64[D]").astype(int) + 3) % 7  # 1970 began on a Thursday.
    return np.where(np.isnan(clock), np.nan, numbers)


def _meaning(text: str) -> float | str:
    """What is left of a level when the way it was saved is ignored."""
    number = label_value(text)
    if number is not None and abs(number) < 2**53:
        return number
    spelling = plain_spelling(text.removesuffix("T00:00:00"))
    return {"false": 0.0, "true": 1.0}.get(spelling, spelling)


def _far_outside(values: Array, low: float, high: float) -> Array:
    margin = FAR * (high - low)
    return np.asarray((values < low - margin) | (values > high + margin))


def _rows(flags: Array) -> str:
    return count(flags.sum(), "row")


def unseen_levels(name: str, levels: list[str], counts: Array) -> Note:
    commonest = np.argsort(-counts, kind="stable").tolist()
    each = listing((f"{quoted(levels[n])} ({count(counts[n], 'row')})" for n in commonest), most=6)
    message = f"{name}: has {count(len(levels), 'level')} not seen in training"
    plain = f"{message}, in {count(counts.sum(), 'row')}."
    return Note("unseen-levels", f"{message}: {each}.", plain)
