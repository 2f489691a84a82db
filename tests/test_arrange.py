"""Where findings, methods and details go on a page."""

from helpers import plants

import fitbook
from fitbook.arrange import default_report, in_place, listed_report
from fitbook.document import Bullets, Figure, Heading, Table, Text
from fitbook.spec import views

SPEC = fitbook.load({"target": "result", "models": {"lda": {}}}, plants()).spec
FIGURE = Figure("roc", None, None, "Caption.", "Curves.", finding="A leads.", method="Method.")
DETAIL = Table("more", [], [], None, "More.", is_detail=True)


def outline(page):
    return [
        block.text if isinstance(block, Heading) else getattr(block, "caption", block)
        for block in page
    ]


def test_a_default_report_heads_with_the_finding_and_ends_with_method_and_detail():
    shown = [(views.Roc(), [FIGURE, DETAIL]), (views.Deviance(), [Text("Nothing.", "note")])]
    page = default_report(SPEC, shown)
    assert outline(page) == [
        "How good is it?", "A leads", "Caption.",
        "Appendix", "How the figures were made", Bullets(["ROC curves. Method."]),
        "ROC curves", "More.",
    ]  # fmt: skip
    assert page[2].alt == "Curves. A leads."


def test_an_authors_heading_loses_no_finding_and_their_words_replace_ours():
    titled = listed_report(SPEC, [(views.Roc(title="Mine"), [FIGURE, DETAIL])])
    assert outline(titled) == ["Mine", "A leads. Caption. Method.", "More."]
    (figure,) = in_place(views.Roc(caption="Own.", alt="Seen.", only="figure"), [DETAIL, FIGURE])
    assert (figure.caption, figure.alt) == ("Own.", "Seen.")
