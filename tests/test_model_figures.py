"""The figures of mistakes, importance, coefficients, deviance, trees and folds."""

import json
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from helpers import ROOT, TITANIC, fit, held_out, plants, reference
from pytest import approx
from sklearn import metrics

from fitbook.charts.packing import vega_lite
from fitbook.charts.theme import PAGE_WIDTH
from fitbook.render.assets import FONTS

CASES = ROOT / "tests" / "cases"
SHIP = reference("titanic")


def drawn(chart):
    vl_convert.register_font_directory(str(FONTS))
    return ElementTree.fromstring(vl_convert.vegalite_to_svg(vega_lite(chart)))


def texts(element):
    return [" ".join(each.itertext()) for each in element.findall(".//{*}text")]


def plotted(chart):
    """The chart's largest table."""
    return pd.DataFrame(max(json.loads(vega_lite(chart))["datasets"].values(), key=len))


@pytest.fixture(scope="module")
def ship():
    """The fit in titanic.json."""
    columns = {
        "Age": {"missing": {"value": SHIP["data"]["age_fill"]}},
        "Embarked": {"missing": "drop_rows"},
    }
    spec = {"data": str(TITANIC), "target": "Survived", "features": SHIP["features"]}
    return fit(None, columns=columns, split={"test_last": 89, "folds": 0}, **spec)


@pytest.fixture(scope="module")
def garden():
    split = {"folds": 3, "repeats": 2}
    return fit(plants(), ["logistic", "tree"], split=split, compare={"metric": "brier"})


def test_each_folds_score_is_scikit_learns(garden):
    rows = garden.predictions.query("part == 'fold'")
    expected = {
        (model, fold): metrics.brier_score_loss(each.truth == "rooted", each.p_rooted)
        for (model, fold), each in rows.groupby(["model", "fold"], observed=True)
        if model != "baseline"
    }
    assert len(expected) == 12
    assert garden.table("folds").set_index(["model", "fold"]).brier.to_dict() == approx(expected)
    assert sorted(plotted(garden.chart("folds")).score) == approx(sorted(expected.values()))


def test_the_odds_ratios_are_rs(ship):
    estimates = pd.DataFrame(SHIP["logistic"]["coefficients"]).set_index("term").estimate[1:]
    wald = pd.DataFrame(SHIP["logistic"]["intervals"]["wald"]).set_index("term")[1:]
    logs = np.column_stack([estimates, wald.lower, wald.upper])
    table = ship.table("coefficients").set_index("term")
    ratios = table[["odds_ratio", "odds_ratio_low", "odds_ratio_high"]]
    assert ratios.loc[estimates.index].to_numpy() == approx(np.exp(logs), rel=1e-4)
    assert ratios.loc["(Intercept)"].isna().all()
    dots = plotted(ship.chart("coefficients")).set_index("row")[["value", "low", "high"]]
    assert list(dots.loc["Sex: male"]) == approx(np.exp(logs[1]), rel=1e-4)
    assert list(dots.loc["Age, per\u00a010"]) == approx(np.exp(10 * logs[2]), rel=1e-4)


@pytest.mark.parametrize("factor", [1e-9, 1e6])
def test_an_odds_ratio_reads_the_same_in_any_unit(factor):
    plain, scaled = (
        fit(plants().assign(height=plants().height * each), features=["height"])
        for each in (1, factor)
    )
    cells, expected = (each._blocks("coefficients", {})[0].rows[1] for each in (scaled, plain))
    assert cells[-3] == "< 0.001"
    assert cells[-2].split("\nper ")[0] == expected[-2]
    assert cells[-1] == expected[-1]
    assert scaled.table("coefficients").unit[1] == approx(factor)


def test_no_odds_ratio_is_a_finding_in_noise():
    frames = [plants(200, seed=seed).drop(columns=["height", "moisture"]) for seed in range(20)]
    captions = [fit(frame)._blocks("coefficients", {})[-1].caption for frame in frames]
    assert sum("times the odds" in caption for caption in captions) <= 2
    assert "times the odds" in fit(plants())._blocks("coefficients", {})[-1].caption


def test_a_shortened_table_and_figure_keep_the_real_predictor():
    frame = pd.read_csv(CASES / "withheld-fill-table" / "d.csv")
    # Left alone, course is taken for an identifier, and the table is short.
    asked = {"features": ["course", "resit"], "columns": {"course": {"type": "category"}}}
    report = fit(frame, target="late", split={"group": False, "folds": 0}, **asked)
    table, *_, figure = report._blocks("coefficients", {})
    assert len(table.rows) <= 20 < len(report.table("coefficients"))
    assert sum(row[1] == "not finite" for row in table.rows) == 3
    assert "resit: Yes" in [row[0] for row in table.rows]
    assert "resit: Yes" in texts(drawn(figure.chart))
    assert "a term that has none is tested alone" in table.caption


