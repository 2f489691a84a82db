"""The maps: where their plane runs, what they draw on it, and what they say of it."""

import html
import json

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from helpers import ROOT, fit, held_out, plants
from pytest import approx
from sklearn.linear_model import LinearRegression, LogisticRegression

import fitbook
from fitbook.charts.packing import vega_lite
from fitbook.explain.gap import dividing_band
from fitbook.fitting.fitted import Fitted

NUMBERS = ["height", "moisture", "noise"]
LAST_60 = {"test_last": 60, "folds": 0}


def figure(report, show, **view):
    return report._blocks(show, view)[0]


def points_of(chart):
    datasets = json.loads(vega_lite(chart))["datasets"].values()
    return pd.DataFrame([row for rows in datasets for row in rows if row.get("truth")])


def x_scale(chart):
    return json.loads(vega_lite(chart))["layer"][0]["encoding"]["x"]["scale"]


def correlated(rows=300):
    """Twelve measurements of one size, which is larger in one class."""
    rng = np.random.default_rng(0)
    is_large = rng.random(rows) < 0.3
    sizes = (3 * is_large + rng.normal(0, 0.6, rows))[:, None] + rng.normal(0, 0.5, (rows, 12))
    return pd.DataFrame(sizes).add_prefix("size_").assign(result=np.where(is_large, "a", "b"))


@pytest.fixture(scope="module")
def report():
    return fit(plants(260), features=NUMBERS, split=LAST_60, positive="rooted")


@pytest.fixture(scope="module")
def by_scikit_learn():
    """The model, and what it is given at some heights and noises."""
    train = plants(260)[:200]
    model = LogisticRegression(C=np.inf, tol=1e-10, max_iter=1000).fit(train[NUMBERS], train.result)
    follower = LinearRegression().fit(train[["height", "noise"]], train.moisture)

    def on_plane(height, noise):
        axes = pd.DataFrame({"height": height, "noise": noise})
        return axes.assign(moisture=follower.predict(axes))[NUMBERS]

    return model, on_plane


def test_other_numbers_follow_the_axes_by_least_squares(report, by_scikit_learn):
    model, on_plane = by_scikit_learn
    grid = report.table("probability", axes=["height", "noise"])
    expected = model.predict_proba(on_plane(grid.x, grid.y))
    assert list(grid.p_rooted) == approx(
        expected[:, list(model.classes_).index("rooted")], abs=1e-4
    )


def test_a_held_value_stays_fixed(report, by_scikit_learn):
    model, _ = by_scikit_learn
    grid = report.table("boundary", axes=["height", "noise"], hold={"moisture": 33})
    rows = pd.DataFrame({"height": grid.x, "moisture": 33, "noise": grid.y})
    assert list(grid.predicted) == list(model.predict(rows))


def test_agreement_is_the_share_of_rows_predicted_as_the_map_under_them(report, by_scikit_learn):
    (model, on_plane), test = by_scikit_learn, plants(260)[200:]
    under = model.predict(on_plane(test.height, test.noise))
    share = np.mean(under == model.predict(test[NUMBERS]))
    drawn = figure(report, "boundary", axes=["height", "noise"])
    assert share < 1
    assert drawn.data.agreement.iloc[0] == approx(share)
    assert f"agrees with {share:.0%} of" in drawn.caption


def test_correlated_measurements_have_a_boundary():
    table = fit(correlated(), ["lda", "naive_bayes"]).table("boundary")
    assert list(table.groupby("model").predicted.nunique()) == [2, 2]
    assert table.agreement.min() > 0.95


def test_a_leading_category_splits_the_panels():
    spec = {"data": str(ROOT / "data" / "titanic.csv"), "target": "Survived"}
    spec |= {"features": ["Pclass", "Sex", "Age", "Fare"], "split": {"folds": 0}}
    titanic = fitbook.fit(spec | {"models": {"logistic": {}}}, cache=False)
    assert set(titanic.table("boundary").panel) == {"female", "male"}
    assert "panel" not in titanic.table("boundary", hold={"Sex": "male"})


