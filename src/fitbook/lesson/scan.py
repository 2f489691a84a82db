"""Which parts of a lesson are prose, maths or code, as a Markdown parser sees them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Indented code and HTML blocks are switched off, so that neither can hide an answer from us.
_PARSER = (
    MarkdownIt("commonmark", {"html": False})
    .disable(["code", "reference"])
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)


@dataclass(frozen=True)
class Fence:
    start: int
    end: int  # One past its last line.
    info: str
    content: str
    is_closed: bool
    is_nested: bool  # In a list.


def fences(text: str) -> list[Fence]:
    found = []
    for token in _PARSER.parse(text):
        if token.type == "fence" and token.map:
            start, end = token.map
            is_closed = end - start == token.content.count("\n") + 2
            found.append(
                Fence(start, end, token.info.strip(), token.content, is_closed, token.level > 0)
            )
    return found


def locate(text: str, pattern: str) -> list[tuple[re.Match[str], str]]:
    """Each match of the pattern, and where it starts: "prose", "maths", "code" or "raw".

    The parser gives no positions within a line, so each match is tagged and then looked for.
    """
    matches = list(re.finditer(pattern, text))
    numbers = iter(range(len(matches)))
    tagged = re.sub(pattern, lambda found: f"\ue010{next(numbers)}\ue011{found[0]}", text)
    contexts = ["prose"] * len(matches)
    for token in _tokens(_PARSER.parse(tagged)) if matches else ():
        if token.type in ("fence", "code_inline") or token.type.startswith("math"):
            for number in re.findall("\ue010(\\d+)\ue011", token.content):
                is_raw = token.info.strip().startswith("{=")
                contexts[int(number)] = (
                    "maths" if "math" in token.type else "raw" if is_raw else "code"
                )
    return list(zip(matches, contexts, strict=True))


def _tokens(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _tokens(token.children or [])
