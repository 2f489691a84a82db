"""Every view, on data of every shape, through the Python interface."""

import json
import re

import altair as alt
import numpy as np
import pytest
from helpers import fit, held_out, plants
from pytest import approx
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression

import fitbook
from fitbook.charts.packing import vega_lite
from fitbook.charts.theme import ink_on, rgb
from fitbook.document import Bullets, Code, Figure, Table
from fitbook.spec.models import KINDS
from fitbook.spec.toml import leaves
from fitbook.spec.views import VIEWS

MIXED = {
    "logistic": {},
    "linear": {},
    "perceptron": {"epochs": 5},
    "tree": {"tune": {"max_depth": [1, 3]}},
    "error_tree": {"max_depth": 2},
    "random_forest": {"trees": 5},
    "adaboost": {"rounds": 4},
}
NEEDS = {
    "subgroups": {"by": "soil"},
    "training": {"epochs": [1, 9]},
    "scatter": {"shade": "gap"},
    "bootstrap": {"resamples": 20},
}
SLOWEST = ("effects", "threshold", "learning_curve", "coefficients", "importance", "probability")
NO_CHART = (
    "summary",
    "scores",
    "class_scores",
    "disagreement",
    "data",
    "prediction",
    "provenance",
    "characteristics",
    "methods",
    "parameters",
    "code",
)
SHAPES = {
    "two classes": (
        plants(),
        {"split": {"folds": 2}, "decision": {"costs": {}}, "compare": {"metric": "accuracy"}},
    ),
    "three classes, no test": (plants(90, ("a", "b", "c")), {"split": {"test": 0, "folds": 2}}),
    "one feature": (plants(), {"features": ["height"], "compare": {"metric": "log_loss"}}),
    "one category": (plants(), {"features": ["soil"], "split": {"test": 0, "folds": 0}}),
    "one class tested": (plants(40).sort_values("result"), {"split": {"test_last": 1, "folds": 2}}),
    "grouped and gappy": (
        plants().assign(farm=np.arange(160) % 9, height=lambda f: f.height.where(f.index % 3 > 0)),
        {"split": {"group": "farm", "folds": 2}, "compare": {"metric": "f1"}},
    ),
}


def words_of(block):
    if isinstance(block, Table):
        return [block.caption, *(cell for row in block.rows for cell in row)]
    if isinstance(block, Figure):
        texts = (value for _, value in leaves(json.loads(vega_lite(block.chart))))
        drawn = [text for text in texts if isinstance(text, str) and not text.startswith("data:")]
        return [block.caption, block.alt, *drawn]
    if isinstance(block, Code):
        return [block.title]
    return block.items if isinstance(block, Bullets) else [block.text]


def every_view(shape, *, private=False):
    """Each view's name and blocks. In the slowest views, the models take turns by shape."""
    frame, spec = SHAPES[shape]
    report = fit(frame, MIXED, private=private, **spec)
    turn = (list(SHAPES).index(shape) + private) % 3
    for show in VIEWS:
        few = {"models": list(MIXED)[turn::3]} if show in SLOWEST else {}
        yield show, report._blocks(show, NEEDS.get(show, {}) | few)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_view_shows_something_and_never_nan(shape):
    for show, blocks in every_view(shape):
        assert blocks, show
        for block in blocks:
            assert not re.search(r"\b(nan|inf|None)\b", " ".join(words_of(block))), show
            if isinstance(block, Table):
                assert {len(row) for row in block.rows} == {len(block.header)}, show


@pytest.fixture(scope="module")
def report():
    frame, spec = SHAPES["two classes"]
    return fit(frame, MIXED, positive="rooted", **spec)


@pytest.mark.parametrize("show", [show for show in VIEWS if show not in NO_CHART])
def test_a_chart_is_valid_vega_lite_that_altair_can_draw(report, show, tmp_path):
    models = (
        {"models": ["logistic", "tree", "perceptron"]}
        if "models" in VIEWS[show].model_fields
        else {}
    )
    if show == "periods":
        frame = plants().assign(day=np.arange(160))
        report = fit(frame, models["models"], split={"time": "day", "folds": 2})
    chart = report.chart(show, **NEEDS.get(show, {}), **models)
    assert isinstance(chart, alt.TopLevelMixin)
    chart.to_dict(validate=True)
    chart.save(tmp_path / "chart.svg")
    assert "role-mark" in (tmp_path / "chart.svg").read_text("utf-8")


