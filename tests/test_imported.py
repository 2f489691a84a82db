"""Classifiers from other libraries. The boosting libraries' habits are imitated here."""

import warnings

import numpy as np
import pytest
from helpers import fit, held_out, plants
from sklearn.naive_bayes import GaussianNB

import fitbook


class LooseClassifier:
    """Takes any keyword, logs to standard output and has no scikit-learn parent."""

    def __init__(self, max_depth=3, fault=None, **kwargs):
        self.fault, self.kwargs = fault, kwargs

    def fit(self, X, y):
        print("[Info] Fitting")
        if unknown := sorted(self.kwargs.keys() - {"eta"}):
            warnings.warn(f"Parameters: {unknown} are not used.", stacklevel=1)
        self.inner = GaussianNB().fit(X, y)

    def predict(self, X):
        return self.inner.predict(X)

    def predict_proba(self, X):
        if self.fault == "raises":
            raise RuntimeError("out of range")
        return self.inner.predict_proba(X) * 4 - 1.5 if self.fault else self.inner.predict_proba(X)


def loose(**params):
    model = {"estimator": f"{__name__}.LooseClassifier", "params": params}
    spec = {"target": "result", "models": {"sklearn": model}}
    return fitbook.fit(fitbook.load(spec, plants(), allow=[__name__]), cache=False)


def test_a_class_with_the_interface_fits_quietly(capfd):
    assert loose(eta=0.1).results["models"]["sklearn"]["test"]["accuracy"] > 0.7
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    ("params", "said"),
    [
        ({"max_dept": 2}, 'Did you mean "max_depth"'),
        ({"colour": 2}, "makes no use of the setting colour"),
        ({"fault": "raises"}, '"sklearn" failed to predict: out of range'),
        ({"fault": "logits"}, "not probabilities"),
    ],
)
def test_a_fault_is_named(params, said):
    with pytest.raises(fitbook.FitbookError, match=said):
        loose(**params)


@pytest.mark.parametrize("classes", [("a", "b"), ("a", "b", "c")], ids=len)
@pytest.mark.parametrize(
    ("estimator", "params"),
    [
        ("linear_model.LogisticRegression", lambda n: {"class_weight": {"a": 1e6}}),
        ("naive_bayes.GaussianNB", lambda n: {"priors": [1.0] + [0.0] * (n - 1)}),
        ("dummy.DummyClassifier", lambda n: {"strategy": "constant", "constant": "a"}),
    ],
)
def test_a_setting_for_one_class_reaches_that_class(estimator, params, classes):
    frame = plants(classes=classes).sort_values("result", ascending=False)
    model = {"estimator": f"sklearn.{estimator}", "params": params(len(classes))}
    own = {"positive": "a"} if len(classes) == 2 else {}
    with np.errstate(divide="ignore"):
        report = fit(frame, {"sklearn": model}, **own)
    assert (held_out(report, "sklearn").predicted == "a").mean() > 0.9
