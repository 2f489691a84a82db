"""Users' text in charts. It goes in values and titles, and never in field names or expressions."""

import re
import textwrap
import unicodedata
import zlib

import altair as alt

from fitbook.words import printable

# Vega's parser takes these exact strings for keywords.
_KEYWORD = re.compile(
    r"if|constructor|to(Locale)?String|valueOf|\w+Propert\w+|isPrototypeOf|propertyIsEnumerable"
    r"|__\w+__"
)


def title(text: str) -> str:
    """For the title of a chart, an axis, a legend or a tooltip's line."""
    if _KEYWORD.fullmatch(text):
        return f"{text} "
    # A tooltip's title is pasted into an expression, where a backslash would escape what follows.
    return isolated(printable(text).replace("\\", "\\\u2060"))


def wrapped(text: str, letters: int) -> list[str]:
    """Lines of about this many letters. Nothing is cut off."""
    return [title(line) for line in textwrap.wrap(printable(text), letters)] or [" "]


def parameter(value: object) -> alt.Parameter:
    """Text for an expression to look up. It is named by its value, so figures can be combined."""
    return alt.param(f"text_{zlib.crc32(ascii(value).encode()):08x}", value=value)


def isolated(text: str) -> str:
    """Right-to-left text, fenced so that it cannot reorder the numbers beside it."""
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return f"\u2068{text}\u2069"
    return text
