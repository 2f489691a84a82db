"""Drawn blocks to a Quarto document and its figures, for every format and edition."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fitbook.blocks import (
    Block,
    Bullets,
    Edge,
    Figure,
    Heading,
    Margin,
    Picture,
    Prose,
    Table,
    Text,
)
from fitbook.publish import escape, markup
from fitbook.publish.assets import theme_text
from fitbook.spec.schema import Spec
from fitbook.words import when

HEADER = """\
---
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
---
"""


@dataclass
class Document:
    """Files by their paths within the report's folder."""

    markdown: str = ""
    sources: dict[str, bytes] = field(default_factory=dict)
    pictures: dict[str, Picture] = field(default_factory=dict)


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
    blocks: Sequence[Block], spec: Spec, title: str, folder: Path, is_key: bool
) -> Document:
    """`folder` is where the spec's logo and bibliography are found."""
    document, bibliography, logo = Document(), "", ""
    if spec.bibliography:
        path = f"theme/references{Path(spec.bibliography).suffix.lower()}"
        document.sources[path], bibliography = (
            (folder / spec.bibliography).read_bytes(),
            f"bibliography: {path}\n",
        )
    if spec.logo:
        logo = f"theme/logo{Path(spec.logo).suffix.lower()}"
        document.sources[logo] = (folder / spec.logo).read_bytes()
    names = name_blocks(blocks)
    body, margin = [], 0
    for block, name in zip(blocks, names, strict=True):
        margin = block.width if isinstance(block, Margin) else margin
        body.append(textwrap.indent(_block(block, name, document, is_key), " " * margin))
    heading, theme = _front(spec, title, logo, is_key)
    document.sources |= {f"theme/{name}": text.encode() for name, text in theme.items()}
    document.markdown = (
        "\n\n".join([HEADER.format(bibliography=bibliography), heading, *body]) + "\n"
    )
    return document


def _block(block: Block, name: str, document: Document, is_key: bool) -> str:
    def images(pictures: Sequence[Picture], part: str) -> list[markup.Image]:
        paths = [f"figures/{name}.{part}{n}.svg" for n in range(1, len(pictures) + 1)]
        document.pictures.update(zip(paths, pictures, strict=True))
        document.sources.update({path: document.pictures[path].svg.encode() for path in paths})
        return [(path, document.pictures[path].width) for path in paths]

    match block:
        case Prose():
            return escape.prose(block.markdown)
        case Margin():
            return ""
        case Heading():
            return f"## {escape.markdown(block.text)}"
        case Text():
            return escape.markdown(block.text) if block.style == "body" else markup.styled(block)
        case Bullets():
            return "\n".join(f"- {escape.markdown(item)}" for item in block.items)
        case Edge():
            return markup.edge(block, is_key)
        case Figure():
            content = markup.figure(
                images(block.panels, ""), images(block.legends, "key"), block.alt
            )
        case Table():
            content = markup.table(block)
    # Outside a span, Quarto cuts a caption short at its first brace.
    return f"::: {{#{name}}}\n{content}\n\n[{escape.markdown(block.caption)}]{{.words}}\n:::"


def _front(spec: Spec, title: str, logo: str, is_key: bool) -> tuple[str, dict[str, str]]:
    """The HTML title block, and the theme's files."""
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
    return f"```{{=html}}\n<header>{heading}</header>\n```", theme
