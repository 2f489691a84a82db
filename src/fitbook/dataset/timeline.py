"""The time of each row, and the cuts that keep later rows from teaching about earlier ones."""

import itertools
import math
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.columns import is_dates, typed
from fitbook.dataset.dates import DAY, as_datetimes, read_date, read_dates
from fitbook.dataset.numbers import NUMBER_GAP_MARKS
from fitbook.dataset.periods import calendar_periods, number_periods
from fitbook.dataset.requests import Requests
from fitbook.dataset.resamples import Resample
from fitbook.dataset.sheet import Cells, Sheet, Text
from fitbook.dataset.spelling import label_value
from fitbook.errors import Note, Problem, SpecError
from fitbook.spec.schema import GAP_PATTERN, Column, Split
from fitbook.spec.toml import toml_key
from fitbook.words import count, plain_number, quoted

HOUR = 3600.0
_UNITS = {"h": "hour", "d": "day", "w": "week", "m": "month", "y": "year"}


@dataclass(frozen=True)
class Gap:
    size: float
    unit: str | None = None  # Such as "day". None where times are numbers.

    def __str__(self) -> str:
        return count(self.size, self.unit) if self.unit else plain_number(self.size)

    def before(self, time: float) -> float:
        if self.unit is None:
            return float(f"{time - self.size:.15g}")  # Or 0.4 - 0.1 would come after 0.3.
        if self.unit in ("month", "year"):
            months = int(self.size) * (12 if self.unit == "year" else 1)
            moment = pd.Timestamp(math.floor(time), unit="s")
            try:
                earlier = moment - pd.DateOffset(months=months)
            except (ValueError, OverflowError):  # It reaches back before the year 1.
                return -math.inf
            return time - float((moment - earlier).total_seconds())
        return time - self.size * {"hour": HOUR, "day": DAY, "week": 7 * DAY}[self.unit]


@dataclass(frozen=True)
class Timeline:
    column: str
    values: Array  # Each row's number or, for dates, its seconds from the start of 1970.
    is_date: bool
    gap: Gap | None = None
    test_from: float | None = None  # If the spec gives it.

    def show(self, value: float) -> str:
        if not self.is_date:
            return plain_number(value)
        text = str(as_datetimes(np.array([value]))[0]).replace("T", " ")
        return text.removesuffix(" 00:00:00").removesuffix(":00")

    def periods(self, rows: Array, most: int = 12) -> tuple[Array, list[str]]:
        """The index of each of these rows' period, and the periods' names in order.

        There are at most `most` periods, and each has a row.
        """
        if not len(rows):
            return np.zeros(0, dtype=int), []
        divide = calendar_periods if self.is_date else number_periods
        return divide(self.values[rows], max(most, 1))

    def training_ends(self, held_out_from: float) -> float:
        """The time that training rows must precede."""
        return self.gap.before(held_out_from) if self.gap else held_out_from

    def latest_share_starts(self, share: float) -> float:
        """The time from which the rows come nearest to this share of them all."""
        starts = _cuts(self.values, [1 - share])
        return starts[0] if starts else float(self.values[0])

    def forward_folds(self, rows: Array, truth: Array, folds: int) -> list[Resample]:
        """Folds that each learn from all the earlier rows, and are scored on the next stretch.

        There are fewer if the rows have few times, or if the earliest are all of one class.
        """
        times = self.values[rows]
        distinct = np.unique(times)
        if len(distinct) <= folds + 1:
            starts = distinct[1:].tolist()
        else:
            starts = _cuts(times, [fold / (folds + 1) for fold in range(1, folds + 1)])
        resamples = []
        for start, end in itertools.pairwise([*starts, math.inf]):
            train = rows[times < self.training_ends(start)]
            if len(pd.unique(truth[train])) > 1:
                resamples.append(Resample(train, rows[(times >= start) & (times < end)]))
        return resamples


