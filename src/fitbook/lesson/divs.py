"""The ::: blocks that a lesson may have. Any other might be a mistyped answer."""

import re
from collections.abc import Iterator, Sequence

from fitbook.lesson.labels import NUMBERED, kind_of
from fitbook.words import quoted, suggest

CALLOUT_CLASSES = tuple(f"callout-{k}" for k in ("note", "tip", "important", "warning", "caution"))
CLASSES = ("exercise", "answer", "callout", *CALLOUT_CLASSES, "proof", "aside", "column-margin")
BY_FORMAT = ("content-visible", "content-hidden")
FORMAT_KEYS = ("when-format", "unless-format")
# Quarto's name for each format, by the names that an author may use.
FORMATS = {"pdf": "typst", "slides": "revealjs"} | {
    name: name for name in ("html", "typst", "docx", "revealjs", "ipynb", "latex")
}
KEYS = {"exercise": ("lines", "points", "name", "title"), "answer": ("lines",)}
OTHER_KEYS = (
    "title", "name", "collapse", "icon", "appearance", "layout", "layout-ncol", "layout-nrow",
    "layout-align", "layout-valign", "fig-alt", "fig-align", "fig-cap", "fig-pos", "tbl-cap",
    "tbl-colwidths", "width", "style", *FORMAT_KEYS,
)  # fmt: skip
NUMBERS = {"lines": (r"\d\d?", "0 to 99"), "points": (r"\d+(\.\d+)?", "a number")}


def role_of(name: str, classes: Sequence[str]) -> str:
    """ "answer", "exercise" or ""."""
    if "answer" in classes:
        return "answer"
    return "exercise" if "exercise" in classes or kind_of(name) == "exr" else ""


def for_quarto(values: dict[str, str]) -> dict[str, str]:
    return {k: FORMATS.get(v, v) if k in FORMAT_KEYS else v for k, v in values.items()}


def div_mistakes(
    name: str, classes: Sequence[str], values: dict[str, str], within: Sequence[str]
) -> Iterator[str]:
    """`within` has the role of each block around it, but for lists."""
    role = role_of(name, classes)
    # Hidden for any other reason, text would still be in the source that students get.
    allowed = CLASSES + (BY_FORMAT if values.keys() & FORMAT_KEYS else ())
    unknown = [f".{each}" for each in classes if each not in allowed]
    if name and name != "refs" and kind_of(name) not in (*NUMBERED, "exr"):
        unknown.append(f"#{name}")
    for each in unknown:
        yield f"{quoted(each)} is not a kind of block. {suggest(each, [f'.{c}' for c in CLASSES])}"
    keys = KEYS.get(role, OTHER_KEYS)
    for key, value in values.items():
        if key not in keys:
            yield f"This block has no {quoted(key)}. {suggest(key, keys)}"
        elif key in FORMAT_KEYS and value.partition(":")[0] not in FORMATS:
            yield f"{quoted(value)} is not a format. {suggest(value, FORMATS)}"
        elif key in NUMBERS and not re.fullmatch(NUMBERS[key][0], value):
            yield f"{key} should be {NUMBERS[key][1]}, not {quoted(value)}."
    is_seen = "exercise" in within and "answer" not in (*within, role)
    if is_seen and re.search("(?i)answer|solution", " ".join([name, *values.values()])):
        yield "Students would see this. Write ::: {.answer}"
    if not (name or classes or values):
        yield "This block has no class, such as {.answer}."
    if role == "exercise" and "exercise" in within:
        yield "An exercise starts inside another. Close that one with :::"
    if role == "answer" and list(within[-1:]) != ["exercise"]:
        yield "An answer belongs directly inside an exercise."
