"""Real Quarto, a real browser, and the PDF's text."""

import csv
import io
import os
import random
import re
import shutil
import string
import subprocess
import sys
from xml.etree.ElementTree import tostring

import pytest
from helpers import (
    ROOT,
    enliven,
    fit,
    fit_example,
    pdf_text,
    plants,
    render_blocks,
    run,
    word_part,
    word_text,
)
from PIL import Image
from pypdf import PdfReader

from fitbook.document import Bullets, Figure, Heading, Highlight, Swatch, Table, Text
from fitbook.render.finding import find_quarto
from fitbook.words import printable

REPORTS = ["titanic", "pumps", "loans", "challengers", "churn"]


@pytest.mark.parametrize("name", REPORTS)
@pytest.mark.shipped
def test_an_example_builds_and_reads_well(name, tmp_path, request):
    html, pdf, _ = fit_example(name).write(tmp_path, "html,pdf")
    text = pdf_text(pdf)
    assert re.search(r"Figure 1\. .*1 of \d+\b", text)
    assert "Table 1. " in text
    assert not re.search(r"\bnan\b|&#|\?@|alt\.Chart", text)
    assert name == "loans" or ("Use " in text[:600] and " baseline" in text[:2500])
    assert html.stat().st_size < 2_000_000

    page = request.getfixturevalue("page")
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(html.as_uri())
    enliven(page)
    assert page.locator(".chart").count() == len(list(html.parent.glob("figures/*.svg")))
    assert page.locator(".chart:not(:has(.role-mark > *))").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize("name", ["speed", "iris", "penguins"])
@pytest.mark.shipped
def test_a_small_example_has_a_verdict_and_tables(name, tmp_path):
    report = fit_example(name)
    (results,) = report.write(tmp_path, "json")
    assert report.results["verdict"]["recommended"] in report.results["models"]
    assert len(list(results.parent.glob("tables/*.csv"))) >= 5


def test_plain_quarto_makes_the_same_pages_of_the_published_source(tmp_path):
    report = fit(plants(), ["logistic"], view=[{"show": s} for s in ("summary", "roc", "scores")])
    html, pdf, docx, _ = report.write(tmp_path / "out", "html,pdf,docx")
    pages = shutil.ignore_patterns("report.html", "report.pdf", "report.docx")
    folder = shutil.copytree(html.parent, tmp_path / "copy", ignore=pages)
    quarto = find_quarto(print)
    command = [quarto.program, "render", "report.qmd"]
    subprocess.run(command, cwd=folder, env=quarto.environment(), check=True, capture_output=True)
    assert (folder / html.name).read_bytes() == html.read_bytes()
    assert printed_pages(folder / pdf.name) == printed_pages(pdf)
    assert tostring(word_part(folder / docx.name)) == tostring(word_part(docx))
    assert "{=" not in (folder / "report.qmd").read_text("utf-8")


def printed_pages(path):
    return [page.get_contents().get_data() for page in PdfReader(path).pages]


AWKWARD = [
    "{{< env HOME >}}", "{{< include /etc/hostname >}}", "<script>alert(1)</script>", "</script>",
    "<b>x</b>", "#read(\"x\")", "$x^2$", "@fig-roc", "- a", "= a", "/ a: b", "1. a", "a--b---c",
    "a...", "*a* _b_ `c`", "[a](b)", "a|b", "a\\b\\", "it's \"x\"", "&amp;", ":::", "```", "// a",
    "a.b[0]", "constructor", "__proto__", "toString", "~a~ ^b^", "{#x .y}", "a@b.co", "(a) b",
    "=1+1", "+cmd", "@SUM(A1)", "<!-- a", "datum.x", "a\x00b\x1b", "é≤λ", "%s {0}", "-?", "a) b",
]  # fmt: skip


def random_text(rng):
    """One or two of the awkward texts, or of runs of punctuation."""
    parts = [rng.choice(AWKWARD), "".join(rng.choices(string.punctuation + "a1", k=5))]
    return " ".join(rng.choices(parts, k=rng.randint(1, 2)))


def blank_figure(name):
    png = io.BytesIO()
    Image.new("RGB", (30, 30)).save(png, "png")
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>'
    contents = {"svg": svg, "json": b"{}", "png": png.getvalue()}
    return {f"figures/{name}.{suffix}": content for suffix, content in contents.items()}


def squeezed(text):
    return re.sub(r"\s", "", printable(text))