def _cuts(times: Array, shares: list[float]) -> list[float]:
    """The times, never the first, that have most nearly these shares of the rows before them."""
    distinct, counts = np.unique(times, return_counts=True)
    if len(distinct) < 2:
        return []
    before = np.cumsum(counts)[:-1]
    nearest = {int(np.abs(before - share * len(times)).argmin()) for share in shares}
    return [float(distinct[index + 1]) for index in sorted(nearest)]


def read_timeline(
    name: str, sheet: Sheet, wanted: Array, split: Split, asked: Requests, notes: list[Note]
) -> Timeline:
    """The times of the `wanted` rows. Other rows, and those that have no time, get NaN."""
    setting, cells = asked.setting(name), sheet.column(name)[wanted]
    sheet = replace(sheet, rows=sheet.rows[wanted])
    values, test_from = np.full(len(wanted), np.nan), None
    is_date = _holds_dates(cells, setting)
    if is_date:
        dates = read_dates(name, cells, sheet, setting.format)
        notes += dates.notes
        zone = _common_zone(name, dates.offsets, notes)
        values[wanted] = dates.clock + np.nan_to_num(zone - dates.offsets)
        if split.test_from is not None:
            test_from = _first_test_date(split.test_from, name, dates.format, zone)
    else:
        values[wanted] = typed(name, cells, sheet, "number")[0]
        if split.test_from is not None:
            test_from = _first_test_number(split.test_from, name)
    if wanted.any() and np.isnan(values).all():
        raise SpecError(Problem(("split", "time"), f"cannot use {quoted(name)}: it is empty."))
    return Timeline(name, values, is_date, _gap(split.gap, name, is_date), test_from)


def _holds_dates(cells: Cells, setting: Column) -> bool:
    if setting.type == "date" or setting.format or is_dates(cells):
        return True
    if setting.type == "number" or not isinstance(cells, Text):
        return False
    known = [value for value in cells.values[:200] if value not in NUMBER_GAP_MARKS]
    return sum(label_value(value) is None for value in known) > len(known) / 2


def _common_zone(name: str, offsets: Array, notes: list[Note]) -> float:
    """The offset from UTC of the one clock that orders the rows. NaN if they name no zone."""
    known = offsets[~np.isnan(offsets)]
    if not len(known):
        return math.nan
    if np.ptp(known) <= HOUR:  # On summer time, the midnights of winter keep their dates.
        return float(known.max())
    notes.append(Note("time-zones", f"{name}: has several time zones, so the split goes by UTC."))
    return 0.0


def _first_test_date(given: float | str, name: str, form: str | None, zone: float) -> float:
    text = given if isinstance(given, str) else plain_number(given)
    clock, offset = read_date(text, form)
    if math.isnan(clock):
        message = f"should be a date such as 2025-07-01, because {quoted(name)} holds dates."
        raise SpecError(Problem(("split", "test_from"), message))
    if math.isnan(offset):
        return clock
    if math.isnan(zone):
        message = f"has a time zone, and {quoted(name)} has none. Remove the zone."
        raise SpecError(Problem(("split", "test_from"), message))
    return clock - offset + zone


def _first_test_number(given: float | str, name: str) -> float:
    number = label_value(given) if isinstance(given, str) else given
    if number is None:
        raise _needs_number("test_from", name)
    return number


def _gap(given: float | str | None, name: str, is_date: bool) -> Gap | None:
    if not given:
        return None
    found = re.match(GAP_PATTERN, given) if isinstance(given, str) else None
    if found and not is_date:
        raise _needs_number("gap", name)
    if found:
        return Gap(int(found[1]), _UNITS[found[2]])
    if is_date:
        message = f'needs a unit, because {quoted(name)} holds dates. For days, write "30d".'
        raise SpecError(Problem(("split", "gap"), message))
    return Gap(float(given))


def _needs_number(key: str, name: str) -> SpecError:
    message = (
        f"should be a number, because {quoted(name)} holds numbers. If they are dates, say how "
        f'they are written under [columns]: {toml_key(name)} = {{ format = "%Y%m%d" }}'
    )
    return SpecError(Problem(("split", key), message))
