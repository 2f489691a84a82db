"""What the PDF and Word promise."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import pdf_text, render_blocks, run, word_part, word_text, write_spec
from pypdf import PdfReader

from fitbook.document import Figure, Heading, Highlight, Swatch, Table, Text
from fitbook.render import escape
from fitbook.render.svg import tidied

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WIDE = Table(
    "wide",
    ["Model", *(f"Column{n}" for n in range(30))],
    [["Forest", *(f"{1000 + n}.25" for n in range(30))]],
    b"",
    "Thirty columns.",
    spans=[("", 1), ("Before", 15), ("After", 15)],
    swatches={"Forest": Swatch("forest", "#d1245f")},
)
LONG = Table("long", ["Feature", "Estimate"], [[f"row{n}", "1"] for n in range(90)], b"", "Long.")
MORE = "\n\nSee @tbl-long, where $p < 1$.\n\n#### Two levels down"
BLOCKS = [
    Text("It is the best bet.", "verdict", "Use the forest.", [Highlight("83%", "right")], "Rows"),
    Heading("Which model?", 1),
    *(block for n in range(6) for block in (Heading(f"Finding {n}"), Text("So it is."))),
    WIDE,
    Heading("Appendix", 1, opens_appendix=True),
    LONG,
]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return render_blocks(tmp_path_factory.mktemp("print"), BLOCKS, ["pdf", "docx"], more=MORE)


@pytest.fixture(scope="module")
def sheets(pages):
    return [" ".join(page.extract_text().split()) for page in PdfReader(pages["pdf"]).pages]


def test_the_first_page_has_the_verdict_and_the_contents(sheets):
    assert "Use the forest. It is the best bet. Rows 83% right" in sheets[0]
    assert "Finding 5 1" in sheets[0]


def test_the_appendix_starts_a_page_and_a_long_table_repeats_its_header(sheets):
    with_rows = [text for text in sheets if re.search(r"row\d", text)]
    assert with_rows[0].replace(" ", "").startswith("APPENDIX")
    assert len(with_rows) > 1
    assert all("Feature Estimate row" in text for text in with_rows)


def test_a_wide_table_splits_and_keeps_every_column(pages):
    for text in (pdf_text(pages["pdf"]), word_text(word_part(pages["docx"]))):
        assert re.findall(r"\b10\d\d\.25\b", text) == WIDE.rows[0][1:]
        assert text.count("Forest") == text.count("Model") > 1


def test_the_pdf_declares_pdf_ua_and_describes_its_formulas(pages):
    catalogue = PdfReader(pages["pdf"]).trailer["/Root"]
    assert b"<pdfuaid:part>1<" in catalogue["/Metadata"].get_data()
    assert "p < 1" in alt_texts(catalogue["/StructTreeRoot"])


def alt_texts(node):
    node = node.get_object()
    if isinstance(node, list):
        return [text for child in node for text in alt_texts(child)]
    if not isinstance(node, dict):
        return []
    own = [node["/Alt"]] if "/Alt" in node else []
    return own + (alt_texts(node["/K"]) if "/K" in node else [])


def test_word_has_real_tables_and_cross_references(pages):
    document = word_part(pages["docx"])
    tables = document.findall(".//{*}tbl")
    assert document.findall(".//{*}tbl//{*}tbl") == []
    assert len(tables[-1].findall("{*}tr")) == 91
    assert tables[-1].find(".//{*}tblHeader") is not None
    spans = [int(each.get(f"{W}val")) for each in tables[0].iterfind(".//{*}gridSpan")]
    assert spans == [len(tables[0].findall(".//{*}gridCol")) - 1]
    fields = [each.text.split() for each in document.iterfind(".//{*}instrText")]
    bookmarks = [each.get(f"{W}name") for each in document.iterfind(".//{*}bookmarkStart")]
    assert [field[1] for field in fields if field[0] == "SEQ"] == ["Table", "Table"]
    assert [field[1] for field in fields if field[0] == "REF"] == [
        name for name in bookmarks if name.startswith("_Ref")
    ][1:]
    assert "See Table\xa02" in word_text(document)


@pytest.mark.parametrize(("pixels", "centimetres"), [(740, 17.4), (370, 8.7), (1480, 17.4)])
def test_charts_print_at_one_scale(tmp_path, pixels, centimetres):
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="50">'
        f'<rect width="{pixels}" height="50" fill="#ff0000"/></svg>'
    )
    blocks, files = [Figure("a", "", b"", "Red.", "Red.")], {"figures/fig-a.svg": svg.encode()}
    scales = []

    def visit(operator, operands, matrix, _):
        if operator == b"f":
            scales.append(matrix[0])

    pdf = render_blocks(tmp_path, blocks, ["pdf"], files=files)["pdf"]
    PdfReader(pdf).pages[0].extract_text(visitor_operand_before=visit)
    assert [each * pixels / 72 * 2.54 for each in scales] == pytest.approx([centimetres], abs=0.01)


def test_a_glyph_that_no_font_has_gets_a_warning_and_a_pdf(tmp_path):
    path = write_spec(
        tmp_path, '[models.lda]\n[[view]]\nshow = "scores"', top='title = "A \U0010fff0"'
    )
    said = run("build", path, "--to", "pdf", cwd=tmp_path).stderr
    assert re.search(r"Warning: the PDF .*font", said)
    assert "Table 1." in pdf_text(tmp_path / "reports" / "study" / "study.pdf")


def test_right_to_left_text_is_closed_off_from_the_numbers_after_it():
    assert escape.markdown("نعم (12), لا, ربما") == "نعم\u200e (12), لا\u200e, ربما"
    assert escape.markdown("لا أعرف") == "لا أعرف"


def test_two_drawings_share_no_id():
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg"><clipPath id="clip1"/>'
        '<g clip-path="url(#clip1)"><text>url(#clip1) 1.23456</text></g></svg>'
    )
    for prefix in "ab":
        clip, group = ElementTree.fromstring(tidied(svg, prefix))
        assert (clip.get("id"), group.get("clip-path")) == (f"{prefix}-0", f"url(#{prefix}-0)")
        assert group[0].text == "url(#clip1) 1.23456"


def test_a_rebuild_after_a_text_edit_draws_nothing_and_imports_no_numerical_library(tmp_path):
    path, lesson = write_spec(tmp_path, top='lesson = "a.md"'), tmp_path / "a.md"
    view = '\n\n```{view}\nshow = "roc"\n```\n'
    lesson.write_text(f"Before.{view}")
    run("build", path, "--to", "docx", cwd=tmp_path)
    lesson.write_text(f"After.{view}")
    script = """
