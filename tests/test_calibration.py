"""Measuring calibration, drawing it, and `calibrate = true`."""

from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import pytest
from helpers import codes, fit, held_out, plants, reference, refusal, scored
from pytest import approx
from scipy.special import expit, logit, softmax

import fitbook
from fitbook.evaluate.calibration import calibration_bins
from fitbook.fitting import fitted
from fitbook.models.calibrator import fit_calibrator
from fitbook.scoring.calibration import calibration, finite_log_odds
from fitbook.spec.rules import count_fits

R = reference("calibration")
ON = {"calibrate": True}
LAST_HALF = {"folds": 0, "test_last": 1000}


def risks(rows=2000, shift=-1.0, seed=0):
    """Rows whose log odds are linear in a and b."""
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, rows))
    happened = rng.random(rows) < expit(shift + 1.3 * a + 0.7 * b)
    return pd.DataFrame({"a": a, "b": b, "result": np.where(happened, "yes", "no")})


def words(report, **settings):
    return report._blocks("calibration", settings)[1].caption


@pytest.fixture(scope="module")
def report():
    boost, weighted = {"kind": "adaboost", "rounds": 30}, {"class_weight": "balanced"}
    models = {
        "logistic": {},
        "svm": {},
        "linear": {},
        "adaboost": boost,
        "weighted": {"kind": "logistic"} | weighted,
    }
    models |= {f"{name}_on": {"kind": name} | own | ON for name, own in models.items()}
    return fit(risks(), models, split=LAST_HALF)


@pytest.mark.parametrize(
    ("case", "column", "groups"),
    [("rows", "p", None), ("groups", "p", np.array(R["group"])), ("certain", "tenths", None)],
)
def test_the_measures_and_their_intervals_are_rs(case, column, groups):
    found = calibration(replace(scored(R["y"], chances=R[column]), groups=groups))
    for measure, want in R[case].items():
        assert list(found[measure]) == approx(want, rel=1e-6)


def test_only_exactly_0_and_1_are_moved():
    found = finite_log_odds(np.array([0, 1e-9, 0.3, 0.99, 1]))
    assert found == approx(logit([1e-9, 1e-9, 0.3, 0.99, 0.999]))


def test_a_constant_model_has_an_intercept_and_no_slope():
    found = calibration(scored([0, 0, 0, 1], chances=[0.5] * 4))
    assert np.isnan(found["calibration_slope"]).all()
    assert found["calibration_intercept"].value == approx(np.log(1 / 3))
    assert found["observed_over_expected"].value == 0.5


@pytest.mark.parametrize("truth", [[0, 0, 1, 1], [1, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]])
def test_the_slope_is_undefined_under_separation(truth):
    found = calibration(scored(truth, chances=[0.1, 0.4, 0.4, 0.8]))
    assert np.isnan(found["calibration_slope"]).all()


def test_with_no_positives_the_ratio_has_the_exact_interval():
    found = calibration(scored([0] * 10, chances=[0.2] * 10))["observed_over_expected"]
    assert list(found) == approx([0, 0, (1 - 0.025**0.1) / 0.2])


def test_every_part_has_the_measures_and_the_folds_are_pooled():
    report = fit(plants(), ["logistic", "svm"], split={"folds": 3, "repeats": 1})
    models, table = report.results["models"], report.predictions
    rows = table[(table.model == "logistic") & (table.part != "test") & (table.part != "train")]
    rare = report.results["data"]["positive"]
    want = (rows.truth == rare).sum() / rows[f"p_{rare}"].sum()
    assert models["logistic"]["folds"]["observed_over_expected"] == approx(want)
    assert models["logistic"]["train"]["calibration_slope"] == approx(1)
    assert models["logistic"]["train"]["calibration_intercept"] == approx(0, abs=1e-6)
    assert [models["svm"][p]["calibration_slope_low"] for p in ("test", "folds")] == [None, None]


def test_a_rare_outcome_fills_every_bin():
    rng = np.random.default_rng(0)
    probabilities = expit(rng.normal(-4.2, 1.1, 1000))
    rows = scored((rng.random(1000) < probabilities).astype(int), chances=probabilities)
    assert list(calibration_bins(rows, None).rows) == [100] * 10
    assert list(calibration_bins(rows, 4).rows) == [250] * 4


