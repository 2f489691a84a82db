"""A notebook runs, and prints the report's own scores."""

import json
import re
import warnings

import numpy as np
import pytest
from helpers import ROOT, fit, plants, run, write_spec
from pytest import approx

import fitbook
from fitbook.spec.models import KINDS

SMALL = {"random_forest": {"trees": 9}, "adaboost": {"rounds": 5}, "perceptron": {"epochs": 5}}
EVERY_KIND = {
    kind: SMALL.get(kind, {})
    for kind in KINDS
    if kind not in ("baseline", "sklearn", "predictions")
}
GAPPY = plants().assign(
    height=lambda f: f.height.where(f.index % 7 > 0), soil=lambda f: f.soil.where(f.index % 9 > 0)
)
HOSTILE = "\"]); raise SystemExit('ran') #\\"


def cells_of(path, kind):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == kind]


def executed(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    names = {}
    for source in cells_of(path, "code"):
        with warnings.catch_warnings(action="error"):
            exec(source, names)
    return names


def assert_same_scores(names, results):
    assert set(names["scores"].index) == set(results["models"])
    for model, found in names["scores"].iterrows():
        for metric, value in found.dropna().items():
            assert value == approx(results["models"][model]["test"][metric], abs=1e-5), model
    for model, found in names["folds"].iterrows():
        metric = "accuracy" if np.isnan(found.test_brier) else "brier"  # A fold has its own ties.
        want, slack = results["models"][model]["folds"][metric], 1e-5
        if model == "gradient_boosting":  # Rounding decides between its equally good cuts.
            slack = 0.01
        assert found[f"test_{metric}"] == approx(want, abs=slack), model


@pytest.mark.parametrize(
    "frame", [plants(), GAPPY, plants(120, ("c", "a", "b"))], ids=["clean", "gaps", "three"]
)
def test_every_kind_of_model_scores_as_in_the_report(frame, tmp_path, monkeypatch):
    report = fit(frame, EVERY_KIND, split={"folds": 2, "repeats": 1})
    path = report.write(tmp_path, "ipynb")[0]
    assert_same_scores(executed(path, monkeypatch), report.results)


def test_tuning_terms_samples_and_thresholds_reach_the_code(tmp_path, monkeypatch):
    models = {
        "knn": {"tune": {"k": [3, 9]}},
        "logistic": {"terms": ["height", "height:moisture", "soil"]},
        "few": {"kind": "lda", "sample": 30},
        "svm": {"calibrate": True},
    }
    decision = {"threshold": 0.3}
    report = fit(plants(), models, split={"folds": 2, "repeats": 1}, decision=decision)
    path = report.write(tmp_path, "ipynb")[0]
    assert_same_scores(executed(path, monkeypatch), report.results)


def test_models_that_scikit_learn_has_need_no_fitbook(tmp_path):
    models = {"logistic": {}, "knn": {}, "svm": {}, "tree": {"max_depth": 3}}
    path = fit(plants(), models).write(tmp_path, "ipynb")[0]
    assert "fitbook" not in "".join(cells_of(path, "code"))


def test_names_stay_text(tmp_path, monkeypatch):
    frame = plants(classes=(HOSTILE, "=1+1")).rename(columns={"height": HOSTILE, "noise": "part"})
    frame["soil"] = np.where(frame.soil == "clay", HOSTILE, "NA?")
    models = {"print": {"kind": "logistic", "label": HOSTILE}}
    report = fit(frame, models, title=HOSTILE, split={"folds": 2, "repeats": 1})
    path = report.write(tmp_path, "ipynb")[0]
    assert_same_scores(executed(path, monkeypatch), report.results)


def test_a_private_report_has_no_notebook(tmp_path):
    with pytest.raises(fitbook.InputError, match="private"):
        fit(plants(), private=True).write(tmp_path, "ipynb")


def test_students_get_the_prose_and_an_empty_cell_and_a_build_runs_nothing(tmp_path):
    (tmp_path / "lesson.md").write_text(
        "Some $x$ prose.\n\n```{python}\nopen('ran', 'w')\n```\n\n"
        "::: exercise\nWhy?\n\n::: answer\nZEBRA\n\n```{python}\nZEBRA = 1\n```\n:::\n:::\n"
    )
    path = write_spec(tmp_path, top='lesson = "lesson.md"')
    run("build", path, "--to", "ipynb", "--key", cwd=tmp_path)
    student = tmp_path / "reports/study/study.ipynb"
    assert cells_of(student, "code")[1:3] == ["open('ran', 'w')", ""]
    assert "Some $x$ prose." in "".join(cells_of(student, "markdown"))
    assert "ZEBRA" not in student.read_text("utf-8")
    assert "ZEBRA = 1" in cells_of(tmp_path / "reports/study-key/study-key.ipynb", "code")
    assert not list(tmp_path.rglob("ran"))


def test_students_get_no_model_that_is_an_answer(tmp_path):
    view = '```{{view}}\nshow = "{}"\nmodels = {}\n```\n'.format
    answer = view("code", '["svm"]') + view("confusion", '["qda"]')
    (tmp_path / "lesson.md").write_text(
        view("confusion", '["logistic", "knn", "svm"]')
        + f"\n::: exercise\nWhich k?\n\n::: answer\n{answer}:::\n:::\n"
    )
    models = "[models.logistic]\n[models.svm]\n[models.qda]\n[models.knn]\ntune = { k = [3, 9] }"
    path = write_spec(tmp_path, models, top='lesson = "lesson.md"')
    notebook = fitbook.fit(path).write(tmp_path, "ipynb")[0]
    fits = re.findall(r"(\w+)\.fit\(", "\n".join(cells_of(notebook, "code")))
    assert fits == ["logistic", "baseline"]
    assert "#" not in cells_of(notebook, "markdown")


@pytest.mark.shipped
def test_the_perceptron_that_the_roads_handout_writes_out_is_the_one_it_scores(
    tmp_path, monkeypatch, capsys
):
    report = fitbook.fit(ROOT / "specs" / "roads-handout.toml")
    names = executed(report.write(tmp_path, "ipynb")[0], monkeypatch)
    assert_same_scores(names, report.results)
    errors = report.results["models"]["perceptron"]["test"]["errors"]
    assert f"Test mistakes: {errors}\n" in capsys.readouterr().out