def test_many_weak_features_are_shown_on_their_discriminant():
    values = np.random.default_rng(0).normal(size=(500, 20))
    frame = pd.DataFrame(values).add_prefix("x").assign(result=values.sum(axis=1) > 0)
    weak = fit(frame, ["lda"])
    drawn = figure(weak, "boundary")
    assert "The discriminant is a weighted sum" in drawn.caption
    assert drawn.data.agreement.iloc[0] > 0.95
    assert "poor guide" in figure(weak, "boundary", axes=["x0", "x1"]).caption


def test_a_map_of_one_colour_says_so(report):
    drawn = figure(report, "boundary", axes=["noise"], hold={"height": 5})
    assert "no boundary for Logistic regression" in drawn.caption


def test_points_carry_their_rows_own_prediction(report):
    points, rows = points_of(report.chart("probability")), held_out(report, "logistic")
    assert list(points.row) == list(rows.row.astype(str))
    assert list(points.predicted) == list(rows.predicted)
    assert list(points.probability) == approx(list(rows.p_rooted), abs=1e-4)


def test_each_mistake_is_ringed(report):
    chart, rows = report.chart("boundary", axes=["height", "noise"]), held_out(report, "logistic")
    scene = vl_convert.vegalite_to_scenegraph(vega_lite(chart))["scenegraph"]
    rings = [mark for mark in scene["items"][0]["items"] if mark["role"] == "mark"][-1]["items"]
    low, high = x_scale(chart)["domain"]
    heights = [low + (high - low) * ring["x"] / chart.width for ring in rings]
    wrong = rows.row[rows.truth != rows.predicted]
    assert rings
    assert heights == approx(list(plants(260).height[wrong - 1]), abs=0.01)


def test_an_outlier_is_marked_at_the_edge_and_keeps_its_value():
    frame = plants()
    frame.loc[0, "height"] = 5000
    far = fit(frame, ["naive_bayes"], split=LAST_60)
    chart = far.chart("scatter", axes=["height", "moisture"])
    (outlier,) = points_of(chart).dropna().itertuples()
    assert (outlier.row, outlier.x_value, outlier.beyond) == ("1", "5000", 0)
    assert outlier.x == approx(x_scale(chart)["domain"][1], abs=0.01)
    assert outlier.x < 40
    assert far.table("scatter", axes=["height", "moisture"]).x.max() == 5000


def test_a_rare_class_is_drawn_whole():
    frame = plants(4000).assign(result=np.where(np.arange(4000) % 200, "common", "rare"))
    rare = fit(frame, ["naive_bayes"], split={"test_last": 2000, "folds": 0})
    points = points_of(rare.chart("boundary"))
    assert len(points) < 500
    assert sum(points.truth == "rare") == 10


def test_limits_and_a_log_scale_set_the_axis_and_the_grid(report):
    view = {"axes": ["height", "noise"], "limits": {"height": [1, 1000]}, "log": ["height"]}
    assert x_scale(report.chart("boundary", **view)) == {
        "type": "log", "domain": [1, 1000], "nice": False
    }  # fmt: skip
    steps = report.table("boundary", **view).x.unique()
    assert list(steps) == approx(list(np.geomspace(1, 1000, len(steps))))


@pytest.mark.parametrize(
    ("view", "said"),
    [
        ({"limits": {"height": [0, 1]}}, "not on an axis"),
        ({"axes": ["height"], "limits": {"height": [2, 1]}}, "lower first"),
        ({"axes": ["height"], "limits": {"height": [0, 9]}, "log": ["height"]}, "above 0"),
        ({"axes": ["soil"], "log": ["soil"]}, "is a category"),
    ],
)
def test_a_scale_that_cannot_be_drawn_is_refused(view, said):
    with pytest.raises(fitbook.InputError, match=said):
        fit(plants()).chart("scatter", **view)


def test_the_scatter_table_has_no_jitter():
    table = fit(plants(), split=LAST_60).table("scatter", axes=["height", "soil"])
    assert list(table.x) == list(plants().height[:100])
    assert list(table.y) == list(plants().soil[:100])


