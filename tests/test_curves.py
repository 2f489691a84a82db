"""The curves' numbers are scikit-learn's, and their charts are ordinary Altair."""

import json

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from helpers import fit, held_out, plants
from pytest import approx
from sklearn.metrics import confusion_matrix, precision_recall_curve, roc_auc_score, roc_curve
from sklearn.model_selection import cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fitbook.charts.packing import vega_lite
from fitbook.dataset.resamples import stratified_sample
from fitbook.evaluate.curves import mean_curve

MODELS = {"logistic": {}, "tree": {"max_depth": 1}}
NUMBERS = ["height", "moisture"]


@pytest.fixture(scope="module")
def report():
    decision = {"threshold": "tuned", "costs": {"false_negative": 3}}
    return fit(plants(400), MODELS, positive="rooted", decision=decision)


@pytest.fixture(scope="module")
def three_classes():
    return fit(plants(300, ("a", "b", "c")), MODELS)


@pytest.fixture(scope="module")
def tuned():
    models = {"knn": {"tune": {"k": [1, 5, 15]}}, "five": {"kind": "knn", "k": 5}}
    frame = plants(200).assign(height=lambda f: f.height + np.arange(200) * 1e-5)  # No ties.
    spec = {"split": {"test": 0, "folds": 0}, "compare": {"metric": "accuracy"}}
    return frame, fit(frame, models, features=NUMBERS, **spec)


def curves_and_rows(report, view):
    for (model, label), curve in report.table(view).groupby(["model", "class"]):
        rows = held_out(report, model)
        yield curve, rows.truth == label, rows[f"p_{label}"]


def drawn(chart):
    return vl_convert.vegalite_to_svg(chart.to_json())


@pytest.mark.parametrize(("case", "curves"), [("report", 2), ("three_classes", 6)])
def test_the_roc_table_is_scikit_learns_whole_curve(request, case, curves):
    found = list(curves_and_rows(request.getfixturevalue(case), "roc"))
    assert len(found) == curves
    for curve, truth, scores in found:
        columns = ["False positive rate", "True positive rate", "threshold"]
        want = roc_curve(truth, scores, drop_intermediate=False)
        assert approx(np.array(want)) == curve[columns].to_numpy().T


@pytest.mark.parametrize(("case", "curves"), [("report", 2), ("three_classes", 6)])
def test_the_precision_recall_table_is_scikit_learns_whole_curve(request, case, curves):
    found = list(curves_and_rows(request.getfixturevalue(case), "precision_recall"))
    assert len(found) == curves
    for curve, truth, scores in found:
        precision, recall, thresholds = precision_recall_curve(truth, scores)
        want = np.array([precision[:-1], recall[:-1], thresholds])[:, ::-1]
        assert approx(want) == curve[["Precision", "Recall", "threshold"]].to_numpy().T


def test_a_private_curves_thresholds_give_its_points_and_are_no_rows_score():
    private = fit(plants(400), positive="rooted", private=True)
    ((curve, truth, scores),) = curves_and_rows(private, "roc")
    flagged = scores.to_numpy() >= curve.threshold.to_numpy()[:, None]
    assert flagged[:, truth].mean(axis=1) == approx(curve["True positive rate"].to_numpy())
    assert np.diff(flagged.sum(axis=1)).min() >= 5
    assert not set(curve.threshold) & set(scores)


def test_a_mean_curve_has_the_mean_area():
    rng = np.random.default_rng(0)
    truth = np.arange(200) % 2
    scores = [truth * shift + rng.normal(size=200) for shift in (0.5, 2)]
    x, y = mean_curve([roc_curve(truth, each)[:2] for each in scores], steps=False)
    area = np.diff(x) @ (y[1:] + y[:-1]) / 2
    assert area == approx(np.mean([roc_auc_score(truth, each) for each in scores]), abs=0.003)


def inner_folds(report, model):
    study = report._findings
    return [(f.train, f.held_out) for f in study.job(model).inner_folds(study.data.train)]


def cross_validated(estimator, frame, folds):
    found = cross_validate(
        estimator, frame[NUMBERS], frame.result, cv=folds, return_train_score=True
    )
    return found["train_score"].mean(), found["test_score"].mean()


def test_tuning_scores_are_those_of_a_cross_validation_by_hand(tuned):
    frame, report = tuned
    table, folds = report.table("tuning"), inner_folds(report, "knn")
    assert list(table.value) == ["1", "5", "15"]
    for row in table.itertuples():
        knn = make_pipeline(StandardScaler(), KNeighborsClassifier(int(row.value)))
        assert (row.training, row.validation) == approx(cross_validated(knn, frame, folds))
    assert table.validation[table.chosen].item() == table.validation.max()


