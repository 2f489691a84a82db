"""Quarto's constructs in a lesson, their numbers in each edition, and what students never get."""

import re

import pytest
from helpers import pdf_text, word_part, word_text, write_spec
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

import fitbook
from fitbook.bundle import Edition
from fitbook.contents import gather
from fitbook.pipeline import Stages

BIBLIOGRAPHY = """@book{open, author={Breiman, Leo}, title={Trees}, year=1984}
@misc{hidden, title={ZEBRA}, year=2020}"""
TABLE = "| a | b |\n|---|---|\n| {} | {{{{ data.rows_used | round }}}} |\n\n: {}"
CONFUSION = '```{{view}}\nshow = "confusion"\ncaption = "{}"\n```'
LONG = "A paragraph of a long callout, which must go on to another page. End.\n\n" * 60
LESSON = rf"""
$$\newcommand{{\bx}}{{\mathbf{{x}}}}$$

::: {{#exr-first points=2 lines=45}}
## Counting
How many?[^k]

::: {{.answer}}
ZEBRA, by [@hidden].^[Zebra's note.] See @fig-a, @tbl-a, @eq-a, @thm-a, @nte-a and @fig-confusion.

{CONFUSION.format("Zebra's matrix")}

![Zebra's picture](a.png){{#fig-a}}

{TABLE.format("ZEBRA", "Zebra's table {#tbl-a}")}

$$x = 42$$ {{#eq-a}}

::: {{#thm-a}}
Zebra's theorem.
:::

::: {{#nte-a .callout-note}}
Zebra's callout.
:::

[^k]: Kept with its answer.
:::
:::

![Uncounted](a.png)

{CONFUSION.format("The *open* matrix of {{ data.test_rows }} rows, with $k = 3$")}

::: {{#fig-pair layout-ncol=2}}
![Left](a.png){{#fig-left}}

![Right](a.png){{#fig-right}}

Two panels
:::

{TABLE.format("Open", "Open table {#tbl-b}")}

{TABLE.format("Open", "Unlabelled table")}

$$
\begin{{aligned}} \bx &= 1 \\
y &= 2 \end{{aligned}}
$$ {{#eq-b}}

::: {{#thm-b}}
Open theorem, \( a^2 \).
:::

::: {{#nte-b .callout-note}}
{LONG}
:::

::: {{.callout-tip collapse="true" title="A hint"}}
Folded away.
:::

::: {{.content-visible when-format="pdf"}}
On paper.
:::

| Cell |
|---|
| one<br>two |

$$\begin{{array}}{{rr}} 11 & 22 \\ 33 & 44 \end{{array}}$$

Refs: @fig-confusion, @fig-pair, @tbl-b, @eq-b, @thm-b, @nte-b, @exr-first, @exr-parts.^[Open note.]
[@open]

::: {{#exr-parts lines=3}}
a. First?
   ::: answer
   ZEBRA
   :::
b. Second?
   ::: {{.answer lines=5}}
   ZEBRA
   :::
:::

::: exercise
(a) One?
(b) Two?
:::
"""


def lesson(folder, text):
    (folder / "a.md").write_text(text, "utf-8")
    (folder / "a.bib").write_text(BIBLIOGRAPHY)
    Image.new("RGB", (9, 9), "red").save(folder / "a.png")
    Image.new("RGB", (7, 7), "blue").save(folder / "ZEBRA.png")
    return write_spec(folder, top='lesson = "a.md"\nbibliography = "a.bib"')


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    fitbook.fit(lesson(folder, LESSON)).write(folder, "html,pdf,docx", key=True)
    return folder


def text_of(page, path):
    if path.suffix == ".html":
        page.goto(path.as_uri())
        text = page.locator("main").inner_text()
    else:
        text = pdf_text(path) if path.suffix == ".pdf" else word_text(word_part(path))
    return " ".join(text.split())


@pytest.mark.parametrize("form", ["html", "pdf", "docx"])
def test_what_students_see_has_one_number_everywhere(built, page, form):
    student, key = (text_of(page, built / n / f"{n}.{form}") for n in ("study", "study-key"))
    for text in (student, key):
        refs = "Figure 1, Figure 2, Table 1, Equation 1, Theorem 1, Note 1, Exercise 1, Exercise 2"
        assert refs in text
        assert "Figure 1. The open matrix of 32 rows" in text
        assert "Table 1. Open table" in text
        assert "exercise 1 · counting · 2 points" in text.lower()
        assert re.search(r"Figure 2[.:] Two panels", text)
        assert "Uncounted" in text and "Unlabelled table" in text and "(Breiman 1984)" in text
        assert ("On paper." in text) == (form == "pdf")
        assert form == "docx" or ("one two" in text and "1122" not in text)
        assert text.count("End.") == 60
        assert not re.search(r"[$\\{}@]|\[\^", text)
    assert "Figure A2, Table A1, Equation A1, Theorem A1, Note A1 and Figure 1" in key
    assert "Figure A1. Zebra’s matrix" in key and "A1 Zebra’s note" in key
    assert "zebra" not in student.lower()


