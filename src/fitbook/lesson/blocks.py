"""A lesson's blocks, checked. Each view, figure and table comes out in one form."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from fitbook.errors import InputError
from fitbook.lesson.divs import div_mistakes, for_quarto, role_of
from fitbook.lesson.exercises import goes_on
from fitbook.lesson.inline import Inlines
from fitbook.lesson.labels import kind_of
from fitbook.lesson.text import LessonText
from fitbook.lesson.tree import Element, div, element, elements, markdown, para, walk, words_of
from fitbook.render import escape
from fitbook.spec.outline import Slot
from fitbook.spec.rules import ModelNames
from fitbook.spec.source import Source
from fitbook.spec.validate import read_view

ENCLOSURES = ("BlockQuote", "DefinitionList", "Note")


@dataclass
class Blocks:
    """A view becomes an element of type "View", which holds its index in `slots`."""

    text: LessonText
    inlines: Inlines
    models: ModelNames
    slots: list[Slot] = field(default_factory=list)

    def read(self, value: Any, within: tuple[str, ...] = ()) -> Any:
        return walk(value, partial(self._visit, within))

    def _visit(self, within: tuple[str, ...], each: Element) -> list[Element] | None:
        match each["t"], each.get("c", []):
            case "Para" | "Plain" | "LineBlock", inlines:
                self.inlines.check_prose(inlines)
                read = self.read(inlines, within)
                is_empty = all(
                    i["t"] in ("Space", "SoftBreak") for i in read if isinstance(i, dict)
                )
                if is_empty and each["t"] != "LineBlock":
                    return []
                return [_labelled_image(element(each["t"], read))]
            case "Header", [_, _, inlines]:
                self.inlines.check_prose(inlines)
            case "Div", [[name, classes, pairs], blocks]:
                return [self._div(name, classes, dict(pairs), blocks, within)]
            case "CodeBlock", [[_, classes, _], code]:
                return self._code("".join(classes[:1]), code)
            case "Figure", [[name, _, _], [_, caption], blocks]:
                return [_captioned(name, "fig", *self.read([blocks, caption], (*within, "")))]
            case "Table", _:
                return [self._table(self.read(each, (*within, "")))]
            case kind, contents if kind in ENCLOSURES:
                return [element(kind, self.read(contents, (*within, "")))]
        return self.inlines.visit(each)

    def _div(
        self,
        name: str,
        classes: list[str],
        values: dict[str, str],
        blocks: list[Element],
        within: tuple[str, ...],
    ) -> Element:
        first = re.escape(next(iter(filter(None, [name, *classes, *values])), "{"))
        line, role = self.text.next_line(rf":::.*?{first}"), role_of(name, classes)
        title = words_of(blocks[0]) if blocks and blocks[0]["t"] == "Header" and not role else ""
        titled = (
            {"title": title} | values if re.fullmatch(r"(?i)(answer|solution)s?", title) else values
        )
        for mistake in div_mistakes(name, classes, titled, within):
            self.text.refuse(line or 1, mistake)
        self.inlines.mention_all(" ".join(values.values()))
        blocks = self.read(blocks, (*within, role))
        if role == "exercise" and goes_on(blocks):
            said = "This exercise, or a part of it, goes on after its answer, in sight of students."
            self.text.refuse(line, said)
        if role:
            classes = [role]
        elif {"aside", "column-margin"} & set(classes):  # Only a wide screen has a margin.
            classes = ["note", "margin-aside"]
        return element(
            "Div", [[name, classes, list(map(list, for_quarto(values).items()))], blocks]
        )

    def _table(self, table: Element) -> Element:
        """Some versions of pandoc leave the label at the end of the caption."""
        (name, _, _), (_, caption), *rest = table["c"]
        labels = [
            each for each in elements(caption, "Str") if re.fullmatch(r"\{#tbl-.*\}", each["c"])
        ]
        if labels:
            name = labels[0]["c"][2:-1]
            caption = walk(caption, lambda each: [] if each in labels else None)
        bare = element("Table", [["", [], []], [None, []], *rest])
        return _captioned(name, "tbl", [bare], caption) if name or caption else bare

    def _code(self, info: str, keyed: str) -> list[Element]:
        written, code = self.text.written.get(info), self.text.restored(keyed)
        if written and written.text.replace(" ", "") == "{view}":
            return self._view(keyed, written.line)
        language = re.split("[ ,]", written.text.strip("{} ") if written else info)[0]
        said = ""
        if language.lower() in ("answer", "solution", "view", "veiw", "views"):
            said = "A view opens with ```{view} and an answer with ::: {.answer}"
        elif language not in ("markdown", "md") and re.search(
            r"(?im)^\s*:::.*(answer|solution)|^\s*```\{view", code
        ):
            said = "This code block holds an answer or a view. Is it closed?"
        elif re.search(r"(?m)^#\| *(include|echo): *false", code):
            said = "Code is always shown and never run, so students would see this. Use an answer."
        if said:
            opening = rf"(```|~~~)[ {{.]*{re.escape(info)}"
            self.text.refuse(written.line if written else self.text.next_line(opening) or 1, said)
        block = markdown(escape.code(re.sub(r"[^\w+-]", "", language), code) + "\n", "RawBlock")
        return [div([block], "runnable") if written and language == "python" else block]

    def _view(self, keyed: str, line: int) -> list[Element]:
        source = Source(str(self.text.path), self.text.restored(keyed), line)
        try:
            view = read_view(replace(source, text=keyed).parse(), source, self.models)
        except InputError as error:
            self.text.refuse_with(line, InputError(self.text.restored(str(error))))
            return []
        self.inlines.mention_all(view.alt or "")
        self.slots.append(Slot(view, source))
        return [element("View", len(self.slots) - 1)]


def _captioned(name: str, kind: str, blocks: list[Element], caption: list[Element]) -> Element:
    """Without a label it has no number, in any format."""
    body = [para(*each["c"]) if each["t"] == "Plain" else each for each in blocks]
    words = [para(*each["c"]) for each in caption if each["t"] in ("Plain", "Para")]
    if kind_of(name):
        return div([*body, *words], name=name)
    return exhibit(kind, body, words)


def exhibit(kind: str, body: list[Element], caption: list[Element]) -> Element:
    """A figure or a table that Quarto is not to number."""
    parts = [*body, div(caption, "caption")]
    return div([parts[-1], *body] if kind == "tbl" else parts, "exhibit", f"exhibit-{kind}")


def _labelled_image(paragraph: Element) -> Element:
    """One with no caption, which pandoc does not make a figure."""
    match paragraph["c"]:
        case [{"t": "Image", "c": [[name, *others], *rest]}] if kind_of(name):
            return div([para(element("Image", [["", *others], *rest]))], name=name)
    return paragraph
