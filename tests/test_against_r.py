"""Numbers that R computed. tests/reference/README.md says how."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, TITANIC, codes, fit, held_out, reference, scored
from pytest import approx
from scipy.special import expit, logit

from fitbook.models.naive_bayes import NaiveBayesClassifier
from fitbook.scoring import paired
from fitbook.scoring.intervals import auc_interval, clopper_pearson, table_tests
from fitbook.scoring.metrics import class_figures, confusions, score

EDGE, SHIP, IRIS, MORE = map(reference, ("edge", "titanic", "iris", "more"))
CARET = {
    "Sensitivity": "sensitivity", "Specificity": "specificity", "Precision": "precision",
    "Pos Pred Value": "positive_predictive_value", "Neg Pred Value": "negative_predictive_value",
    "Recall": "recall", "F1": "f1", "Prevalence": "prevalence", "Detection Rate": "detection_rate",
    "Detection Prevalence": "detection_prevalence", "Balanced Accuracy": "balanced_accuracy",
}  # fmt: skip


def close(values, tolerance=1e-6):
    return approx(np.array(values, dtype=float), rel=tolerance, abs=tolerance, nan_ok=True)


def column(records, key):
    return np.array([record[key] for record in records], dtype=float)


def on_logit_scale(auc):
    """pROC's interval, moved to the logit scale by the delta method."""
    value = auc["value"]
    reach = max(value - auc["lower"], auc["upper"] - value) / (value * (1 - value))
    return expit(logit(value) + np.array([-reach, reach]))


def titanic(models, age=SHIP["data"]["age_fill"], **more):
    return fit(
        None,
        models,
        data=str(TITANIC),
        target="Survived",
        features=SHIP["features"],
        columns={
            "Age": {"missing": age if isinstance(age, str) else {"value": age}},
            "Embarked": {"missing": "drop_rows"},
        },
        split={"test_last": 89, "folds": 0},
        **more,
    )


def iris(models):
    data = str(ROOT / "tests" / "reference" / "iris_split.csv")
    return fit(None, models, data=data, target="Species", split={"test_last": 50, "folds": 0})


def assert_matches(report, name, want):
    want = want.get("log_space") or want
    got, levels = report.results["models"][name], want["confusion"]["levels"]
    assert [[got["confusion"][t][p] for t in levels] for p in levels] == want["confusion"]["counts"]
    overall = want["metrics"]["overall"]
    ours = [got["test"][k] for k in ("accuracy", "kappa", "accuracy_low", "accuracy_high")]
    assert ours == close(
        [overall[k] for k in ("Accuracy", "Kappa", "AccuracyLower", "AccuracyUpper")]
    )
    for label, chances in want.get("test_probabilities", {}).items():
        assert held_out(report, name)[f"p_{label}"].to_numpy() == close(chances, 1e-5)
    for metric in {"log_loss", "brier"} & want["metrics"].keys():
        assert got["test"][metric] == approx(want["metrics"][metric], abs=1e-5)
    if auc := want["metrics"].get("auc"):
        ours = [got["test"][key] for key in ("auc", "auc_low", "auc_high")]
        assert ours == close([auc["value"], *on_logit_scale(auc)])
    if "coefficients" in want:
        ours = sorted(got["coefficients"], key=lambda each: each["class"])
        assert [c["term"] for c in ours] == [c["term"] for c in want["coefficients"]]
        for key in ("estimate", "std_error", "p"):
            assert column(ours, key) == close(column(want["coefficients"], key), 1e-4)
    for key in ("df", "deviance", "residual_deviance", "p") if "deviance_table" in want else ():
        assert column(got["deviance"], key) == close(column(want["deviance_table"], key), 1e-5)


@pytest.mark.parametrize("kind", ["logistic", "linear", "naive_bayes"])
def test_titanic_matches_r(kind):
    assert_matches(titanic([kind]), kind, SHIP[kind])


@pytest.mark.parametrize("kind", ["logistic", "naive_bayes"])
def test_a_mean_is_learned_from_the_training_rows(kind):
    assert_matches(titanic([kind], age="mean"), kind, SHIP[f"{kind}_train_only_fill"])