def test_students_get_only_the_references_that_they_are_shown(built):
    assert "ZEBRA" in (built / "study-key/theme/bibliography.json").read_text()
    assert "ZEBRA" not in (built / "study/theme/bibliography.json").read_text()


def test_each_part_has_its_lines_and_long_ones_flow_over_a_page(built):
    source = (built / "study/study.qmd").read_text("utf-8")
    assert re.findall(r'\.writing lines="(\d+)"', source) == ["45", "3", "5", "4", "4"]
    first, second = (each.extract_text() for each in PdfReader(built / "study/study.pdf").pages[:2])
    assert "How many?" in first and "Uncounted" in second


def test_a_hint_is_folded_and_maths_has_its_own_font(built, page):
    page.goto((built / "study/study.html").as_uri())
    assert page.get_by_text("Folded away.").is_hidden()
    page.get_by_text("A hint").click()
    assert page.get_by_text("Folded away.").is_visible()
    loaded = "[...document.fonts].filter(f => f.status === 'loaded').map(f => f.family).join()"
    assert "Latin Modern Math" in page.evaluate(f"document.fonts.ready.then(() => {loaded})")
    assert "\N{MATHEMATICAL BOLD SMALL X}" in page.locator("math").nth(1).inner_html()


PIECES = [
    "{0}.", "$$\n\\text{{{0}}}\n$$ {{#eq-{1}}}", "$\\text{{{0}}}$ costs $5", "`{0}`",
    "# {0} {{#sec-{1}}}",
    "Note[^{1}]\n\n[^{1}]: {0}\n\n    {0}", "Note^[{0}]", '[a][{1}]\n\n[{1}]: {0}.html\n  "{0}"',
    "```r\n{0}\n```", "````md\n:::\n```\n{0}\n````", "```{{=html}}\n<b>{0}</b>\n```", "    {0}",
    "::: callout-tip\n{0}\n:::", "- a\n- {0}", "> {0}", "{0}\n: {0}", "<!-- ZEBRA -->", "---",
    "![{0}]({2}.png){{#fig-{1}}}", "| {0} |\n|---|\n| 1 |\n\n: {0} {{#tbl-{1}}}",
    "[@{3}]", "<b>{0}</b>",
    '```{{view}}\nshow = "sigmoid"\ncaption = "{0}"\nalt = "{0}"\n```',
    "{{{{ data.rows_used }}}} {0}",
]  # fmt: skip
# Each leaves something open, and so may swallow a fence. The lesson may then be refused.
LOOSE = ["`", "$$", "$a", "<!--", "```", "[", "<pre>", "\\begin{{a}}", ":::", "::: aside", "{{{{"]


@st.composite
def lessons(draw):
    numbers, pieces = iter(range(99)), PIECES + LOOSE * draw(st.booleans())

    def some(*words):
        # A stray fence within an answer would end it by the author's own word.
        allowed = [each for each in pieces if each != ":::" or words[0] != "ZEBRA"]
        chosen = draw(st.lists(st.sampled_from(allowed), min_size=1, max_size=4))
        return "\n\n".join(
            each.format(words[0], f"n{next(numbers)}", *words[1:]) for each in chosen
        )

    before, question, after = (some("open", "a", "open") for _ in range(3))
    answer, gap = some("ZEBRA", "ZEBRA", "hidden"), draw(st.sampled_from(["\n", "\n\n"]))
    exercise = ["::: {.exercise}", question, "::: {.answer}", f"{answer}\n\nZEBRA", ":::", ":::"]
    return f"{before}\n\n{gap.join(exercise)}\n\n{after}\n", pieces == PIECES and gap == "\n\n"


@settings(max_examples=40)
@given(lessons())
def test_text_anywhere_in_an_answer_is_in_nothing_that_students_get(tmp_path_factory, case):
    text, is_sound = case
    project = fitbook.load(lesson(tmp_path_factory.mktemp("leak"), text))
    try:
        contents = gather(Stages(project), None)
    except fitbook.InputError:
        assert not is_sound
        return
    student, front = contents.student, Edition("a", for_students=True).front(project, [])
    references = front.files.get("theme/bibliography.json")
    assert "ZEBRA" not in repr([student.body, student.exhibits, student.images, references])
    assert "ZEBRA" in contents.whole.body or not is_sound
