"""The HTML page in a real browser: by mouse, finger and keyboard, on a phone, and printed."""

import io
import re
from html import unescape

import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import enliven, fit, held_out, plants, render_blocks
from playwright.sync_api import expect
from pypdf import PdfReader

from fitbook.document import Bullets, Heading, Swatch, Table

LOGISTIC, BAYES, TREE = "Logistic regression", "Naive Bayes", "Decision tree"
COLOURS = {LOGISTIC: "#d1245f", BAYES: "#332288", TREE: "#5c7a00"}
DESKTOP, PHONE = 1280, 375
WIDE_ROW = [f"0.{100 + column} to 0.{900 + column}" for column in range(16)]
LESSON = """

A claim[^1] about $x^2$.

[^1]: Its footnote.

::: {.callout-note}
## Remember
$$p = \\frac{1}{1 + e^{-z}}$$
:::

::: {.callout-tip collapse="true"}
Count the rows.
:::

::: {.exercise}
[Exercise 1]{.label}

Why?

::: {.answer}
[Answer]{.label}

Because.
:::
:::
"""

expect.set_options(timeout=20_000)  # Charts are drawn one by one, perhaps on a busy machine.


@pytest.fixture(scope="module")
def report():
    spec = {"decision": {"costs": {"false_negative": 3}}, "positive": "rooted"}
    return fit(plants(), ["logistic", "naive_bayes", "tree"], **spec)


@pytest.fixture(scope="module")
def html(report, tmp_path_factory):
    return report.write(tmp_path_factory.mktemp("report"), "html")[0]


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    """What a lesson may hold, and a table far wider than any page."""
    header = ["Model", *(f"Score {column}" for column in range(len(WIDE_ROW)))]
    swatches = {TREE: Swatch(TREE, COLOURS[TREE])}
    spans = [("", 1), ("Test", 9), ("Folds", 7)]
    blocks = [
        Heading("A lesson"),
        Bullets(["The rows are few."], are_cautions=True),
        Table("wide", header, [[TREE, *WIDE_ROW]], b"", "Wide.", spans=spans, swatches=swatches),
    ]
    return render_blocks(tmp_path_factory.mktemp("handout"), blocks, ["html"], more=LESSON)["html"]


def visit(page, path, width=DESKTOP):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(path.as_uri())


def drawing(page, figure):
    """A figure's interactive drawing, in the middle of the window."""
    page.locator(figure).evaluate("figure => figure.scrollIntoView({block: 'center'})")
    shown = page.locator(f"{figure} .drawing:not(.draft)")
    shown.wait_for()
    page.evaluate("new Promise(requestAnimationFrame)")  # Scrolling would close a tooltip.
    return shown


def curve(roc, model):
    return roc.locator(f'.mark-line.role-mark path[stroke="{COLOURS[model]}"]')


