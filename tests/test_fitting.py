"""Splits, filling, tuning and thresholds: whatever is learned comes from training rows."""

import numpy as np
import pandas as pd
import pytest
from helpers import codes, fit, held_out, plants, refusal
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from fitbook.dataset.filling import fill_value
from fitbook.dataset.records import Dataset
from fitbook.dataset.resamples import fold_numbers
from fitbook.dataset.resamples import held_out as choose_test_rows
from fitbook.estimators import LogisticClassifier

TUNED = {
    "tree": {"tune": {"max_depth": [1, 2, 4]}},
    "knn": {"tune": {"k": [3, 9]}},
    "logistic": {"penalty": "ridge", "tune": {"strength": [0.01, 1.0]}},
    "perceptron": {},
}
LEARNED = {
    "columns": {"height": {"missing": "mean", "flag_missing": True}},
    "decision": {"threshold": "tuned", "costs": {"false_negative": 3}},
}


def gappy():
    frame = plants(150)
    frame.loc[::7, "height"], frame.loc[::8, "soil"] = np.nan, None
    return frame


def test_flipping_every_test_label_moves_no_prediction():
    frame, split = gappy(), {"test_last": 50, "folds": 3}
    before = fit(frame, TUNED, split=split, **LEARNED).predictions
    frame.loc[100:, "result"] = frame.result[100:].map({"failed": "rooted", "rooted": "failed"})
    after = fit(frame, TUNED, split=split, **LEARNED).predictions
    assert (before.truth != after.truth).sum() == 50 * 5
    pd.testing.assert_frame_equal(before.drop(columns="truth"), after.drop(columns="truth"))


def test_other_test_rows_move_no_prediction():
    frame, split = gappy(), {"test_last": 50, "folds": 0}
    before = fit(frame, TUNED, split=split, **LEARNED).predictions.query("row <= 110")
    frame.loc[110:, ["height", "moisture", "soil"]] = [900.0, -50.0, "ash"]
    after = fit(frame, TUNED, split=split, **LEARNED).predictions.query("row <= 110")
    pd.testing.assert_frame_equal(before, after)


def test_a_fold_is_predicted_as_if_it_were_a_test_set():
    frame, spec = gappy(), LEARNED | {"positive": "rooted"}
    folded = fit(frame, TUNED, split={"test": 0, "folds": 3}, **spec).predictions.query("fold == 2")
    held = frame.index.isin(folded.row - 1)
    split = {"test_last": int(held.sum()), "folds": 3}
    alone = fit(pd.concat([frame[~held], frame[held]]), TUNED, split=split, **spec).predictions
    assert list(alone.query("part == 'test'").predicted) == list(folded.predicted)


@given(st.lists(st.integers(2, 60), min_size=2, max_size=5), st.integers(0, 99), st.integers(2, 4))
def test_splits_are_stratified(sizes, seed, folds):
    truth = np.random.default_rng(seed).permutation(np.repeat(range(len(sizes)), sizes))
    tested = np.bincount(truth[choose_test_rows(truth, None, 0.3, seed)], minlength=len(sizes))
    assert np.abs(tested - 0.3 * np.array(sizes)).max() < 1.5
    assert (tested < sizes).all()
    table = pd.crosstab(truth, fold_numbers(truth, None, folds, seed, 0))
    assert (table.max(axis=1) - table.min(axis=1)).max() <= 1


def test_no_group_is_on_both_sides_of_any_split(monkeypatch):
    frame, seen = plants(200).assign(farm=np.arange(200) % 25), []
    real = Dataset.inner_folds

    def watched(*arguments):
        seen.extend(parts := real(*arguments))
        return parts

    monkeypatch.setattr(Dataset, "inner_folds", watched)
    report = fit(frame, {"tree": TUNED["tree"]}, split={"group": "farm", "folds": 3, "repeats": 2})
    assert len(seen) == 7 * 3 * 3
    assert all(set(fold.train % 25).isdisjoint(fold.held_out % 25) for fold in seen)
    rows = report.predictions.query("model == 'tree'").assign(farm=lambda t: (t.row - 1) % 25)
    assert rows.query("part != 'fold'").groupby("farm").part.nunique().max() == 1
    assert set(rows.query("part == 'fold'").groupby("farm").fold.nunique()) == {2}
    assert fit(frame, split={"group": "farm", "folds": 0}).results["verdict"]["method"] == "group_t"
    assert "in both" in refusal(frame, split={"group": "farm", "test_last": 30})


