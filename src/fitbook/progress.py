"""A bar with the time left, for work that turns out to be long."""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")
SECONDS_BETWEEN, WIDTH = 2, 20


def with_progress(
    items: Iterable[Item], total: int, doing: str, say: Callable[[str], None]
) -> Iterator[Item]:
    started = reported = monotonic()
    for done, item in enumerate(items, 1):
        if done == total and reported > started:
            say("\r")  # Clears the bar.
        yield item
        if done < total and (now := monotonic()) - reported > SECONDS_BETWEEN:
            bar, left = "#" * (WIDTH * done // total), (now - started) / done * (total - done)
            say(f"  {doing} [{bar:.<{WIDTH}}] {done} of {total}, about {duration(left)} left\r")
            reported = now


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.0f} h"