def test_summaries_of_fit_match_r():
    models = titanic(["logistic", "linear"]).results["models"]
    del models["logistic"]["fit"]["events_per_coefficient"]
    for key, value in models["logistic"]["fit"].items():
        assert value == approx(SHIP["logistic"][key])
    wald = SHIP["logistic"]["intervals"]["wald"]
    assert column(models["logistic"]["coefficients"], "low") == close(column(wald, "lower"), 1e-4)
    line, want = models["linear"]["fit"], SHIP["linear"]
    ours = [line[key] for key in ("sigma", "r_squared", "adjusted_r_squared", "f")]
    assert ours == close(
        [want["sigma"], want["r_squared"], want["adj_r_squared"], want["f"]["statistic"]]
    )


def test_three_classes_match_r():
    terms = {"kind": "logistic", "terms": ["Sepal.Length", "Batch"]}
    report = iris({"multinom": terms, "naive_bayes": {"features": IRIS["features"]}})
    for name in ("multinom", "naive_bayes"):
        assert_matches(report, name, IRIS[name])
    dropped = report.table("deviance", 2, drop_one=True)[1:]
    assert dropped.deviance.to_numpy() == close(column(IRIS["multinom"]["drop1"], "lrt"), 1e-5)


def test_discriminants_and_svm_match_r():
    sepals = {"features": ["Sepal.Length", "Sepal.Width"]}
    report = iris(dict.fromkeys(["lda", "qda", "svm"], sepals))
    for kind in ("lda", "qda"):
        assert held_out(report, kind).filter(like="p_").to_numpy() == close(MORE[kind], 1e-9)
    assert list(held_out(report, "svm").predicted) == MORE["svm"]


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_penalties_match_glmnet_and_have_no_p_values(penalty):
    model = {"logistic": {"penalty": penalty, "strength": 0.05}}
    cars = pd.DataFrame(MORE["cars"]["data"])
    got = fit(cars, model, target="am", split={"test": 0, "folds": 0}).results["models"]["logistic"]
    assert column(got["coefficients"], "estimate") == close(MORE["cars"][penalty], 1e-3)
    assert {each["p"] for each in got["coefficients"]} == {None}
    assert "deviance" not in got


@pytest.mark.parametrize("case", MORE["formulas"], ids=lambda case: "+".join(case["terms"]))
def test_terms_are_ordered_and_coded_as_in_r(case):
    got = fit(
        None,
        {"logistic": {"terms": case["terms"]}},
        data=str(TITANIC),
        target="Survived",
        columns={"Age": {"missing": "drop_rows"}, "Pclass": {"type": "category"}},
        split={"test": 0, "folds": 0},
    ).results["models"]["logistic"]
    names = [name.replace("I(Age^2)", "Age^2") for name in case["names"]]
    assert [each["term"] for each in got["coefficients"]] == names
    assert column(got["coefficients"], "estimate") == close(case["estimates"])
    assert column(got["deviance"], "residual_deviance") == close(case["deviances"])


def test_a_forest_is_within_reach_of_r():
    report = titanic(["random_forest"])
    assert 0.78 <= report.results["models"]["random_forest"]["test"]["accuracy"] <= 0.87
    table = report.table("importance", measures="forest").set_index(["measure", "feature"])["mean"]
    theirs = SHIP["forest"]["importance"]
    for feature, want in theirs["mean_decrease_accuracy"].items():
        assert table["accuracy", feature] == approx(want["mean"], abs=0.02)
    assert table["gini", "Sex"] == approx(theirs["mean_decrease_gini"]["Sex"]["mean"], rel=0.1)


def test_delong_matches_proc():
    report = titanic(["logistic", "naive_bayes"], compare={"metric": "auc"})
    want = SHIP["logistic_vs_naive_bayes"]["delong"]["p"]
    assert report.results["comparisons"][0]["p"] == approx(want)


