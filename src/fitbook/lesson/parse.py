"""A lesson file to an `Outline`, once with its answers and once without.

Anything that might be a mistyped answer block is an error, because guessing could leak it.
"""

import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path

from fitbook.document import Block, Edge, Heading, Margin
from fitbook.errors import InputError
from fitbook.lesson.inline import Inline
from fitbook.lesson.outline import LABELLED, Outline, Passage, Slot
from fitbook.lesson.scan import Fence, fences, locate
from fitbook.spec.rules import ModelNames
from fitbook.spec.source import Source, read_text
from fitbook.spec.validate import read_view
from fitbook.words import quoted, suggest

Item = Slot | Passage | Block
CLASSES = ("exercise", "answer", "callout", "callout-note", "callout-tip", "callout-important",
           "callout-warning", "callout-caution", "proof", "aside", "column-margin")  # fmt: skip
BY_FORMAT = ("content-visible", "content-hidden")
LINES_TO_WRITE = 4
_DIV = re.compile(r"\s*:{3,}\s*(?:\{(?P<attributes>[^{}]*)\}|(?P<bare>[\w-]+))?\s*:*\s*")
_DEFINITION = re.compile(
    r"(?m)^ {0,3}(?:(\[\^[^\]\n]+\]):.*(?:\n(?! {0,3}\[\^) {0,3}\S.*|\n+(?: {4}|\t).*)*"
    r"|(\[[^\]\n]+\]): *\S.*)"
)
_LIKE_AN_ANSWER = (
    r"(?im):::|^[ \t>]*[:;]{2}|^[ \t:]*(?:\{ *\.|\.)[a-z]+ *\}? *$"
    r"|\{(?:\s*|[^{}\n]*\.)(?:answer|solution|exercise|content-hidden)s?\b[^{}]*\}"
    r"|<\w[^<>]*class\s*=[^<>]*(?:answer|solution)"
)


def read_lesson(path: Path, models: ModelNames) -> Outline:
    """Raises `InputError` with every mistake, by line."""
    inline = Inline(path, read_text(path).rstrip("\n") + "\n")
    inline.rewrite()
    reader = _Reader(path, models, inline.mistakes)
    reader.read(inline.text)
    if reader.mistakes:
        found = sorted(set(reader.mistakes))
        raise InputError(
            "\n".join(m if m.startswith(str(path)) else f"{path}:{n}: {m}" for n, m in found)
        )
    return Outline(
        whole=_joined([item for item, _ in reader.items]),
        student=_joined([item for item, is_answer in reader.items if not is_answer]),
        numbers=inline.numbers,
        references=inline.references,
        images=inline.images,
    )


