"""Times in a few named periods. Each function gives every time's index, and the names."""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.dates import DAY, MONTHS, as_datetimes
from fitbook.words import plain_number


def calendar_periods(seconds: Array, most: int) -> tuple[Array, list[str]]:
    """The shortest of hours, days, weeks, months, quarters and years that gives at most `most`."""
    distinct, inverse = np.unique(seconds, return_inverse=True)
    for numbers, name in _calendar_units(distinct):
        periods, indices = np.unique(numbers, return_inverse=True)
        if len(periods) <= most:
            return indices[inverse], [name(period) for period in periods.tolist()]
    return number_periods(1970.0 + _months(seconds) // 12, most)


def number_periods(values: Array, most: int) -> tuple[Array, list[str]]:
    """The values themselves if they are few, and otherwise ranges of one round width."""
    distinct, inverse = np.unique(values, return_inverse=True)
    if len(distinct) <= most:
        return inverse, [plain_number(value) for value in distinct.tolist()]
    if most == 1:
        return np.zeros_like(inverse), [_range(distinct)]
    for width in _round_widths(np.ptp(distinct) / most):
        periods, indices = np.unique(np.floor(distinct / width), return_inverse=True)
        if len(periods) <= most:
            break
    return indices[inverse], [_range(distinct[indices == n]) for n in range(len(periods))]


def _calendar_units(seconds: Array) -> Iterator[tuple[Array, Callable[[int], str]]]:
    """For each unit, the number of each time's period, and how to name such a number."""
    days, months = (seconds // DAY).astype(int), _months(seconds)
    if len(np.unique(days)) == 1 < len(seconds):
        yield (seconds // 3600).astype(int), lambda hour: f"{_day(hour // 24)} {hour % 24:02}:00"
    is_monthly = len(np.unique(months)) == len(np.unique(days)) > 1 and np.diff(days).max() >= 28
    if not is_monthly:
        yield days, _day
        yield (days + 3) // 7, lambda week: f"Week of {_day(7 * week - 3)}"  # From Monday.
    yield months, lambda month: f"{MONTHS[month % 12]} {1970 + month // 12}"
    yield months // 3, lambda quarter: f"{1970 + quarter // 4} Q{quarter % 4 + 1}"


def _months(seconds: Array) -> Array:
    return np.asarray(as_datetimes(seconds).astype("datetime64[M]").astype(int))


def _day(number: int) -> str:
    return str(np.datetime64(number, "D"))


def _round_widths(least: float) -> Iterator[float]:
    for exponent in itertools.count(math.floor(math.log10(least))):
        yield from (step * 10.0**exponent for step in (1, 2, 5))


def _range(ordered: Array) -> str:
    first, last = plain_number(float(ordered[0])), plain_number(float(ordered[-1]))
    return first if first == last else f"{first} to {last}"
