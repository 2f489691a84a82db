"""Metrics, comparisons, the words of the verdict, and the notes that qualify it."""

import numpy as np
import pandas as pd
import pytest
from helpers import codes, fit, fit_example, plants, scored
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as theirs

from bench.false_wins import CASES, rates
from fitbook.evaluate.notes import CAUTIONS
from fitbook.scoring import paired
from fitbook.scoring.intervals import score_interval
from fitbook.scoring.metrics import score, scorer
from fitbook.spec.metrics import METRICS

COSTS = {"costs": {"false_negative": 2}}


@given(st.integers(0, 999))
def test_metrics_agree_with_scikit_learn_under_any_weights(seed):
    rng = np.random.default_rng(seed)
    truth, weights = rng.permutation(np.arange(60) % 2), rng.integers(1, 4, 60) * 1.0
    chances = np.clip(0.3 * truth + rng.uniform(0.05, 0.7, 60), 0, 0.95).round(1).clip(0.05, 0.95)
    rows = scored(truth, chances=chances)
    names = {"kappa": "cohen_kappa_score", "mcc": "matthews_corrcoef", "auc": "roc_auc_score",
             "log_loss": "log_loss", "brier": "brier_score_loss"}  # fmt: skip
    for name in METRICS.keys() - {"cost", "error", "specificity", "npv"}:
        said = rows.predicted if METRICS[name].needs == "class" else chances
        want = getattr(theirs, names.get(name, f"{name}_score"))(truth, said, sample_weight=weights)
        assert scorer(name, rows, lenient=False)(weights[None])[0] == approx(want), name
    wrong = theirs.zero_one_loss(truth, rows.predicted, sample_weight=weights)
    assert scorer("error", rows, lenient=False)(weights[None])[0] == approx(wrong)


@pytest.mark.parametrize("metric", ["f1", "balanced_accuracy", "auc"])
def test_a_perfect_score_on_a_few_rows_is_not_called_certain(metric):
    truth = np.arange(12) % 3
    rows = scored(truth, truth, classes=3, positive=None)
    assert score(metric, rows) == 1
    low, _ = score_interval(metric, rows, 0)
    assert np.isnan(low) or low < 0.85


def test_no_model_is_said_to_be_further_behind_than_its_metric_can_go():
    compare = {"metric": "accuracy", "on": "folds"}
    bounds = []
    for seed in range(4):
        noise = plants(24, seed=seed)
        report = fit(
            noise, ["knn", "tree", "lda"], compare=compare, split={"folds": 2, "repeats": 1}
        )
        bounds += report.results["verdict"]["bounds"].values()
    assert max(bounds) == 1


def test_more_classes_are_averaged_without_weights():
    rows = scored([0, 0, 0, 0, 1, 1, 2], [0, 0, 0, 1, 1, 2, 2], classes=3, positive=None)
    assert (
        score("recall", rows) == score("balanced_accuracy", rows) == approx((3 / 4 + 1 / 2 + 1) / 3)
    )
    assert score("precision", rows) == approx((1 + 1 / 2 + 1 / 2) / 3)
    report = fit(plants(classes=("a", "b", "c")), compare={"metric": "f1"})
    assert "unweighted mean over the classes" in repr(report)


def test_precision_is_undefined_when_nothing_is_flagged():
    assert np.isnan(score("precision", scored([0, 1], [0, 0])))
    assert fit(plants()).results["models"]["baseline"]["test"]["precision"] is None


def test_the_corrected_t_test_by_hand():
    # Mean 0.03 and variance 0.0008 over 6 scores of 3 folds: SE² = (1/6 + 1/2) × 0.0008.
    got = paired.corrected_t(np.array([0.07, -0.01, 0.05, 0.01, 0.03, 0.03]), 1 / 2)
    error = (2 / 3 * 0.0008) ** 0.5
    assert (got.low, got.high) == approx((0.03 - 2.570582 * error, 0.03 + 2.570582 * error))


