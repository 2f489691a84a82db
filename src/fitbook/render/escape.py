"""One function for each place that users' text goes. Each keeps it unchanged and inert."""

import re

from fitbook.words import printable

WORD_JOINER, LEFT_TO_RIGHT_MARK = "\u2060", "\u200e"
_MARKUP = re.compile(
    r"""
    ["#$&'*<>@\[\\\]^_`{|}~]            # Markup anywhere, and quotes that would be curled.
    | (?<=-)- | (?<=\.)\. | (?<=:):     # A dash, an ellipsis or a div.
    | ^[!-/:-?]                         # A list, a definition or a caption.
    """,
    re.VERBOSE,
)
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
# Arabic or Hebrew draws a number that follows it, or the next item of a list, into its own order.
_END_OF_RIGHT_TO_LEFT = re.compile(
    rf"(?<={_RIGHT_TO_LEFT})(?!{_RIGHT_TO_LEFT})(?=\W*[0-9]| *[!-/:-@“”]\W*{_RIGHT_TO_LEFT})"
)
_LIST_NUMBER = re.compile(r"^(\w{1,9})([.)])(?!\S)")


def markdown(text: str) -> str:
    """For a line of text. Character references, unlike backslashes, stop Quarto's shortcodes."""
    text = _END_OF_RIGHT_TO_LEFT.sub(LEFT_TO_RIGHT_MARK, printable(text).strip())
    text = _MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)
    return _LIST_NUMBER.sub(lambda found: f"{found[1]}&#{ord(found[2])};", text)


def metadata(text: str) -> str:
    """For the header, where Quarto looks for shortcodes after parsing. A span breaks them up."""
    return (
        markdown(text)
        .replace("&#123;&#60;", "[&#123;]{}&#60;")
        .replace("&#62;&#125;", "&#62;[&#125;]{}")
    )


def attribute(text: str) -> str:
    """For a quoted value, in which Quarto expands a shortcode however it is spelled."""
    return markdown(text.replace("{{<", f"{{{{{WORD_JOINER}<"))


def prose(text: str) -> str:
    """A lesson's finished Markdown, without the three ways in which Quarto would act on it."""
    # Three dashes at the margin can open YAML, which can name filters.
    text = re.sub(r"(?m)^---(?=[ \t]*$)", "----", text)
    # A word joiner hides shortcodes, and cells such as {dot}, even within code samples.
    text = re.sub(r"\{(?=\\?<)(?<=\{\{)(?!<\s*pagebreak\s*>)", "{" + WORD_JOINER, text)
    return re.sub(r"(```[ \t]*\{)(?=[A-Za-z])", r"\1" + WORD_JOINER, text)


def code(language: str, text: str) -> str:
    """Indenting hides it from Quarto's search for YAML, and pandoc takes the indent off again."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`*", text))))
    return "\n".join(f" {line}" for line in [fence + language, *text.split("\n"), fence])


def maths(text: str) -> str:
    """For a filled-in value inside a formula."""
    text = re.sub(r"[^\w .,%<−-]|_", " ", printable(text)).replace("−", "-")
    if re.search(r"[^\W\d]{2}", text):
        return rf"\text{{{text.replace('%', '')}}}"
    return text.replace("%", r"\%").replace(",", "{,}")


def script(json_text: str) -> str:
    """For JSON that a page will hold, where it must neither end a script nor open a shortcode."""
    return json_text.replace("<", r"\u003c")
