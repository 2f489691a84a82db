"""What a page keeps when there are many models, classes, columns or notes."""

import numpy as np
import pandas as pd
import pytest
from helpers import fit, pdf_text, plants, render_blocks, word_part, word_text
from sklearn.metrics import recall_score

import fitbook
from fitbook.arrange import default_report
from fitbook.charts.dots import dot_chart
from fitbook.charts.look import Look
from fitbook.document import Bullets, Figure, Heading, Table, Text
from fitbook.spec import views

SPEC = fitbook.load({"target": "result", "models": {"lda": {}}}, plants()).spec


@pytest.fixture(scope="module")
def crowded():
    """Nineteen classes. Six stumps can each find two of them, and the last model finds all."""
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(19), 20)
    frame = pd.DataFrame({"x": truth + rng.normal(0, 0.25, 380), "y": rng.normal(size=380)})
    frame["result"] = [f"kind {k:02}" for k in truth]
    stumps = {f"stump{n}": {"kind": "tree", "max_depth": 1} for n in range(6)}
    return fit(frame, stumps | {"lda": {}})


def test_a_shortened_table_of_classes_keeps_the_best_model(crowded):
    table = crowded._blocks("class_scores", {})[0]
    rows = crowded.predictions.query("model == 'lda' and part == 'test'")
    recalls = recall_score(rows.truth, rows.predicted, average=None)
    assert table.rows[-20][0] == "LDA"
    assert [row[1] for row in table.rows[-19:]] == [f"{each:.3f}" for each in recalls]
    assert "2 leading models of 7" in table.caption
    assert len(table.data) == 7 * 19


def test_the_table_of_mistakes_keeps_the_best_model_and_marks_only_mistakes(crowded):
    table = crowded._blocks("disagreement", {})[1]
    assert table.header[7] == "LDA"
    wrong = {(r, c) for r, row in enumerate(table.rows) for c in range(2, 8) if row[c] != row[1]}
    assert table.strong == wrong


def test_large_confusion_matrices_come_one_to_a_figure(crowded):
    figures = crowded._blocks("confusion", {})
    assert [each.chart.data.model.nunique() for each in figures] == [1] * 7


def test_many_notes_of_one_kind_take_one_bullet():
    frame = plants()[["height", "result"]]
    for number in range(8):
        frame[f"gappy{number}"] = np.random.default_rng(number).normal(size=len(frame))
        frame.loc[10 * number : 10 * number + 5, f"gappy{number}"] = np.nan
    (bullet,) = fit(frame, ["lda"])._blocks("data", {})[1].items
    assert bullet.startswith("gappy0: filled 6 missing values")
    assert "7 more notes" in bullet


def test_a_number_that_varies_little_keeps_the_digits_that_differ():
    frame = plants(rows=40).assign(result=["a", "b"] * 20)
    frame["index"] = np.tile([1.5161, 1.5192, 1.5181, 1.5212], 10)
    rows = fit(frame, ["lda"], features=["index"])._blocks("characteristics", {})[0].rows
    assert rows == [["index", "1.5171 (1.5161 to 1.5181)", "1.5202 (1.5192 to 1.5212)"]]


def test_a_note_follows_its_table_to_the_appendix():
    table, note = Table("a", [], [], None, "A.", is_detail=True), Text("Why.", "note")
    page = default_report(SPEC, [(views.Coefficients(), [table, note])])
    assert page == [Heading("Appendix", 1, True), Heading("Coefficients"), table, note]


def test_a_method_that_two_views_share_is_given_once():
    figure = Figure("map", None, None, "Caption.", "Map.", method="Method.")
    page = default_report(SPEC, [(views.Boundary(), [figure]), (views.Probability(), [figure])])
    assert page[-1] == Bullets(["Decision boundaries; Predicted probabilities. Method."])


def test_a_split_table_repeats_both_names(tmp_path):
    header = ["Row", "Truth", *(f"Column{n}" for n in range(20))]
    wide = Table("wide", header, [["17", "reptile", *["1000.25"] * 20]], b"", "Wide.", (0, 1))
    pages = render_blocks(tmp_path, [wide], ["pdf", "docx"])
    for text in (pdf_text(pages["pdf"]), word_text(word_part(pages["docx"]))):
        assert text.count("reptile") == text.count("Row") > 1


def test_grey_models_differ_in_their_dashes():
    models = {f"k{k}": {"kind": "knn", "k": k} for k in range(1, 10)}
    chart = fit(plants(), models).chart("roc").to_dict()
    scales = {
        channel: layer["encoding"][channel]["scale"]["range"]
        for layer in chart["layer"]
        for channel in ("color", "strokeDash")
        if "range" in (layer.get("encoding", {}).get(channel, {}).get("scale") or {})
    }
    styles = list(zip(scales["color"], map(tuple, scales["strokeDash"]), strict=True))
    assert (len(set(scales["color"])), len(set(styles))) == (7, 9)


def test_ten_models_share_a_row_of_dots():
    models = [f"Model {number}" for number in range(10)]
    table = pd.DataFrame({"row": "height", "model": models, "value": 1, "low": 0, "high": 2})
    chart = dot_chart(table, Look(tuple(models[:6]), ("a", "b"), "result"), "Feature", "Rise")
    assert chart.to_dict()["layer"][-1]["encoding"]["yOffset"]["scale"]["domain"] == models
