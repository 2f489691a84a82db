"""Target encoding and dates as features, from a table to predictions."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import fit, held_out, plants
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import TargetEncoder
from test_views import NEEDS, words_of

from fitbook.spec.views import VIEWS

ENCODED = {"columns": {"farm": {"encoding": "target"}}}
LAST = {"split": {"test_last": 100, "folds": 0, "group": False}}


def farms(classes=("failed", "rooted"), rows=500):
    """Sixty farms, each of which leans toward one class."""
    rng, frame = np.random.default_rng(1), plants(rows, classes)
    leaning = pd.factorize(frame.result)[0] * (60 // len(classes))
    number = np.where(
        rng.random(rows) < 0.6, leaning + rng.integers(20, size=rows), rng.integers(60, size=rows)
    )
    return frame.assign(farm=[f"farm {n}" for n in number])


@pytest.mark.parametrize("classes", [("failed", "rooted"), ("a", "b", "c")])
def test_test_rows_are_encoded_as_scikit_learn_does(classes):
    frame = farms(classes)
    frame.loc[499, "farm"] = "a new farm"
    model = fit(frame, features=["farm"], **ENCODED, **LAST).model("logistic")
    theirs = TargetEncoder().fit(frame[["farm"]][:400], frame.result[:400])
    expected = theirs.transform(frame[["farm"]][400:])
    if len(classes) == 2:
        expected = np.hstack([1 - expected, expected])
    columns = [classes.index(label) for label in model["shares"].classes]
    assert len(columns) == len(classes) - 1
    assert model[:3].transform(frame[400:]) == approx(expected[:, columns])
    scores = cross_val_score(model, frame, frame.result, cv=2, error_score="raise")
    assert scores.mean() > 1 / len(classes) + 0.1


def test_a_level_for_every_few_rows_teaches_nothing():
    """Encoded from their own classes, these farms would beat height, and test near 0.5."""
    frame = plants(1000)
    frame["farm"] = [f"farm {n}" for n in np.random.default_rng(2).integers(600, size=1000)]
    models = {
        "tree": {"max_depth": 2},
        "plain": {"kind": "tree", "max_depth": 2, "features": ["height"]},
    }
    results = fit(frame, models, **ENCODED, **LAST).results["models"]
    assert results["tree"]["test"]["auc"] == approx(results["plain"]["test"]["auc"], abs=0.03)


def test_a_row_is_never_encoded_from_its_own_group():
    """Each plot has one class and its own farm, so the farm says nothing about another plot."""
    plot = np.arange(600) // 6
    frame = plants(600).assign(plot=plot, farm=[f"farm {n}" for n in plot])
    frame["result"] = np.random.default_rng(3).choice(["failed", "rooted"], 100)[plot]
    report = fit(frame, features=["farm"], **ENCODED, split={"group": "plot", "folds": 0})
    findings = report._findings
    matrix, truth = findings.runs["logistic"].final.training_rows(findings.data)
    assert len(np.unique(matrix.round(9))) <= 5  # Each fold's overall share.
    assert np.corrcoef(matrix[:, 0], truth)[0, 1] <= 0


@pytest.mark.parametrize("classes", [("failed", "rooted"), ("a", "b", "c")])
def test_terms_and_every_view_take_an_encoded_column_and_a_date(classes):
    frame = farms(classes).assign(sown=pd.date_range("2024-01-01", periods=500))
    models = {
        "logistic": {"terms": ["farm*height", "sown"]},
        "tree": {"max_depth": 2},
        "random_forest": {"trees": 3},
        "perceptron": {"epochs": 2},
    }
    columns = ENCODED["columns"] | {"sown": {"type": "date"}}
    report = fit(frame, models, columns=columns, split={"folds": 2, "group": False})
    for show in VIEWS:
        blocks = report._blocks(show, NEEDS.get(show, {}))
        words = " ".join(words for block in blocks for words in words_of(block))
        assert words and not re.search(r"\b(nan|inf|None)\b", words), show
    terms = report.table("coefficients", models=["logistic"]).term.unique()
    assert sum("farm" in term for term in terms) == 2 * (len(classes) - 1)


def test_a_date_predicts_as_its_parts_made_by_pandas_do():
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(
        np.random.default_rng(4).integers(700, size=500), "D"
    )
    frame = plants(500).assign(sown=days.strftime("%d/%m/%Y"))
    report = fit(frame, features=["sown"], columns={"sown": {"type": "date"}}, **LAST)
    parts = pd.DataFrame(
        {"days": (days - days.min()).days, "month": days.month_name(), "day": days.day_name()}
    )
    X = pd.get_dummies(parts, drop_first=True).astype(float)
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    expected = theirs.fit(X[:400], frame.result[:400]).predict_proba(X[400:])[:, 1]
    assert list(held_out(report, "logistic").p_rooted) == approx(expected, abs=1e-6)
    typed = pd.DataFrame({"sown": days[400:]})
    assert list(report.predict(typed, "logistic").p_rooted) == approx(expected, abs=1e-6)
