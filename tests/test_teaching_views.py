"""Figures that explain a method, the slider and the slides."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, enliven, fit, plants, run, write_spec
from pytest import approx
from scipy.special import expit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import fitbook

ALL_ROWS = {"split": {"test": 0, "folds": 0}}
PLANE = ["height", "moisture"]
IRIS = pd.read_csv(ROOT / "data" / "iris.csv")
LESSON = """\
## Knobs

```{view}
show = "boundary"
models = ["knn"]
slider = { k = [1, 5, 25] }
```

::: exercise
Why?

::: answer
ZEBRA
:::
:::
"""


def guides(report, **settings):
    table = report.chart("boundary", axes=PLANE, **settings).data
    return [each[["x", "y"]].to_numpy() for _, each in table.groupby("guide")]


def test_a_curve_is_the_fitted_formula_and_a_line_leaves_zero_to_one():
    report = fit(plants(), ["logistic", "linear"], features=["height"], positive="rooted")
    curves = dict(list(report.table("curve").groupby("model")))
    intercept, slope = (c["estimate"] for c in report.results["models"]["logistic"]["coefficients"])
    logistic = curves["logistic"]
    assert logistic.probability.to_numpy() == approx(expit(intercept + slope * logistic.x))
    assert curves["linear"].probability.min() < 0
    assert "Linear regression, cannot be" in report._blocks("curve", {})[0].caption


def test_lda_has_the_parameters_that_mass_prints_for_iris():
    found = fit(IRIS, ["lda"], target="Species", **ALL_ROWS).results["models"]["lda"]["parameters"]
    first = found["discriminants"]["LD1"]
    assert np.abs(list(first.values())) == approx([0.8293776, 1.5344731, 2.2012117, 2.8104603])
    assert found["priors"]["setosa"] == approx(1 / 3)
    assert found["means"]["setosa"]["Sepal.Length"] == approx(5.006)


def test_naive_bayes_has_the_spreads_that_e1071_prints_for_iris():
    report = fit(IRIS, ["naive_bayes"], target="Species", **ALL_ROWS)
    spreads = report.results["models"]["naive_bayes"]["parameters"]["sds"]
    assert [each["Sepal.Length"] for each in spreads.values()] == approx(
        [0.3524897, 0.5161711, 0.6358796]
    )


def test_margins_lie_where_an_svm_scores_one():
    frame = plants()
    report = fit(frame, {"svm": {"kernel": "linear"}}, features=PLANE, **ALL_ROWS)
    theirs = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    theirs.fit(frame[PLANE].to_numpy(), frame.result)
    lines = guides(report, margins=True)
    assert len(lines) == 2
    for line in lines:
        assert np.abs(theirs.decision_function(line)) == approx(1, abs=0.02)
    found = report.results["models"]["svm"]["parameters"]
    assert found["support_vectors"] == approx(len(theirs[-1].support_), abs=1)


def test_an_ellipse_holds_95_percent_of_its_class_normal():
    frame = plants()
    report = fit(frame, ["qda"], features=PLANE, **ALL_ROWS)
    outlines = sorted(guides(report, ellipses=True), key=lambda each: each[:, 0].mean())
    for outline, (_, rows) in zip(outlines, frame.groupby("result"), strict=True):
        offsets = outline - rows[PLANE].mean().to_numpy()
        distances = (offsets @ np.linalg.inv(rows[PLANE].cov()) * offsets).sum(axis=1)
        assert distances == approx(5.991, abs=0.03)  # The 95% point of chi-square on 2 df.


def test_the_bootstrap_comes_near_the_formula():
    report = fit(plants(600), features=["moisture"], **ALL_ROWS)
    formula = report.results["models"]["logistic"]["coefficients"][1]
    values = report.table("bootstrap", 2, resamples=200).estimate
    assert len(values) == 200
    assert values.std() == approx(formula["std_error"], rel=0.2)
    assert values.mean() == approx(formula["estimate"], abs=formula["std_error"] / 3)


def test_boxes_have_each_class_quartiles():
    table = fit(IRIS, ["lda"], target="Species", **ALL_ROWS).table(
        "distribution", features=["Sepal.Length"]
    )
    assert list(table["median"]) == approx([5.0, 5.9, 6.5])


def test_the_last_step_of_training_is_the_model_itself():
    models = {"random_forest": {"trees": 15}, "gradient_boosting": {}}
    report = fit(plants(), models)
    for name, steps in report.table("training").groupby("model"):
        assert steps.test.iloc[-1] == approx(report.results["models"][name]["test"]["error"])


def test_a_slider_refits_at_each_value():
    frame = plants()
    report = fit(frame, ["knn"], features=PLANE, split={"test_last": 40, "folds": 0})
    errors = report.table("boundary", slider={"k": [1, 25]}).groupby("setting").first()
    for k in (1, 25):
        theirs = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        theirs.fit(frame[PLANE][:120], frame.result[:120])
        wrong = theirs.predict(frame[PLANE]) != frame.result
        assert errors.training_error[str(k)] == approx(wrong[:120].mean())
        assert errors.test_error[str(k)] == approx(wrong[120:].mean())


@pytest.mark.parametrize(
    ("slider", "words"), [({"kk": [1, 2]}, "kk"), ({"k": [0, 2]}, "slider"), ({"k": [1]}, "2")]
)
def test_a_bad_slider_is_refused(slider, words):
    with pytest.raises(fitbook.InputError, match=words):
        fit(plants(), ["knn"]).chart("boundary", slider=slider)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("knobs")
    (folder / "lesson.md").write_text(LESSON)
    top = 'lesson = "lesson.md"\nformats = ["html", "slides", "ipynb"]'
    run("site", write_spec(folder, "[models.knn]\n[split]\nfolds = 0", top=top), cwd=folder)
    return folder / "site"


def test_the_slider_changes_the_map_and_its_errors_offline(site, page):
    page.goto(next(site.rglob("study.html")).as_uri())
    enliven(page)
    chart = page.locator(".chart")
    picture = chart.locator("image:visible")
    before = picture.get_attribute("href")
    assert "k = 1 · training error 0.0%" in chart.text_content()
    chart.locator("input").press("End")
    page.wait_for_function("document.querySelector('.chart').textContent.includes('k = 25 ·')")
    assert picture.get_attribute("href") != before


def test_slides_are_one_offline_file_without_answers(site, page):
    (path,) = site.rglob("study-slides.html")
    assert "ZEBRA" not in path.read_text("utf-8")
    page.goto(path.as_uri())
    assert page.locator("section.slide:has(.frame svg)").count() == 1
    assert page.locator("section.slide:has-text('Why?'):not(:has(.frame))").count() == 1


def test_the_site_links_to_the_slides_and_the_notebook(site):
    index = (site / "index.html").read_text("utf-8")
    for name in ("study-slides.html", "study.ipynb", "study-data.csv"):
        assert next(site.rglob(name)).relative_to(site).as_posix() in index
