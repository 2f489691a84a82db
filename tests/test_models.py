"""The suite that every kind passes, and what is particular to some."""

import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import codes, fit, held_out, plants, refusal, timeless
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.ensemble import RandomForestClassifier

import fitbook
from fitbook.models.error_tree import ErrorTreeClassifier
from fitbook.scoring.splits import best_split
from fitbook.spec.models import KINDS, Weighted

QUICK = {
    "random_forest": {"trees": 15},
    "adaboost": {"rounds": 10},
    "gradient_boosting": {"rounds": 10},
    "sklearn": {
        "estimator": "sklearn.ensemble.ExtraTreesClassifier",
        "params": {"n_estimators": 15},
    },
}
EVERY_KIND = {kind: QUICK.get(kind, {}) for kind in KINDS if kind != "predictions"}
CLASSES = [("a", "b"), ("a", "b", "c")]


def gappy(classes, rows=240):
    frame = plants(rows, classes)
    frame.loc[::9, "moisture"], frame.loc[::11, "soil"] = np.nan, None
    return frame


@pytest.mark.parametrize("classes", CLASSES, ids=len)
@pytest.mark.parametrize("kind", sorted(EVERY_KIND.keys() - {"baseline"}))
def test_a_kind_learns_from_mixed_gappy_data_and_repeats_itself(kind, classes):
    spec = {"columns": {"moisture": {"missing": "keep"}}, "split": {"test": 0.4, "folds": 2}}
    report = fit(gappy(classes), {kind: EVERY_KIND[kind]}, **spec)
    models = report.results["models"]
    assert models[kind]["test"]["accuracy"] > models["baseline"]["test"]["accuracy"] + 0.1
    totals = held_out(report, kind).filter(like="p_").sum(axis=1, min_count=1)
    assert totals.isna().all() if KINDS[kind].output != "probability" else np.allclose(totals, 1)
    again = fit(gappy(classes), {kind: EVERY_KIND[kind]}, **spec)
    assert timeless(again.results) == timeless(report.results)
    assert (
        report.table("importance", measures="permutation").set_index("feature")["mean"].idxmax()
        == "height"
    )


@pytest.mark.parametrize("kind", [k for k, record in KINDS.items() if issubclass(record, Weighted)])
def test_weighting_a_class_finds_more_of_it(kind):
    own = EVERY_KIND[kind] | ({"max_depth": 2} if kind == "random_forest" else {})
    if kind == "sklearn":
        own = {"estimator": "sklearn.linear_model.RidgeClassifier"}
    heavy = own | {"kind": kind, "class_weight": {"rooted": 20}}
    models = fit(plants(600), {kind: own, "heavy": heavy}, positive="rooted").results["models"]
    assert models["heavy"]["test"]["recall"] > models[kind]["test"]["recall"]


@settings(max_examples=3)
@given(st.permutations(["x", "10", "2", "Z"]), st.sampled_from(CLASSES), st.integers(0, 99))
def test_renaming_labels_changes_no_score(names, classes, seed):
    frame = plants(90, classes, seed).round()
    spec = {"seed": seed, "split": {"folds": 2, "repeats": 1}}
    before = fit(frame, EVERY_KIND, **spec).results["models"]
    frame["result"] = frame.result.map(dict(zip(classes, names, strict=False)))
    for name, model in fit(frame, EVERY_KIND, **spec).results["models"].items():
        for part in ("test", "folds"):
            assert model[part] == approx(before[name][part], abs=1e-6), name


@settings(max_examples=6)
@given(
    st.sampled_from([(1e-9, 0), (1e12, 0), (1, 1.7e9), (0.37, -273.15), (1e-20, 0)]),
    st.sampled_from(CLASSES),
    st.integers(0, 99),
)
def test_no_result_depends_on_a_columns_unit_or_offset(change, classes, seed):
    frame = plants(120, classes, seed)
    frame["height"] = (frame.height * 4).round() / 4  # Coarse enough for ties at a tree's cuts.
    frame["dose"] = np.where(frame.result == "a", 0, frame.index % 3 / 2)  # Constant in one class.
    before = fit(frame, EVERY_KIND).predictions
    frame[["height", "dose"]] = frame[["height", "dose"]] * change[0] + change[1]
    after = fit(frame, EVERY_KIND).predictions
    gaps = (before.filter(like="p_") - after.filter(like="p_")).abs().max(axis=1)
    assert set(before.model[(before.predicted != after.predicted) | (gaps > 1e-4)]) == set()


