"""Numbers as people write them: 1,234.5, 1.234,5, $12, 40%, (3.50)."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array

GAP_MARKS = ("", "?")
NUMBER_GAP_MARKS = (
    *GAP_MARKS, "NA", "N/A", "n/a", "na", "N.A.", "n.a.", "NaN", "nan", "NAN", "NULL", "null",
    "<NA>", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", ".", "-", "–", "—",
)  # fmt: skip
OTHER_MARK = {".": ",", ",": "."}
_SHAPES = str.maketrans("23456789", "1" * 8)
_SPACES = " \u00a0\u202f\u2009'’"
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪¢]|(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr)\s)"
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])?\s*(?P<before>{_CURRENCY})?\s*(?P<inner>[-−])?"
    rf"(?P<digits>[.,]?\d(?:[\d.,{_SPACES}]*\d)?[.,]?(?:[eE][-+]?\d+)?)"
    r"\s*(?P<after>[%$€£¥₹₩₽₺₪¢]|[^\W\d_][\w/²³]{0,7}|°[CF]?)?(?P<trailing>-)?(?(open)\))"
)
_GROUPED = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}{_SPACES}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}(?<![{mark}]\d{{3}}))"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, other in OTHER_MARK.items()
}
# What pandas' parser reads rightly without help.
PLAIN = {
    mark: re.compile(rf"\s*[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][-+]?\d+)?\s*", re.ASCII)
    for mark in OTHER_MARK
}


@dataclass(frozen=True)
class Readings:
    """Each text's value under either decimal mark (NaN if it has none), and its unit."""

    under: dict[str, Array]
    units: list[str]


def read_numbers(texts: Iterable[str]) -> Readings:
    readings = [_read(text) for text in texts]
    under = {mark: np.array([each[n] for each in readings]) for n, mark in enumerate(OTHER_MARK)}
    return Readings(under, [each[2] for each in readings])


def one_of_each_shape(texts: Iterable[str]) -> list[str]:
    """Enough of the texts to show every unit and every way of placing marks."""
    return list({text.translate(_SHAPES): text for text in texts}.values())


def is_currency(unit: str) -> bool:
    return bool(re.search("[$€£¥₹₩₽₺₪]", unit))


def decimal_mark(texts: Iterable[str], usual: str | None) -> str | None:
    """The decimal mark that the texts show, `usual` if they show none, or None if both."""
    # Only where the marks stand matters, so numbers of one shape need only one look.
    shapes = {text.strip().translate(_SHAPES) for text in texts if "," in text or "." in text}
    under = read_numbers(shapes).under
    shown = [
        mark
        for mark, other in OTHER_MARK.items()
        if (~np.isnan(under[mark]) & np.isnan(under[other])).any()
    ]
    return usual if not shown else shown[0] if len(shown) == 1 else None


def _read(text: str) -> tuple[float, float, str]:
    if text.lstrip("+-").lower() in ("inf", "infinity"):
        return float(text), float(text), ""
    found = _DRESSED.fullmatch(unicodedata.normalize("NFKC", text))
    if not found or (found["before"] and found["after"]):
        return np.nan, np.nan, ""
    negative = found["open"] or found["inner"] or found["trailing"] or (found["sign"] or "+") != "+"
    digits = found["digits"]
    point, comma = (
        (-1 if negative else 1) * float(re.sub(f"[{other}{_SPACES}]", "", digits).replace(",", "."))
        if _GROUPED[mark].fullmatch(digits)
        else np.nan
        for mark, other in OTHER_MARK.items()
    )
    return point, comma, (found["before"] or found["after"] or "").strip()
