"""Scoring new rows: the command, `report.predict` and the pipeline of `report.model`."""

import io
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from helpers import fit, held_out, plants, run, write_spec
from pytest import approx
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import KFold, cross_val_score

import fitbook
from fitbook.commands.predict import write_predictions
from fitbook.pipeline import Stages
from fitbook.spec.models import KINDS

QUICK = {
    "random_forest": {"trees": 5},
    "adaboost": {"rounds": 4},
    "gradient_boosting": {"rounds": 5},
    "perceptron": {"epochs": 5},
    "tree": {"tune": {"max_depth": [1, 3]}},
    "sklearn": {"estimator": "sklearn.linear_model.RidgeClassifier"},
}
MODELS = {kind: QUICK.get(kind, {}) for kind in KINDS if kind != "predictions"}
NUMBERS = ["height", "moisture"]


def named(frame):
    return frame.assign(name=[f"n{n}" for n in range(len(frame))])


def plain_logistic():
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)


@pytest.fixture(scope="module", params=[2, 3])
def every_kind(request):
    frame = named(plants(classes=("rooted", "failed", "eaten")[: request.param]))
    tuned = {"decision": {"threshold": "tuned"}} if request.param == 2 else {}
    return frame, fit(frame, MODELS, id="name", **tuned)


@pytest.mark.filterwarnings("ignore:.*not shown to beat")
@pytest.mark.parametrize("kind", MODELS)
def test_test_rows_get_exactly_the_predictions_that_were_scored(every_kind, kind):
    frame, report = every_kind
    scored = held_out(report, kind).dropna(axis=1)
    new = frame.set_index("name").loc[scored.name].reset_index().drop(columns="result")
    new = new[new.columns[::-1]]
    table, model = report.predict(new, kind), report.model(kind)
    assert list(table) == [c for c in scored if c not in ("model", "part", "row", "truth")]
    assert table.to_dict("list") == scored[list(table)].to_dict("list")
    assert list(model.predict(new)) == list(scored.predicted)
    if hasattr(model, "predict_proba"):
        assert (model.predict_proba(new) == scored[[f"p_{c}" for c in model.classes_]]).all(
            axis=None
        )


@pytest.mark.parametrize("kind", [kind for kind in MODELS if kind != "baseline"])
def test_a_new_gap_is_filled_as_training_would(every_kind, kind):
    frame, report = every_kind
    trained = frame[~frame.name.isin(held_out(report, kind).name)]
    with pytest.warns(UserWarning, match="has a gap in 20 rows"):
        gappy = report.predict(frame[:20].assign(moisture=np.nan, soil=None), kind)
    filled = frame[:20].assign(moisture=trained.moisture.median(), soil=trained.soil.mode()[0])
    pd.testing.assert_frame_equal(gappy, report.predict(filled, kind))


@pytest.mark.parametrize("kind", MODELS)
def test_every_pipeline_works_in_scikit_learns_tools(every_kind, kind):
    frame, report = every_kind
    model, X, y = report.model(kind), frame.drop(columns="result"), frame.result
    found = permutation_importance(model, X, y, n_repeats=1, random_state=0).importances_mean
    assert found[-1] == 0  # The id.
    scores = cross_val_score(model, X, y, cv=2, error_score="raise")
    if kind != "baseline":
        assert X.columns[found.argmax()] == "height"
        assert scores.mean() > 1 / y.nunique()
        curve = partial_dependence(model, X, ["height"], grid_resolution=2)
        low, high = (model.predict(X.assign(height=h)) for h in curve.grid_values[0])
        assert (low == "rooted").mean() > (high == "rooted").mean()
        rooted = curve.average[-1]  # It is the last of the classes.
        assert rooted[0] > rooted[1]