def expect_picked(page, model):
    """In the ROC figure and in the first table of models, without moving the page."""
    for each in COLOURS:
        opacity = "1" if model in (each, None) else "0.16"
        expect(curve(page.locator("#fig-roc .drawing:not(.draft)"), each)).to_have_css(
            "opacity", opacity
        )
    picked = page.locator("table:has(tbody .swatch)").first.locator(".picked .swatch")
    expect(picked).to_have_text([model] if model else [])


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, x, y):
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for kind, fingers in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def printed(page):
    return [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def squeezed(text):
    return "".join(text.split()).casefold()


def test_the_first_screen_answers_the_question_and_exhibits_share_a_width(html, page):
    visit(page, html)
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
    assert page.locator("table:has(.swatch)").first.bounding_box()["width"] == 900
    picture = drawing(page, "#fig-roc").locator("svg")
    enlarged = picture.bounding_box()["width"] / float(picture.get_attribute("width"))
    assert enlarged == pytest.approx(900 / 740, abs=0.005)


def test_figures_show_without_javascript(html, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(html.as_uri())
        pictures = page.locator(".frame > svg:has(.role-mark > *):visible")
        assert pictures.count() == len(list(html.parent.glob("figures/*.svg"))) > 5


def test_pointing_at_a_model_picks_it_out_across_the_page(html, page):
    visit(page, html)
    drawing(page, "#fig-roc").locator(".role-legend-label", has_text=BAYES).hover()
    expect_picked(page, BAYES)

    cells = drawing(page, "#fig-confusion").locator(".mark-rect.role-mark path")
    page.mouse.move(*middle(cells.last))
    expect_picked(page, TREE)
    expect(cells.first).to_have_css("opacity", "0.16")

    page.locator("tbody tr", has_text=LOGISTIC).first.locator("td").last.hover()
    expect_picked(page, LOGISTIC)
    page.mouse.move(5, 5)
    expect_picked(page, None)


def test_a_keyboard_picks_a_model_and_keeps_it_for_charts_yet_to_be_drawn(html, page):
    visit(page, html)
    button = page.get_by_role("button", name=BAYES).first
    button.focus()
    expect(page.locator("tr.picked").first).to_contain_text(BAYES)
    page.keyboard.press("Enter")
    button.blur()
    drawing(page, "#fig-roc")
    expect_picked(page, BAYES)
    expect(button).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect_picked(page, None)


def test_a_tooltip_names_its_numbers_and_its_curve_and_closes_when_the_mouse_leaves(
    report, html, page
):
    rows = held_out(report, "tree")
    found = ((rows.truth == "rooted") & (rows.predicted == "rooted")).sum()
    visit(page, html)
    cells = drawing(page, "#fig-confusion").locator(".mark-rect.role-mark path")
    page.mouse.move(*middle(cells.last))
    tooltip = page.get_by_role("tooltip")
    expect(tooltip.locator("dt:text-is('Rows') + dd")).to_have_text(str(found))

    roc = drawing(page, "#fig-roc")
    on_curve = """path => {
        const point = path.getPointAtLength(path.getTotalLength() / 2);
        const { x, y } = point.matrixTransform(path.getScreenCTM());
        return [x, y];
    }"""
    page.mouse.move(*curve(roc, TREE).evaluate(on_curve))
    expect(tooltip.locator("dt:text-is('Model') + dd")).to_have_text(TREE)
    expect(tooltip).not_to_contain_text("undefined")
    expect_picked(page, TREE)
    page.mouse.move(5, 5)
    expect(tooltip).to_be_hidden()


def test_a_finger_opens_a_tooltip_and_picks_a_model_until_it_taps_elsewhere(html, page):
    visit(page, html, PHONE)
    tooltip = page.get_by_role("tooltip")
    tap(page, *middle(drawing(page, "#fig-roc").locator(".role-legend-label", has_text=BAYES)))
    expect_picked(page, BAYES)

    cells = drawing(page, "#fig-confusion").locator(".mark-rect.role-mark path")
    tap(page, *middle(cells.last))
    expect_picked(page, TREE)
    expect(tooltip).to_be_in_viewport(ratio=1)
    tap(page, *middle(page.locator("#fig-confusion figcaption")))
    expect(tooltip).to_be_hidden()
    expect_picked(page, None)

    # A finger seldom lands on a point itself.
    points = drawing(page, "#fig-scatter").locator(".mark-symbol.role-mark path")
    boxes = points.evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
    highest = min(boxes, key=lambda box: box["top"])
    tap(page, highest["left"], highest["top"] - 8)
    expect(tooltip).to_contain_text("height")
    page.evaluate("scrollBy(0, -50)")
    expect(tooltip).to_be_hidden()


def test_tab_reaches_each_models_slider_and_arrows_move_its_counts(report, html, page):
    visit(page, html)
    sliders = page.get_by_role("slider")
    expect(sliders).to_have_count(3)
    assert page.evaluate("scrollY") == 0
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.type") == "range":
            break
    for slider, model in zip(sliders.all(), COLOURS, strict=True):
        expect(slider).to_have_accessible_name(re.compile(model))
    expect(sliders.first).to_be_focused()

    for key in ("Home", *["ArrowRight"] * 7):
        page.keyboard.press(key)
    rows = held_out(report, "logistic")
    real, flagged = rows.truth == "rooted", rows.p_rooted > 0.07
    counts = re.compile(
        rf"At 0\.07\D+{(real & flagged).sum()} true\D+{(~real & flagged).sum()} false pos"
    )
    expect(drawing(page, "#fig-threshold")).to_contain_text(counts)

    page.set_viewport_size({"width": PHONE, "height": 800})
    narrowed = page.locator("#fig-threshold .drawing:not(.draft) svg")
    drawing(page, "#fig-threshold")
    expect(narrowed).to_have_attribute("width", re.compile(r"^[23]\d\d$"))
    expect(narrowed).to_contain_text(counts)


def test_a_phone_gets_an_accessible_page_whose_charts_fit_with_readable_text(html, page):
    visit(page, html, PHONE)
    enliven(page)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    for picture in page.locator(".drawing svg").all():
        width = picture.bounding_box()["width"]
        assert width <= PHONE - 32
        assert width / float(picture.get_attribute("width")) >= 0.9
    assert_accessible(page)


def test_a_wide_table_scrolls_on_a_phone_with_the_model_in_sight(handout, page):
    visit(page, handout, PHONE)
    sheet = page.locator("#tbl-wide .sheet").first
    sheet.scroll_into_view_if_needed()
    expect(sheet).to_have_attribute("tabindex", "0")
    assert sheet.evaluate("sheet => (sheet.scrollLeft = 9999, sheet.scrollLeft)") > 100
    expect(sheet.locator(".swatch")).to_be_in_viewport(ratio=1)
    expect(sheet.locator("td").last).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_no_table_is_clipped_on_a_desktop(html, handout, page):
    hidden = "all => all.map(sheet => sheet.scrollWidth - sheet.clientWidth)"
    for path in (html, handout):
        visit(page, path)
        page.evaluate("document.fonts.ready")
        for width in (DESKTOP, 1920):
            page.set_viewport_size({"width": width, "height": 800})
            assert set(page.locator(".sheet").evaluate_all(hidden)) == {0}
    assert page.locator("#tbl-wide td:not(:first-child)").all_inner_texts() == WIDE_ROW


def test_printing_keeps_every_column(handout, page):
    visit(page, handout)
    text = squeezed("".join(printed(page)))
    assert [cell for cell in WIDE_ROW if squeezed(cell) not in text] == []


def test_printing_has_every_figure_as_published_and_strands_no_heading(html, page):
    visit(page, html)
    untouched = printed(page)
    page.get_by_role("slider").first.fill("0.9")
    drawing(page, "#fig-confusion").locator(".mark-rect.role-mark path").last.click(force=True)
    expect(page.get_by_role("tooltip")).to_be_visible()
    pages = printed(page)
    assert pages == untouched

    headings = {squeezed(each) for each in page.locator("main :is(h1, h2)").all_text_contents()}
    for text in pages:
        assert not any(squeezed(text.splitlines()[-1]).endswith(each) for each in headings)
    page.emulate_media(media="print")
    assert page.locator("input:visible, #tooltip:visible, #release:visible").count() == 0
    assert page.locator("svg:visible").count() == len(list(html.parent.glob("figures/*.svg")))


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_axe_finds_no_violation_in_a_handout(handout, page, width):
    visit(page, handout, width)
    assert_accessible(page)


def test_axe_finds_no_violation_in_a_report_whose_figures_are_named_by_their_alt_text(html, page):
    source = html.with_suffix(".qmd").read_text("utf-8")
    alts = [unescape(each) for each in re.findall(r'fig-alt="([^"]+)"', source)]
    visit(page, html)
    drawing(page, "#fig-threshold")
    assert_accessible(page)
    for image, alt in zip(page.locator(".frame").all(), alts, strict=True):
        expect(image).to_have_role("img")
        expect(image).to_have_accessible_name(alt)
    assert len(set(alts)) == len(alts) > 5