def test_a_comparison_on_folds_counts_folds_times_repeats():
    results = fit(
        plants(), ["logistic", "tree"], split={"test": 0, "folds": 3, "repeats": 2}
    ).results
    gaps = np.subtract(*(results["models"][name]["fold_scores"] for name in ("logistic", "tree")))
    reach = 2.570582 * ((1 / 6 + 1 / 2) * gaps.var(ddof=1)) ** 0.5
    assert results["comparisons"][0]["high"] == approx(gaps.mean() + reach)


@pytest.mark.parametrize("case", ["Predictions made elsewhere", "The same, in groups"])
def test_equally_good_models_are_seldom_told_apart(case):
    # In 100 runs of three pairs, a true rate of 5% exceeds 10% less than once in a hundred.
    assert rates(CASES[case], 200, runs=100)["False wins"] <= 0.1


def test_a_model_that_is_four_points_better_is_usually_named():
    found = rates(CASES["Logistic regressions"], 900, runs=10)
    assert found["Best recommended"] == 1
    assert found["Named outright"] >= 0.5


@pytest.mark.parametrize("on", ["test", "folds"])
@pytest.mark.parametrize("metric", METRICS)
def test_any_metric_can_find_the_better_model(metric, on):
    models = {"blind": {"kind": "logistic", "features": ["noise"]}, "logistic": {}}
    frame = plants(1500).assign(height=lambda f: f.height + 4 * (f.result == "rooted"))
    spec = {
        "compare": {"metric": metric, "on": on},
        "split": {"test": 0.4, "folds": 10, "repeats": 1},
    }
    first = fit(frame, models, decision=COSTS | {"threshold": 0.5}, **spec).results["comparisons"][
        0
    ]
    assert first["low"] < first["difference"] < first["high"]
    assert first["difference"] * METRICS[metric].sign < 0
    assert first["p"] <= first["p_adjusted"]
    assert first["verdict"] == ("worse" if first["p_adjusted"] < 0.05 else "too_close")
    assert first["verdict"] == "worse" or metric in ("recall", "specificity", "npv")


def test_the_verdict_names_a_clear_winner_or_the_lack_of_one():
    blind = {"kind": "logistic", "features": ["noise"]}
    report = fit(plants(800), {"logistic": {}, "blind": blind})
    assert repr(report).startswith("Use Logistic regression. It is the best in")
    assert repr(fit(plants(), {"blind": blind})).startswith("None is shown to be useful.")
    assert "No verdict is possible" in repr(fit(plants(), split={"test": 0, "folds": 0}))
    unranked = fit(plants(), ["perceptron", "logistic"], compare={"metric": "log_loss"})
    assert "Perceptron cannot be ranked" in repr(unranked)


@pytest.mark.parametrize(
    "compare", [{"metric": "auc"}, {"metric": "balanced_accuracy", "on": "folds"}]
)
def test_a_perfect_model_beats_the_baseline_though_the_gap_has_no_spread(compare):
    frame = plants().assign(height=lambda f: f.height + 50 * (f.result == "rooted"))
    report = fit(frame, ["tree"], compare=compare, split={"folds": 4})
    assert report.results["verdict"]["beat_baseline"] == ["tree"]


def test_copies_across_a_picked_split_get_a_caution():
    frame = pd.concat([plants(), plants()[:80]]).assign(id=range(240))
    assert codes(fit(frame, split={"test_last": 80})) & set(CAUTIONS) == {"duplicate-rows"}


@pytest.mark.parametrize("name", ["titanic", "penguins"])
@pytest.mark.shipped
def test_tidy_data_gets_no_caution(name):
    assert codes(fit_example(name)).isdisjoint(CAUTIONS)


@pytest.mark.parametrize(
    ("code", "frame", "models"),
    [
        ("imbalance", plants(600).query("result == 'failed' or index < 120"), ["logistic"]),
        (
            "suspicious-feature",
            plants(300).assign(fee=lambda f: f.noise + 30 * (f.result == "rooted")),
            ["tree"],
        ),
        ("overfit", plants(600), {"tree": {"min_leaf": 1, "features": ["noise", "moisture"]}}),
        ("few-test-rows", plants(60), ["logistic"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_caution_is_raised_by_its_cause(code, frame, models):
    found = codes(fit(frame, models, compare={"metric": "accuracy"})) - {"ranks-better"}
    assert found & set(CAUTIONS) == {code}