def test_a_test_file_is_matched_by_column_name(tmp_path):
    frame = plants()
    frame[:120].to_csv(tmp_path / "train.csv", index=False)
    frame[120:].iloc[:, ::-1].to_csv(tmp_path / "test.csv", index=False, sep=";", decimal=",")
    split = {"test_file": str(tmp_path / "test.csv"), "folds": 0}
    two = fit(data=str(tmp_path / "train.csv"), split=split)
    one = fit(frame, split={"test_last": 40, "folds": 0})
    assert two.results["models"]["logistic"]["test"] == approx(
        one.results["models"]["logistic"]["test"]
    )
    assert list(held_out(two, "logistic").row) == list(range(2, 42))


@pytest.mark.parametrize(
    ("name", "rule", "filled"),
    [
        ("height", None, lambda known: known.median()),
        ("height", "mean", lambda known: known.mean()),
        ("height", "keep", lambda known: known.median()),
        ("height", {"value": 0}, lambda known: 0),
        ("soil", None, lambda known: known.mode()[0]),
        ("soil", "own_category", lambda known: "unknown"),
        ("soil", {"value": "loam"}, lambda known: "loam"),
    ],
)
def test_a_rule_for_gaps_equals_filling_by_hand(name, rule, filled):
    frame, split = gappy(), {"test_last": 50, "folds": 0}
    got = fit(frame, columns={name: {"missing": rule} if rule else {}}, split=split)
    want = fit(frame.fillna({name: filled(frame[name][:100].dropna())}), split=split)
    assert list(held_out(got, "logistic").p_rooted) == approx(
        list(held_out(want, "logistic").p_rooted)
    )
    assert "missing-values" in codes(got)


def test_a_flag_lets_gaps_predict_and_is_credited_to_its_column():
    frame = plants(300)[["noise", "soil", "result"]]
    frame.loc[(frame.result == "rooted") & (frame.index % 5 > 0), "noise"] = np.nan
    report = fit(frame, columns={"noise": {"flag_missing": True}})
    assert report.results["models"]["logistic"]["test"]["accuracy"] > 0.8
    assert list(report.table("importance").feature) == ["noise", "soil"]


def test_a_reference_level_can_be_chosen():
    terms = fit(plants(), columns={"soil": {"reference": "sand"}}).table("coefficients").term
    assert list(terms[-2:]) == ["soilclay", "soilloam"]


def test_a_tie_in_tuning_goes_to_the_simpler_model():
    frame = plants().assign(result=lambda f: np.where(f.soil == "clay", "a", "b"))
    grid = {"max_depth": [5, 1, 3], "min_leaf": [2, 9, 4]}
    report = fit(frame, {"tree": {"tune": grid}})
    assert report.results["models"]["tree"]["tuned"] == {"max_depth": 1, "min_leaf": 9}


def test_costs_set_the_threshold_of_the_scores_and_of_the_map():
    decision = {"costs": {"false_positive": 1, "false_negative": 4}, "threshold": "from_costs"}
    report = fit(plants(400), positive="rooted", decision=decision)
    rows, models = held_out(report, "logistic"), report.results["models"]
    assert list(rows.predicted == "rooted") == list(rows.p_rooted > 0.2)
    got = models["logistic"]["test"]
    assert got["cost"] == approx((got["false_positives"] + 4 * got["false_negatives"]) / 80)
    assert models["baseline"]["test"]["recall"] == 1
    regions, chances = report.table("boundary"), report.table("probability")
    assert list(regions.predicted == "rooted") == list(chances.p_rooted > 0.2)


def test_a_tuned_threshold_nears_the_best_in_theory():
    decision = {"costs": {"false_positive": 4, "false_negative": 1}, "threshold": "tuned"}
    report = fit(plants(6000), decision=decision)
    assert report.results["models"]["logistic"]["threshold"] == approx(0.8, abs=0.06)


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=40))
def test_the_fill_is_numpys_median(values):
    column = np.array([*values, np.nan])
    assert fill_value("median", False, column) == np.median(values)
    assert list(column[:-1]) == values


@pytest.mark.parametrize("classes", [2, 5])
def test_complete_separation_is_found_and_every_row_is_then_certain(classes):
    rng = np.random.default_rng(classes)
    values = rng.normal(size=(120, 6))
    truth = (values @ rng.normal(size=(6, classes))).argmax(axis=1)
    model = LogisticClassifier().fit(values, truth)
    assert model.converged_ and model.separated_[1:].all()
    assert model.predict_proba(values)[np.arange(120), truth].min() > 1 - 1e-8
