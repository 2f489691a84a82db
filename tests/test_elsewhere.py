"""Predictions made elsewhere: read as they are handed over, and scored as scikit-learn would."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import codes, fit, pdf_text, plants, refusal, run, write_spec
from pytest import approx
from scipy.special import expit, softmax
from sklearn import metrics

import fitbook
from fitbook.spec.views import VIEWS

GIVEN = {"kind": "predictions"}


def handed_over(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    z = rng.normal(-0.5, 2, rows)
    return pd.DataFrame(
        {
            "case": [f"{n:05}" for n in range(rows)],
            "region": rng.choice(["north", "south"], rows),
            "age": rng.uniform(18, 90, rows).round(1),
            "result": np.where(rng.random(rows) < expit(z), "yes", "no"),
            "sharp": expit(z),
            "blunt": expit(0.5 * (z + rng.normal(0, 3, rows))),
        }
    )


def three_classes(rows=300):
    rng, labels = np.random.default_rng(1), np.array(["cat", "dog", "fox"])
    truth = rng.integers(3, size=rows)
    shares = softmax(2 * np.eye(3)[truth] + rng.normal(size=(rows, 3)), axis=1)
    frame = pd.DataFrame(shares, columns=[f"net_{label}" for label in labels])
    guesses = np.where(rng.random(rows) < 0.6, truth, rng.integers(3, size=rows))
    return frame.assign(result=labels[truth], vet=labels[guesses])


def on_test(report, name):
    return report.results["models"][name]["test"]


def compare_refusal(frame, **options):
    with pytest.raises(fitbook.InputError) as caught:
        fitbook.compare(frame, target="result", **options)
    return str(caught.value)


def test_columns_of_probabilities_are_found_and_scored_as_scikit_learn_scores_them():
    frame = handed_over()
    report, truth = fitbook.compare(frame, target="result", id="case"), frame.result == "yes"
    assert list(report.results["models"]) == ["sharp", "blunt", "baseline"]
    for name in ("sharp", "blunt"):
        got = on_test(report, name)
        assert got["auc"] == approx(metrics.roc_auc_score(truth, frame[name]))
        assert got["brier"] == approx(metrics.brier_score_loss(truth, frame[name]))
        assert got["log_loss"] == approx(metrics.log_loss(truth, frame[name]))
        assert got["f1"] == approx(metrics.f1_score(truth, frame[name] > 0.5))
    assert report.results["verdict"]["best"] == "sharp"
    assert list(report.predictions.case[:2]) == ["00000", "00001"]
    assert set(report.table("disagreement").case) <= set(frame.case)


def test_several_classes_take_a_column_each_or_labels():
    frame = three_classes()
    report = fitbook.compare(pl.from_pandas(frame), target="result")
    shares = frame.filter(like="net_")
    assert on_test(report, "net")["log_loss"] == approx(metrics.log_loss(frame.result, shares))
    assert on_test(report, "vet")["accuracy"] == approx((frame.vet == frame.result).mean())
    assert on_test(report, "vet")["auc"] is None
    named = {"mine": GIVEN | {"columns": {c[4:]: c for c in reversed(shares.columns)}}}
    assert on_test(fit(frame, named, split={}), "mine") == on_test(report, "net")
    assert "add up to" in compare_refusal(frame.assign(net_fox=frame.net_fox / 2))
    assert "3 classes" in compare_refusal(frame, models="net_cat")


@pytest.mark.parametrize(
    ("change", "options", "lacks"),
    [
        (lambda p: (100 * p).map("{:.10f}%".format), {}, None),
        (lambda p: 100 * p, {"values": "percent"}, None),
        (lambda p: 1 - p, {"for_class": {"sharp": "no"}}, None),
        (lambda p: np.log(p / (1 - p)), {}, "brier"),
        (lambda p: np.where(p > 0.5, "YES", "No"), {}, "auc"),
        (lambda p: (p > 0.5) * 1, {}, "auc"),
        (lambda p: p > 0.5, {}, "auc"),
    ],
)
def test_any_way_of_writing_predictions_gives_the_same_scores(change, options, lacks):
    frame = handed_over()
    want = on_test(fitbook.compare(frame, target="result"), "sharp")
    frame["sharp"] = change(frame.sharp)
    got = on_test(fitbook.compare(frame, target="result", models="sharp", **options), "sharp")
    kept = {None: ["accuracy", "auc", "brier"], "brier": ["accuracy", "auc"], "auc": ["accuracy"]}
    assert [got[name] for name in kept[lacks]] == approx([want[name] for name in kept[lacks]])
    assert lacks is None or got[lacks] is None


def test_a_score_with_no_natural_cut_flags_as_many_rows_as_are_positive():
    frame = handed_over().assign(sharp=lambda f: 300 + 550 * f.sharp)
    report = fitbook.compare(frame, target="result", models="sharp")
    assert (
        on_test(report, "sharp")["false_positives"] == on_test(report, "sharp")["false_negatives"]
    )
    assert "score-cut" in codes(report)
    own = fit(frame, {"sharp": GIVEN | {"threshold": 575.0}}, split={})
    assert on_test(own, "sharp")["accuracy"] == approx(
        ((frame.sharp > 575) == (frame.result == "yes")).mean()
    )


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda p: 100 * p, "may be percentages"),
        (lambda p: 1 - p, 'for the other class, "no"'),
        (lambda p: p.mask(p.index == 6), "no prediction in 1 test row (7)"),
        (lambda p: p.astype(object).mask(p.index == 6, "error"), 'row 7 of "sharp" holds "error"'),
        (lambda p: p.astype(object).mask(p.index == 6, "0.3*"), "Correct it, or remove the row."),
        (lambda p: p.mask(p.index == 6, np.inf), 'row 7 of "sharp" is infinite'),
    ],
)
def test_a_slip_in_a_column_is_refused_by_name(change, said):
    frame = handed_over()
    message = compare_refusal(frame.assign(sharp=change(frame.sharp)))
    assert said in message
    assert '"sharp"' in message


def test_two_models_that_are_numbered_like_the_classes_stay_two():
    frame = handed_over().rename(columns={"sharp": "model_0", "blunt": "model_1"})
    frame["result"] = (frame.result == "yes") * 1
    assert len(fitbook.compare(frame, target="result").results["models"]) == 3
    frame["model_0"] = 1 - frame.model_1
    assert list(fitbook.compare(frame, target="result").results["models"]) == ["model", "baseline"]


def joined(tmp_path, predictions, **spec):
    predictions.to_csv(tmp_path / "vendor.csv", index=False, sep=";", decimal=",")
    return {
        "id": "case",
        "split": {},
        "models": {"vendor": GIVEN | {"file": str(tmp_path / "vendor.csv")}},
    } | spec


def test_a_file_is_joined_on_its_ids_in_any_order(tmp_path):
    frame = handed_over()
    frame.loc[3, "result"] = None  # Its id is known, though the row is dropped.
    spec = joined(tmp_path, frame[["sharp", "case"]].sample(frac=1, random_state=0))
    report = fit(frame[["case", "result"]], **spec)
    assert on_test(report, "vendor") == approx(on_test(fitbook.compare(frame, "result"), "sharp"))
    assert str(tmp_path) not in json.dumps(report.results)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda f: f.drop(index=[7, 9]), 'no prediction for these test rows: "00007" and "00009"'),
        (lambda f: pd.concat([f, f[5:6]]), 'more than one row for "00005"'),
        (lambda f: f.replace({"case": {"00002": "2"}}), 'does not have, namely "2"'),
        (lambda f: f.assign(result=f.result[::-1].array), "the ids name other rows"),
        (lambda f: f.rename(columns={"case": "key"}), 'has no column "case"'),
    ],
)
def test_ids_that_do_not_match_are_refused_by_name(tmp_path, change, said):
    frame = handed_over()
    spec = joined(tmp_path, change(frame[["case", "result", "sharp"]]))
    assert said in refusal(frame, **spec)


def test_an_edited_file_of_predictions_is_read_again(tmp_path):
    frame, found = handed_over(), []
    for column in ("sharp", "blunt"):
        spec = joined(tmp_path, frame[["case", column]], target="result")
        fitbook.fit(spec, frame).write(tmp_path, "json")
        found.append(json.loads((tmp_path / "report" / "results.json").read_bytes()))
    assert found[0]["models"]["vendor"]["test"]["auc"] > found[1]["models"]["vendor"]["test"]["auc"]


def test_they_stand_beside_fitted_models_and_are_never_their_features(tmp_path):
    frame = handed_over().drop(columns="blunt")
    frame[:300].drop(columns="sharp").to_csv(tmp_path / "train.csv", index=False)
    frame[300:].to_csv(tmp_path / "test.csv", index=False)
    models, split = {"logistic": {}, "sharp": GIVEN}, {"test_file": str(tmp_path / "test.csv")}
    report = fit(None, models, data=str(tmp_path / "train.csv"), split=split, id="case")
    last = frame[300:]
    assert on_test(report, "sharp")["auc"] == approx(metrics.roc_auc_score(last.result, last.sharp))
    assert list(report.predictions.file.unique()) == ["test.csv", "train.csv"]
    at_random = fit(frame, models, split={})
    assert list(at_random.table("coefficients").term) == ["(Intercept)", "regionsouth", "age"]
    assert "may-have-seen-test-rows" in codes(at_random) - codes(report)
    assert at_random.results["verdict"]["on"] == "test"
    for view in VIEWS:
        assert at_random._blocks(view, {"by": "age"} if view == "subgroups" else {})


@pytest.mark.parametrize("classes", [("=a", "b"), ("a", "b", "c")], ids=len)
def test_our_own_predictions_load_and_score_the_same(tmp_path, classes):
    models = {name: {} for name in ("logistic", "svm", "linear", "tree")}
    decision = {"threshold": "tuned"} if len(classes) == 2 else {}
    report = fit(
        plants(300, classes), models, decision=decision, positive=(decision and "b") or None
    )
    report.write(tmp_path, "json")
    path = tmp_path / "report" / "tables" / "predictions.csv"
    again = fitbook.compare(path, target="truth", positive=(decision and "b") or None)
    for name in models:
        assert on_test(again, name) == approx(on_test(report, name))
    assert list(again.results["models"]) == [*models, "baseline"]


def test_subgroups_take_any_other_column_and_cut_a_number_in_quarters():
    frame = handed_over()
    report = fitbook.compare(frame, target="result", metric="accuracy")
    right = (frame.sharp > 0.5) == (frame.result == "yes")
    table = report.table("subgroups", by="region", models=["sharp"])
    assert list(table.score) == approx(list(right.groupby(frame.region).mean()))
    table = report.table("subgroups", by="age", models=["sharp"])
    cut = float(table.level[0].removeprefix("under "))
    assert table.rows[0] == (frame.age < cut).sum() == approx(100, abs=5)
    assert table.rows.sum() == 400


def test_repeated_subjects_widen_the_intervals():
    once = handed_over(100).drop(columns="case").assign(patient_id=range(100))
    widths = [
        on_test(fitbook.compare(frame, target="result"), "sharp")
        for frame in (once, pd.concat([once] * 5))
    ]
    assert widths[1]["auc_low"] == approx(widths[0]["auc_low"], abs=0.02)


def test_one_command_writes_a_page_that_speaks_of_no_training_rows(tmp_path):
    frame = handed_over().assign(rule=lambda f: np.where(f.blunt > 0.5, "yes", "no"))
    frame.to_csv(tmp_path / "q3.csv", index=False)
    options = ["--target", "result", "--id", "case", "--by", "region", "--to", "pdf"]
    done = run("compare", "q3.csv", *options, cwd=tmp_path)
    assert done.stdout.split() == ["reports/q3/q3.pdf", "reports/q3/results.json"]
    text = pdf_text(tmp_path / "reports" / "q3" / "q3.pdf")
    assert "north (" in text
    assert [word for word in ("train", "fold", "nan ", "Seconds") if word in text] == []


def test_settings_for_fits_are_refused_where_nothing_is_fitted(tmp_path):
    text = "[split]\ntest = 0.3\n[models.a]\nkind = 'predictions'\nfile = 'plants.csv'\nsample = 9"
    said = run("build", write_spec(tmp_path, text), status=2).stderr
    assert "split.test is for models that fitbook fits" in said
    assert "models.a.file needs a column to join on" in said
    assert "models.a.sample is for a model that fitbook fits" in said


def models_of(report):
    return list(report.results["models"])[:-1]  # The baseline comes last.


def auc_of(frame, column="sharp"):
    return approx(metrics.roc_auc_score(frame.result == "yes", frame[column]))


@pytest.mark.parametrize(
    ("labels", "names", "model"),
    [
        (("no", "yes"), (".pred_no", ".pred_yes", ".pred_class"), "pred"),  # tidymodels
        (("R", "M"), ("R", "M", "pred"), "predictions"),  # caret
        ((0, 1), ("p0", "p1", "predict"), "p"),  # H2O
        ((-1, 1), ("rf_p_-1", "rf_p_1", "rf_predicted"), "rf"),
        (("not fraud", "fraud"), ("P(not fraud)", "P(fraud)", "predicted"), "P"),
        (("stay", "churn"), ("stay_prob", "churn_prob", None), "prob"),
    ],
)
def test_the_columns_that_other_tools_write_are_one_model(tmp_path, labels, names, model):
    frame, labels = handed_over(), np.array(labels)
    truth = labels[(frame.result == "yes") * 1]
    theirs = pd.DataFrame({"case": frame.case, names[0]: 1 - frame.sharp, names[1]: frame.sharp})
    cut = 0.5
    if names[2]:
        cut = 0.3
        theirs[names[2]] = labels[(frame.sharp > cut) * 1]
    report = fitbook.compare(theirs.assign(result=truth), target="result", id="case")
    assert models_of(report) == [model]
    assert on_test(report, model)["auc"] == auc_of(frame)
    right = (frame.sharp > cut) == (frame.result == "yes")
    assert on_test(report, model)["accuracy"] == approx(right.mean())
    from_file = fit(frame[["case"]].assign(result=truth), **joined(tmp_path, theirs))
    assert on_test(from_file, "vendor") == approx(on_test(report, model))


def test_a_column_is_for_the_class_in_its_name_even_where_the_rows_are_too_few_to_show_it():
    frame = handed_over(12)
    report = fitbook.compare(frame.assign(p_no=1 - frame.blunt), "result", models="p_no")
    assert on_test(report, "p_no")["auc"] == auc_of(frame, "blunt")


def test_a_pair_of_columns_with_swapped_names_is_refused():
    frame = handed_over()
    swapped = frame[["result"]].assign(p_no=frame.sharp, p_yes=1 - frame.sharp)
    assert "--models p_yes --for-class p_yes=no" in compare_refusal(swapped)


def test_columns_may_be_named_for_the_classes_as_the_report_shows_them():
    frame = handed_over()
    table = frame[["result"]].assign(vendor_bad=frame.sharp, vendor_good=1 - frame.sharp)
    report = fit(table, {"vendor": GIVEN}, split={}, classes={"yes": "bad", "no": "good"})
    assert on_test(report, "vendor")["auc"] == auc_of(frame)


def test_features_beside_predictions_are_not_models_and_the_report_names_them():
    frame, rng = handed_over(), np.random.default_rng(2)
    has_partner = rng.integers(2, size=len(frame))
    frame = frame.assign(
        rule=(frame.sharp > 0.5) * 1,
        smoker=rng.choice(["yes", "no"], len(frame)),
        outcome=frame.result,
        partner_no=1 - has_partner,
        partner_yes=has_partner,
        model_version="v2",
        problems=rng.integers(5, size=len(frame)),
    )
    report = fitbook.compare(frame, target="result", id="case")
    assert models_of(report) == ["sharp", "blunt", "rule"]
    (note,) = (n for n in report.results["notes"] if n["code"] == "columns-not-compared")
    assert '"age", "smoker", "outcome", "partner_no", "partner_yes"' in note["message"]
    reasons = {each["name"]: each["reason"] for each in report.results["data"]["columns"]}
    assert reasons["smoker"] == "it was not taken as a model"


def test_values_for_all_models_leaves_a_column_of_classes_alone():
    frame = handed_over()
    table = pd.DataFrame(
        {
            "result": np.where(frame.result == "yes", 1, 2),
            "rule": np.where(frame.sharp > 0.5, 1, 2),
            "risk_score": 100 * frame.sharp,
        }
    )
    report = fitbook.compare(table, target="result", values="percent")
    assert on_test(report, "rule")["accuracy"] == approx((table.rule == table.result).mean())


def test_models_stacked_in_one_column_are_not_pooled():
    stacked = handed_over().melt("result", ["sharp", "blunt"], "model", "p")
    assert '"model" seems to name 2 models' in compare_refusal(stacked)


def test_rounded_probabilities_that_tie_are_not_copied_rows():
    frame = three_classes(1000).drop(columns="vet").round(2)
    assert "rows-grouped" not in codes(fitbook.compare(frame, target="result"))


def test_a_submission_may_name_its_predictions_after_the_target(tmp_path):
    frame = handed_over()
    guesses = np.where(frame.sharp > 0.5, "yes", "no")
    report = fit(frame, **joined(tmp_path, frame[["case"]].assign(result=frame.sharp)))
    assert on_test(report, "vendor")["auc"] == auc_of(frame)
    report = fit(frame, **joined(tmp_path, frame[["case"]].assign(result=guesses)))
    assert on_test(report, "vendor")["accuracy"] == approx((guesses == frame.result).mean())
    spec = joined(tmp_path, frame[["case", "result"]])
    assert "true class in every row" in refusal(frame, **spec)


def test_ids_written_as_floats_beside_a_row_index_are_joined(tmp_path):
    frame = handed_over().assign(case=range(400))
    spec = joined(tmp_path, frame)
    frame[["case", "sharp"]].astype(float)[::-1].to_csv(tmp_path / "vendor.csv")
    assert on_test(fit(frame, **spec), "vendor")["auc"] == auc_of(frame)
    assert "leading zeros" in refusal(handed_over(), **spec)


def test_a_threshold_on_another_scale_is_refused():
    frame = handed_over().assign(sharp=lambda f: 100 * f.sharp, credit=lambda f: 800 - f.sharp)
    percent = {"sharp": GIVEN | {"values": "percent", "threshold": 30.0}}
    assert "Write 30% as 0.3" in refusal(frame, models=percent, split={})
    credit = {"credit": GIVEN | {"columns": {"no": "credit"}, "threshold": 750.0}}
    assert "change sign" in refusal(frame, models=credit, split={})


def test_a_score_whose_highest_value_is_common_still_flags_rows():
    frame = handed_over().assign(band=lambda f: np.where(f.sharp > 0.3, 700, 400))
    got = on_test(fitbook.compare(frame, target="result", models="band"), "band")
    assert got["accuracy"] == approx(((frame.band == 700) == (frame.result == "yes")).mean())