def test_the_gap_holds_every_dividing_line():
    points = np.array([[0, 0.2], [1, 0.2], [0, 0.6], [1, 0.6]])
    outline = dividing_band(points, np.array([False, False, True, True]))
    inside = outline[(outline[:, 0] > 0) & (outline[:, 0] < 1), 1]
    assert (inside.min(), inside.max()) == approx((0.2, 0.6), abs=0.01)
    assert dividing_band(points, np.array([True, False, False, True])) is None


def test_of_many_models_the_leaders_are_shown():
    many = fit(plants(), {f"t{n}": {"kind": "tree", "max_depth": n} for n in range(1, 9)})
    drawn = figure(many, "boundary")
    assert drawn.data.model.nunique() == 6
    brier = {n: many.results["models"][f"t{n}"]["test"]["brier"] for n in range(1, 9)}
    assert f"t{min(brier, key=brier.get)}" in set(drawn.data.model)
    assert "The 6 leading models are shown" in drawn.caption


def drawn_marks(item, kind):
    """The items of each mark of this kind in a scenegraph, outside its axes and legends."""
    if item.get("role") == "mark" and item["marktype"] == kind:
        return [item["items"]]
    return [mark for child in item.get("items", []) for mark in drawn_marks(child, kind)]


def test_each_panel_has_only_its_own_border_picture_and_points():
    stumps = {name: {"kind": "tree", "max_depth": 1} for name in ("a", "b", "c")}
    chart = fit(plants(), stumps, split=LAST_60).chart("probability", axes=["height", "noise"])
    scene = vl_convert.vegalite_to_scenegraph(vega_lite(chart))["scenegraph"]
    assert list(map(len, drawn_marks(scene, "line"))) == [2, 2, 2]
    assert list(map(len, drawn_marks(scene, "image"))) == [1, 1, 1]
    assert list(map(len, drawn_marks(scene, "symbol"))).count(60) == 3


@pytest.mark.parametrize("view", [{}, {"axes": ["height", "noise"], "limits": {"noise": [0, 1]}}])
def test_both_maps_share_their_predictions(view, monkeypatch):
    both = fit(plants(), ["logistic", "tree"])
    both.chart("boundary", **view)
    monkeypatch.delattr(Fitted, "scores")
    assert both.table("probability", **view).model.nunique() == 2


def test_maps_of_different_models_can_be_put_together():
    three = fit(plants(), ["logistic", "lda", "tree"])
    one, other = (three.chart("boundary", models=["lda", name]) for name in ("logistic", "tree"))
    svg = vl_convert.vegalite_to_svg((one & other).to_dict(validate=True))
    assert "Logistic regression" in svg
    assert "Decision tree" in svg


@pytest.mark.parametrize("label", ["height\\", "C:\\users\\x", 'a \\" b'])
def test_a_label_with_a_backslash_does_not_break_the_tooltip(label):
    chart = fit(plants(), columns={"height": {"label": label}}).chart("scatter")
    svg = vl_convert.vegalite_to_svg(vega_lite(chart))
    assert label in html.unescape(svg).replace("\u2060", "")


@pytest.mark.parametrize("axes", [["height", "moisture"], ["height", "soil"]])
def test_a_map_is_ordinary_altair(axes):
    chart = fit(plants()).chart("boundary", axes=axes)
    rule = alt.Chart(pd.DataFrame({"x": [22]})).mark_rule().encode(x="x:Q")
    for changed in (chart.properties(width=300), chart.interactive(), chart + rule, chart | chart):
        assert "<image" in vl_convert.vegalite_to_svg(changed.to_dict(validate=True))


@pytest.mark.parametrize("show", ["boundary", "probability"])
def test_a_private_map_has_no_points_and_no_trace_of_the_extreme_row(show):
    charts = []
    for extreme in (90, 7654):
        frame = plants()
        frame.loc[0, "height"] = extreme
        private = fit(frame, ["tree"], private=True, split=LAST_60)
        charts.append(private.chart(show, axes=["height", "moisture"]))
    assert x_scale(charts[0]) == x_scale(charts[1])
    assert points_of(charts[1]).empty