def test_a_view_that_does_not_apply_says_so(report):
    with pytest.raises(fitbook.InputError, match="Perceptron has no probabilities"):
        report.chart("probability", models=["perceptron"])
    assert "Perceptron have no probabilities" in report._blocks("probability", {})[0].caption


def test_a_map_is_a_labelled_slice_of_the_scored_model(report):
    view = {
        "models": ["logistic"],
        "axes": ["height", "soil"],
        "hold": {"moisture": 33, "noise": 1},
    }
    assert "moisture = 33 and noise = 1" in report._blocks("boundary", view)[0].caption
    grid, b = (
        report.table("probability", **view),
        report.table("coefficients").set_index("term").estimate,
    )
    z = (
        b["(Intercept)"]
        + b.height * grid.x
        + b.moisture * 33
        + b.noise
        + ("soil" + grid.y).map(b).fillna(0)
    )
    assert list(grid.p_rooted) == approx(list(1 / (1 + np.exp(-z))))


def test_importance_agrees_with_scikit_learn():
    frame, names = plants(2000, (0, 1)).infer_objects(), ["height", "moisture", "noise"]
    report = fit(frame, features=names, split={"test_last": 1000, "folds": 0})
    model = LogisticRegression(C=np.inf, tol=1e-9).fit(frame[names][:1000], frame.result[:1000])
    theirs = permutation_importance(
        model,
        frame[names][1000:],
        frame.result[1000:],
        scoring="neg_brier_score",
        n_repeats=30,
        random_state=0,
    )
    assert list(report.table("importance", repeats=30)["mean"]) == approx(
        theirs.importances_mean, abs=0.01
    )


def test_partial_dependence_is_the_mean_prediction():
    frame = plants(200)
    report = fit(
        frame, features=["height", "moisture"], split={"test": 0, "folds": 0}, positive="rooted"
    )
    table, b = (
        report.table("effects", features=["height"]),
        list(report.table("coefficients").estimate),
    )
    want = [
        (1 / (1 + np.exp(-b[0] - b[1] * h - b[2] * frame.moisture))).mean() for h in table.value
    ]
    assert list(table["mean"]) == approx(want)


def test_subgroups_and_calibration_account_for_every_row(report):
    rows = held_out(report, "logistic").assign(soil=lambda t: plants().soil[t.row - 1].to_numpy())
    table = report.table("subgroups", by="soil", models=["logistic"])
    assert list(table.score) == approx(
        list((rows.truth == rows.predicted).groupby(rows.soil).mean())
    )
    bins = report.table("calibration", models=["logistic"])
    assert (bins.observed @ bins.rows, bins.predicted @ bins.rows) == approx(
        ((rows.truth == "rooted").sum(), rows.p_rooted.sum())
    )


def test_mistakes_have_their_row_numbers_in_the_file(tmp_path):
    frame = plants().assign(height=lambda f: f.height + 8 * (f.result == "rooted"))
    frame.loc[150, ["height", "result"]] = [60, "failed"]
    (tmp_path / "a.csv").write_text("A title\n\n" + frame.to_csv(index=False))
    worst = fit(data=str(tmp_path / "a.csv"), split={"test_last": 40}).table("disagreement").row[0]
    assert (tmp_path / "a.csv").read_text().splitlines()[worst - 1].startswith("60.0,")


def test_a_cells_number_takes_the_ink_that_reads_better():
    # By WCAG, #757575 has 4.61 against white and 4.56 against black, and #767676 has 4.54 and 4.62.
    shades = np.array([rgb(code) for code in ("#757575", "#767676", "#0000ff", "#ff0000")])
    assert list(ink_on(shades)) == ["#ffffff", "#000000", "#ffffff", "#000000"]


def test_every_kind_has_its_explanation():
    assert all(kind.explanation for kind in KINDS.values())


def test_one_prediction_is_that_rows_line_of_the_predictions(report):
    want = held_out(report, "logistic").iloc[3]
    got = report.table("prediction", row=int(want.row)).set_index("model").loc["logistic"]
    assert (got.predicted, got.p_rooted) == (want.predicted, approx(want.p_rooted))
    b = report.table("coefficients", models=["logistic"]).set_index("term").estimate
    given = {"height": 24, "moisture": 38, "noise": 0, "soil": "loam"}
    log_odds = b["(Intercept)"] + 24 * b.height + 38 * b.moisture + b.soilloam
    new = report.table("prediction", given=given, models=["logistic"])
    assert new.p_rooted[0] == approx(1 / (1 + np.exp(-log_odds)))