@dataclass
class _Reader:
    path: Path
    models: ModelNames
    mistakes: list[tuple[int, str]]
    items: list[tuple[Item, bool]] = field(default_factory=list)  # And whether in an answer.
    open: list[tuple[str, int, int]] = field(default_factory=list)  # Class, line, lines to write.
    exercises: int = 0
    answered: int | None = None  # The number of items when the open exercise's last answer closed.

    def read(self, text: str) -> None:
        lines, code = text.split("\n"), {fence.start: fence for fence in fences(text)}
        suspects = {
            text.count("\n", 0, m.end())
            for m, context in locate(text, _LIKE_AN_ANSWER)
            if context != "code" and (context == "prose" or ":::" in m[0])
        }
        if re.match(r"\s*---\s*\n[\w-]+\s*:", text):
            self.mistakes.append(
                (1, "A lesson has no YAML header. Its title and the like go in the spec.")
            )
        number = 0
        while number < len(lines):
            line = lines[number]
            if fence := code.get(number):
                self._fence(fence, lines[fence.start : fence.end])
                number = fence.end
                continue
            if div := _DIV.fullmatch(line.replace("\ue002", "")):
                self._div(div, number + 1)
            elif number in suspects:
                form = "::: {.answer} and ::: each need a line of their own, with three colons"
                self.mistakes.append(
                    (number + 1, f"{quoted(line.strip())} is not a block: {form}.")
                )
            else:
                self._add(Passage(line))
            number += 1
        for kind, line_number, _ in self.open:
            self.mistakes.append(
                (line_number, f"This {kind or 'block'} is never closed. End it with :::")
            )

    def _add(self, item: Item) -> None:
        self.items.append((item, any(kind == "answer" for kind, _, _ in self.open)))

    def _div(self, div: re.Match[str], number: int) -> None:
        attributes = f".{div['bare']}" if div["bare"] else div["attributes"]
        if attributes is None:
            self._close(number)
            return
        words = re.sub(r"""=("[^"]*"|'[^']*')""", "=x", attributes).split()
        classes = [word.lstrip(".") for word in words if "=" not in word and word[0] != "#"]
        # Hidden for any other reason, text would still be in the source that students get.
        allowed = CLASSES + (BY_FORMAT if re.search("(when|unless)-format=", attributes) else ())
        for word in words:
            known = re.match(
                rf"#({LABELLED}|refs)\b|(?!class=)[\w-]+=",
                word,
            )
            if not known and not (word[0] == "." and word[1:] in allowed):
                offer = suggest(word.rpartition("=")[2], [f".{each}" for each in CLASSES])
                self.mistakes.append((number, f"{quoted(word)} is not a kind of block. {offer}"))
        inside = [kind for kind, _, _ in self.open]
        kind = next((each for each in ("answer", "exercise") if each in classes), "")
        if (
            "exercise" in inside
            and "answer" not in [*inside, kind]
            and re.search("(?i)answer|solution", attributes)
        ):
            self.mistakes.append((number, "Students would see this. Write ::: {.answer}"))
        if not words:
            self.mistakes.append((number, "This block has no class, such as {.answer}."))
        if kind == "exercise" and "exercise" in inside:
            self.mistakes.append(
                (number, "An exercise starts inside another. Close that one with :::")
            )
        if kind == "answer" and inside[-1:] != ["exercise"]:
            self.mistakes.append((number, "An answer belongs directly inside an exercise."))
        room = re.search(r"""\blines=["']?(\d\d?)\b""", attributes)
        self.open.append((kind, number, int(room[1]) if room else LINES_TO_WRITE))
        self.exercises += kind == "exercise"
        if kind:
            self._add(Edge("answer" if kind == "answer" else "exercise", True, self.exercises))
        else:
            self._add(Passage(f"\n{div[0]}"))

    def _close(self, number: int) -> None:
        if not self.open:
            message = "This ::: closes nothing. If it starts an answer, write ::: {.answer}"
            self.mistakes.append((number, message))
            return
        kind, _, room = self.open[-1]
        if kind == "exercise" and self.answered is not None:
            after = [item for item, _ in self.items[self.answered :]]
            if any(
                not isinstance(item, Passage) or item.markdown.strip("\ue002 \t") for item in after
            ):
                self.mistakes.append(
                    (number, "This exercise goes on after its last answer, in sight of students.")
                )
        if kind:
            self.answered = len(self.items) + 1 if kind == "answer" else None
        if kind:
            self._add(Edge("answer" if kind == "answer" else "exercise", False, lines=room))
        else:
            self._add(Passage(":::\n"))
        self.open.pop()

    def _fence(self, fence: Fence, lines: list[str]) -> None:
        number, language = fence.start + 1, fence.info.strip("{}. ").split(" ")[0].split(",")[0]
        if not fence.is_closed:
            self.mistakes.append((number, "This code block is never closed."))
        elif fence.info.replace(" ", "") == "{view}":
            self._add(Margin(len(lines[0]) - len(lines[0].lstrip()) if fence.is_nested else 0))
            self._view(Source(str(self.path), fence.content, number))
            self._add(Margin(0))
        elif language not in ("markdown", "md") and re.search(
            r"(?im)^\s*:::.*(answer|solution)|^\s*```\{view", fence.content
        ):
            self.mistakes.append(
                (number, "This code block holds an answer or a view. Is it closed?")
            )
        elif language.lower() in ("answer", "solution") or (
            language.lower() in ("view", "veiw", "views")
        ):
            self.mistakes.append(
                (number, "A view opens with ```{view} and an answer with ::: {.answer}")
            )
        else:
            # A plain language name is shown and never run. Indenting hides the content from
            # Quarto's search for YAML, and pandoc takes the indent off again.
            info = fence.info if language.startswith("=") else re.sub(r"[^\w+-]", "", language)
            opening = re.sub(r"(`{3,}|~{3,}).*", lambda found: found[1] + info, lines[0], count=1)
            self._add(Passage("\n".join(" " + line for line in (opening, *lines[1:]))))

    def _view(self, source: Source) -> None:
        try:
            view = read_view(source.parse(), source, self.models)
        except InputError as error:
            self.mistakes.append((source.offset, str(error)))
            return
        if view.title:
            self._add(Heading(view.title))
        self._add(Slot(view, source))


def _joined(items: list[Item]) -> list[Item]:
    """Neighbouring lines as one passage, without the footnotes and links that nothing uses."""
    joined: list[Item] = []
    for is_prose, run in itertools.groupby(items, lambda item: isinstance(item, Passage)):
        if is_prose:
            lines = (item.markdown for item in run if isinstance(item, Passage))
            joined.append(Passage(re.sub("\ue002\n?", "", "\n".join(lines))))
        else:
            joined += run
    passages = [item.markdown for item in joined if isinstance(item, Passage)]
    body = _DEFINITION.sub("", "\n\n".join(passages))
    used = {m[0].casefold() for m, context in locate(body, r"\[[^\[\]\n]+\]") if context == "prose"}
    for found in _DEFINITION.finditer("\n\n".join(passages)):  # A footnote may use a link.
        if (found[1] or "").casefold() in used:
            used |= set(re.findall(r"\[[^\[\]\n]+\]", found[0].casefold()))

    def if_used(definition: re.Match[str]) -> str:
        return definition[0] if (definition[1] or definition[2]).casefold() in used else ""

    return [
        Passage(_DEFINITION.sub(if_used, item.markdown)) if isinstance(item, Passage) else item
        for item in joined
    ]
