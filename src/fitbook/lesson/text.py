"""A lesson's text on its way to pandoc, and the way back from the tree to a line."""

import itertools
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fitbook.errors import InputError
from fitbook.lesson.tree import elements, words_of
from fitbook.render.pandoc import Pandoc

# What pandoc would take apart: a shortcode, an expression, and the braces of ```{view}.
_NOT_MARKDOWN = re.compile(
    r"""\{\{+<.*?>\}\}+
    | (?<!\\)\{\{(?=\ [-−(\d]|[^{}]*[^\W\d]\.\S)(?:[^{}\\]|\\\|)*\}\}
    | (?P<fence>(?:```|~~~)\ *)\{\ *[^\W\d][^{}\n]*\}""",
    re.VERBOSE,
)
NOT_A_BLOCK = "This is not a block. Write ::: {.answer}, or the like, on a line of its own."
CLOSES_NOTHING = "This ::: closes nothing. If it starts an answer, write ::: {.answer}"
_FENCE = re.compile(r"^(\s*):{3,}")


@dataclass(frozen=True)
class Written:
    text: str
    line: int


class LessonText:
    """Pandoc reads `markdown`, in which a short key stands for each thing that is not Markdown."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self._text = path, text
        self.written: dict[str, Written] = {}
        self._prefix = f"k{zlib.crc32(text.encode()) % 0xFFFF:04x}"
        self.keys = re.compile(rf"(?:\{{\{{|%7B%7B)?({self._prefix}\d+x)(?:\}}\}}|%7D%7D)?")
        self.markdown = _NOT_MARKDOWN.sub(self._keyed, text)
        self._mistakes: list[tuple[int, str]] = []
        self._met: Counter[str] = Counter()

    def restored(self, text: str) -> str:
        return self.keys.sub(lambda found: self.written[found[1]].text, text)

    def line_of(self, snippet: str) -> int:
        """The line of its next occurrence, for a caller that goes through the tree in order."""
        words = re.findall(r"\S+", self.restored(snippet))
        pattern = "(?<!:)" + r"[\s>]*".join(map(re.escape, words)) + "(?!:)"
        return self.next_line(pattern) or self.next_line(re.escape("".join(words[:1]))) or 1

    def next_line(self, pattern: str) -> int:
        """0 if nothing matches."""
        starts = [found.start() for found in re.finditer(pattern, self._text, re.MULTILINE)]
        if not starts:
            return 0
        self._met[pattern] += 1
        return self._line_at(starts[min(self._met[pattern], len(starts)) - 1])

    def first_line(self, pattern: str) -> int:
        found = re.search(pattern, self._text)
        return self._line_at(found.start() if found else 0)

    def refuse(self, line: int, message: str) -> None:
        self._mistakes.append((line, f"{self.path}:{line}: {message}"))

    def refuse_with(self, line: int, error: InputError) -> None:
        """For an error that gives its own lines."""
        self._mistakes.append((line, str(error)))

    def raise_mistakes(self) -> None:
        if self._mistakes:
            raise InputError("\n".join(message for _, message in sorted(set(self._mistakes))))

    def parse(self, pandoc: Pandoc) -> dict[str, Any]:
        """Pandoc wants a fence unindented and after a blank line. An author need give neither."""
        lines = self.markdown.split("\n")
        # The author's number for each line, as an expression may have covered several.
        heights = (self.restored(line).count("\n") + 1 for line in lines)
        numbers = list(itertools.accumulate(heights, initial=1))
        for mend in (_after_blank_line, _unindented, None):
            self.markdown = "\n".join(lines)
            document, warnings = pandoc.read(self.markdown)
            if not _stray_fences(document):
                break
            # The number of its colons tells each fence from the others.
            counted = [_FENCE.sub(rf"\1{':' * (n + 4)}", line) for n, line in enumerate(lines)]
            strays = _stray_fences(pandoc.read("\n".join(counted))[0])
            indices = [n - 4 for n in strays if 4 <= n < len(lines) + 4]
            if not indices:
                self.refuse(self.first_line(r"[^:\s].*:::"), NOT_A_BLOCK)
            for index in indices:
                if mend:
                    lines[index] = mend(lines[index])
                else:
                    is_bare = not lines[index].strip(": \t\n")
                    self.refuse(numbers[index], CLOSES_NOTHING if is_bare else NOT_A_BLOCK)
        given = [numbers[index] for index, line in enumerate(lines) for _ in line.split("\n")]
        for number in re.findall(r"Div at .*?line (\d+) column \d+ unclosed", warnings):
            self.refuse(given[int(number) - 1], "This block is never closed. End it with :::")
        return document

    def _keyed(self, found: re.Match[str]) -> str:
        fence = found["fence"] or ""
        written = found[0].removeprefix(fence)
        # As long as what it stands for, or the columns of a grid table would shift.
        key = f"{self._prefix}{len(self.written):0{max(len(written) - 10, 1)}}x"
        self.written[key] = Written(written, self._line_at(found.start()))
        return fence + key if fence else f"{{{{{key}}}}}"

    def _line_at(self, position: int) -> int:
        return self._text.count("\n", 0, position) + 1


def _stray_fences(document: dict[str, Any]) -> list[int]:
    """The length of each run of colons that pandoc took for prose, or for indented code."""
    texts = [words_of(each) for each in elements(document, "Para", "Plain")]
    for code in elements(document, "CodeBlock"):
        if not code["c"][0][1] and re.fullmatch(
            r"[\s:]+|:::.*(answer|exercise)(?s:.*)", code["c"][1]
        ):
            texts.append(code["c"][1])
    return [len(colons) for colons in re.findall(r"(?m)^ *(:{3,})", "\n".join(texts))]


def _after_blank_line(line: str) -> str:
    return f"\n{line}"


def _unindented(line: str) -> str:
    return f"\n{line.lstrip()}"
