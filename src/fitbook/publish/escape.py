"""One function for each place that users' text goes. Each keeps it unchanged and inert.

Quarto expands shortcodes even inside raw blocks, so no function lets a brace through as it is.
"""

import re

from fitbook.words import printable

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")


def html(text: str) -> str:
    """For an element's content or a quoted attribute."""
    return re.sub(r"""[&<>"'{}`$]""", lambda found: f"&#{ord(found[0])};", printable(text))


def markdown(text: str) -> str:
    """For a paragraph or a heading. Character references, unlike backslashes, stop shortcodes."""
    text = printable(text).strip()
    # Pandoc passes these on to Typst as they are, where they become dashes, lists or headings.
    if re.search(r"--|-[?\d]|\.\.|//|^(=+|[-+/]|\d+\.)(\s|$)", text):
        return f"`{html(text)}`{{=html}}`#{typst(text)};`{{=typst}}"
    special = r"[!-'*+/:<-@\[-`{-~]|^\W|^(\w{1,9})([.)])(?!\S)"
    return re.sub(special, lambda f: f"{f[1] or ''}&#{ord(f[2] or f[0])};", text)


def prose(text: str) -> str:
    """A lesson's finished Markdown, without the three ways in which Quarto would act on it."""
    # Three dashes at the margin can open YAML, which can name filters. Rules and underlines have
    # other spellings.
    text = re.sub(r"(?m)(\A|^[ \t]*\n)---[ \t]*$", "\n* * *\n", text)
    text = re.sub(r"(?m)^---(?=[ \t]*$)", "----", text)
    # A word joiner hides shortcodes, and cells such as {dot}, even within code samples.
    text = re.sub(r"\{(?=<)(?<=\{\{)(?!<\s*pagebreak\s*>)", "{\u2060", text)
    return re.sub(r"(```[ \t]*\{)(?=[A-Za-z])", "\\1\u2060", text)


def maths(text: str) -> str:
    """For a filled-in value inside a formula."""
    text = re.sub(r"[^\w .,%<−-]|_", " ", printable(text)).replace("−", "-")
    if re.search(r"[^\W\d]{2}", text):
        return rf"\text{{{text.replace('%', '')}}}"
    return text.replace("%", r"\%").replace(",", "{,}")


def typst(text: str) -> str:
    """A Typst string literal."""
    escaped = re.sub(r"""[\\"{}`$<>]""", lambda f: f"\\u{{{ord(f[0]):x}}}", printable(text))
    return f'"{escaped}"'


def csv_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, so it gets an apostrophe."""
    risky = text.lstrip()[:1] in ("=", "+", "-", "@") or text[:1] in ("\t", "\r")
    return f"'{text}" if risky and not _NUMBER.fullmatch(text) else text
