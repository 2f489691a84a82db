"""The grammar of `terms`: a name, `a:b`, `a*b` and `a^2`. Nothing is evaluated."""

import re
from collections.abc import Sequence

from fitbook.words import match, quoted, suggest

Factor = tuple[str, int]  # A column's name and its power.
Term = tuple[Factor, ...]
MOST_FACTORS = 8


def parse_terms(texts: Sequence[str], columns: Sequence[str]) -> list[Term]:
    """The terms in R's order: as written, but interactions last. Raises `ValueError`."""
    written: list[frozenset[Factor]] = []
    factors: dict[Factor, None] = {}
    for text in texts:
        if len(re.findall("[:*]", text)) >= 2 * MOST_FACTORS and text not in columns:
            raise ValueError(f"{quoted(text)} joins too many columns.")
        groups = _read(text, columns)
        if groups is None:
            parts = [re.sub(r"\^\s*\d$", "", part).strip() for part in re.split("[:*]", text)]
            unknown = next((part for part in parts if match(part, columns) is None), text)
            raise ValueError(f"{quoted(unknown)} is not a column. {suggest(unknown, columns)}")
        if len(groups) > MOST_FACTORS:
            raise ValueError(f"{quoted(text)} crosses more than {MOST_FACTORS} columns.")
        crossed: list[frozenset[Factor]] = []
        for group in groups:
            factors.update(dict.fromkeys(group))
            crossed += [frozenset(group), *(term | set(group) for term in crossed)]
        written += crossed
    ordered = sorted(dict.fromkeys(written), key=len)
    return [tuple(factor for factor in factors if factor in term) for term in ordered]


def _read(text: str, columns: Sequence[str]) -> list[list[Factor]] | None:
    """The groups that `*` crosses, each a list of factors that `:` joins. Long names win."""
    if factor := _factor(text, columns):
        return [[factor]]
    signs = [found.start() for found in re.finditer("[:*]", text)]
    for index in reversed(signs):
        first = _factor(text[:index], columns)
        if first and (rest := _read(text[index + 1 :], columns)):
            if text[index] == "*":
                return [[first], *rest]
            return [[first, *rest[0]], *rest[1:]]
    return None


def _factor(text: str, columns: Sequence[str]) -> Factor | None:
    if (index := match(text, columns)) is not None:
        return columns[index], 1
    power = re.fullmatch(r"(.+)\^\s*([1-9])\s*", text, re.DOTALL)
    if power and (index := match(power[1], columns)) is not None:
        return columns[index], int(power[2])
    return None
