"""A column of dates as features: elapsed days, month and weekday."""

import itertools
from dataclasses import replace

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.dates import DAY, MONTHS, WEEKDAYS, as_datetimes, read_dates
from fitbook.dataset.readers import DatePart, DateReader, date_part
from fitbook.dataset.records import ColumnAccount
from fitbook.dataset.sheet import Cells, Sheet, Text
from fitbook.errors import Key, Note, Problem, SpecError
from fitbook.spec.schema import Column, FillValue
from fitbook.spec.terms import Term
from fitbook.words import listing, quoted

LEVELS = {"month": MONTHS, "weekday": WEEKDAYS}


def date_parts(
    name: str, sheet: Sheet, setting: Column, key: Key, train: Array, notes: list[Note]
) -> list[tuple[ColumnAccount, Column, DateReader]]:
    """The account, settings and reader of each part that varies in the training rows.

    Elapsed days come first, and are always there.
    """
    if setting.reference is not None:
        raise SpecError(Problem((*key, "reference"), "is for categories, not dates. Remove it."))
    if isinstance(setting.missing, FillValue):
        message = 'cannot give a value for a date. Use "median" or "drop_rows".'
        raise SpecError(Problem((*key, "missing"), message))
    dates = read_dates(name, sheet.column(name), sheet, setting.format)
    notes += [note for note in dates.notes if note not in notes]
    trained = np.unique(dates.clock[train][~np.isnan(dates.clock[train])])
    if len(trained) < 2:
        message = f"cannot use {quoted(name)}: it does not vary in the training rows."
        raise SpecError(Problem(key, message))
    year = as_datetimes(trained[:1])[0].astype("datetime64[Y]")
    origin = float(year.astype("datetime64[s]").astype(np.int64))
    low, high = date_part(trained[[0, -1]], "days", origin).tolist()
    missing = int(np.isnan(dates.clock).sum())

    parts = []
    for part in _varying_parts(trained):
        title = f"{name} ({part})"
        if title in sheet.names:
            message = f"would make a feature {quoted(title)}, which is already a column. Rename it."
            raise SpecError(Problem(key, message))
        reader = DateReader(name, part, dates.format, origin, low, high)
        values = date_part(dates.clock, part, origin)
        cells: Cells = values
        if part in LEVELS:
            seen = np.unique(values[~np.isnan(values)]).astype(int).tolist()
            reader = replace(reader, seen=tuple(seen))
            codes = np.nan_to_num(reader.code(dates.clock), nan=-1).astype(int)
            cells = Text(codes, [LEVELS[part][number] for number in seen])
        account = ColumnAccount(title, "category" if part in LEVELS else "number", missing, cells)
        parts.append((account, _part_setting(setting, name, part), reader))
    used = [f"the days since {year}-01-01", *(f"the {reader.part}" for _, _, reader in parts[1:])]
    notes.append(Note("date-parts", f"{name}: used {listing(used)}."))
    return parts


def with_date_parts(terms: list[Term], parts: dict[str, list[str]]) -> list[Term]:
    """The terms with each column in `parts` replaced by its features. A power is of the first."""
    expanded: list[Term] = []
    for term in terms:
        choices = []
        for column, power in term:
            names = parts.get(column, [column])
            choices.append([(name, power) for name in (names if power == 1 else names[:1])])
        expanded += itertools.product(*choices)
    return expanded


def _varying_parts(trained: Array) -> list[DatePart]:
    parts: list[DatePart] = ["days"]
    months = date_part(trained, "month", 0)
    if np.ptp(months):
        parts.append("month")
    # Dates that stand for whole months fall on weekdays that mean nothing.
    are_firsts = (date_part(trained - DAY, "month", 0) != months).all()
    are_lasts = (date_part(trained + DAY, "month", 0) != months).all()
    if np.ptp(date_part(trained, "weekday", 0)) and not (are_firsts or are_lasts):
        parts.append("weekday")
    return parts


def _part_setting(setting: Column, name: str, part: DatePart) -> Column:
    """The column's settings, as far as they suit this part. One flag marks the gaps of all."""
    unsuited = ("own_category",) if part == "days" else ("median", "mean")
    missing = setting.missing
    if missing in unsuited:
        missing = "median" if part == "days" else "most_common"
    return Column(
        label=f"{setting.label or name} ({part})",
        missing=missing,
        flag_missing=setting.flag_missing and part == "days",
    )
