"""What stands within a lesson's lines: numbers, maths, code, images, citations and raw markup."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fitbook.cache import file_digest
from fitbook.lesson.divs import BY_FORMAT, FORMAT_KEYS, for_quarto
from fitbook.lesson.expressions import ROOTS
from fitbook.lesson.labels import kind_of
from fitbook.lesson.text import LessonText
from fitbook.lesson.tree import Element, element, elements, markdown, walk, word, words_of
from fitbook.words import quoted, suggest

IMAGE_TYPES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
IMAGE_KEYS = ("width", "height", "alt", "title", "style", "fig-alt", "fig-align", "fig-pos")
RAW_FORMATS = ("html", "typst", "openxml", "latex")
PAGE_BREAK = "{{< pagebreak >}}"

_AS_A_BLOCK = "is not a block: ::: {.answer} and ::: each need a line of their own."
# What is left in the prose when markup is mistyped.
_LEFT_OVERS = {
    r"(?<=[^:\n]):::|^ *(?:::(?!:)|;;)|^[ :]*(?:\{ *\.|\.)[a-z]+ *\}? *$": _AS_A_BLOCK,
    r"(?i:\{ *(?:answer|solution|exercise)s? *\})": _AS_A_BLOCK,
    r"\{ *(?!#eq-[\w-]+\})(?:[#.][^\W\d]|(?:width|height)\b)": "is a mistyped attribute.",
    r"\[\^[^\]\s]+\]": "has no footnote. Add a line that starts with it and a colon.",
    r"<!(?=--|–)": "starts a comment, which needs a closing -->",
    r"(?:--|–)>": "ends a comment that is not open. One comment cannot hold another.",
    r"\$\$(?=[^$]*[=\\^_])": "starts maths that is not closed, or that holds a blank line.",
    r"(?<!\{)\{ *[^\W\d]+\.[^{}]*\}\}": "needs two braces at each end.",
    r"\{\{<": "starts a shortcode. Only pagebreak may be used.",
    r"\{\{(?= *[^\W\d]+\.)": "needs a path and a closing }}.",
    r"^ *(?:```|~~~)": "starts a code block that is never closed.",
    r"!(?=\[[^\]]*\]\[)": "starts an image whose path is never given.",
}  # fmt: skip
_MACRO = re.compile(r"\\(?:(?:re)?newcommand|def|let|DeclareMathOperator)\b")


@dataclass(frozen=True)
class Mention:
    """What stands within a lesson's `{{ }}`."""

    text: str
    where: str

    @property
    def is_check(self) -> bool:
        return bool(re.match(r"check\b", self.text))