def test_ties_share_a_bin_and_no_bin_is_thin():
    probabilities = np.repeat([0.01, 0.2, 0.5, 0.9], [900, 60, 37, 3])
    bins = calibration_bins(scored(np.arange(1000) % 2, chances=probabilities), None)
    assert list(bins.rows) == [900, 60, 40]
    assert list(bins.predicted) == approx([0.01, 0.2, 0.53])


def test_the_words_claim_only_what_the_intervals_show(report):
    table = report.table("calibration", 2).set_index("model")
    assert table.calibration_slope["adaboost"] == approx(
        report.results["models"]["adaboost"]["test"]["calibration_slope"]
    )
    assert "not extreme enough" in words(report, models=["adaboost"])
    assert "are too high on average." in words(report, models=["weighted"])
    assert "No miscalibration is shown" in words(report, models=["logistic"])


@pytest.mark.parametrize(
    ("models", "finding"),
    [
        (["logistic", "adaboost"], "AdaBoost is not sure enough of itself."),
        (["logistic", "svm_on"], ""),
    ],
)
def test_the_finding_names_only_a_miscalibrated_model(report, models, finding):
    found = report._blocks("calibration", {"models": models})[0].finding
    assert found == finding.replace("AdaBoost", report._findings.label("adaboost"))


def test_platts_fit_is_rs():
    margins = np.outer(R["margin"], [-1, 1])
    found = fit_calibrator(margins, np.array(R["y"]), "margin").probabilities(margins)
    assert found[:, 1] == approx(R["platt"], abs=1e-6)


def test_distorted_probabilities_of_three_classes_are_restored():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(20_000, 3))
    true, distorted = softmax(logits, axis=1), softmax(3 * logits + [2, 0, -1], axis=1)
    truth = (rng.random((20_000, 1)) > true.cumsum(axis=1)).sum(axis=1)
    found = fit_calibrator(distorted, truth, "probability").probabilities(distorted)
    assert found == approx(true, abs=0.03)


def test_a_ranking_that_runs_backward_is_not_turned_round():
    margins = np.outer(np.arange(20.0), [-1, 1])
    found = fit_calibrator(margins, np.repeat([1, 0], 10), "margin").probabilities(margins)[:, 1]
    assert (np.diff(found) > 0).all()
    assert found == approx(0.5, abs=0.001)


@pytest.mark.parametrize("name", ["svm", "linear", "adaboost", "weighted"])
def test_calibration_keeps_the_ranking_and_makes_the_probabilities_honest(report, name):
    models = report.results["models"]
    before, after, best = (models[each]["test"] for each in (name, f"{name}_on", "logistic"))
    assert after["auc"] == approx(before["auc"], abs=1e-9)
    assert after["observed_over_expected"] == approx(1, abs=0.1)
    assert after["brier"] < best["brier"] + 0.015
    assert before["brier"] is None or before["brier"] > best["brier"] + 0.015


def test_an_svm_gets_probabilities_with_a_slope_near_1(report):
    assert report.results["models"]["svm_on"]["test"]["calibration_slope"] == approx(1, abs=0.2)


def test_a_few_wild_log_odds_do_not_flatten_the_rest():
    rng = np.random.default_rng(0)
    true = rng.normal(0, 2, 5000)
    truth, wild = (rng.random(5000) < expit(true)).astype(int), np.outer(np.sinh(true), [-1, 1])
    scores = softmax(wild, axis=1)
    found = fit_calibrator(scores, truth, "probability").probabilities(scores)
    assert found[:, 1] == approx(expit(true), abs=0.03)


def test_views_of_the_fit_describe_it_before_calibration(report):
    for view, name in [("coefficients", "logistic"), ("deviance", "logistic"),
                       ("coefficients", "linear"), ("training", "adaboost")]:  # fmt: skip
        before, after = (report.table(view, models=[each]) for each in (name, f"{name}_on"))
        after = after.drop(columns="model", errors="ignore")
        pd.testing.assert_frame_equal(after, before[after.columns])


@pytest.mark.parametrize(
    ("view", "model"),
    [
        ("pruning", {"kind": "tree", "class_weight": {"yes": 4}}),
        ("training", {"kind": "perceptron", "epochs": 5}),
        ("importance", {"kind": "random_forest", "trees": 10}),
    ],
)
def test_views_that_look_inside_a_fit_are_not_moved_by_calibration(view, model):
    settings = {"measures": "forest"} if view == "importance" else {}
    before, after = (
        fit(risks(200), {"m": model | own}).table(view, **settings) for own in ({}, ON)
    )
    pd.testing.assert_frame_equal(before, after)


