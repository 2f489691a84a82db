"""One numbering for both editions.

Quarto numbers what students see. What is inside an answer is numbered here, as A1, A2 and so on,
so that it moves no other number. So are callouts, which Quarto numbers only in some formats.
"""

import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from fitbook.lesson.blocks import exhibit
from fitbook.lesson.exercises import exercises_in
from fitbook.lesson.labels import CALLOUTS, FLOATS, NUMBERED, kind_of
from fitbook.lesson.tree import (
    SPACE,
    Element,
    attributes,
    div,
    element,
    elements,
    is_div,
    link,
    para,
    values_of,
    walk,
    word,
)

_EQUATION_LABEL = re.compile(r"\{#(eq-[\w-]+)\}")


def labels_in(blocks: list[Element]) -> Iterator[str]:
    for each in elements(blocks, "Div", "Header", "Str"):
        if each["t"] == "Str":
            yield from _EQUATION_LABEL.findall(each["c"])
        elif kind_of(name := each["c"][0 if each["t"] == "Div" else 1][0]):
            yield name


def references_in(blocks: list[Element]) -> list[str]:
    """The keys of citations and of cross-references alike."""
    return [each["citationId"] for cite in elements(blocks, "Cite") for each in cite["c"][0]]


def as_label(reference: str) -> str:
    """@Fig-a refers to fig-a."""
    return reference[0].lower() + reference[1:]


def numbered(blocks: list[Element]) -> list[Element]:
    """With the answers numbered apart, and a link for each reference that Quarto cannot make."""
    apart = _Apart()
    blocks = walk(blocks, apart.outside_answers)
    links = {label: link([word(text)], f"to-{label}") for label, text in apart.names.items()}
    for number, exercise in enumerate(exercises_in(blocks), 1):
        name = exercise["c"][0][0]
        links[name] = link([word(f"Exercise\xa0{number}")], f"to-{name}")
    for _, (name, _, _), title in (each["c"] for each in elements(blocks, "Header")):
        if kind_of(name):  # Headings have no numbers.
            links[name] = link(walk(title, lambda each: [] if each["t"] == "Note" else None), name)

    def linked(each: Element) -> list[Element] | None:
        if each["t"] != "Cite" or not links.keys() & map(as_label, references_in([each])):
            return None
        inlines: list[Element] = []
        for citation in each["c"][0]:
            own = links.get(as_label(citation["citationId"]), element("Cite", [[citation], []]))
            inlines += [word(","), SPACE, own]
        return inlines[2:]

    return list(walk(blocks, linked))


@dataclass
class _Apart:
    names: dict[str, str] = field(default_factory=dict)  # Such as "Figure A1", by label.
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[Element] = field(default_factory=list)

    def outside_answers(self, each: Element) -> list[Element] | None:
        if each["t"] == "Div" and (kind := kind_of(label := each["c"][0][0])) in CALLOUTS:
            self.counts[f"seen {kind}"] += 1
            self.names[label] = f"{NUMBERED[kind]}\xa0{self.counts[f'seen {kind}']}"
            block = _titled(walk(each, self.outside_answers), kind, self.names[label])
            return [div([block], name=f"to-{label}")]
        if not is_div(each, "answer"):
            return None
        blocks = walk(each["c"][1], self._visit)
        notes, self.notes = self.notes, []
        return [div([*blocks, *notes], "answer")]

    def _next(self, kind: str) -> str:
        self.counts[kind] += 1
        return f"A{self.counts[kind]}"

    def _visit(self, each: Element) -> list[Element] | None:
        if each["t"] == "Note":
            mark = element("Superscript", [word(self._next("note"))])
            self.notes.append(div(_led_by([mark], walk(each["c"], self._visit)), "note"))
            return [mark]
        if each["t"] in ("Para", "Plain"):
            return [element(each["t"], walk(self._equations(each["c"]), self._visit))]
        if each["t"] == "Div" and (kind := kind_of(label := each["c"][0][0])):
            self.names[label] = f"{NUMBERED[kind]}\xa0{self._next(kind)}"
            name = self.names[label]
            if kind in FLOATS:
                return [div([self._float(each, kind, name, f"{name}.")], name=f"to-{label}")]
            return [div([_titled(walk(each, self._visit), kind, name)], name=f"to-{label}")]
        return None

    def _equations(self, inlines: list[Element]) -> list[Element]:
        done: list[Element] = []
        for each in inlines:
            found = each["t"] == "Str" and _EQUATION_LABEL.match(each["c"])
            formulas = [index for index, other in enumerate(done) if other["t"] == "Math"]
            if found and formulas:
                number, (kind, tex) = self._next("eq"), done[formulas[-1]]["c"]
                self.names[found[1]] = f"Equation\xa0{number}"
                formula = element("Math", [kind, rf"{tex.rstrip()} \qquad \text{{({number})}}"])
                done[formulas[-1]] = element("Span", [attributes(f"to-{found[1]}"), [formula]])
                each = word(each["c"][found.end() :])
            done.append(each)
        return done

    def _float(self, block: Element, kind: str, name: str, lead: str) -> Element:
        inner, letters = block["c"][1], iter(string.ascii_lowercase)
        has_caption = len(inner) > 1 and inner[-1]["t"] == "Para"
        body, caption = (inner[:-1], inner[-1:]) if has_caption else (inner, [])

        def part(each: Element) -> list[Element] | None:
            if each["t"] != "Div" or kind_of(label := each["c"][0][0]) not in FLOATS:
                return self._visit(each)
            letter = f"({next(letters, '')})"
            self.names[label] = f"{name}\xa0{letter}"
            return [div([self._float(each, kind, name, letter)], name=f"to-{label}")]

        body = walk(body, part)
        if layout := {k: v for k, v in values_of(block).items() if k.startswith("layout")}:
            body = [div(body, **layout)]
        lead_in = [element("Strong", [word(lead)])]
        return exhibit(kind, body, _led_by(lead_in, walk(caption, self._visit)))


def _titled(block: Element, kind: str, name: str) -> Element:
    """A callout or a theorem, with its name and number before any title of its own."""
    (_, classes, _), inner = block["c"]
    values, title = dict(values_of(block)), [word(name)]
    own = values.pop("title", "") or values.pop("name", "")
    if inner and inner[0]["t"] == "Header":
        title, inner = [word(f"{name}."), SPACE, *inner[0]["c"][2]], inner[1:]
    elif own:
        title = [word(f"{name}. {own}")]
    if kind in CALLOUTS:
        heading = element("Header", [2, attributes(), title])
        return div([heading, *inner], *classes or [f"callout-{CALLOUTS[kind].lower()}"], **values)
    return div(_led_by([element("Strong", title)], inner))


def _led_by(lead: list[Element], blocks: list[Element]) -> list[Element]:
    if blocks and blocks[0]["t"] == "Para":
        return [para(*lead, SPACE, *blocks[0]["c"]), *blocks[1:]]
    return [para(*lead), *blocks]