@dataclass
class Inlines:
    """Checks each inline element, and gives what is to stand in its place."""

    text: LessonText
    cited: list[str] | None  # The bibliography's keys, if there is one.
    watch: Callable[[Path], None]
    numbers: dict[str, Mention] = field(default_factory=dict)
    images: dict[Path, str] = field(default_factory=dict)

    def visit(self, each: Element) -> list[Element] | None:
        if each["t"] in ("Header", "Image", "Link", "Code", "Span"):
            self._check_classes(each["c"][each["t"] == "Header"])
        match each["t"], each.get("c", []):
            case "Str", text:
                return self._words(text)
            case "Math", [kind, tex]:
                return [element("Math", [kind, self._maths(tex).strip()])]
            case "Code", [_, code]:
                return self._code(each, self.text.restored(code))
            case "RawInline" | "RawBlock", [form, text]:
                return self._raw(each["t"], form, text)
            case "Image", _:
                return [self._image(each)]
            case "Link", [_, _, target]:
                self.mention_all(" ".join(target))
            case "Cite", [citations, _]:
                return self._cite(each, citations)
            case "Span", [[name, classes, pairs], inner]:
                self._span(classes, inner)
                pairs = list(map(list, for_quarto(dict(pairs)).items()))
                return [element("Span", [[name, classes, pairs], walk(inner, self.visit)])]
        return None

    def check_prose(self, inlines: list[Element]) -> None:
        prose = words_of(inlines)
        for pattern, said in _LEFT_OVERS.items():
            if found := re.search(pattern, prose, re.MULTILINE):
                rest = prose[found.start() :].strip().partition("\n")[0]
                shown = re.split("[`\ufffc]", rest)[0].replace("–", "--") or found[0].strip()
                self._refuse(shown, f"{quoted(self.text.restored(shown))} {said}")
                return

    def _refuse(self, snippet: str, message: str) -> None:
        self.text.refuse(self.text.line_of(snippet), message)

    def _words(self, text: str) -> list[Element]:
        """An expression keeps its key until it has a value. A check has nothing to show."""
        inlines = []
        for index, part in enumerate(self.text.keys.split(text)):
            if index % 2 == 0:
                inlines += [word(part)] if part else []
            elif re.fullmatch(r"\{\{<\s*pagebreak\s*>\}\}", self.text.written[part].text):
                inlines.append(markdown(PAGE_BREAK))
            elif not self._mention(part).is_check:
                inlines.append(word(f"{{{{{part}}}}}"))
        return inlines

    def _mention(self, key: str) -> Mention:
        written = self.text.written[key]
        if re.match(r"\{+<", written.text):
            self.text.refuse(
                written.line, f"{written.text} is a shortcode. Only pagebreak may be used."
            )
        elif not written.text.startswith("{{"):
            self.text.refuse(written.line, "This code block is never closed.")
        expression = " ".join(written.text.strip("{}").replace("\\|", "|").split())
        self.numbers[key] = Mention(expression, f"{self.text.path}:{written.line}")
        return self.numbers[key]

    def mention_all(self, text: str) -> None:
        for key in self.text.keys.findall(text):
            self._mention(key)

    def _maths(self, tex: str) -> str:
        def kept(found: re.Match[str]) -> str:
            written = self.text.written[found[1]].text
            if not re.match(rf"\{{\{{[ <]|.*\b({'|'.join(ROOTS)})\.", written):
                return written  # TeX's own braces.
            return "" if self._mention(found[1]).is_check else found[0]

        return self.text.keys.sub(kept, tex)

    def _code(self, each: Element, code: str) -> list[Element]:
        if re.search(r"(?i)\S.*:::.*(answer|solution).* \S", code) and "\n" not in code:
            written = re.escape(code.split()[0]) + r".*\n\s*:::"
            if line := self.text.next_line(written):
                self.text.refuse(line, "This code holds an answer. Is its backtick closed?")
        if re.match(r"\{\{[^{}<]*\}\}", code):  # Quarto takes a pair of braces off its start.
            code = re.sub(r"^\{\{[^{}]*\}\}", r"{\g<0>}", code)
        return [element("Code", [each["c"][0], code])]

    def _raw(self, kind: str, form: str, text: str) -> list[Element]:
        """Comments go: an author's notes to self may hold answers."""
        if form == "tex":
            if not _MACRO.match(text):
                start = text.partition("\n")[0]
                mend = f"Put $$ around maths, and write the rest in Markdown, or as {PAGE_BREAK}"
                self._refuse(start, f"{start} would be missing from the page. {mend}")
            return []
        if kind == "RawInline" and re.fullmatch(r"<br */?>", text):
            return [{"t": "LineBreak"}]
        for comment in re.findall(r"(?s)<!--.*?-->", text):
            opened, ended = (
                len(re.findall(rf"(?m)^\s*:::+ *{e}", comment)) for e in (r"[^:\s]", "$")
            )
            if opened != ended:
                self._refuse(comment, "This comment holds half of a ::: block.")
            text = text.replace(comment, "")
        text = self.text.restored(text)
        if form not in RAW_FORMATS:
            self._refuse(
                f"={form}", f"{quoted(form)} is not a format. {suggest(form, RAW_FORMATS)}"
            )
        elif found := re.search(r":::|<\w[^<>]*class\s*=[^<>]*(?:answer|solution)", text):
            self._refuse(found[0], f"{quoted(found[0])} {_AS_A_BLOCK}")
        elif kind == "RawInline" and text.startswith("<img"):
            self._refuse(text, "<img would be missing from the PDF. Write ![caption](file.png).")
        elif "{{<" in text:
            self._refuse("{{<", "This is a shortcode. Only pagebreak may be used.")
        return [element(kind, [form, text])] if text.strip() else []

    def _image(self, image: Element) -> Element:
        (name, classes, pairs), description, (source, title) = image["c"]
        written, values = unquote(source), dict(pairs)
        path = self.text.path.parent / written
        self.watch(path)
        if re.match(r"(\w{2,}:)?//", written):
            self._refuse(written, f"{written} is on the web. Save it beside the lesson.")
        elif path.suffix.lower() not in IMAGE_TYPES or not path.is_file():
            self._refuse(written, f"There is no PNG, JPEG, GIF, WebP or SVG file {path}.")
        else:
            source = f"figures/image-{file_digest(path)[:12]}{path.suffix.lower()}"
            self.images[path] = source
        for key in (key for key in values if key not in IMAGE_KEYS):
            self._refuse(f"{key}=", f"An image has no {quoted(key)}. {suggest(key, IMAGE_KEYS)}")
        values.setdefault("fig-alt", values.pop("alt", None) or words_of(description))
        self.mention_all(" ".join([title, *values.values()]))
        classes = [each for each in classes if each != "chart"]  # That marks a view's figure.
        return element(
            "Image", [[name, classes, list(map(list, values.items()))], [], [source, title]]
        )

    def _cite(self, cite: Element, citations: list[dict[str, object]]) -> list[Element]:
        for key in (str(each["citationId"]) for each in citations):
            if kind_of(key) or key in (self.cited or ()):
                continue
            if self.cited is not None:
                offer = suggest(key, self.cited)
                self._refuse(f"@{key}", f"The bibliography has no entry for @{key}. {offer}")
            elif words_of(cite["c"][1]).startswith("["):
                self._refuse(f"@{key}", f'@{key} needs bibliography = "FILE.bib" in the spec.')
            else:  # Somebody's handle.
                return list(walk(cite["c"][1], self.visit))
        return [element("Cite", [walk(citations, self.visit), []])]

    def _span(self, classes: list[str], inner: list[Element]) -> None:
        if "broken-maths" in classes:
            tex = next(elements(inner, "Code"))["c"][1]
            shown = quoted(" ".join(self.text.restored(tex).split()))
            self._refuse(
                tex, f"The maths {shown} has a command that is unknown, or a brace too few."
            )

    def _check_classes(self, attributes: list[Any]) -> None:
        """Only a block can hide what it holds."""
        _, classes, pairs = attributes
        is_by_format = any(key in FORMAT_KEYS for key, _ in pairs)
        for each in classes:
            if re.match("(?i)answer|solution|exercise", each) or (
                each in BY_FORMAT and not is_by_format
            ):
                self._refuse(f".{each}", f"{quoted(f'.{each}')} {_AS_A_BLOCK}")
