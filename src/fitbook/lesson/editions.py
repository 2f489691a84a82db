"""A lesson with its views and numbers in place, as Quarto Markdown for students and for the key."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fitbook.document import Block, Figure, Table
from fitbook.errors import InputError
from fitbook.lesson.exercises import titled, without_answers
from fitbook.lesson.labels import kind_of
from fitbook.lesson.numbering import as_label, labels_in, numbered, references_in
from fitbook.lesson.parse import Lesson
from fitbook.lesson.tree import Element, div, element, elements, markdown, para, walk
from fitbook.render import escape
from fitbook.render.qmd import Page, block_markdown, caption_markdown, exhibit_markdown, name_blocks
from fitbook.spec.views import OfModels
from fitbook.words import suggest


@dataclass(frozen=True)
class Filled:
    lesson: Lesson
    views: Sequence[list[Block]]  # For each of its slots.
    numbers: Mapping[str, str]  # By key.
    folder: str  # For its figures.

    def page(self, for_students: bool) -> Page:
        lesson, named = self.lesson, self._named()
        tree = edition_of(lesson, for_students)
        shown = [pair for view in elements(tree, "View") for pair in named[view["c"][0]]]
        tree = walk(tree, lambda each: self._view(each, named))
        _check_references(lesson, tree, for_students)
        tree = self._with_numbers(titled(numbered(tree)))
        sources = {image["c"][2][0] for image in elements(tree, "Image")}
        return Page(
            escape.prose(lesson.pandoc.write(lesson.document | {"blocks": tree})),
            {name: block for name, block in shown if isinstance(block, Figure | Table)},
            {source: file for file, source in lesson.images.items() if source in sources},
            self.folder,
        )

    def _named(self) -> dict[int, list[tuple[str, Block]]]:
        """What students see is named first, so that @fig-roc is one figure in both editions."""
        seen = [view["c"][0] for view in elements(edition_of(self.lesson, True), "View")]
        order = list(dict.fromkeys([*seen, *range(len(self.views))]))
        names = iter(name_blocks([block for index in order for block in self.views[index]]))
        return {index: [(next(names), block) for block in self.views[index]] for index in order}

    def _view(
        self, each: Element, named: Mapping[int, list[tuple[str, Block]]]
    ) -> list[Element] | None:
        if each["t"] != "View":
            return None
        (index, caption), blocks = each["c"], []
        for name, block in named[index]:
            if isinstance(block, Figure):
                block = replace(block, alt=self._plain(block.alt))
            if isinstance(block, Figure | Table):
                body = markdown(exhibit_markdown(block, name, self.folder) + "\n", "RawBlock")
                words, caption = caption or [markdown(caption_markdown(block.caption))], None
                blocks.append(div([body, para(*words)], name=name))
            else:
                blocks.append(markdown(block_markdown(block) + "\n", "RawBlock"))
        return blocks

    def _plain(self, text: str) -> str:
        return self.lesson.text.keys.sub(lambda found: self.numbers[found[1]], text)

    def _in_maths(self, tex: str) -> str:
        """On one line, or pandoc would part an equation from its label."""
        keys = self.lesson.text.keys
        tex = keys.sub(lambda found: f"{{{escape.maths(self.numbers[found[1]])}}}", tex)
        tex = re.sub(r"=\s*\{<", "<{", tex)  # p = < 0.001
        # Typst would put a space after each comma.
        tex = re.sub(
            r"\d+(\{,\}\d{3})+(\.\d+)?", lambda n: rf"\text{{{n[0].replace('{,}', ',')}}}", tex
        )
        return " ".join(re.sub(r"(?<!\\)%.*", "", tex).split())

    def _with_numbers(self, value: Any) -> Any:
        keys = self.lesson.text.keys
        match value:
            case {"t": "Str", "c": text} if keys.search(text):
                return markdown(escape.markdown(f"|{self._plain(text)}|")[6:-6])
            case {"t": "Math", "c": [kind, tex]}:
                return element("Math", [kind, self._in_maths(tex)])
            case dict():
                return {key: self._with_numbers(each) for key, each in value.items()}
            case list():
                return [self._with_numbers(each) for each in value]
            case str():
                return self._plain(value)
        return value


def edition_of(lesson: Lesson, for_students: bool) -> list[Element]:
    return without_answers(lesson.blocks) if for_students else lesson.blocks


def open_models(lesson: Lesson, rivals: list[str], tuned: list[str]) -> set[str]:
    """The models whose code students may have: those that they see, unless it is an answer."""

    def shown(for_students: bool, counts: Callable[[OfModels], bool]) -> set[str]:
        indices = [each["c"][0] for each in elements(edition_of(lesson, for_students), "View")]
        views = [lesson.slots[index].view for index in indices]
        own = [view for view in views if isinstance(view, OfModels) and not view.study]
        return {name for view in own if counts(view) for name in view.models or rivals}

    def has_code(view: OfModels) -> bool:
        return view.code or view.show == "code"

    withheld = shown(False, has_code) | {*tuned} - shown(True, lambda view: view.show == "tuning")
    return shown(True, lambda view: True) - withheld | shown(True, has_code)


def _check_references(lesson: Lesson, blocks: list[Element], for_students: bool) -> None:
    labels, text, mistakes = Counter(labels_in(blocks)), lesson.text, []
    for label in (label for label, times in labels.items() if times > 1):
        line = text.first_line(rf"""#{label}\b|label *= *["']\w*-?{label[4:]}["']""")
        mistakes.append((line, f"More than one thing is labelled {label}."))
    for key in dict.fromkeys(references_in(blocks)):
        if kind_of(key) and as_label(key) not in labels:
            where = " in the student edition" if for_students else ""
            line = text.first_line(rf"@{re.escape(key)}(?![\w-]*\w)")
            mistakes.append((line, f"@{key} refers to nothing{where}. {suggest(key, labels)}"))
    if mistakes:
        raise InputError("\n".join(f"{text.path}:{n}: {said}" for n, said in sorted(mistakes)))