import sys
from fitbook.cli import app
from fitbook.render.painter import Painter
Painter.start = None
app(sys.argv[1:], standalone_mode=False)
print(sorted({"numpy", "pandas", "altair", "vl_convert"} & set(sys.modules)))
"""
    command = [sys.executable, "-c", script, "build", path, "--to", "docx"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]", done.stderr
    document = word_part(tmp_path / "reports" / "study" / "study.docx")
    assert "After." in word_text(document)
    assert len(document.findall(".//{*}drawing")) == 1


def test_no_heading_or_caption_is_parted_from_what_it_names(tmp_path):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="740" height="{}"/>'
    blocks, files = [], {}
    for n in range(30):
        rows = [[f"first{n}."], *[["More"]] * (n * 7 % 16)]
        blocks += [Heading(f"Part{n}.", 1), Heading(f"Rows{n}.")]
        blocks += [Table("t", ["Name"], rows, b"", f"Caption{n}.")]
        blocks += [Heading(f"Chart{n}."), Figure(f"f{n}", "", b"", f"Below{n}.", "Blank.")]
        files[f"figures/fig-f{n}.svg"] = svg.format(40 + n * 53 % 300).encode()
    pdf = render_blocks(tmp_path, blocks, ["pdf"], files=files)["pdf"]
    texts = ["".join(page.extract_text().lower().split()) for page in PdfReader(pdf).pages]

    def page_of(word):
        return max(number for number, text in enumerate(texts) if word in text)

    for n in range(30):
        assert len({page_of(f"{word}{n}.") for word in ("part", "rows", "caption", "first")}) == 1
        assert page_of(f"chart{n}.") == page_of(f"below{n}.")
