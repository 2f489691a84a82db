"""Keys and values as TOML writes them, for messages and new specs."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fitbook.errors import Key


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def toml_value(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def dotted(key: Key) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{toml_key(part)}" for part in key)
    return "".join(parts).lstrip(".")


def leaves(value: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Every value under a table or list that holds no others, with its key."""
    if isinstance(value, dict | list) and value:
        for part, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*key, part))
    else:
        yield key, value
