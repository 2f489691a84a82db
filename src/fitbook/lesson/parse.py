"""A lesson file to pandoc's tree, checked."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fitbook.decoding import read_text
from fitbook.lesson.blocks import Blocks
from fitbook.lesson.inline import Inlines, Mention
from fitbook.lesson.numbering import references_in
from fitbook.lesson.text import LessonText
from fitbook.lesson.tree import Element, attributes, element, walk
from fitbook.render.pandoc import Pandoc
from fitbook.spec.outline import Slot
from fitbook.spec.rules import ModelNames


@dataclass(frozen=True)
class Lesson:
    """A "View" among the blocks holds its slot's index, and any caption of the author's."""

    text: LessonText
    document: dict[str, Any]
    slots: list[Slot]
    numbers: dict[str, Mention]  # By their keys in the tree.
    images: dict[Path, str]  # Each file, and the path that the tree has for it.
    bibliography: list[dict[str, Any]]
    pandoc: Pandoc

    @property
    def blocks(self) -> list[Element]:
        return list(self.document["blocks"])

    def cited_in(self, blocks: list[Element]) -> bytes | None:
        """Only the entries that these blocks cite: the title of another may be an answer."""
        keys = set(references_in(blocks))
        entries = [entry for entry in self.bibliography if entry["id"] in keys]
        return json.dumps(entries, ensure_ascii=False, indent=1).encode() if entries else None


def read_lesson(
    path: Path,
    models: ModelNames,
    bibliography: Path | None,
    pandoc: Pandoc,
    watch: Callable[[Path], None],
    ending: str = "",
) -> Lesson:
    """Raises `InputError` with every mistake, by line. `watch` hears of each image."""
    source = read_text(path).rstrip("\n") + "\n"
    text = LessonText(path, source + ending)
    if re.match(r"\s*---\s*\n[\w-]+\s*:", source):
        text.refuse(1, "A lesson has no YAML header. Its title and the like go in the spec.")
    for found in re.finditer(r"(?m)^\[\^[^\]]+\]:.*(?:\n.+)*\n+ {1,3}[^\s\[]", source):
        said = "Indent a footnote's further paragraphs by four spaces, or this one by none."
        text.refuse(source.count("\n", 0, found.end()) + 1, said)
    entries = pandoc.references(bibliography, read_text(bibliography)) if bibliography else []
    inlines = Inlines(text, [entry["id"] for entry in entries] if bibliography else None, watch)
    reader = Blocks(text, inlines, models)
    document = text.parse(pandoc)
    blocks = _with_captions(reader.read(document["blocks"]), reader, pandoc)
    text.raise_mistakes()
    return Lesson(
        text,
        document | {"blocks": blocks},
        reader.slots,
        inlines.numbers,
        inlines.images,
        entries,
        pandoc,
    )


def _with_captions(blocks: list[Element], reader: Blocks, pandoc: Pandoc) -> list[Element]:
    """The views' titles and captions are read after the lesson, for its macros and footnotes."""
    views = [slot.view for slot in reader.slots]
    texts = list(dict.fromkeys(filter(None, (t for v in views for t in (v.title, v.caption)))))
    # The word in front keeps each from starting a list or the like.
    lines = [f"\n\nCaption {' '.join(each.split())}" for each in texts]
    read = {}
    if texts:
        may_refer = re.search(r"[\\[@]", "".join(texts))
        lesson = reader.text.markdown if may_refer else ""
        last = pandoc.read(lesson + "".join(lines))[0]["blocks"][-len(texts) :]
        for each, paragraph in zip(texts, last, strict=False):
            inlines = paragraph["c"][2:] if paragraph["t"] == "Para" else []
            reader.inlines.check_prose(inlines)
            read[each] = reader.read(inlines, ("",))

    def visit(each: Element) -> list[Element] | None:
        if each["t"] != "View":
            return None
        view = views[each["c"]]
        title = read.get(view.title or "")
        heading = [element("Header", [2, attributes(), title])] if title else []
        return [*heading, element("View", [each["c"], read.get(view.caption or "")])]

    return list(walk(blocks, visit))
