"""Defaults find no winner in noise, however a file was put together."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import (
    ROOT,
    TITANIC,
    codes,
    fit,
    held_out,
    plants,
    reference,
    refusal,
    scored,
)
from pytest import approx

import fitbook
from fitbook.scoring.intervals import score_interval

CASES = ROOT / "tests" / "cases"
R = reference("inference")
ALL_ROWS = {"test": 0, "folds": 0}


def case(name, spec="spec.toml"):
    return fitbook.fit(CASES / name / spec, cache=False)


def table(name):
    return pd.read_csv(CASES / name / "d.csv").rename(columns={"y": "result"})


def column(records, key):
    return [record[key] for record in records]


@pytest.mark.parametrize(
    "name", ["costs-on-noise", "doubled-rows", "leave-one-out", "repeated-subjects"]
)
def test_nothing_beats_the_baseline_on_noise(name):
    assert case(name).results["verdict"]["beat_baseline"] == []


@pytest.mark.parametrize("metric", ["precision", "recall", "specificity", "f1", "accuracy"])
def test_no_metric_lets_guessing_beat_the_baseline(metric):
    frame = table("costs-on-noise")
    decision = {"costs": {"false_negative": 9}, "threshold": 0.4}
    report = fit(frame, ["knn", "logistic"], compare={"metric": metric}, decision=decision)
    assert report.results["verdict"]["beat_baseline"] == []


def test_the_baseline_scores_a_half_when_one_row_is_left_out():
    assert case("leave-one-out").results["models"]["baseline"]["folds"]["accuracy"] == 0.5


def sides_of_each(report, subjects):
    """The most folds, or sides of the test split, that any one subject's rows are spread over."""
    rows = report.predictions.query("model == 'logistic' and part != 'train'")
    return rows.fold.fillna(0).groupby(np.asarray(subjects)[rows.row - 1]).nunique().max()


ONCE = {"folds": 5, "repeats": 1}


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("patient_id", str),
        ("CustomerID", int),
        ("Account number", lambda n: 1000 + n),
        ("subject", int),
        ("x", lambda n: f"P{n:03}"),
        ("x", lambda n: f"a{n}@example.org"),
        ("x", lambda n: f"(555) 010-{n:04}"),
        ("x", lambda n: 70_000_001 + 104_729 * n),
    ],
)
def test_a_repeated_identifier_groups_the_rows(name, form):
    subjects = np.arange(200) % 50
    report = fit(plants(200).assign(**{name: [form(int(n)) for n in subjects]}), split=ONCE)
    assert sides_of_each(report, subjects) == 1
    assert report.results["data"]["columns"][-1]["role"] == "left_out"
    assert f"rows with the same {name}" in repr(report)


def test_grouping_can_be_turned_off_and_is_asked_about_when_in_doubt():
    frame = plants(200).assign(patient_id=np.arange(200) % 50)
    assert sides_of_each(fit(frame, split=ONCE | {"group": False}), frame.patient_id) > 1
    assert "rows-grouped" in codes(fit(frame.assign(mrn=frame.patient_id + 7)))
    said = refusal(frame.assign(doctor_id=np.arange(200) % 23))
    assert '"patient_id" and "doctor_id"' in said
    assert 'group = "patient_id"' in said