@pytest.mark.parametrize("whole_numbers", [False, True])
def test_the_perceptron_follows_rosenblatts_rule_even_on_ties(whole_numbers):
    frame = plants(60)[["height", "moisture", "result"]]
    frame = (frame.round() if whole_numbers else frame).eval(
        "height = height - 22\nmoisture = moisture - 39"
    )
    rarer, weights = frame.result.value_counts().idxmin(), np.zeros(3)
    for _ in range(7):
        for height, moisture, result in frame.itertuples(index=False):
            row = np.array([1, height, moisture])
            weights += 0.25 * (2 * (result == rarer) - 2 * (row @ weights >= 0)) * row
    model = {"perceptron": {"rate": 0.25, "epochs": 7, "scale": False}}
    got = fit(frame, model, positive=rarer, split={"test": 0, "folds": 0})
    assert list(got.table("coefficients").estimate) == approx(weights)
    last = got.table("training").iloc[-1]
    assert last.training == approx(1 - got.results["models"]["perceptron"]["train"]["accuracy"])


def test_a_scaled_perceptrons_weights_are_in_the_datas_units():
    frame = plants()
    report = fit(frame, {"perceptron": {"features": ["height", "moisture"]}}, positive="rooted")
    bias, *slopes = report.table("coefficients").estimate
    rows = held_out(report, "perceptron")
    sums = frame.loc[rows.row - 1, ["height", "moisture"]] @ slopes + bias
    assert list(sums > 0) == list(rows.predicted == "rooted")


@pytest.mark.parametrize("classes", CLASSES, ids=len)
def test_the_forest_agrees_with_scikit_learns(classes):
    frame, names = gappy(classes, 400), ["height", "moisture", "noise"]
    spec = {"columns": {"moisture": {"missing": "keep"}}, "split": {"test_last": 100, "folds": 0}}
    ours = held_out(fit(frame, ["random_forest"], features=names, **spec), "random_forest")
    theirs = RandomForestClassifier(500, random_state=0).fit(frame[names][:300], frame.result[:300])
    gaps = ours.filter(like="p_").to_numpy() - theirs.predict_proba(frame[names][300:])
    assert np.abs(gaps).mean() < 0.025


def test_a_model_that_cannot_be_fitted_fails_by_name():
    with pytest.raises(fitbook.FitbookError, match='"crowd" failed to fit: k = 500') as caught:
        fit(plants(), {"crowd": {"kind": "knn", "k": 500}})
    assert caught.value.exit_code == 1


def test_a_fit_that_stops_early_is_noted():
    model = {"estimator": "sklearn.linear_model.LogisticRegression", "params": {"max_iter": 1}}
    assert "not-converged" in codes(fit(plants(), {"sklearn": model}))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("os.system", "--allow os"),
        ("sklearn.datasets.fetch_openml", "not a classifier class"),
        ("sklearn.linear_model.Ridge", "not a classifier class"),
        ("sklearn.externals.array_api_compat.Thing", "sklearn.MODULE.CLASS"),
        ("sklearn.svm.SVC(); print(1)", "dotted name"),
    ],
)
def test_only_a_classifier_class_can_be_named(name, said):
    assert said in refusal(plants(), {"sklearn": {"estimator": name}})