@pytest.mark.parametrize("name", EDGE["glm"])
def test_awkward_regressions_match_r(name):
    want = EDGE["glm"][name]
    terms = want["formula"].partition("~")[2].replace(" ", "").split("+")
    columns = {"g": {"type": "category"}} if "g" in want["data"] else {}
    report = fit(
        pd.DataFrame(want["data"]), {"logistic": {"terms": terms}},
        target="y", columns=columns, split={"test": 0, "folds": 0}, read={"scales": False},
    )  # fmt: skip
    got = report.results["models"]["logistic"]
    for key in ("df", "deviance", "df_residual", "residual_deviance", "p"):
        assert column(got["deviance"], key) == close(column(want["deviance_table"], key), 1e-5)
    dropped = report.table("deviance", 2, drop_one=True)
    assert list(dropped.term) == [row["term"] for row in want["drop1"]]
    for key in ("aic", "p"):
        assert dropped[key].to_numpy(float) == close(column(want["drop1"], key), 1e-5)
    assert report.predictions.query("model == 'logistic'").p_1.to_numpy() == close(want["fitted"])

    assert ("separation" in codes(report)) == ("separation" in name)
    assert ("aliased" in codes(report)) == (name in ("aliased", "constant_column"))
    for ours, theirs in zip(got["coefficients"], want["coefficients"], strict=True):
        assert ours["term"] == theirs["term"]
        if (theirs["std_error"] or 0) > 1000:
            assert ours["p"] is None
        else:
            keys = ("estimate", "std_error", "p")
            assert column([ours], "estimate") == close([theirs["estimate"]])
            assert np.array([ours[k] for k in keys], float) == close(
                [theirs[k] for k in keys], 1e-3
            )


@pytest.mark.parametrize("name", EDGE["confusion_tables"])
def test_degenerate_tables_match_caret(name):
    want = EDGE["confusion_tables"][name]
    levels, counts = want["confusion"]["levels"], np.array(want["confusion"]["counts"]).T
    truth, predicted = (
        np.repeat(each.ravel(), counts.ravel()) for each in np.indices(counts.shape)
    )
    rows = scored(truth, predicted, classes=len(levels), positive=None)
    by_class = want["metrics"]["byClass"]
    by_class = {want["confusion"]["positive"]: by_class} if len(levels) == 2 else by_class
    figures = class_figures(confusions(rows))
    for label, theirs in by_class.items():
        ours = [figures[key][0, levels.index(label)] for key in CARET.values()]
        assert np.array(ours) == close([theirs[key] for key in CARET])
    ours = [score("accuracy", rows), score("kappa", rows)]
    ours += [*clopper_pearson(np.trace(counts), counts.sum()), *table_tests(counts).values()]
    assert np.array(ours) == close(list(want["metrics"]["overall"].values()))


@pytest.mark.parametrize("laplace", [0, 1])
def test_naive_bayes_handles_zeros_and_gaps_as_e1071(laplace):
    case = EDGE["naive_bayes"]

    def values(table):
        levels = ["pqr".index(level) if level in "pqr" else None for level in table["g"]]
        return np.array([table["x"], table["k"], levels], dtype=float).T

    model = NaiveBayesClassifier([2], laplace).fit(values(case["train"]), case["train"]["y"])
    got = model.predict_proba(values(case["new"]))
    assert got[:, 0] == close(case[f"laplace_{laplace}"]["log_space"]["a"], 1e-9)


@pytest.mark.parametrize("case", EDGE["auc"].values(), ids=EDGE["auc"])
def test_auc_and_its_interval_match_proc(case):
    rows, want = scored(case["y"], chances=case["score"]), case["auc"]
    low, high = auc_interval(rows, 1)
    assert high - low > 0.2  # These few rows show little, even where pROC's interval has no width.
    if 0 < want["value"] < 1:
        assert low - 1e-9 <= on_logit_scale(want)[0] < on_logit_scale(want)[1] <= high + 1e-9
    assert score("auc", rows) == approx(want["value"])


@pytest.mark.parametrize("case", MORE["tango"], ids=lambda case: f"{case['wins']}-{case['losses']}")
def test_mid_p_and_tangos_interval_match_r(case):
    sizes = [case["wins"], case["losses"], case["n"] - case["wins"] - case["losses"]]
    a, b = (scored([1] * case["n"], np.repeat(said, sizes)) for said in ([1, 0, 1], [0, 1, 1]))
    got = paired.mcnemar(a, b)
    assert [got.low, got.high] == close([case["low"], case["high"]])
    if case["wins"] > case["losses"]:
        assert paired.sign_test(1, case["wins"], case["losses"], 0.025).p == close(case["mid_p"])


def test_holm_matches_r():
    assert paired.holm(np.array(MORE["holm"]["p"], float)) == close(MORE["holm"]["adjusted"])