def test_the_deviance_bars_are_rs(ship):
    bars = plotted(ship.chart("deviance")).groupby("kind").value
    added, dropped = (pd.DataFrame(SHIP["logistic"][key]) for key in ("deviance_table", "type2"))
    assert list(bars.get_group("Added in order")) == approx(list(added.deviance[1:]), abs=1e-4)
    assert list(bars.get_group("Dropped last")) == approx(list(dropped.lrt), abs=1e-4)


def test_the_confusion_cells_are_scikit_learns(garden):
    rows, cells = held_out(garden, "tree"), garden.table("confusion").query("model == 'tree'")
    pair = rows.truth, rows.predicted
    assert list(cells.rows) == list(metrics.confusion_matrix(*pair).ravel())
    assert list(cells.share) == approx(metrics.confusion_matrix(*pair, normalize="true").ravel())


def test_classes_that_begin_alike_are_told_apart_on_both_axes():
    case = CASES / "shared-prefix-classes"
    report = fit(pd.read_csv(case / "d.csv"), ["lda", "knn"], target="topic")
    topics = sorted({name.split()[3] for name in report.table("confusion").truth})
    svg = drawn(report.chart("confusion"))
    axes = [texts(g) for g in svg.findall(".//{*}g") if "role-axis-label" in g.get("class", "")]
    assert len(topics) == 12
    assert axes == [topics] * 4
    assert "Truth: Customer complaint about ___ (escalated)" in texts(svg)
    assert float(svg.get("width")) <= PAGE_WIDTH


def test_many_large_heatmaps_leave_the_contenders_in_the_main_figure():
    models = {f"depth{n}": {"kind": "tree", "max_depth": n} for n in (1, 2, 3, 4)} | {"lda": {}}
    report = fit(plants(500, [f"variety{n}" for n in range(10)]), models)
    main, *others = report._blocks("confusion", {})
    assert not main.is_detail
    assert [each.is_detail for each in others] == [True]
    assert "LDA" in texts(drawn(main.chart))
    assert main.chart.data.model.nunique() + others[0].chart.data.model.nunique() == 5
    assert set(report.table("confusion").model) == set(models)


def test_importance_draws_every_model_with_its_interval(garden):
    table, dots = garden.table("importance"), plotted(garden.chart("importance"))
    assert dots.row[0] == "height"
    assert dots.groupby("row").model.nunique().eq(2).all()
    for column in ("low", "high"):
        assert sorted(dots[column]) == approx(sorted(table[column]))


@pytest.mark.parametrize("depth", [3, 8])
def test_a_tree_keeps_its_thresholds_and_its_depth_within_a_page(depth):
    name = "the height of the seedling above the soil on the tenth day"
    frame = plants(900, list("abcd")).rename(columns={"height": name}).drop(columns="soil")
    report = fit(frame, {"tree": {"max_depth": 10, "min_leaf": 1}})
    figure = report._blocks("tree", {"depth": depth})[0]
    svg, spec = drawn(figure.chart), json.loads(vega_lite(figure.chart))
    boxes = next(pd.DataFrame(rows) for rows in spec["datasets"].values() if "rule" in rows[0])
    assert boxes.depth.max() == depth
    assert set(boxes.rule) <= set(texts(svg))
    assert float(svg.get("width")) <= PAGE_WIDTH
    assert float(svg.get("height")) <= 900
    assert "(+) marks where it stops" in figure.caption


@pytest.mark.parametrize(
    "show",
    ["importance", "coefficients", "deviance", "tree", "splits", "subgroups", "drift", "folds"],
)
def test_a_figure_is_an_ordinary_altair_chart(garden, show):
    chart = garden.chart(show, **({"by": "soil"} if show == "subgroups" else {}))
    assert 600 < float(drawn(chart).get("width")) <= PAGE_WIDTH
    rule = alt.Chart(pd.DataFrame({"at": [1]})).mark_rule().encode(x="at:Q")
    changed = (chart.properties(width=300) + rule).interactive() | chart
    changed.to_dict(validate=True)
    assert set(texts(drawn(changed))) & set(texts(drawn(chart)))
