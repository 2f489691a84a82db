"""What stands within a lesson's lines: numbers, images, cross-references, comments, shortcodes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from fitbook.cache import file_digest
from fitbook.lesson.numbers import ROOTS
from fitbook.lesson.outline import LABELLED, Mention
from fitbook.lesson.scan import locate

IMAGE_TYPES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_IMAGE = (
    r"(!\[(?:[^\[\]]|\[[^\[\]]*\])*\])(?:\(\s*(<[^>\n]*>|(?:[^\s()]|\([^\s()]*\))*)|\[([^\]\n]*)\])"
)


def marker(number: int) -> str:
    return f"\ue000{number}\ue001"


@dataclass
class Inline:
    """Rewrites a lesson without moving any of its lines, so that errors can name them."""

    path: Path
    text: str
    mistakes: list[tuple[int, str]] = field(default_factory=list)
    numbers: dict[str, Mention] = field(default_factory=dict)
    references: list[Mention] = field(default_factory=list)
    images: dict[str, Path] = field(default_factory=dict)

    def rewrite(self) -> None:
        self.text = re.sub("[\ue000\ue001\ue010\ue011]", "", self.text)
        self._remove_comments()
        self._each(r"\{\{+<.*?>\}\}+|\{\{+<", self._shortcode)
        self._each(
            r"(?<!\\)\{\{(?![<{])[^{}]*\}\}|\{\{(?=\s*(?:" + "|".join(ROOTS) + r")\.)", self._number
        )
        self._each(_IMAGE, self._image)
        self._each(r"<img\b|\\begin\{\w+\*?\}", self._refused)
        self._each(rf"(?<![\w@])@(?i:{LABELLED}|sec)-[\w-]*\w", self._reference)

    def _each(self, pattern: str, change: Callable[[re.Match[str], str, int], str]) -> None:
        for found, context in reversed(locate(self.text, pattern)):
            self._replace(*found.span(), change(found, context, self._line(found.start())))

    def _line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def _replace(self, start: int, end: int, new: str) -> None:
        # A mark stands for each line break that is lost, and goes once the lines are numbered.
        new += "\ue002\n" * (self.text.count("\n", start, end) - new.count("\n"))
        self.text = self.text[:start] + new + self.text[end:]

    def _remove_comments(self) -> None:
        """An author's notes to self may hold answers, and would reach the page's source."""
        for found, context in reversed(locate(self.text, "<!--")):
            if context == "code":
                continue
            comment, closed, _ = self.text[found.start() :].partition("-->")
            opened, ended = (
                len(re.findall(rf"(?m)^\s*:::+ *{end}", comment)) for end in (r"[^:\s]", "$")
            )
            if not closed:
                self.mistakes.append(
                    (self._line(found.start()), "This comment needs a closing -->")
                )
            elif opened != ended:
                self.mistakes.append(
                    (self._line(found.start()), "This comment holds half of a ::: block.")
                )
            else:
                self._replace(found.start(), found.start() + len(comment + closed), "")

    def _refused(self, found: re.Match[str], context: str, line: int) -> str:
        """What would silently be lost from the PDF."""
        if context == "prose":
            mend = "Write ![caption](file.png)" if found[0] == "<img" else "Put $$ around it"
            self.mistakes.append((line, f"{found[0]} would be missing from the PDF. {mend}."))
        return found[0]

    def _shortcode(self, found: re.Match[str], context: str, line: int) -> str:
        """Quarto would expand these even in code, reading files and the environment."""
        if context == "prose" and re.fullmatch(r"\{\{<\s*pagebreak\s*>\}\}", found[0]):
            return found[0]
        if context != "code":
            self.mistakes.append((line, f"{found[0]} is a shortcode. Only pagebreak may be used."))
        return found[0]

    def _number(self, found: re.Match[str], context: str, line: int) -> str:
        expression = " ".join(found[0].strip("{}").replace("\\|", "|").split())
        if context == "code" and re.search(r"(?<!``)`\Z", found.string[: found.start()][-3:]):
            return f"{{{found[0]}}}"  # Quarto takes a pair of braces off the start of inline code.
        if context in ("code", "raw") or (
            context == "maths" and expression.partition(".")[0] not in ROOTS and expression
        ):
            return found[0]
        if not expression:
            self.mistakes.append((line, "{{ needs a path and a closing }}."))
        mark = marker(len(self.numbers))
        self.numbers[mark] = Mention(expression, f"{self.path}:{line}", context == "maths")
        return mark

    def _image(self, found: re.Match[str], context: str, line: int) -> str:
        if context != "prose":
            return found[0]
        written = (found[2] or "").strip("<>")
        path = self.path.parent / unquote(written)
        if found[2] is None:
            self.mistakes.append((line, "Give the image's path in place: ![caption](file.png)"))
        elif re.match(r"(\w{2,}:)?//", written):
            self.mistakes.append((line, f"{written} is on the web. Save it beside the lesson."))
        elif path.suffix.lower() not in IMAGE_TYPES or not path.is_file():
            self.mistakes.append((line, f"There is no PNG, JPEG, GIF, WebP or SVG file {path}."))
        else:
            copy = f"figures/image-{file_digest(path)[:12]}{path.suffix.lower()}"
            self.images[copy] = path
            return f"{found[1]}({copy}"
        return found[0]

    def _reference(self, found: re.Match[str], context: str, line: int) -> str:
        if context != "prose":
            return found[0]
        # Headings have no numbers, so a reference to one is a link under its title.
        heading = re.search(rf"(?m)^#+ +(.*?) *\{{[^{{}}]*#{found[0][1:]}[ }}]", self.text)
        if heading:
            return f"[{heading[1]}](#{found[0][1:]})"
        self.references.append(Mention(found[0], f"{self.path}:{line}"))
        return found[0]