def test_another_package_is_imported_only_when_allowed(tmp_path, monkeypatch):
    (tmp_path / "homemade.py").write_text(
        "import pathlib\npathlib.Path(__file__).with_name('ran').touch()\n"
        "from sklearn.naive_bayes import GaussianNB as Model\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    spec = {"target": "result", "models": {"sklearn": {"estimator": "homemade.Model"}}}
    with pytest.raises(fitbook.InputError, match="--allow homemade"):
        fitbook.load(spec, plants())
    assert not (tmp_path / "ran").exists()
    report = fitbook.fit(fitbook.load(spec, plants(), allow=["homemade"]))
    assert report.results["models"]["sklearn"]["test"]["accuracy"] > 0.7


def test_a_sample_is_the_one_that_scatter_draws():
    report = fit(plants(), {"logistic": {"sample": 16}})
    trained = report.predictions.query("model == 'logistic' and part == 'train'")
    assert list(trained.row) == list(report.table("scatter", sample=16).row)
    assert len(trained) == 16


def loans():
    """40 loans, 18 of them risky. Credit splits them 9/0, 9/4 and 4/14."""
    sizes = [9, 9, 4, 4, 14]
    credit = np.repeat(["excellent", "fair", "fair", "poor", "poor"], sizes)
    result = np.repeat(["safe", "safe", "risky", "safe", "risky"], sizes)
    return pd.DataFrame({"term": ["3", "5"] * 20, "credit": credit, "result": result})


def loan_tree(**own):
    return fit(loans(), {"error_tree": own}, split={"test": 0, "folds": 0})


def test_the_error_tree_splits_the_loans_on_credit():
    report = loan_tree(max_depth=1)
    models = report.results["models"]
    assert 1 - models["baseline"]["train"]["accuracy"] == approx(0.45)
    assert 1 - models["error_tree"]["train"]["accuracy"] == approx(0.20)
    rules = ["All rows", "credit: poor", "credit: fair", "credit: excellent"]
    assert list(report.table("tree").rule) == rules
    best = report.table("splits").iloc[0]
    assert best.branches == "poor (14/4), fair (4/9) and excellent (0/9)"


@pytest.mark.parametrize(
    ("own", "leaves"),
    # The split lowers the error by 0.25 and adds two leaves, so it pays while λ < 0.125.
    [({"prune": 0.124}, 3), ({"prune": 0.126}, 1), ({"min_gain": 0.24}, 3), ({"min_gain": 0.25}, 1),
     ({"min_node": 40}, 3), ({"min_node": 41}, 1), ({"min_gain": -1.0}, 5)],
)  # fmt: skip
def test_the_error_tree_stops_and_prunes_as_told(own, leaves):
    assert loan_tree(**own).results["models"]["error_tree"]["leaves"] == leaves


@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 2.5, 7, np.nan]), st.integers(0, 2)), min_size=2),
    st.booleans(),
)
def test_the_best_split_is_the_one_that_brute_force_finds(rows, is_category):
    column, truth = np.array([v for v, _ in rows], dtype=float), np.array([k for _, k in rows])

    def mistakes(sides):
        return sum(
            len(part) - np.bincount(part).max() for part in (truth[sides == s] for s in set(sides))
        )

    values, gaps = np.unique(column[~np.isnan(column)]), np.isnan(column)
    if is_category:
        ways = [np.where(gaps, side, column) for side in values]
    else:
        ways = [np.where(gaps, side, column > cut) for cut in values[:-1] for side in (0, 1)]
    split = best_split(column, truth, 3, is_category)
    if len(values) < 2:
        assert split is None
    else:
        assert split.mistakes == mistakes(split.branch(column)) == min(map(mistakes, ways))


@pytest.mark.parametrize("price", [0.005, 0.02, 0.06])
def test_pruning_finds_the_cheapest_subtree(price):
    frame = plants(80)
    values, truth = frame[["height", "moisture", "noise"]].to_numpy(), frame.result
    nodes = ErrorTreeClassifier(max_depth=4, min_gain=-1).fit(values, truth).nodes_

    def costs(node):
        own, below = node.mistakes / 80 + price, [costs(nodes[child]) for child in node.children]
        return [own, *map(sum, itertools.product(*below))] if below else [own]

    own = {
        "max_depth": 4,
        "min_gain": -1.0,
        "prune": price,
        "features": ["height", "moisture", "noise"],
    }
    report = fit(frame, {"error_tree": own}, split={"test": 0, "folds": 0})
    got = report.results["models"]["error_tree"]
    assert 1 - got["train"]["accuracy"] + price * got["leaves"] == approx(min(costs(nodes[0])))
    assert report.table("pruning").cost.min() == approx(min(costs(nodes[0])))


@pytest.mark.parametrize("kind", ["tree", "error_tree"])
def test_the_pruning_curve_equals_fitting_each_pruned_tree(kind):
    frame, split = plants(300), {"test": 0, "folds": 4, "repeats": 1}
    path = fit(frame, {kind: {"prune": 0.0}}, split=split).table("pruning")
    assert len(path) >= 3
    for row in path.itertuples():
        got = fit(frame, {kind: {"prune": row.prune}}, split=split).results["models"][kind]
        errors = 1 - got["train"]["accuracy"], 1 - got["folds"]["accuracy"]
        assert (got["leaves"], *errors) == approx((row.leaves, row.training, row.validation))


def test_the_error_tree_learns_where_gaps_go():
    tree = ErrorTreeClassifier().fit([[1], [2], [3], [9], [np.nan]], list("aaabb"))
    assert list(tree.predict([[np.nan], [5.9], [6.1]])) == ["b", "a", "b"]
