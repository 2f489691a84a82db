"""Starts Quarto before the document's body exists, so that it loads while the models fit.

Quarto renders the header alone, and waiting.lua puts the body in once standard input closes.
The pages are those that plain `quarto render` makes of the whole document.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fitbook.render.qmd import Front
from fitbook.render.quarto import Quarto, Render

FILTER = Path(__file__).with_suffix(".lua")


@dataclass(frozen=True)
class Waiting:
    render: Render

    def feed(self, body: str, figures: dict[str, bytes]) -> None:
        self.render.add(figures | {"body.md": f"{body}\n".encode()})
        assert self.render.process.stdin
        self.render.process.stdin.close()


@contextlib.contextmanager
def waiting(quarto: Quarto, front: Front, form: str) -> Iterator[Waiting]:
    source = front.with_line(f"filters: [{{ at: post-ast, path: {FILTER.name} }}]").above("")
    files = front.files | {FILTER.name: FILTER.read_bytes()}
    with quarto.rendering(source, files, form) as render:
        yield Waiting(render)
