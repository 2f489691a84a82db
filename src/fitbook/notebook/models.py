"""A fitted model as the plainest scikit-learn that gives its predictions."""

import itertools
import keyword
import re
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline

from fitbook.arrays import Array
from fitbook.evaluate.study import remembered
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.study import FittedStudy
from fitbook.models.decision import Decider
from fitbook.models.target_encoding import ClassShares
from fitbook.notebook.preparation import preparations
from fitbook.notebook.source import Source
from fitbook.notebook.table import feature_table
from fitbook.spec import models as kinds

TOLERANCE = 1e-5
TAKEN = re.compile(  # By the notebook's own cells, or by Python.
    r"(data|train|test|models|scores|folds|classes|features|np|pd|alt|metrics|score_of|splits"
    r"|sample_rows|range|len|hasattr|dict|print)$|make_|[xy]_t|model_\d|cross_|get_"
)


def variable(study: FittedStudy, name: str) -> str:
    """The model's own name, if Python and the notebook allow."""
    is_free = re.fullmatch(r"[a-z][a-z0-9_]*", name) and not keyword.iskeyword(name)
    if is_free and not TAKEN.match(name):
        return name
    return f"model_{list(study.spec.models).index(name) + 1}"


def class_order(study: FittedStudy) -> list[int]:
    """The classes as a notebook numbers them: the fits' own order, by which ties are broken."""
    return list(study.runs[study.baseline].final.decider.order)


@remembered
def model_source(study: FittedStudy, name: str) -> str:
    fitted, source, own = study.runs[name].final, Source(), variable(study, name)
    lines = [f"{own} = {source.of(plainest(study, fitted))}"]
    if chosen := study.runs[name].chosen:
        tuned = {**chosen.settings, "threshold": chosen.threshold}
        tuned = {key: value for key, value in tuned.items() if value is not None}
        lines.insert(0, f"# Cross-validation within the training rows chose {tuned!a}.")
    if len(fitted.train) < len(study.data.train):
        rows = np.searchsorted(study.data.train, fitted.train).tolist()
        lines += [
            f"sample_rows = {source.of(rows)}",
            f"{own}.fit(X_train.iloc[sample_rows], y_train.iloc[sample_rows])",
        ]
    else:
        lines.append(f"{own}.fit(X_train, y_train)")
    return f"{source.imports()}\n\n" + "\n".join(lines)


def plainest(study: FittedStudy, fitted: Fitted) -> Any:
    """Each candidate is fitted, until one agrees with the report. The last is the report's own."""
    data, numbers = study.data, np.argsort(class_order(study))
    table, truth = feature_table(data), numbers[data.truth]
    rows = np.concatenate([data.test[:2000], data.train[:500]])
    scores = fitted.scores(data.values[rows])
    wanted = numbers[fitted.decider.decide(scores)], scores[:, class_order(study)]
    *plain, own = _candidates(study, fitted)
    for candidate in plain:
        try:
            with warnings.catch_warnings(action="error"):
                model = clone(candidate).fit(table.iloc[fitted.train], truth[fitted.train])
                if _agrees(model, table.iloc[rows], *wanted):
                    return candidate
        except (ValueError, TypeError, np.linalg.LinAlgError, Warning):
            continue
    return own


def _agrees(model: Any, rows: Any, predicted: Array, scores: Array) -> bool:
    if (model.predict(rows) != predicted).any():
        return False
    return not hasattr(model, "predict_proba") or np.allclose(
        model.predict_proba(rows), scores, atol=TOLERANCE, rtol=0
    )


def _candidates(study: FittedStudy, fitted: Fitted) -> Iterator[Any]:
    data, numbers = study.data, np.argsort(class_order(study))
    steps = list(preparations(data, fitted))
    stock, own = _classifiers(study, fitted)
    for classifier, preparation in itertools.product([*stock, own], steps):
        for step in preparation:
            if isinstance(step, ClassShares):
                step.classes = [int(numbers[k]) for k in fitted.decider.order[1:]]
        yield make_pipeline(*preparation, classifier) if preparation else classifier


def _classifiers(study: FittedStudy, fitted: Fitted) -> tuple[list[Any], Any]:
    """Those that may do, with scikit-learn's first, and the report's own."""
    decider, numbers = fitted.decider, np.argsort(class_order(study)).tolist()
    weights = decider.class_weight
    if isinstance(weights, dict):
        weights = {numbers[k]: weight for k, weight in weights.items()}
    order, estimator = [numbers[k] for k in decider.order], clone(decider.estimator)
    if isinstance(fitted.settings, kinds.Imported):
        estimator = estimator.construct()
    own = Decider(estimator, order, decider.threshold, weights, decider.calibrator)
    found = []
    for each in [*_stock(fitted.settings, estimator, len(order)), clone(estimator)]:
        if weights and "class_weight" in each.get_params():
            each.set_params(class_weight=weights)
        if decider.threshold not in (None, 0, 0.5) and hasattr(each, "predict_proba"):
            each = FixedThresholdClassifier(each, threshold=decider.threshold)
        found.append(each)
    return [] if decider.calibrator else found, own


def _stock(settings: kinds.Model, own: Any, classes: int) -> list[Any]:
    """scikit-learn's like of one of fitbook's own estimators."""
    match settings:
        case kinds.Logistic(penalty="none"):
            return [LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)]
        case kinds.Linear():
            return [RidgeClassifier(alpha=0)]
        case kinds.SupportVectors() if classes > 2:
            return [clone(own).set_params(break_ties=True)]
        case kinds.Tree():
            return [clone(own.tree)]
        case kinds.LinearDiscriminant():
            return [LinearDiscriminantAnalysis()]
        case kinds.QuadraticDiscriminant():
            return [QuadraticDiscriminantAnalysis()]
    return []