def test_only_an_uncalibrated_adaboost_is_said_to_shrink(report):
    notes = [each["code"] for each in report.results["notes"]]
    assert (notes.count("shrunk-probabilities"), notes.count("calibrated")) == (1, 5)


def test_a_calibrated_model_survives_a_dump(report, tmp_path):
    joblib.dump(report.model("svm_on"), tmp_path / "svm.joblib")
    model, new, want = (
        joblib.load(tmp_path / "svm.joblib"),
        risks()[1000:],
        held_out(report, "svm_on"),
    )
    assert model.predict_proba(new)[:, 1] == approx(want.p_yes.to_numpy())
    assert list(model.predict(new)) == list(want.predicted)
    assert list(report.predict(new, "svm_on").p_yes) == approx(list(want.p_yes))


@pytest.mark.parametrize("classes", [("no", "yes"), ("a", "b", "c")])
def test_the_test_labels_move_no_prediction(classes):
    frame = plants(200, classes)
    flipped = frame.copy()
    flipped.loc[150:, "result"] = frame.result[150:].map(
        dict(zip(classes, np.roll(classes, 1), strict=True))
    )
    first, second = (
        held_out(fit(each, {"svm": ON}, split={"folds": 0, "test_last": 50}), "svm")
        for each in (frame, flipped)
    )
    assert (first.truth != second.truth).all()
    assert first.filter(like="p_").sum(axis=1).to_numpy() == approx(1)
    pd.testing.assert_frame_equal(first.filter(like="p_"), second.filter(like="p_"))


def test_costs_do_not_allow_for_class_weights_twice():
    own = ON | {"class_weight": "balanced"}
    decision = {"threshold": "from_costs", "costs": {"false_positive": 1, "false_negative": 4}}
    models = {"logistic": own, "random_forest": own | {"trees": 10}}
    found = fit(risks(200), models, decision=decision).results["models"]
    assert [found[name]["threshold"] for name in models] == approx([0.2, 0.2])


@pytest.fixture
def fits(monkeypatch):
    """The training rows of each fit of a model called "m"."""
    seen, real = [], fitted.fit_uncalibrated

    def watched(job, settings, train):
        if job.name == "m":
            seen.append(train)
        return real(job, settings, train)

    monkeypatch.setattr(fitted, "fit_uncalibrated", watched)
    return seen


def in_one_process(frame, model, **spec):
    project = fitbook.load({"target": "result", "models": {"m": model | ON}} | spec, frame)
    return fitbook.fit(project, cache=False, jobs=1), project.spec


def test_an_svm_is_tuned_by_brier_and_its_fits_are_counted(fits):
    model = {"kind": "svm", "tune": {"gamma": [0.1, 1000.0]}}
    split = {"folds": 2, "repeats": 1}
    report, spec = in_one_process(risks(200), model, split=split, compare={"metric": "brier"})
    assert report.results["models"]["m"]["tuned"] == {"gamma": 0.1}
    assert len(fits) == 3 * (1 + 2 * spec.split.inner_folds) * (1 + spec.split.inner_folds)
    assert count_fits(spec) == len(fits) + 3  # The baseline's.


def test_groups_stay_whole(fits):
    frame = risks(200).assign(site=np.arange(200) // 10)
    in_one_process(frame, {"kind": "svm"}, split={"folds": 0, "group": "site"})
    assert len(fits) == 6
    assert all(set(np.bincount(rows // 10)) <= {0, 10} for rows in fits)


def test_time_runs_forward_and_a_fold_of_one_date_is_noted(fits):
    frame = risks(240).assign(month=np.arange(240) // 40)
    report = in_one_process(frame, {"kind": "svm"}, split={"folds": 4, "time": "month"})[0]
    assert "calibrated-in-sample" in codes(report)
    assert all(sorted(rows) == list(range(len(rows))) for rows in fits)


def test_the_baseline_refuses_to_be_calibrated():
    assert "baseline.calibrate is not for the baseline" in refusal(plants(), {"baseline": ON})


def test_the_view_has_bins_of_many_rows_for_three_classes_in_private():
    report = fit(plants(300, ("a", "b", "c")), {"svm": ON}, private=True)
    bins, scores = report.table("calibration", bins=50), report.results["models"]["svm"]["test"]
    assert bins.rows.min() >= 8
    assert bins.observed @ bins.rows / bins.rows.sum() == approx(scores["accuracy"])
    assert "calibration_slope" not in scores
