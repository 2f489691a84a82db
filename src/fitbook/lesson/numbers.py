"""`{{ path | format }}`: a checked path into results.json."""

import math
import re
from collections.abc import Callable
from typing import Any

from fitbook import words
from fitbook.results_format import flipped

PHRASES = {
    "too_close": "too close to call",
    "close_enough": "close enough",
    "best_bet": "the best bet",
    "none_useful": "none is shown to be useful",
    "no_worse": "no worse",
}
ROOTS = ("data", "settings", "models", "verdict", "comparisons", "notes", "provenance", "studies")
_STEP = re.compile(r"""\.?(?:"([^"]*)"|'([^']*)'|\[(\d+)\]|([^."'\[\]|]+))""")
_FORMAT = re.compile(r"(\w+)(?:\((\d)\))?")
CHANGES: dict[str, Callable[[float], float]] = {"abs": abs, "exp": lambda x: math.exp(min(x, 700))}
FORMATS: dict[str, Callable[..., str]] = {
    "percent": words.percent,
    "points": lambda value, digits=1: words.fixed(100 * value, digits),
    "round": lambda value, digits=0: words.fixed(value, digits),
    "p": lambda value, digits=3: words.p_value(value),
}


def fill(expression: str, results: dict[str, Any]) -> str:
    """The text for an expression. Raises `ValueError` with what is wrong and what to try."""
    value, rest, walked = results, expression.strip(), list[str]()
    while step := _STEP.match(rest):
        name = next(group for group in step.groups() if group is not None).strip()
        value, rest = _step(value, name, walked), rest[step.end() :].lstrip()
        walked.append(name)
    if rest and not rest.startswith("|"):
        raise ValueError(f"cannot be read from {words.quoted(rest)} on.")
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = words.listing(value) or "none"
    if isinstance(value, dict | list):
        raise ValueError(f"is not a single value. {words.suggest('', _choices(value, walked))}")
    return _format(value, [part.strip() for part in rest.split("|")[1:]])


def _step(value: Any, name: str, walked: list[str]) -> Any:
    choices = _choices(value, walked)
    if (
        isinstance(value, list)
        and name.isdigit()
        and name not in choices
        and int(name) < len(value)
    ):
        return value[int(name)]
    index = words.match(name, list(choices))
    if index is None:
        where = ".".join(walked) or "results.json"
        raise ValueError(
            f"has no {words.quoted(name)} under {where}. {words.suggest(name, choices)}"
        )
    return list(choices.values())[index]


def _choices(value: Any, walked: list[str]) -> dict[str, Any]:
    """What lies under a value. Lists of records are entered by the records' names."""
    if not isinstance(value, list):
        return value if isinstance(value, dict) else {}
    found: dict[str, Any] = {}
    if walked[-1] == "comparisons":
        for each in value:
            found.setdefault(each["a"], {})[each["b"]] = each
            found.setdefault(each["b"], {})[each["a"]] = flipped(each)
        return found
    records = [each for each in value if isinstance(each, dict)]
    by_class = len({each.get("class") for each in records}) > 1
    for each in records:
        under = found.setdefault(each["class"], {}) if by_class else found
        under[next(each[key] for key in ("term", "name", "code") if key in each)] = each
    return found


def _format(value: Any, formats: list[str]) -> str:
    for text in formats:
        found = _FORMAT.fullmatch(text)
        if not found or found[1] not in CHANGES | FORMATS:
            raise ValueError(
                f"has no format {words.quoted(text)}. {words.suggest(text, CHANGES | FORMATS)}"
            )
        if isinstance(value, str):
            raise ValueError(f"is text by the time it reaches {found[1]}, which needs a number.")
        if value is not None:
            value = (CHANGES | FORMATS)[found[1]](
                value, *([int(found[2])] if found[2] and found[1] in FORMATS else [])
            )
    if value is None:
        return words.UNDEFINED
    if isinstance(value, bool | str):
        return PHRASES.get(str(value), str(value))
    return words.fixed(value, 0) if isinstance(value, int) else words.decimals(value)
