"""Blocks as Quarto's own Markdown, the same for every format."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fitbook.document import Block, Bullets, Code, Figure, Heading, Interval, Table, Text
from fitbook.render import escape
from fitbook.render.extension import extension_files
from fitbook.render.quarto import WRITERS
from fitbook.spec.schema import Spec

FIGURES = "figures"


@dataclass(frozen=True)
class Page:
    """A document's body, with what it shows."""

    body: str
    exhibits: Mapping[str, Figure | Table]  # By their labels.
    images: Mapping[str, Path] = field(default_factory=dict)  # By their paths in the body.
    folder: str = FIGURES  # Where the body looks for its figures.


@dataclass(frozen=True)
class Front:
    """What the spec alone settles: the YAML header, and the files that it names."""

    header: str
    files: dict[str, bytes]

    def with_line(self, line: str) -> "Front":
        return Front(f"{self.header}{line}\n", self.files)

    def above(self, body: str) -> str:
        return f"---\n{self.header}---\n\n{body}\n"


def write_front(
    spec: Spec,
    title: str,
    folder: Path,
    pages: Sequence[str],
    *,
    is_key: bool = False,
    references: bytes | None = None,
    student: str = "",
) -> Front:
    """`folder` is where the spec's logo is found. `references` is CSL JSON."""
    texts = {
        "title": title,
        "subtitle": spec.subtitle,
        "course": spec.course,
        "byline": " · ".join(filter(None, [student, spec.author, spec.date])),
        "stamp": "Answer key: not for students" if is_key else "",
    }
    settings = {key: escape.metadata(text) for key, text in texts.items() if text}
    settings["accent"] = spec.accent
    settings["papersize"] = "a4" if spec.paper == "a4" else "us-letter"
    settings["engine"] = "markdown"
    files = extension_files(spec.accent, spec.paper)
    if spec.logo:
        settings["logo"] = f"theme/logo{Path(spec.logo).suffix.lower()}"
        files[settings["logo"]] = (folder / spec.logo).read_bytes()
    if references:
        settings["bibliography"] = "theme/bibliography.json"
        files[settings["bibliography"]] = references
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]
    formats = [writer for form, writer in WRITERS.items() if form in ("html", "pdf", *pages)]
    if not spec.lesson:
        lines.append("printed-contents: true")
    lines += ["format:", *(f"  {writer}: default" for writer in formats)]
    return Front("\n".join(lines) + "\n", files)


def report_page(blocks: Sequence[Block]) -> Page:
    paragraphs, exhibits = [], {}
    for block, name in zip(blocks, name_blocks(blocks), strict=True):
        if isinstance(block, Figure | Table):
            exhibits[name] = block
            caption = caption_markdown(block.caption)
            paragraphs.append(_div(f"#{name}", exhibit_markdown(block, name), caption))
        else:
            paragraphs.append(block_markdown(block))
    return Page("\n\n".join(paragraphs), exhibits)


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


def exhibit_markdown(block: Figure | Table, name: str, folder: str = FIGURES) -> str:
    """Without its caption."""
    if isinstance(block, Table):
        return _pipe_table(block)
    return f'![]({folder}/{name}.svg){{.chart fig-alt="{escape.attribute(block.alt)}"}}'


def block_markdown(block: Block) -> str:
    match block:
        case Heading():
            return _heading(block)
        case Text(style="verdict"):
            return _verdict(block)
        case Text(style="note"):
            return _div(".note", escape.markdown(block.text))
        case Text():
            return escape.markdown(block.text)
        case Bullets():
            items = "\n".join(f"- {escape.markdown(item)}" for item in block.items)
            if block.are_cautions:
                return _div(".callout-warning icon=false", "## Read with care", items)
            return items
        case Code():
            code = escape.code("python", block.source)
            code = _div(".runnable", code) if block.is_runnable else code
            title = f"## {escape.markdown(block.title)}"
            return _div('.callout-note collapse="true"', title, code)
    raise TypeError(block)


def _div(attributes: str, *paragraphs: str) -> str:
    return f"::: {{{attributes}}}\n" + "\n\n".join(filter(None, paragraphs)) + "\n:::"


def _span(text: str, attributes: str) -> str:
    return f"[{escape.markdown(text)}]{{{attributes}}}"


def caption_markdown(text: str) -> str:
    """Outside a span, Quarto takes a caption's braces for attributes."""
    return _span(text, "") if "{" in text else escape.markdown(text)


def _heading(heading: Heading) -> str:
    text = escape.markdown(heading.text)
    if heading.level == 2:
        return f"## {text}"
    return (
        f"# {text} {{.part .appendix-start}}" if heading.opens_appendix else f"# {text} {{.part}}"
    )


def _verdict(verdict: Text) -> str:
    headline, text = escape.markdown(verdict.headline), escape.markdown(verdict.text)
    callout = _div(".callout-note icon=false", f"## {headline}", text)
    if not verdict.highlights:
        return _div(".verdict", callout)
    items = "\n".join(
        f"- {_span(each.value, '.value')} {_span(each.label, '.what')}"
        for each in verdict.highlights
    )
    source = escape.markdown(verdict.highlights_source)
    return _div(".verdict", callout, _div(".highlights", source, items))


def _pipe_table(table: Table) -> str:
    header = [_cell(table, title) for title in table.header]
    column = 0
    for title, columns in table.spans:
        if title:
            header[column] = _span(title, f".over columns={columns}") + header[column]
        column += columns
    rule = [":--" if column in table.words else "--:" for column in range(len(header))]
    rows = [
        [_cell(table, text, (row, column)) for column, text in enumerate(texts)]
        for row, texts in enumerate(table.rows)
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def _interval(interval: Interval) -> str:
    positions = ("zero", "margin", "low", "middle", "high")
    at = " ".join(f'{name}="{getattr(interval, name):.1%}"' for name in positions)
    kind = ".clear" if interval.is_clear else ".unclear"
    return f'[]{{.interval {kind} colour="{interval.colour}" {at}}}'


def _cell(table: Table, text: str, place: tuple[int, int] | None = None) -> str:
    first, *others = text.split("\n")
    line = escape.markdown(first)
    if place in table.strong and line:
        line = f"**{line}**"
    if place and (interval := table.intervals.get(place)):
        line = _interval(interval) + line
    if swatch := table.swatches.get(text):
        line = f'[{line}]{{.swatch colour="{swatch.colour}"}}'
    return " ".join([line, *(_span(each, ".below") for each in others)])