def test_pipelines_load_in_a_fresh_process(every_kind, tmp_path):
    frame, report = every_kind
    models = {kind: report.model(kind) for kind in MODELS}
    joblib.dump((models, frame), tmp_path / "saved")
    code = (
        "import joblib; models, rows = joblib.load('saved'); "
        "joblib.dump({k: m.predict(rows).tolist() for k, m in models.items()}, 'found')"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    expected = {kind: list(report.predict(frame, kind).predicted) for kind in MODELS}
    assert joblib.load(tmp_path / "found") == expected


LABELS = {
    "int": lambda y: y.map({"rooted": 2, "failed": 10}),
    "float": lambda y: (y == "rooted") * 1.0,
    "bool": lambda y: y == "rooted",
    "text": lambda y: y,
    "digits": lambda y: y.map({"rooted": "2", "failed": "10"}),
    "category of digits": lambda y: y.map({"rooted": "1", "failed": "0"}).astype("category"),
    "text of truth": lambda y: y.map({"rooted": "true", "failed": "false"}),
}


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("positive", [0, 1])
def test_labels_keep_their_type_and_score_as_scikit_learns_own_model(labels, positive):
    frame = plants()
    X, y = frame[NUMBERS], LABELS[labels](frame.result)
    label = y.drop_duplicates().tolist()[positive]
    report = fit(X.assign(result=y), ("logistic", "svm"), positive=label)
    model = report.model("logistic")
    for scoring in ("roc_auc", "accuracy", "neg_log_loss"):
        ours, theirs = (
            cross_val_score(each, X, y, scoring=scoring, cv=KFold(2), error_score="raise")
            for each in (model, plain_logistic())
        )
        assert ours == approx(theirs, abs=1e-6)
    assert get_scorer("roc_auc")(model, X, y) == roc_auc_score(y, model.predict_proba(X)[:, 1])
    assert get_scorer("roc_auc")(report.model("svm"), X, y) > 0.8
    assert (report.predict(X, "logistic").predicted == y).mean() > 0.7


def test_the_default_is_the_verdicts_model_and_refit_learns_from_every_row():
    frame = plants()
    report = fit(frame, {"tree": {"features": ["noise"]}, "logistic": {"features": NUMBERS}})
    assert report.predict(frame).equals(report.predict(frame, "logistic"))
    expected = plain_logistic().fit(frame[NUMBERS], frame.result).predict_proba(frame[NUMBERS])
    assert list(report.predict(frame, refit=True).p_rooted) == approx(expected[:, 1], abs=1e-6)
    assert report.model(refit=True).predict_proba(frame) == approx(expected, abs=1e-6)
    assert report.model().predict_proba(frame) != approx(expected, abs=1e-3)


def test_refit_learns_a_level_that_only_the_test_rows_have():
    frame = plants(200)
    frame.loc[180:, ["soil", "result"]] = "peat", "failed"
    report = fit(frame, {"tree": {"features": ["soil"]}}, split={"test_last": 20, "folds": 0})
    assert list(report.predict(frame[-1:], "tree", refit=True).p_failed) == [1]
    with pytest.warns(UserWarning, match='not seen in training: "peat"'):
        report.predict(frame[-1:], "tree")


def test_unseen_levels_and_far_values_are_reported_and_a_missing_column_is_refused():
    report = fit(plants())
    with pytest.warns(UserWarning) as caught:
        report.predict(plants(3).assign(soil="peat", height=[20, 900, 20]))
    messages = " ".join(str(each.message) for each in caught)
    assert '"peat" (3 rows)' in messages and "far outside the training range in 1 row" in messages
    with pytest.raises(fitbook.InputError, match='has no column "soil"'):
        report.predict(plants(3).drop(columns="soil"))


def test_no_rows_give_no_predictions():
    table = fit(plants()).predict(plants()[:0])
    assert list(table) == ["row", "predicted", "p_failed", "p_rooted"] and table.empty


def test_a_column_called_row_is_not_taken_for_the_row_numbers():
    report, new = fit(plants()), plants(3)
    assert report.predict(new.assign(row=list("abc"))).equals(report.predict(new))


@pytest.mark.parametrize("convert", [polars.from_pandas, pyarrow.Table.from_pandas])
def test_polars_and_arrow_tables_give_what_pandas_does(convert):
    frame = named(plants())
    frame.loc[::9, "moisture"] = np.nan
    ours, theirs = fit(frame, id="name"), fit(convert(frame), id="name")
    pd.testing.assert_frame_equal(ours.predictions, theirs.predictions)
    with pytest.warns(UserWarning, match="gap"):
        pd.testing.assert_frame_equal(ours.predict(frame), theirs.predict(convert(frame)))
    assert (ours.model().predict_proba(frame) == theirs.model().predict_proba(convert(frame))).all()


def test_only_and_study_choose_what_is_shown(tmp_path):
    write_spec(tmp_path, "[models.lda]\n[split]\nfolds = 0", name="other")
    (tmp_path / "lesson.md").write_text("Words.")
    top = 'lesson = "lesson.md"\nstudies = { other = "other.toml" }'
    report = fitbook.fit(write_spec(tmp_path, "[models.logistic]\n[split]\nfolds = 0", top=top))
    assert set(report.table("roc", study="other").model) == {"lda"}
    assert '"LDA"' in report.chart("roc", study="other").to_json()
    assert report.table("sigmoid", only="figure").equals(report.table("sigmoid", 2))
    with pytest.raises(fitbook.InputError, match="no chart 1"):
        report.chart("sigmoid", only="table")


def test_the_command_reads_another_dialect_and_prints_only_the_csv(tmp_path):
    frame = named(plants())
    spec = write_spec(tmp_path, frame=frame, top='id = "name"')
    new = frame.drop(columns="result").iloc[::-1, ::-1]
    new.to_csv(tmp_path / "new.csv", sep=";", decimal=",", index=False)
    done = run("predict", spec, tmp_path / "new.csv", "--refit")
    table = pd.read_csv(io.StringIO(done.stdout))
    expected = fitbook.fit(spec).predict(new, refit=True).reset_index(drop=True)
    pd.testing.assert_frame_equal(table, expected, rtol=1e-12)
    assert list(table.name) == list(new.name)
    assert "learned from 160 rows" in done.stderr


@pytest.mark.parametrize(
    "name", ["new.csv", "plants.csv", "study.toml", "link.csv", "other.toml", "other.csv"]
)
def test_out_never_replaces_an_input(tmp_path, name):
    (tmp_path / "lesson.md").write_text("Words.")
    spec = write_spec(tmp_path, top='lesson = "lesson.md"\nstudies = { other = "other.toml" }')
    (tmp_path / "other.toml").write_text('data = "other.csv"\ntarget = "result"\n[models.lda]')
    for each in ("new.csv", "other.csv"):
        plants().to_csv(tmp_path / each, index=False)
    (tmp_path / "link.csv").symlink_to("plants.csv")
    before = (tmp_path / name).read_bytes()
    for out in (tmp_path / name, tmp_path / "absent" / ".." / name):
        with pytest.raises(fitbook.InputError, match="is one of the inputs"):
            write_predictions(Stages(fitbook.load(spec)), tmp_path / "new.csv", None, False, out)
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("classes", [("<=5", "=6"), ("a", "b", "c")])
@pytest.mark.parametrize("kind", ["logistic", "svm", "linear"])
def test_what_predict_writes_reads_back_as_the_same_model(tmp_path, kind, classes):
    frame, out = named(plants(classes=classes)), tmp_path / "theirs.csv"
    text = f"[models.{kind}]\n[split]\nfolds = 0\n"
    text += "[decision]\nthreshold = 0.3\n" if len(classes) == 2 and kind != "svm" else ""
    spec = write_spec(tmp_path, text, frame, top='id = "name"')
    write_predictions(Stages(fitbook.load(spec)), tmp_path / "plants.csv", kind, False, out)
    text += '[models.theirs]\nkind = "predictions"\nfile = "theirs.csv"'
    models = fitbook.fit(write_spec(tmp_path, text, frame, top='id = "name"')).results["models"]
    for metric in ("accuracy", "auc", "log_loss"):
        assert models["theirs"]["test"][metric] == approx(models[kind]["test"][metric])