def test_any_text_comes_out_unchanged_in_every_kind_of_block(browser, tmp_path_factory):
    texts = AWKWARD + [random_text(random.Random(seed)) for seed in range(8)]
    blocks, figures = [], {}
    for number, text in enumerate(texts):
        swatches = {text: Swatch("model", "#d1245f")}
        rows = [[text, f"{text}\n{text}"]]
        blocks += [
            Heading(text),
            Text(text, "verdict", text, [Highlight(text, text)], text),
            Text(text),
            Text(text, "note"),
            Bullets([text]),
            Table("t", [text, ""], rows, b"", text, spans=[(text, 2)], swatches=swatches),
            Figure(f"f{number}", "", b"", text, text),
        ]
        figures |= blank_figure(f"fig-f{number}")
    folder, forms = tmp_path_factory.mktemp("text"), ["html", "pdf", "docx"]
    pages = render_blocks(folder, blocks, forms, texts[0], figures)
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(pages["html"].as_uri())
        shown, title = page.locator("main").text_content(), page.title()
        alts = [each.get_attribute("aria-label") for each in page.locator(".frame").all()]
    word = word_part(pages["docx"])
    word_alts = [each.get("descr") for each in word.iterfind(".//{*}docPr")]
    assert squeezed(title) == squeezed(texts[0])
    for written in map(squeezed, (shown, pdf_text(pages["pdf"]), word_text(word))):
        assert "\u2060" not in written
        written = written.replace("●", "").replace("•", "")
        for text in map(squeezed, texts):
            assert written.count(text) >= 16 or "\ufffd" in text
    for found in (alts, word_alts):
        assert [squeezed(alt).replace("\u2060", "") for alt in found] == list(map(squeezed, texts))


@pytest.mark.parametrize(
    ("names", "printed_as"),
    [
        ([AWKWARD[n] for n in (0, 31, 24, 3, 5, 33)], "pdf"),
        ([AWKWARD[n] for n in (23, 25, 2, 26, 36, 1)], "docx"),
    ],
)
def test_awkward_names_and_labels_stay_text_in_a_report(browser, tmp_path, names, printed_as):
    names = [
        name if n < 3 else f"{name} {'xyz'[n - 3]}" if len(name) < 3 else name
        for n, name in enumerate(names)
    ]
    frame = plants(classes=names[3:5])[["height", "soil", "result"]].replace("clay", names[5])
    frame.columns = names[:3]
    report = fit(frame, ["logistic", "tree"], target=names[2], features=names[:2])
    html, other, _ = report.write(tmp_path, ["html", printed_as])
    with browser.new_page() as page:
        faults = []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.goto(html.as_uri())
        enliven(page)
        assert faults == []
        assert page.locator(".chart:not(:has(.role-mark > *))").count() == 0
        drawn = squeezed("".join(page.locator("#fig-boundary svg").all_text_contents()))
        shown = squeezed(
            page.locator("#tbl-columns, #tbl-classes").evaluate_all(
                "all => all.map(e => e.textContent).join('')"
            )
        )
    printed = squeezed(pdf_text(other) if printed_as == "pdf" else word_text(word_part(other)))
    for name in map(squeezed, names):
        assert name in shown
        assert name[:12] in drawn
        assert name in printed or "\ufffd" in name
    for path in html.parent.glob("tables/*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = {cell for row in csv.reader(file) for cell in row}
        assert [
            c for c in cells if re.match(r"\s*[-+=@]", c) and not re.fullmatch(r"[-+\d.e]+", c)
        ] == []


@pytest.mark.shipped
def test_a_wheel_builds_every_format_outside_the_checkout(tmp_path):

    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        tmp_path / "site",
        ROOT,
    ]
    subprocess.run(pip, check=True, capture_output=True)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    where = subprocess.run(
        [sys.executable, "-c", "import fitbook; print(fitbook.__file__)"],
        env=env,
        capture_output=True,
        text=True,
    )
    assert where.stdout.startswith(str(tmp_path))
    run("new", "--example", "loans", cwd=tmp_path, env=env)
    written = run(
        "build", "loans.toml", "--to", "html,pdf,docx", cwd=tmp_path, env=env
    ).stdout.split()
    assert written == [
        f"reports/loans/{name}"
        for name in ("loans.html", "loans.pdf", "loans.docx", "results.json")
    ]
    assert "Credit: excellent" in pdf_text(tmp_path / written[1])