def test_picked_test_rows_are_not_regrouped_but_get_a_caution():
    report = fit(plants(200).assign(patient_id=np.arange(200) // 7), split={"test_last": 20})
    assert list(held_out(report, "logistic").row) == list(range(181, 201))
    assert "1 of the 4 values of patient_id in the test rows" in repr(report)


def binary(rows, columns):
    rng = np.random.default_rng(0)
    shared = rng.normal(size=(rows, 1))
    frame = pd.DataFrame((shared + 0.5 * rng.normal(size=(rows, columns)) > 0) * 1).add_prefix("x")
    return frame.assign(result=(shared[:, 0] > 0.3) * 1)


COPIED = {
    "pasted twice": lambda f: pd.concat([f, f]),
    "partly pasted": lambda f: pd.concat([f, f[:40]]),
    "oversampled": lambda f: pd.concat(
        [f, f[f.result == "rooted"].sample(300, replace=True, random_state=0)]
    ),
    "few values, pasted twice": lambda f: pd.concat([f.round(0).assign(noise=0)] * 2),
}


@pytest.mark.parametrize("how", COPIED)
def test_copies_of_a_row_stay_together_despite_fresh_row_numbers(how):
    frame = COPIED[how](plants(250)).reset_index(drop=True)
    report = fit(frame.assign(id=frame.index), split=ONCE)
    assert sides_of_each(report, frame.groupby(list(frame)).ngroup()) == 1


@pytest.mark.parametrize(
    "frame",
    [
        binary(500, 10),
        binary(3000, 4),
        plants(2000).round(0),
        plants(2000)[["height", "result"]],
        pd.read_csv(TITANIC, usecols=[1, 2, 4, 5, 6, 7, 9]).rename(columns={"Survived": "result"}),
    ],
    ids=range(5),
)
def test_rows_that_are_alike_by_chance_are_not_copies(frame):
    assert frame.duplicated().sum() > 50
    assert "rows-grouped" not in codes(fit(frame))


def test_passengers_with_their_own_names_are_not_copies():
    assert "rows-grouped" not in codes(fit(data=str(TITANIC), target="Survived"))


@pytest.mark.parametrize("kind", ["logistic", "linear"])
def test_standard_errors_allow_for_groups_as_vcovcl_does(kind):
    report = fit(table("grouped-tests"), [kind], split=ALL_ROWS | {"group": "school"})
    got = report.results["models"][kind]
    assert column(got["coefficients"], "std_error") == approx(R["cluster_errors"][kind], rel=1e-5)
    assert {step["p"] for step in got.get("deviance", [got["fit"]])} == {None}
    assert got["train"]["no_information_p"] is None


def test_tests_are_withheld_with_few_groups():
    report = fit(plants().assign(farm=np.arange(160) % 9), split={"group": "farm"})
    assert set(column(report.results["models"]["logistic"]["coefficients"], "p")) == {None}


@pytest.mark.parametrize("metric", ["accuracy", "auc"])
def test_copying_rows_within_their_groups_does_not_narrow_an_interval(metric):
    frame = plants(300).assign(plot=range(300))
    many = fit(frame.loc[frame.index.repeat(10)], split={"group": "plot", "folds": 0})
    got = many.results["models"]["logistic"]["test"]
    one_each = held_out(many, "logistic")[::10]
    rows = scored((one_each.truth == "rooted") * 1, chances=one_each.p_rooted.to_numpy())
    want = score_interval(metric, rows, 0)
    assert (got[f"{metric}_low"], got[f"{metric}_high"]) == approx(want, abs=0.015)


def test_the_auc_interval_covers_the_truth_with_few_positives():
    rng, truth, covered = np.random.default_rng(0), np.arange(200) < 8, []
    for _ in range(400):  # A shift of 1.8124 standard deviations is an AUC of 0.9.
        chances = 1 / (1 + np.exp(-rng.normal(1.8124 * truth)))
        low, high = score_interval("auc", scored(truth * 1, chances=chances), 0)
        covered.append(low <= 0.9 <= high)
    assert np.mean(covered) >= 0.93


def test_costs_decide_and_set_every_threshold_unless_the_spec_says_otherwise():
    results = case("costs-on-noise").results
    assert results["verdict"]["metric"] == "cost"
    assert column(results["models"].values(), "threshold") == approx([1 / 6, 1 / 6])
    decision = {"costs": {"false_negative": 5}, "threshold": 0.5}
    results = fit(plants(), decision=decision, compare={"metric": "auc"}).results
    assert (results["verdict"]["metric"], results["models"]["logistic"]["threshold"]) == (
        "auc",
        0.5,
    )


def test_class_weights_and_costs_are_not_counted_twice():
    balanced = {"class_weight": "balanced"}
    models = {
        "logistic": {},
        "weighted": {"kind": "logistic"} | balanced,
        "sklearn": {"estimator": "sklearn.linear_model.LogisticRegression", "params": balanced},
    }
    spec = {"data": str(ROOT / "data" / "pumps.csv"), "target": "failed"}
    got = fit(None, models, decision={"costs": {"false_negative": 10}}, **spec).results["models"]
    for name in ("weighted", "sklearn"):
        assert got[name]["train"]["cost"] == approx(got["logistic"]["train"]["cost"], rel=0.15)


def test_tests_come_from_the_complete_rows_as_in_r():
    report, want = fit(table("filled-gaps"), split=ALL_ROWS), R["complete_rows"]
    got = report.results["models"]["logistic"]
    assert column(got["coefficients"], "estimate") == approx(want["estimate"])
    assert column(got["coefficients"], "p") == approx(want["p"], rel=1e-3)
    assert column(got["deviance"], "residual_deviance") == approx(want["deviance"])
    assert got["train"]["rows"] == 1200
    assert case("filled-gaps").results["models"]["logistic"]["coefficients"][2]["p"] > 0.05


@pytest.mark.parametrize("show", ["coefficients", "deviance"])
def test_a_caption_says_what_gaps_did_to_the_tests(show):
    frame = table("filled-gaps")
    assert "leave out" in fit(frame)._blocks(show, {})[0].caption
    chosen = fit(frame, columns={"a": {"missing": "median"}})
    assert "The filling of gaps in a matters" in chosen._blocks(show, {})[0].caption
    sparse = fit(frame.assign(b=frame.b.where(frame.a.isna())))
    assert "tests are withheld" in sparse._blocks(show, {})[0].caption
    assert sparse.table(show).p.isna().all()


def test_a_separated_term_has_no_estimate():
    frame = plants()
    report = fit(frame.assign(result=frame.result.where(frame.soil != "sand", "rooted")))
    assert report.results["models"]["logistic"]["coefficients"][-1]["estimate"] is None
    assert report._blocks("coefficients", {})[0].rows[-1][:2] == ["soil: sand", "not finite"]


def test_the_deviance_caption_does_not_depend_on_column_order():
    frame = plants(400)
    frame.insert(0, "echo", frame.height + frame.noise / 2)
    report = fit(frame.drop(columns=["noise", "moisture", "soil"]))
    found = report.table("deviance").set_index("term")
    assert found.deviance.echo > 10 * found.drop_one_deviance.echo
    assert "clearly worse without height." in report._blocks("deviance", {})[1].caption


def test_the_default_tree_is_rparts():
    spec = {"data": str(ROOT / "data" / "speed.csv"), "target": "Speed"}
    report = fit(None, ["tree"], split={"test_last": 200, "folds": 0}, **spec)
    assert report.results["models"]["tree"]["leaves"] == R["rpart"]["leaves"]
    same = np.isclose(held_out(report, "tree").p_slow, R["rpart"]["p_slow"])
    assert same.mean() >= 0.99  # A value exactly at a cut goes up in R, and down here.


def test_trying_every_feature_is_bagging():
    own = {"trees": 10, "split_features": 4}
    models = {"random_forest": own, "bagged": own | {"kind": "random_forest", "split_features": 99}}
    got = fit(plants(), models).results["models"]
    assert got["random_forest"]["test"] == got["bagged"]["test"]


def test_tiny_units_change_no_score():
    small, usual = (case("small-units", name).results for name in ("spec.toml", "control.toml"))
    for name, model in small["models"].items():
        assert model["test"] == approx(usual["models"][name]["test"]), name
    assert small["verdict"]["best"] == usual["verdict"]["best"]


def test_identifiers_and_folders_are_never_printed(tmp_path):
    data = CASES / "identifiers-printed" / "d.csv"
    frame = pd.read_csv(data)
    frame[200:].to_csv(tmp_path / "later.csv", index=False)
    split = {"test_file": str(tmp_path / "later.csv"), "folds": 0}
    report = fit(None, ["logistic", "tree"], data=str(data), target="y", split=split)
    html, results = report.write(tmp_path, "html")
    texts = [html, *html.parent.glob("tables/*"), *html.parent.glob("*.qmd"), results]
    written = "".join(path.read_text("utf-8") for path in texts)
    secrets = [*frame.mrn.astype(str), *frame.contact, str(tmp_path), str(CASES)]
    assert [
        secret for secret in secrets if f" {secret}" in written or f'"{secret}' in written
    ] == []
    columns = json.loads(results.read_bytes())["data"]["columns"]
    assert column(columns, "role") == ["left_out", "left_out", "number"]
    assert "e-mail addresses" in refusal(frame, target="y", features=["contact"])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("PhoneService", ["Yes", "No"] * 80),
        ("mobile_minutes", np.arange(160) * 7 % 97),
        ("customer", ["new", "old", "vip", "lapsed"] * 40),
        ("number of accounts", np.arange(160) % 30),
        ("price", 1_000_000 + 5000 * (np.arange(160) % 40)),
        ("seconds", 1_700_000_000 + np.arange(160) * 7 % 60),
        ("diagnosis", [f"{'ABC'[n % 3]}{10 + n % 10}" for n in range(160)]),
    ],
)
def test_a_feature_is_not_taken_for_an_identifier(name, values):
    report = fit(plants().assign(**{name: values}), ["naive_bayes"])
    assert report.results["data"]["columns"][-1]["role"] != "left_out"
