"""Pandoc's tree as JSON: each element is {"t": its type, "c": its contents}."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

Element = dict[str, Any]
Visit = Callable[[Element], list[Element] | None]

LEAVES = ("Str", "Space", "SoftBreak")  # Nearly all of a tree. They hold no other element.
SPACE: Element = {"t": "Space"}


def element(kind: str, contents: Any) -> Element:
    return {"t": kind, "c": contents}


def attributes(name: str = "", classes: Sequence[str] = (), **values: object) -> list[Any]:
    return [name, list(classes), [[key, str(value)] for key, value in values.items()]]


def div(blocks: list[Element], *classes: str, name: str = "", **values: object) -> Element:
    return element("Div", [attributes(name, classes, **values), blocks])


def para(*inlines: Element) -> Element:
    return element("Para", list(inlines))


def word(text: str) -> Element:
    return element("Str", text)


def markdown(text: str, kind: str = "RawInline") -> Element:
    """Text that pandoc writes out as it is."""
    return element(kind, ["markdown", text])


def link(inlines: list[Element], name: str) -> Element:
    return element("Link", [attributes(), inlines, [f"#{name}", ""]])


def is_div(block: Element, kind: str) -> bool:
    return block["t"] == "Div" and kind in block["c"][0][1]


def values_of(block: Element) -> Mapping[str, str]:
    return dict(block["c"][0][2])


def walk(value: Any, visit: Visit) -> Any:
    """A copy, with each element replaced by those that `visit` returns. None goes on within it."""
    if isinstance(value, dict):
        if value.get("t") in LEAVES:
            return value
        return {key: walk(each, visit) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    walked: list[Any] = []
    for each in value:
        replaced = visit(each) if isinstance(each, dict) and "t" in each else None
        walked += [walk(each, visit)] if replaced is None else replaced
    return walked


def elements(value: Any, *kinds: str) -> Iterator[Element]:
    """Those of these types, at any depth and in order."""
    waiting = [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, list):
            waiting += reversed(each)
        elif isinstance(each, dict):
            if each.get("t") in kinds:
                yield each
            if each.get("t") not in LEAVES:
                waiting += reversed(each.values())


def words_of(value: Any) -> str:
    """The prose alone, with its line breaks."""
    blanks = {"Space": " ", "SoftBreak": "\n", "LineBreak": "\n", "Code": "`", "Math": "\ufffc"}
    without_notes = walk(value, lambda each: [] if each["t"] == "Note" else None)
    found = elements(without_notes, "Str", *blanks)
    return "".join(blanks.get(each["t"]) or each["c"] for each in found)
