"""A file's bytes as text."""

import re
from pathlib import Path

import charset_normalizer

from fitbook.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(content: bytes) -> str | None:
    """The bytes as text, or None if they are in none of the usual encodings."""
    found = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0)
    # Its own ranking can put Windows-1252 above valid UTF-8, in a file full of euro signs.
    best = min(found, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    return None if best is None else str(best)


def read_text(path: Path) -> str:
    """A spec or a lesson, with plain line ends."""
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if text is None:
        raise InputError(f"{path}: is not text in a known encoding. Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)
