"""A caption claims only what its numbers support: not in noise, in a tie or for one panel."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, TITANIC, fit, plants
from pytest import approx

import fitbook

ALL_ROWS = {"test": 0, "folds": 0}


def noise(seed, rows=200, features=5):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, features))).add_prefix("x")
    return frame.assign(result=rng.permutation(np.resize(["No", "Yes"], rows)))


def diagonal(seed):
    return noise(seed, 600).assign(result=lambda f: np.where(f.x0 + f.x1 > 0, "Yes", "No"))


def words(report, show, **settings):
    blocks = report._blocks(show, settings)
    return " ".join(getattr(block, "caption", "") or block.text for block in blocks)


@pytest.mark.parametrize("split", [{"folds": 0}, {"test": 0, "folds": 5}, ALL_ROWS])
def test_no_feature_matters_most_in_noise(split):
    captions = [words(fit(noise(seed), split=split), "importance") for seed in range(20)]
    assert sum("matters most" in caption for caption in captions) <= 1


def test_importance_intervals_widen_for_groups_of_like_rows():
    frame = plants(60).loc[np.repeat(np.arange(60), 9)].rename_axis("farm").reset_index()
    once = fit(plants(60), features=["height"], split={"test": 0.5, "folds": 0})
    grouped = fit(frame, features=["height"], split={"test": 0.5, "folds": 0, "group": "farm"})
    plain, repeated = (
        (table.high - table.low)[0] for table in (r.table("importance") for r in (once, grouped))
    )
    assert repeated == approx(plain, rel=0.4)  # Counted as rows, it would be a third as wide.


def test_sex_matters_most_on_the_titanic():
    report = fit(
        models={"logistic": {}, "tree": {"max_depth": 3}},
        data=str(TITANIC),
        target="Survived",
        features=["Pclass", "Sex", "Age", "SibSp", "Fare"],
    )
    assert words(report, "importance").startswith("Sex matters most")


def test_one_of_two_equal_features_seldom_matters_most():
    captions = [words(fit(diagonal(seed), ["lda"]), "importance") for seed in range(20)]
    assert sum("matters most" in caption for caption in captions) <= 3


def test_no_feature_matters_most_where_the_panels_disagree():
    models = {"logistic": {}, "lda": {"features": ["moisture", "noise"]}}
    report = fit(plants(1000), models)
    assert words(report, "importance", models=["logistic"]).startswith("height matters most")
    assert "matters most" not in words(report, "importance")


def test_importance_is_measured_when_each_fold_is_one_row():
    report = fit(plants(40), ["lda"], features=["height"], split={"test": 0, "folds": 40})
    assert report.table("importance")["mean"][0] > 0.15


@pytest.mark.parametrize(
    "view", [{"axes": ["x0"]}, {"axes": ["x0", "kind"]}, {"sample": 4}, {"sample": 6}, {}]
)
def test_noise_has_no_gap(view):
    for seed in range(8):
        frame = noise(seed, 40).assign(kind=np.resize(["a", "b"], 40))
        assert "gap" not in words(fit(frame), "scatter", shade="gap", **view)


@pytest.mark.parametrize("axes", [["x0"], ["x0", "x1"]])
def test_a_real_gap_is_claimed_for_the_points_drawn(axes):
    report = fit(noise(0).assign(x0=lambda f: f.x0 + 20 * (f.result == "Yes")), ["lda"])
    view = {"shade": "gap", "axes": axes}
    assert "divides the classes lies in the shaded gap" in words(report, "scatter", **view)
    assert "divides these 20 points by class" in words(report, "scatter", sample=20, **view)


def test_three_classes_are_not_said_to_be_indivisible():
    report = fit(plants(90, ("a", "b", "c")))
    assert "exactly two classes" in words(report, "scatter", shade="gap")


def test_the_roads_handout_has_the_gap_that_its_prose_describes():
    spec = {"data": str(ROOT / "data" / "speed.csv"), "target": "Speed", "seed": 6}
    report = fitbook.fit(spec | {"models": {"lda": {}}, "split": {"folds": 0}}, cache=False)
    assert "lies in the shaded gap" in words(report, "scatter", sample=16, shade="gap")


def test_a_sample_is_never_larger_than_its_rows():
    report = fit(plants())
    assert words(report, "scatter", sample=5000).startswith("The 128 training rows")
    assert words(report, "scatter", sample=50).startswith("A sample of 50 of the 128 ")


def test_the_commonest_mistake_is_so_in_every_panel():
    models = {
        name: {"kind": "logistic", "class_weight": {name: weight}}
        for name, weight in (("failed", 50), ("rooted", 10))
    }
    report = fit(plants(400), models)
    assert "call “rooted” rows “failed”" in words(report, "confusion", models=["failed"])
    assert "call “failed” rows “rooted”" in words(report, "confusion", models=["rooted"])
    assert "commonest" not in words(report, "confusion")


def test_a_linear_models_effect_has_its_slope_and_is_not_called_a_probability():
    frame = plants(200)
    report = fit(frame, ["linear"], features=["moisture"], split=ALL_ROWS, positive="rooted")
    table = report.table("effects")
    line = np.polyfit(frame.moisture, frame.result == "rooted", 1)
    assert list(table["mean"]) == approx(list(np.polyval(line, table.value)))
    assert "P(rooted)" not in report.chart("effects").to_json()
    assert words(report, "effects").startswith("The mean score for “rooted”")


def test_a_first_split_is_not_named_alone_in_a_tie_or_when_it_gains_nothing():
    frame = plants().assign(inches=lambda f: f.height / 2.54)
    assert "Splits on height and inches tie" in words(fit(frame, ["lda"]), "splits")
    assert "A split on height leaves the lowest" in words(fit(plants()), "splits")
    useless = pd.DataFrame({"a": list("uv") * 20, "result": list("nnnnnnyy") * 5})
    assert "No single split lowers" in words(fit(useless, split=ALL_ROWS), "splits")


def test_no_pair_differs_most_in_a_tie():
    models = {"lda": {}, "twin": {"kind": "lda"}, "knn": {"k": 1}}
    report = fit(plants(), models)
    assert "differ most" not in words(report, "disagreement")
    assert "the models disagree on 0 " not in words(report, "disagreement")


def test_only_a_model_with_probabilities_is_called_confident():
    report = fit(plants(), ["logistic", "perceptron"])
    assert "most confident" in words(report, "disagreement", models=["logistic"])
    assert "confident" not in words(report, "disagreement", models=["perceptron"])
    assert "confident" not in words(report, "disagreement")


def test_a_wider_range_is_suggested_only_where_the_score_climbs_to_an_open_edge():
    def suggests(frame, kind, **tune):
        return "wider range" in words(
            fit(frame, {kind: {"tune": tune}}, compare={"metric": "accuracy"}), "tuning"
        )

    assert suggests(diagonal(0), "tree", max_depth=[1, 2, 4])
    assert not suggests(plants(1500), "tree", max_depth=[1, 20])  # No tree is shallower.
    assert sum(suggests(noise(seed), "knn", k=[3, 5, 9]) for seed in range(20)) <= 1
