"""With `private = true`, nothing that is drawn or written is a single row."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from helpers import fit, held_out, plants, run, write_spec
from test_lessons import everything_in
from test_views import SHAPES, every_view, words_of

from fitbook.document import Figure
from fitbook.spec.toml import leaves

AXES = {"axes": ["height", "soil"]}
ROW_VIEWS = [
    {"show": "scatter"} | AXES,
    {"show": "scatter", "axes": ["height", "moisture"], "shade": "gap"},
    {"show": "boundary"} | AXES,
    {"show": "probability", "axes": ["moisture", "soil"], "rows": "train"},
    {"show": "boundary", "axes": ["height", "moisture"], "gap": True, "ellipses": True},
    {"show": "training", "epochs": [1]},
    {"show": "curve", "axes": ["height"]},
    {"show": "distribution"},
    {"show": "parameters"},
    {"show": "code"},
    {"show": "effects", "features": ["height", "soil", "visits"]},
    {"show": "tree", "depth": 8},
    {"show": "splits"},
    {"show": "prediction", "row": 2},
    {"show": "prediction", "given": {"moisture": 40}},
    {"show": "disagreement"},
    {"show": "threshold"},
    {"show": "roc"},
    {"show": "precision_recall"},
    {"show": "summary"},
    {"show": "data"},
    {"show": "coefficients"},
    {"show": "deviance"},
    {"show": "subgroups", "by": "soil"},
]
MODELS = {
    "logistic": {},
    "lda": {},
    "perceptron": {"epochs": 2, "features": ["height", "moisture"]},
    "error_tree": {"max_depth": 3},
}
# Within a longer number, a checksum or packed bytes, four digits turn up by chance.
MARKED_NUMBER = re.compile(r'[ ",\[(:](7,?654|3,?197)(?:\.0+)?[ ",\])\n]')


def marked():
    """The first row, a training row, has values that no other has."""
    frame = plants(161).assign(visits=np.arange(161) % 3)
    frame.loc[0, ["height", "visits", "soil"]] = [7654, 3197, "Zanzibar"]
    return frame


@pytest.fixture(scope="module")
def private():
    return fit(marked(), MODELS, private=True, split={"test_last": 60, "folds": 0})


def test_no_file_of_a_private_build_holds_a_marked_value(tmp_path):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
        return json.dumps(value)

    top = f"models = {toml(MODELS)}\nview = [{', '.join(map(toml, ROW_VIEWS))}]\n"
    split, folder = "[split]\ntest_last = 60\nfolds = 0\n", tmp_path / "reports" / "study"
    run("build", write_spec(tmp_path, split, marked(), top=top), "--to", "json", cwd=tmp_path)
    assert (folder / "tables" / "predictions.csv").exists()
    assert {"7654", "3197"} <= set(MARKED_NUMBER.findall(everything_in(folder).decode()))
    spec = write_spec(tmp_path, split, marked(), top=top + "private = true")
    run("build", spec, "--to", "html,pdf", cwd=tmp_path)

    assert not (folder / "tables" / "predictions.csv").exists()
    assert not any("row" in pd.read_csv(table).columns for table in folder.rglob("*.csv"))
    everything = everything_in(folder).decode(errors="replace")
    assert "as this report is private" in everything
    assert not re.search(r"Row \d+:", everything)
    assert "Zanzibar" not in everything
    assert not MARKED_NUMBER.search(everything)


@pytest.mark.parametrize("show", ["boundary", "probability", "effects", "scatter"])
def test_an_axis_does_not_depend_on_the_extreme_row(private, show):
    settings = {"features": ["height"]} if show == "effects" else AXES
    nearer = marked().replace({"height": {7654: 90}})
    other = fit(nearer, MODELS, private=True, split={"test_last": 60, "folds": 0})
    first, second = (
        [
            value
            for key, value in leaves(report.chart(show, **settings).to_dict())
            if ("x" in key and ("domain" in key or "sort" in key)) or key[-1] == "value"
        ]
        for report in (private, other)
    )
    assert first and first == second


def test_a_slice_is_not_held_at_the_median_rows_own_value(private):
    median = marked().moisture[:101].median()
    for caption in (
        private._blocks("boundary", AXES)[0].caption,
        private._blocks("prediction", {"given": {"height": 20}})[0].caption,
    ):
        assert "moisture" in caption
        assert f"moisture = {median}" not in caption


def test_binned_counts_are_right_and_never_small(private):
    table, train = private.table("scatter", axes=["soil"]), marked()[:101]
    counts = train.groupby(["soil", "result"]).size()
    assert table.set_index(["x", "truth"]).rows.to_dict() == counts[counts >= 5].to_dict()
    table = private.table("scatter", axes=["height", "moisture"])
    assert table.rows.min() >= 5
    assert 60 < table.rows.sum() <= 101


def test_a_step_of_a_curve_is_several_rows(private):
    truth, positive = held_out(private, "lda").truth, private.results["data"]["positive"]
    hits, others = (truth == positive).sum(), (truth != positive).sum()
    roc = private.table("roc", models=["lda"])
    pr = private.table("precision_recall", models=["lda"])[1::2]
    moved = private.table("threshold", models=["lda"])
    for flagged in (
        roc["False positive rate"] * others + roc["True positive rate"] * hits,
        pr.Recall * hits / pr.Precision,
        moved.true_positives + moved.false_positives,
    ):
        steps = np.abs(np.diff(flagged)).round()
        assert len(steps) > 3
        assert steps[steps > 0].min() >= 5


def test_a_tree_shows_no_small_node():
    models = {"tree": {"max_depth": 6, "min_leaf": 1}}
    assert fit(plants(), models).table("tree", depth=8).rows.min() < 5
    nodes = fit(plants(), models, private=True).table("tree", depth=8)
    assert len(nodes) > 1
    assert nodes.rows.min() >= 5


def test_folds_of_one_row_are_not_drawn():
    report = fit(plants(30), ["lda"], private=True, split={"test": 0, "folds": 30})
    assert not any(isinstance(block, Figure) for block in report._blocks("folds", {}))
    assert "fold_scores" not in report.results["models"]["lda"]


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape != "one feature"])
def test_every_view_of_a_private_report_shows_something(shape):
    for show, blocks in every_view(shape, private=True):
        text = " ".join(words for block in blocks for words in words_of(block))
        assert text, show
        assert not re.search(r"\b(nan|inf|None|Row \d+)\b", text), show


def test_a_log_axis_reaches_the_small_values_but_not_the_smallest_few():
    frame = plants().assign(dose=np.geomspace(0.002, 900, 160))
    frame.loc[:2, "dose"] = 1e-9
    report = fit(frame, private=True, split={"test": 0, "folds": 0})
    steps = report.table("boundary", axes=["dose", "height"], log=["dose"]).x
    assert 1e-4 < steps.min() < 0.002
