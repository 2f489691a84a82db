"""TOML text, and the line on which each of its keys stands."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fitbook.errors import InputError, Key, Problem
from fitbook.spec.toml import dotted, leaves


@dataclass(frozen=True)
class Source:
    """A spec, or a view block that starts `offset` lines into a lesson."""

    name: str
    text: str = ""
    offset: int = 0

    def parse(self) -> dict[str, Any]:
        """The TOML as tables. Every line with a syntax error is reported, not just the first."""
        lines, mistakes = self.text.split("\n"), list[str]()
        while len(mistakes) < 10:
            try:
                tables = tomllib.loads("\n".join(lines) + "\n")
            except tomllib.TOMLDecodeError as error:
                reason, _, location = str(error).rpartition(" (at ")
                found = re.match(r"line (\d+)", location)
                number = int(found[1]) if found else len(self.text.rstrip().split("\n"))
                line = lines[number - 1].strip()
                mistakes.append(
                    f"{self.name}:{number + self.offset}: {reason}, in: {line}\n"
                    f"  {_syntax_mend(reason, line)}"
                )
                # Only a whole `key = value` line can be set aside without causing false errors.
                if not found or "=" not in line or line.count("[") != line.count("]"):
                    break
                lines[number - 1] = ""
            else:
                if not mistakes:
                    return tables
                break
        raise InputError("\n".join(mistakes))

    def refuse(self, problems: Iterable[Problem]) -> InputError:
        """One error that gives every problem with its file, line and key."""
        lines = self._lines()
        placed = []
        for problem in problems:
            key = problem.key
            line = next((lines[key[:n]] for n in range(len(key), 0, -1) if key[:n] in lines), 0)
            line += self.offset
            where = f"{self.name}:{line}" if line else self.name
            addition = "".join(f"\n  {each}" for each in problem.addition.splitlines())
            placed.append((line, f"{where}: {dotted(key)} {problem.message}{addition}"))
        placed.sort(key=lambda each: each[0])
        return InputError("\n".join(dict.fromkeys(text for _, text in placed)))

    def _lines(self) -> dict[Key, int]:
        # tomllib keeps no positions. A key starts just after the longest start of the file that
        # parses without it.
        lines, found, start = self.text.split("\n")[:1000], dict[Key, int](), 1
        for end in range(1, len(lines) + 1):
            try:
                tables = tomllib.loads("\n".join(lines[:end]))
            except tomllib.TOMLDecodeError:
                continue
            for key, _ in leaves(tables):
                for length in range(1, len(key) + 1):
                    found.setdefault(key[:length], start)
            start = end + 1
        return found


def _syntax_mend(reason: str, line: str) -> str:
    key, _, value = (part.strip() for part in line.partition("="))
    if "\\" in line:
        return "A backslash inside double quotes starts an escape. Use single quotes: 'C:\\data'."
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return 'Use straight quotes ("), not curly ones.'
    if re.search("[\u00a0\u2000-\u200b\u202f]", line):
        return "It holds a no-break or invisible space. Retype the spaces."
    if "twice" in reason or "overwrite" in reason:
        return "This name is already used above. Remove or rename one of the two."
    if value in ("True", "False", "TRUE", "FALSE"):
        return f"Write it in lower case: {key} = {value.lower()}"
    if re.fullmatch(r"\d*,\d+|\.\d+", value):
        return f"Write a number with a point and a digit before it: {key} = 0.2"
    if value and not re.fullmatch(r"""[\w.-]+|["'].*""", key, re.ASCII):
        return f'A name with spaces, accents or signs needs quotes: "{key}" = {value}'
    if re.match(r"[^\W\d]|\.+/", value):
        return f'Text needs quotes: {key} = "{value}"'
    return "A line is `key = value` or `[table]`. Check the quotes, commas and brackets."
