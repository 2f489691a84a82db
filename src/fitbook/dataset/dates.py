"""Dates as people save them. We choose among formats; pandas' parser does the rest."""

import re
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.numbers import NUMBER_GAP_MARKS
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text
from fitbook.errors import Note
from fitbook.spec.toml import toml_key
from fitbook.words import quoted

DAY = 86_400.0
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")

_ZONE = r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?) ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)$"
_ALL_DIGITS = r"\d\d?([-/.])\d\d?[-/.](\d{4}|\d\d)\b"
_MONTH = f"(?:{'|'.join(MONTHS)})"
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_PLAIN_FORMATS = ("%m/%Y", "%m-%Y", "%m.%Y", "%b-%y", "%d-%b-%y", "%d %b %y", "%d%b%y")


@dataclass(frozen=True)
class Dates:
    """A column's times, in seconds from the start of 1970, with NaN for a gap."""

    clock: Array  # As written, whatever the zone.
    offsets: Array  # How far each row's zone is ahead of UTC. NaN where it names none.
    format: str | None  # What settles the order of day and month, if anything had to.
    notes: tuple[Note, ...]


def read_dates(name: str, cells: Cells, sheet: Sheet, form: str | None) -> Dates:
    """Raises `InputError`, naming the row, for what is no date or could be either of two.

    A format does not rule out the dates that need none, such as ISO's.
    """
    column = as_text(cells)
    texts, offsets = _without_zones(pd.Series(column.values, dtype="str"))
    is_known = ~texts.isin([*NUMBER_GAP_MARKS, "NaT"]).to_numpy()
    notes = []
    if form is None and (form := _order_of_digits(name, column, texts, sheet)):
        notes.append(Note("date-format", f"{name}: read its dates in the format {quoted(form)}."))
    clock = _parse(texts, form)
    if (unread := is_known & np.isnan(clock)).any():
        fault = (
            f"which is not a date in the format {quoted(form)}" if form else "which is not a date"
        )
        mend = f"Correct it, or say how the dates are written {_setting(name, '%d/%m/%Y')}"
        raise sheet.refusal(name, column, unread, fault, mend)
    clock, offsets = (np.append(each, np.nan)[column.codes] for each in (clock, offsets))
    return Dates(clock, offsets, form, tuple(notes))


def read_date(text: str, form: str | None) -> tuple[float, float]:
    """One date's clock and offset, as in `Dates`. The clock is NaN if it cannot be read."""
    texts, offsets = _without_zones(pd.Series([text.strip()], dtype="str"))
    return float(_parse(texts, form)[0]), float(offsets[0])


def is_date_format(form: str) -> bool:
    try:
        pd.to_datetime(["2000"], format=form, errors="coerce")
    except (ValueError, re.error):
        return False
    return "%Y" in form or "%y" in form or "%G" in form


def as_datetimes(seconds: Array) -> Array:
    """Times without gaps, to the second, in the type on which numpy counts days and months."""
    return np.asarray(np.floor(seconds).astype(np.int64).astype("datetime64[s]"))


def _without_zones(texts: pd.Series) -> tuple[pd.Series, Array]:
    offsets = np.full(len(texts), np.nan)
    clocks = texts.str.replace(_ZONE, r"\1", regex=True)
    if (is_zoned := (clocks != texts).to_numpy()).any():
        codes, zones = pd.factorize(texts[is_zoned].str.replace(f"^.*?{_ZONE}", r"\2", regex=True))
        noons = pd.to_datetime(
            "1970-01-01 12:00" + zones, format="mixed", utc=True, errors="coerce"
        )
        offsets[is_zoned] = (DAY / 2 - _seconds(noons))[codes]
    return clocks.mask(is_zoned & np.isnan(offsets), "no such zone"), offsets


def _order_of_digits(name: str, column: Text, texts: pd.Series, sheet: Sheet) -> str | None:
    """The format of dates such as 01/07/2025, or None if there are none of that kind."""
    is_digits = texts.str.match(_ALL_DIGITS).to_numpy()
    found = re.match(_ALL_DIGITS, texts[is_digits].iloc[0]) if is_digits.any() else None
    if not found:
        return None
    mark, year = found[1], "%Y" if len(found[2]) == 4 else "%y"
    orders = [("%d", "%m", year), ("%m", "%d", year)]
    if (mark, year) == ("-", "%y"):
        orders.append((year, "%m", "%d"))
    readings = {mark.join(order): _in_format(texts, mark.join(order)) for order in orders}
    unread = {form: np.isnan(each).sum() for form, each in readings.items()}
    best, *rivals = (form for form in readings if unread[form] == min(unread.values()))
    for rival in rivals:
        if (differs := np.abs(readings[best] - readings[rival]) > 0).any():
            raise sheet.refusal(
                name,
                column,
                differs,
                "and no row shows which number is the day and which the month",
                f'Say which {_setting(name, best)}, or format = "{rival}"',
            )
    return best


def _setting(name: str, form: str) -> str:
    return f'under [columns]: {toml_key(name)} = {{ format = "{form}" }}'


def _parse(texts: pd.Series, form: str | None) -> Array:
    seconds = _in_format(texts, form) if form else np.full(len(texts), np.nan)
    _fill(seconds, texts, "ISO8601", where=r"\d{4}")
    for plain in _PLAIN_FORMATS:
        _fill(seconds, texts, plain)
    # pandas' free parser guesses what is not written. A month's name and a year leave it no room.
    _fill(seconds, texts, "mixed", where=rf"(?i).*(?:{_MONTH}.*\d{{4}}|\d{{4}}.*{_MONTH})")
    quarters = texts.str.fullmatch(r"[12]\d{3}[- ]?Q[1-4]").to_numpy()
    if quarters.any():
        periods = pd.PeriodIndex(texts[quarters].str.replace(" ", ""), freq="Q")
        seconds[quarters] = _seconds(periods.start_time)
    return seconds


def _in_format(texts: pd.Series, form: str) -> Array:
    """The dates in this format, with or without a time of day after them."""
    seconds = np.full(len(texts), np.nan)
    form = re.sub(" ?(%z|%Z|Z)$", "", form)
    for clock in ("",) if re.search("%[HIMSfpX]", form) else _CLOCKS:
        _fill(seconds, texts, form + clock)
    return seconds


def _fill(seconds: Array, texts: pd.Series, form: str, where: str = r".*\d") -> None:
    """Read the texts that are still unread and that start like `where`."""
    indices = np.flatnonzero(np.isnan(seconds))
    if len(indices):  # The digit in the default keeps pandas from reading "now" and "today".
        indices = indices[texts.iloc[indices].str.match(where).to_numpy()]
    if len(indices):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            times = pd.to_datetime(texts.iloc[indices], format=form, errors="coerce", utc=True)
        seconds[indices] = _seconds(pd.DatetimeIndex(times))


def _seconds(times: pd.DatetimeIndex) -> Array:
    plain = times.tz_localize(None).to_numpy("datetime64[us]")
    return np.asarray((plain - np.datetime64(0, "us")) / np.timedelta64(1, "s"))
