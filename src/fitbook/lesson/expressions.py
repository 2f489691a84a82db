"""What stands between `{{` and `}}`. It is read by this grammar, and never run.

claim      = "check" either
either     = both {"or" both}
both       = comparison {"and" comparison}
comparison = formatted ("<" | "<=" | ">" | ">=" | "==" | "!=") formatted {...}
formatted  = sum {"|" format}
sum        = product {("+" | "-") product}
product    = factor {("*" | "/") factor}
factor     = "-" factor | "(" formatted ")" | number | quoted text | path
"""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fitbook import words
from fitbook.lesson.paths import follow

PHRASES = {
    "too_close": "too close to call",
    "close_enough": "close enough",
    "best_bet": "the best bet",
    "none_useful": "none is shown to be useful",
    "no_worse": "no worse",
}
ROOTS = (
    "data", "settings", "models", "verdict", "worth", "comparisons", "notes", "provenance",
    "predictions", "studies",
)  # fmt: skip
MOST_DEPTH = 30

SUMS = {"+": operator.add, "-": operator.sub, "−": operator.sub}
PRODUCTS = {"*": operator.mul, "×": operator.mul, "/": operator.truediv, "÷": operator.truediv}
COMPARISONS = {
    "<=": operator.le, ">=": operator.ge, "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    ">": operator.gt, "≤": operator.le, "≥": operator.ge, "=": operator.eq,
}  # fmt: skip
CHANGES: dict[str, Callable[[float], float]] = {"abs": abs, "exp": math.exp, "log": math.log}
FORMATS: dict[str, Callable[..., str]] = {
    "percent": words.percent,
    "points": lambda value, digits=1: words.fixed(100 * value, digits),
    "round": lambda value, digits=0: words.fixed(value, digits),
    "p": lambda value, digits=3: words.p_value(value),
}


class FalseClaimError(ValueError):
    """A `check` that these results do not bear out."""


@dataclass(frozen=True)
class Shown:
    """A value, with the text that a format made of it."""

    value: Any
    text: str


def evaluate(expression: str, results: dict[str, Any]) -> Shown:
    """Raises `ValueError` with what is wrong and what to try. A true claim has no text."""
    reader = _Reader(expression, results)
    if reader.take(r"check\b"):
        holds = reader.either()
        reader.finish()
        if not holds:
            raise FalseClaimError(f"is false: {words.listing(reader.failures)}.")
        return Shown(True, "")
    value = reader.formatted()
    reader.finish()
    return value if isinstance(value, Shown) else Shown(value, _text(value))


class _Reader:
    def __init__(self, text: str, results: dict[str, Any]) -> None:
        self.text, self.results, self.depth = text, results, 0
        self.failures: list[str] = []

    def take(self, pattern: str) -> str:
        found = re.match(rf"\s*({pattern})", self.text)
        self.text = self.text[found.end() :] if found else self.text
        return found[1] if found else ""

    def take_sign(self, signs: dict[str, Any]) -> str:
        return self.take("|".join(map(re.escape, signs)))

    def finish(self) -> None:
        if self.text.strip():
            raise ValueError(f"cannot be read from {words.quoted(self.text.strip())} on.")

    def either(self) -> bool:
        holds = self.both()
        while self.take(r"or\b"):
            holds |= self.both()
        return holds

    def both(self) -> bool:
        holds = self.comparison()
        while self.take(r"and\b"):
            holds &= self.comparison()
        return holds

    def comparison(self) -> bool:
        left, outcomes = self.formatted(), []
        while sign := self.take_sign(COMPARISONS):
            right = self.formatted()
            outcomes.append(_compare(sign, left, right))
            if not outcomes[-1]:
                self.failures.append(f"it comes to {_exactly(left)} {sign} {_exactly(right)}")
            left = right
        if not outcomes:
            raise ValueError("needs a comparison, such as < 0.")
        return all(outcomes)

    def formatted(self) -> Any:
        value = self._chain(SUMS, lambda: self._chain(PRODUCTS, self.factor))
        while self.take(r"\|"):
            name, digits = self.take(r"\w*"), self.take(r"\(\d\)")
            if name not in CHANGES | FORMATS:
                offer = words.suggest(name, CHANGES | FORMATS)
                raise ValueError(f"has no format {words.quoted(name)}. {offer}")
            if name in CHANGES:
                value = _computed(name, CHANGES[name], value)
            elif _number(value, name) is not None:
                value = Shown(value, FORMATS[name](value, *map(int, digits[1:-1])))
        return value

    def _chain(self, signs: dict[str, Any], operand: Callable[[], Any]) -> Any:
        value = operand()
        while sign := self.take_sign(signs):
            value = _computed(sign, signs[sign], value, operand())
        return value

    def factor(self) -> Any:
        if opening := self.take("[-−(]"):
            self.depth += 1
            if self.depth > MOST_DEPTH:
                raise ValueError(f"has more than {MOST_DEPTH} levels of brackets.")
            value = self.formatted() if opening == "(" else self.factor()
            self.depth -= 1
            if opening != "(":
                return _computed(opening, operator.neg, value)
            if not self.take(r"\)"):
                raise ValueError("needs a closing bracket.")
            return value
        if number := self.take(r"[0-9]{1,15}(?:\.[0-9]+)?(?:e-?[0-9]+)?"):
            return int(number) if number.isdigit() else float(number)
        if text := self.take(r"""("[^"]*"|'[^']*')(?!\.)"""):
            return text[1:-1]
        value, self.text = follow(self.text, self.results)
        return value


def _number(value: Any, use: str) -> float | None:
    if isinstance(value, str | Shown):
        raise ValueError(f"is text by the time it reaches {use}, which needs a number.")
    return value  # type: ignore[no-any-return]


def _computed(use: str, function: Callable[..., float], *values: Any) -> float | None:
    """None, which is undefined, for a division by zero and the like."""
    if None in [_number(each, use) for each in values]:
        return None
    try:
        result = function(*values)
        return result if math.isfinite(result) else None
    except (ArithmeticError, ValueError):
        return None


def _compare(sign: str, left: Any, right: Any) -> bool:
    """Nothing holds of what is undefined. Formatted values are equal if they read alike."""
    if left is None or right is None:
        return False
    if COMPARISONS[sign] in (operator.eq, operator.ne):
        if isinstance(left, Shown) or isinstance(right, Shown):
            left, right = _text(left), _text(right)
        if isinstance(left, str) != isinstance(right, str):
            raise ValueError("compares text with a number.")
        if isinstance(left, str):
            return bool(COMPARISONS[sign](left, right))
    left, right = (float(f"{_number(each, sign):.14g}") for each in (left, right))
    return bool(COMPARISONS[sign](left, right))


def _text(value: Any) -> str:
    if value is None:
        return words.UNDEFINED
    if isinstance(value, Shown):
        return value.text
    if isinstance(value, bool | str):
        return PHRASES.get(str(value), str(value))
    return words.fixed(value, 0) if isinstance(value, int) else words.decimals(value)


def _exactly(value: Any) -> str:
    if isinstance(value, str):
        return words.quoted(value)
    return words.significant(value, 6) if isinstance(value, float) else _text(value)
