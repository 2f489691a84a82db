"""Numbers, lists and names as a reader should see them."""

import decimal
import difflib
import math
import os
import re
import shlex
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

UNDEFINED = "undefined"
NOT_APPLICABLE = "–"
Part = TypeVar("Part", str, list[Any])


def when(condition: object, part: Part) -> Part:
    """The text or list if the condition holds, and otherwise an empty one."""
    return part if condition else part[:0]


def fixed(value: float | None, digits: int = 3, *, signed: bool = False) -> str:
    """Fixed decimals with a true minus sign. None does not apply; NaN is undefined."""
    if value is None:
        return NOT_APPLICABLE
    if not math.isfinite(value):
        return UNDEFINED
    # A half goes up, as by hand, whichever side of it the nearest float lies. Otherwise 0.8875
    # could be 0.887 in a table and 88.8% beside it.
    with decimal.localcontext(prec=400, rounding=decimal.ROUND_HALF_UP):
        rounded = round(decimal.Decimal(f"{value:.15g}"), digits)
    return f"{rounded:{'+' if signed and rounded else ''}z,f}".replace("-", "−")


def significant(value: float | None, digits: int = 4) -> str:
    """A number of any size, to about this many digits, without trailing zeros."""
    if value is None or not math.isfinite(value) or value == 0:
        return fixed(value, 0)
    if not 1e-5 <= abs(value) < 1e12:
        return f"{value:.{max(digits - 2, 1)}e}".replace("-", "−")
    text = fixed(value, max(0, digits - 1 - math.floor(math.log10(abs(value)))))
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return text.replace(",", "") if abs(value) < 10_000 else text


def decimals(value: float | None, digits: int = 3) -> str:
    """Fixed decimals, unless they would hide a tiny number or swell a huge one."""
    if value and math.isfinite(value) and not 10**-digits <= abs(value) < 1e7:
        return significant(value, 2)
    return fixed(value, digits)


def percent(value: float | None, digits: int = 1) -> str:
    if value is None or not math.isfinite(value):
        return fixed(value)
    return f"{fixed(100 * value, digits)}%"


def p_value(value: float | None) -> str:
    return "< 0.001" if value is not None and value < 0.001 else fixed(value)


def p_clause(value: float) -> str:
    """A p-value inside a sentence: "p = 0.031" or "p < 0.001"."""
    return f"p {p_value(value)}" if value < 0.001 else f"p = {p_value(value)}"


def span(low: float | None, high: float | None, digits: int = 3) -> str:
    if low is None or high is None or math.isnan(low) or math.isnan(high):
        return NOT_APPLICABLE
    return f"{fixed(low, digits)} to {fixed(high, digits)}"


def exact_span(low: float, high: float) -> str:
    """As `span`, but an end that is near zero still shows which side it is on."""
    if math.isnan(low) or math.isnan(high):
        return NOT_APPLICABLE
    return f"{decimals(low)} to {decimals(high)}"


def count(number: float, noun: str, plural: str = "") -> str:
    return f"{int(number):,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], last: str = "and", most: int = 12) -> str:
    """The items as a phrase, such as "a, b and c". A long list is cut short."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(text: str) -> str:
    return f'"{text if len(text) <= 80 else text[:77] + "..."}"'


def printable(text: str) -> str:
    """One line of text. Control characters, which abort some renderers, become visible."""
    text = re.sub(r"[\t\n\r\x85\u2028\u2029]+", " ", text)
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def for_github(text: str) -> str:
    """As Markdown. GitHub links even escaped mentions and addresses, but not across a joiner."""
    text = re.sub(r"(@|#|:(?=[/\w])|(?i:www)(?=\.))", "\\1\u2060", printable(text))
    text = re.sub(r"([\\`*_\[\]<>|~$&])", r"\\\1", text)
    return re.sub(r"^(\s*)([-+#]|\d+[.)]\s)", "\\1\u2060\\2", text)


def for_shell(path: object) -> str:
    """As one word of a command that the user may paste."""
    text = f"./{path}" if str(path).startswith("-") else str(path)
    return f'"{text}"' if os.name == "nt" else shlex.quote(text)


def plain_number(value: float) -> str:
    """A number as a label: 1.0 is "1"."""
    return str(int(value)) if float(value).is_integer() and abs(value) < 1e18 else str(value)


def loose(name: str) -> str:
    """What is left of a name when case and spacing are ignored."""
    return re.sub(r"[\s_\ufeff\u200b]+", "", unicodedata.normalize("NFKC", name).casefold())


def match(name: str, choices: Sequence[str]) -> int | None:
    """The position of the one choice that a name can mean, or None."""
    if name in choices:
        return choices.index(name)
    wanted = loose(name)
    found = [index for index, choice in enumerate(choices) if loose(choice) == wanted]
    return found[0] if len(found) == 1 else None


def suggest(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists them."""
    options = [choice for choice in choices if choice]
    near = difflib.get_close_matches(loose(name), [loose(each) for each in options], n=1)
    if near:
        meant = [option for option in options if loose(option) == near[0]]
        return f"Did you mean {listing(map(quoted, meant), 'or')}?"
    return f"Choose from {listing(options, 'or', most=30)}." if options else "There are none."
