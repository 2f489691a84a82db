"""Drawn blocks to a Quarto document and its figures, for every format and edition."""

import textwrap
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from fitbook.document import (
    Block,
    Bullets,
    Edge,
    Figure,
    Heading,
    Margin,
    Prose,
    Table,
    Text,
)
from fitbook.publish import escape, markup
from fitbook.publish.assets import theme_text
from fitbook.publish.painter import Painter, Picture, finished
from fitbook.spec.schema import Spec
from fitbook.words import when

HEADER = """\
engine: markdown
html-table-processing: none
syntax-highlighting: none
{bibliography}format:
  html:
    minimal: true
    template: theme/page.html
    include-in-header: theme/head.html
    html-math-method: mathml
    pagetitle: Report
    toc: true
    toc-depth: 2
  typst:
    template-partials: [theme/typst-show.typ]
    shift-heading-level-by: 0
    citeproc: true
    wrap: none
"""


@dataclass(frozen=True)
class Front:
    """What the spec alone settles, so that Quarto can start on it."""

    header: str
    title_block: str
    theme: dict[str, bytes]


@dataclass(frozen=True)
class Document:
    """Files go by their paths within the report's folder. Pictures may still be on their way."""

    front: Front
    body: str
    drawings: dict[str, Picture | Future[Picture]]
    images: dict[str, bytes]

    @property
    def markdown(self) -> str:
        return f"---\n{self.front.header}---\n\n{self.body}\n"

    @cached_property
    def pictures(self) -> dict[str, Picture]:
        return {path: finished(each) for path, each in self.drawings.items()}

    @cached_property
    def sources(self) -> dict[str, bytes]:
        drawn = {path: picture.svg.encode() for path, picture in self.pictures.items()}
        return self.front.theme | self.images | drawn


def name_blocks(blocks: Sequence[Block]) -> list[str]:
    """A different name for each figure and table, such as fig-roc-2. Other blocks get ""."""
    kinds = {Figure: "fig", Table: "tbl"}
    taken = {
        f"{kinds[type(b)]}-{b.label}".lower()
        for b in blocks
        if isinstance(b, Figure | Table) and b.label
    }
    names = []
    for block in blocks:
        name = ""
        if isinstance(block, Figure | Table):
            name = stem = f"{kinds[type(block)]}-{block.label or block.name}"
            copy = 1
            while not block.label and name in taken:
                name = f"{stem}-{(copy := copy + 1)}"
            taken.add(name)
        names.append(name)
    return names


def table_files(blocks: Sequence[Block]) -> dict[str, bytes]:
    named = zip(name_blocks(blocks), blocks, strict=True)
    return {f"tables/{name}.csv": b.data for name, b in named if isinstance(b, Figure | Table)}


def write_document(
    front: Front, blocks: Sequence[Block], images: dict[str, bytes], is_key: bool, painter: Painter
) -> Document:
    body, margin, drawings = [front.title_block], 0, dict[str, Any]()
    for block, name in zip(blocks, name_blocks(blocks), strict=True):
        margin = block.width if isinstance(block, Margin) else margin
        body.append(textwrap.indent(_block(block, name, drawings, is_key, painter), " " * margin))
    return Document(front, "\n\n".join(body), drawings, images)


def _block(
    block: Block, name: str, drawings: dict[str, Any], is_key: bool, painter: Painter
) -> str:
    def images(pictures: Sequence[Any], part: str) -> list[str]:
        paths = [f"figures/{name}.{part}{n}.svg" for n in range(1, len(pictures) + 1)]
        drawings.update(zip(paths, pictures, strict=True))
        return paths

    match block:
        case Prose():
            return escape.prose(block.markdown)
        case Margin():
            return ""
        case Heading():
            return f"{'#' * block.level} {escape.markdown(block.text)}"
        case Text():
            return escape.markdown(block.text) if block.style == "body" else markup.styled(block)
        case Bullets():
            return "\n".join(f"- {escape.markdown(item)}" for item in block.items)
        case Edge():
            return markup.edge(block, is_key)
        case Figure():
            content = markup.figure(images([painter.draw(block.chart)], ""), [], block.alt)
        case Table():
            content = markup.table(block)
    # Outside a span, Quarto cuts a caption short at its first brace.
    return f"::: {{#{name}}}\n{content}\n\n[{escape.markdown(block.caption)}]{{.words}}\n:::"


def write_front(spec: Spec, title: str, folder: Path, is_key: bool) -> Front:
    """`folder` is where the spec's logo and bibliography are found."""
    copies, bibliography, logo = {}, "", ""
    if spec.bibliography:
        path = f"theme/references{Path(spec.bibliography).suffix.lower()}"
        copies[path], bibliography = (
            (folder / spec.bibliography).read_bytes(),
            f"bibliography: {path}\n",
        )
    if spec.logo:
        logo = f"theme/logo{Path(spec.logo).suffix.lower()}"
        copies[logo] = (folder / spec.logo).read_bytes()
    lines = {
        "course": spec.course or "",
        "title": title,
        "subtitle": spec.subtitle or "",
        "byline": " · ".join(filter(None, [spec.author, spec.date])),
        "stamp": when(is_key, "Answer key: not for students"),
    }
    heading = when(logo, f'<img class="logo" src="{logo}" alt="">')
    for role, text in lines.items():
        tag = "h1" if role == "title" else "p"
        heading += when(text, f'<{tag} class="{role}">{escape.html(text)}</{tag}>')
    settings = {role: escape.typst(text) for role, text in lines.items()} | {
        "paper": '"a4"' if spec.paper == "a4" else '"us-letter"',
        "logo": f'image("{logo}", height: 100%)' if logo else "none",
    }
    arguments = ", ".join(f"{role}: {value}" for role, value in settings.items())
    theme = {
        "page.html": theme_text("page.html"),
        "head.html": f"<title>{escape.html(when(is_key, 'Answer key: ') + title)}</title>\n"
        f"<style>\n{theme_text('page.css')}:root {{ --accent: {spec.accent}; }}\n</style>\n",
        "fitbook.typ": f'#let accent = rgb("{spec.accent}")\n{theme_text("fitbook.typ")}',
        "typst-show.typ": f'#import "theme/fitbook.typ": *\n#show: report.with({arguments})\n',
    }
    return Front(
        HEADER.format(bibliography=bibliography),
        f"```{{=html}}\n<header>{heading}</header>\n```",
        copies | {f"theme/{name}": text.encode() for name, text in theme.items()},
    )