def test_a_learning_curve_is_a_cross_validation_by_hand_on_fewer_rows(tuned):
    frame, report = tuned
    table, study = report.table("learning_curve", models=["five"]), report._findings
    assert list(table.rows) == [16, 40, 80, 120, 160]
    for row in table.itertuples():
        folds = [
            (train[stratified_sample(study.data.truth[train], row.rows, study.spec.seed)], held)
            for train, held in inner_folds(report, "five")
        ]
        want = cross_validated(
            make_pipeline(StandardScaler(), KNeighborsClassifier(5)), frame, folds
        )
        assert (row.training, row.validation) == approx(want)


def test_the_legend_has_the_auc_of_the_results(report):
    svg = drawn(report.chart("roc"))
    for name in MODELS:
        assert f"AUC {report.results['models'][name]['test']['auc']:.3f}" in svg


def test_a_model_is_said_to_rank_best_only_when_tests_show_it():
    def finding(**rival):
        models = {"logistic": {}, "lda": rival}
        return fit(plants(400), models)._blocks("roc", {})[0].finding

    assert finding(features=["noise"]) == "Logistic regression ranks the rows best."
    assert finding() == ""


@pytest.mark.parametrize("view", ["roc", "precision_recall", "calibration", "gains", "net_benefit"])
def test_a_single_plot_takes_altairs_operations(report, view):
    chart = report.chart(view)
    note = alt.Chart(pd.DataFrame({"note": ["Mine"]})).mark_text().encode(text="note:N")
    assert "h333v" in drawn(chart.properties(width=333))
    assert any(each.get("bind") == "scales" for each in chart.interactive().to_dict()["params"])
    assert "role-legend" in drawn(chart.interactive())
    assert ">Mine<" in drawn(chart + note)
    assert "Precision" in drawn(chart | report.chart("threshold", models=["logistic"]))
    assert vega_lite(chart) == vega_lite(report.chart(view))


@pytest.mark.parametrize(("view", "number"), [("periods", 1), ("periods", 2), ("effects", 1)])
def test_awkward_labels_are_drawn(view, number):
    frame = plants(200, ("constructor", "b", "c")).rename(columns={"height": "a.b \\"})
    models = {"lda": {"label": "constructor"}}
    report = fit(frame.assign(day=np.arange(200)), models, split={"time": "day", "folds": 0})
    assert ">constructor" in vl_convert.vegalite_to_svg(vega_lite(report.chart(view, number)))


def test_a_chart_follows_the_users_theme(report):
    @alt.theme.register("green_axes", enable=False)
    def green_axes():
        return {"config": {"axis": {"labelColor": "#00aa11"}}}

    with alt.theme.enable("green_axes"):
        assert 'fill="#00aa11"' in drawn(report.chart("roc"))


def counts_at(report, model, threshold):
    rows = held_out(report, model)
    tn, fp, fn, tp = confusion_matrix(rows.truth == "rooted", rows.p_rooted > threshold).ravel()
    return f"{tp} true, {fp} false positives{tn} true, {fn} false negatives"


def show(page, chart):
    page.set_content(chart.to_html(inline=True, embed_options={"renderer": "svg"}))
    page.wait_for_selector("svg .role-mark", state="attached")


def test_each_slider_moves_its_own_counts_and_returns_to_the_tuned_threshold(report, page):
    used = {name: report.results["models"][name]["threshold"] for name in MODELS}
    assert used["logistic"] not in (used["tree"], round(used["logistic"], 2))
    show(page, report.chart("threshold"))
    counts = page.locator(".mark-text.role-mark text")
    at_first = [f"At {at:.3g} (in use):{counts_at(report, name, at)}" for name, at in used.items()]
    assert counts.all_text_contents() == at_first
    slider = page.get_by_label("Logistic regression: threshold")
    slider.press("ArrowRight")
    moved = round(used["logistic"] + 0.01, 2)
    first = f"At {moved}:{counts_at(report, 'logistic', moved)}"
    assert counts.all_text_contents() == [first, at_first[1]]
    slider.press("ArrowLeft")
    assert counts.all_text_contents() == at_first


def test_a_private_report_has_no_slider():
    chart = fit(plants(400), private=True).chart("threshold")
    assert not any("bind" in each for each in json.loads(vega_lite(chart))["params"])
    assert "At 0.5 (in use):" in drawn(chart)


def test_a_tooltip_names_the_curve_under_the_pointer_even_between_its_points(report, page):
    show(page, report.chart("roc"))
    plot = page.locator(".root > g > path.background").bounding_box()
    table = report.table("roc").set_index("model")[["False positive rate", "True positive rate"]]
    stump, logistic = table.loc["tree"].to_numpy(), table.loc["logistic"].to_numpy()
    for (x, y), label in [
        (0.3 * stump[0] + 0.7 * stump[1], "Decision tree"),
        (logistic[2 * len(logistic) // 3], "Logistic regression"),
    ]:
        page.mouse.move(plot["x"] + x * plot["width"], plot["y"] + (1 - y) * plot["height"] + 2)
        tooltip = page.locator("#vg-tooltip-element.visible", has_text=label)
        assert "Flags scores of at least" in tooltip.inner_text(timeout=5000)
