"""Tables for a terminal, and for Markdown."""

import re
from collections.abc import Sequence

from fitbook.words import printable


def aligned(rows: Sequence[Sequence[str]], indent: str = "") -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join((indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells)


def piped(rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table whose first row is its header. The cells are already Markdown."""
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows]
    lines.insert(1, " | ".join("---" for _ in rows[0]))
    return "\n".join(f"| {line} |" for line in lines)


def code_span(text: str) -> str:
    """Users' text for a pull request, where even a mention or a bare address would be live."""
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return (
        text
        if re.fullmatch(r"[a-zA-Z0-9 ,%()+−–]*|[−+]?[\d.,]+", text)
        else f"{fence} {text} {fence}"
    )
