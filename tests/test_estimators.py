"""Every part of a pipeline keeps scikit-learn's conventions."""

import numpy as np
import pytest
from helpers import fit, plants
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator
from test_models import EVERY_KIND

from fitbook.models.base import for_growing
from fitbook.models.discriminant import DiscriminantClassifier
from fitbook.models.encoding import Encoder
from fitbook.models.error_tree import ErrorTreeClassifier
from fitbook.models.imported import ImportedClassifier
from fitbook.models.imputer import Imputer
from fitbook.models.linear import LeastSquaresClassifier
from fitbook.models.logistic import LogisticClassifier
from fitbook.models.margins import margins
from fitbook.models.naive_bayes import NaiveBayesClassifier
from fitbook.models.perceptron import PerceptronClassifier
from fitbook.models.random_forest import ForestClassifier
from fitbook.models.target_encoding import ClassShares
from fitbook.models.tree import PrunedTreeClassifier
from fitbook.spec.models import KINDS

OWN = [
    DiscriminantClassifier(),
    DiscriminantClassifier(pooled=False),
    ErrorTreeClassifier(),
    ForestClassifier(10),
    ImportedClassifier("sklearn.tree.DecisionTreeClassifier", {"random_state": 0}),
    LeastSquaresClassifier(),
    LogisticClassifier(),
    NaiveBayesClassifier(),
    PerceptronClassifier(),
    PrunedTreeClassifier(),
    Encoder(scaling="all"),
    Imputer(),
    ClassShares(),
]
AS_REPEATS = "check_sample_weight_equivalence_on_dense_data"
CROSS_FITTED = "fit_transform is cross-fitted, and so differs from transform, as TargetEncoder's."
EXCEPTIONS = {
    ForestClassifier: {AS_REPEATS: "Repeated rows are drawn apart, as in scikit-learn's forest."},
    LogisticClassifier: {AS_REPEATS: "The check's rows are separated, so no fit is the best."},
    PerceptronClassifier: {AS_REPEATS: "The order of the updates matters, as in scikit-learn's."},
    ClassShares: {
        "check_transformer_general": CROSS_FITTED,
        "check_transformer_data_not_an_array": CROSS_FITTED,
    },
}


@pytest.mark.parametrize("estimator", OWN, ids=lambda each: type(each).__name__)
@pytest.mark.filterwarnings("ignore")
def test_an_estimator_passes_scikit_learns_checks(estimator):
    checks = check_estimator(estimator, on_skip=None, on_fail=None)
    failed = {
        each["check_name"]: each["exception"] for each in checks if each["status"] == "failed"
    }
    assert len(checks) > 30
    assert failed.keys() == EXCEPTIONS.get(type(estimator), {}).keys(), failed


def test_every_kind_is_a_pipeline_of_checked_steps_with_the_output_that_it_declares():
    report, checked = fit(plants(), EVERY_KIND), set(map(type, OWN))
    for kind in EVERY_KIND:
        model = report.model(kind)
        assert isinstance(model, Pipeline)
        assert model[-1].output_ == KINDS[kind].output
        classifier = type(model[-1].estimator_)
        assert classifier in checked or classifier.__module__.startswith("sklearn.")


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("gamma", ["auto", 0.3])
def test_an_svm_is_scored_as_libsvm_scores_it(kernel, gamma):
    rows = np.random.default_rng(0).normal(size=(1500, 4))
    svm = SVC(kernel=kernel, gamma=gamma).fit(rows, np.sin(3 * rows[:, 0]) > rows[:, 1])
    assert margins(svm, rows) == pytest.approx(svm.decision_function(rows), abs=1e-9)


def test_a_tree_on_many_levels_is_the_one_that_a_dense_matrix_gives():
    rng = np.random.default_rng(0)
    codes = rng.integers(80, size=1000)
    matrix, truth = np.eye(80)[codes], (codes % 3 == 0) ^ (rng.random(1000) < 0.2)
    assert for_growing(matrix) is not matrix
    tree = DecisionTreeClassifier(max_depth=9, random_state=0)
    ours = PrunedTreeClassifier(tree).fit(matrix, truth)
    assert (ours.predict_proba(matrix) == tree.fit(matrix, truth).predict_proba(matrix)).all()
    assert ForestClassifier(10).fit(matrix, truth).score(matrix, codes % 3 == 0) > 0.9
