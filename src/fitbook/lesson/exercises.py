"""Exercises as the students get them, with lines to write on, and as the key has them."""

import itertools
import string
from collections.abc import Iterator

from fitbook.lesson.tree import (
    SPACE,
    Element,
    attributes,
    div,
    element,
    elements,
    is_div,
    para,
    values_of,
    walk,
    word,
)
from fitbook.words import plain_number

LINES_TO_WRITE = 4
ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")


def has_answer(blocks: list[Element]) -> bool:
    return any(is_div(each, "answer") for each in elements(blocks, "Div"))


def goes_on(blocks: list[Element]) -> bool:
    """Whether anything follows the last answer of these blocks, or that of one of their parts."""
    if any(goes_on(item) for block in blocks for item in _items(block)):
        return True
    return has_answer(blocks) and not has_answer(blocks[-1:])


def exercises_in(blocks: list[Element]) -> list[Element]:
    return [each for each in elements(blocks, "Div") if is_div(each, "exercise")]


def answers_in(blocks: list[Element]) -> Iterator[tuple[str, Element]]:
    """Each block of an exercise's answers, after the part that it is in, such as "b.ii"."""

    def visit(blocks: list[Element], part: str, is_answer: bool) -> Iterator[tuple[str, Element]]:
        for block in blocks:
            if is_div(block, "answer"):
                yield from visit(block["c"][1], part, True)
            elif block["t"] == "OrderedList" and (_are_parts(block) or not is_answer):
                (start, style, _), items = block["c"]
                for number, item in enumerate(items, start):
                    own = _marker(number, style["t"])
                    yield from visit(item, f"{part}.{own}".lstrip("."), is_answer)
            elif is_answer:
                yield part, block
            else:
                for item in _items(block):
                    yield from visit(item, part, False)

    return visit(blocks, "", False)


def _marker(number: int, style: str) -> str:
    if style == "LowerAlpha":
        return string.ascii_lowercase[(number - 1) % 26]
    return ROMAN[number - 1] if style == "LowerRoman" and 0 < number <= len(ROMAN) else str(number)


def without_answers(blocks: list[Element]) -> list[Element]:
    """The student edition. Lines stand in the place of each answer."""

    def visit(each: Element) -> list[Element] | None:
        if not is_div(each, "exercise"):
            return None
        lines = int(values_of(each).get("lines", LINES_TO_WRITE))
        return [element("Div", [each["c"][0], _with_lines(each["c"][1], lines)])]

    return list(walk(blocks, visit))


def _with_lines(blocks: list[Element], lines: int) -> list[Element]:
    def room(count: int) -> list[Element]:
        return [div([], "writing", lines=count)] if count else []

    def visit(each: Element) -> list[Element] | None:
        if _are_parts(each) and has_answer([each]):
            style, parts = each["c"]
            return [element("OrderedList", [style, [_with_lines(part, lines) for part in parts]])]
        return room(int(values_of(each).get("lines", lines))) if is_div(each, "answer") else None

    question = blocks[:-1] if blocks and is_div(blocks[-1], "answer") else blocks
    if question and _are_parts(question[-1]) and not has_answer(question):
        style, parts = question[-1]["c"]  # One answer, or none, serves them all.
        return [*question[:-1], element("OrderedList", [style, [p + room(lines) for p in parts]])]
    return list(walk(blocks, visit)) if has_answer(blocks) else blocks + room(lines)


def _are_parts(block: Element) -> bool:
    return block["t"] == "OrderedList" and block["c"][0][1]["t"] in ("LowerAlpha", "LowerRoman")


def _items(block: Element) -> list[list[Element]]:
    if block["t"] == "OrderedList":
        return list(block["c"][1])
    return list(block["c"]) if block["t"] == "BulletList" else []


def titled(blocks: list[Element]) -> list[Element]:
    """Each exercise and answer opens with its label. An exercise's own label is only an anchor."""
    numbers = itertools.count(1)

    def label(*inlines: Element) -> Element:
        return para(element("Span", [attributes("", ["label"]), list(inlines)]))

    def visit(each: Element) -> list[Element] | None:
        if is_div(each, "answer"):
            return [div([label(word("Answer")), *each["c"][1]], "answer")]
        if not is_div(each, "exercise"):
            return None
        (name, _, _), inner = each["c"]
        values, title = values_of(each), [word(f"Exercise {next(numbers)}")]
        if name and inner and inner[0]["t"] == "Header":  # As in Quarto.
            title, inner = [*title, word(" ·"), SPACE, *inner[0]["c"][2]], inner[1:]
        elif named := values.get("name") or values.get("title"):
            title.append(word(f" · {named}"))
        if "points" in values:
            points = float(values["points"])
            title.append(word(f" · {plain_number(points)} point{'' if points == 1 else 's'}"))
        exercise = div([label(*title), *walk(inner, visit)], "exercise")
        return [div([exercise], name=f"to-{name}") if name else exercise]

    return list(walk(blocks, visit))
