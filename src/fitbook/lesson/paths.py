"""The names within results.json, as a lesson writes them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fitbook import words
from fitbook.results_format import flipped

_QUOTED = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|\[(\d+)\])""")
_BARE = re.compile(r"""[^."'\[\]|]+""")


@dataclass(frozen=True)
class Lookup:
    """A table too large or too slow to fill in ahead. It raises `ValueError` for a wrong name."""

    get: Callable[[str], Any]


def follow(text: str, results: dict[str, Any]) -> tuple[Any, str]:
    """The value of the path at the start of the text, and the text after it."""
    value: Any = results
    walked: list[str] = []
    while not walked or text.startswith((".", "[")):
        choices = _choices(value, walked)
        name, text = _name(text.removeprefix("."), list(choices))
        value = _step(value, choices, name, walked)
        walked.append(name)
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = words.listing(value) or "none"
    if isinstance(value, dict | list | Lookup):
        raise ValueError(f"is not a single value. {words.suggest('', _choices(value, walked))}")
    return value, text


def _name(text: str, choices: list[str]) -> tuple[str, str]:
    """A name may hold spaces, signs and brackets, so it is the longest start that is a choice."""
    if found := _QUOTED.match(text):
        return next(group for group in found.groups() if group is not None), text[found.end() :]
    if not (found := _BARE.match(text)):
        raise ValueError(f"cannot be read from {words.quoted(text or 'its end')} on.")
    ends = [each.start() for each in re.finditer(r"\W|$", found[0]) if each.start()]
    for end in reversed(ends):
        if words.match(found[0][:end].strip(), choices) is not None:
            return found[0][:end].strip(), text[end:]
    name = re.match(r"\s*(?:[\w-]+|.)", text)
    assert name
    return name[0].strip(), text[name.end() :]


def _step(value: Any, choices: dict[str, Any], name: str, walked: list[str]) -> Any:
    if isinstance(value, Lookup):
        return value.get(name)
    is_index = isinstance(value, list) and name.isdecimal() and name not in choices
    if is_index and int(name) < len(value):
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
