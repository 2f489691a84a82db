"""fitbook's own scikit-learn estimators, for where scikit-learn has none that gives R's numbers."""

from fitbook.models.calibrator import Calibrator
from fitbook.models.decision import Decider
from fitbook.models.discriminant import DiscriminantClassifier
from fitbook.models.encoding import Encoder
from fitbook.models.error_tree import ErrorTreeClassifier
from fitbook.models.imputer import Imputer
from fitbook.models.linear import LeastSquaresClassifier
from fitbook.models.logistic import LogisticClassifier
from fitbook.models.naive_bayes import NaiveBayesClassifier
from fitbook.models.perceptron import PerceptronClassifier
from fitbook.models.random_forest import ForestClassifier
from fitbook.models.target_encoding import ClassShares
from fitbook.models.tree import PrunedTreeClassifier

__all__ = [
    "Calibrator", "ClassShares", "Decider", "DiscriminantClassifier", "Encoder",
    "ErrorTreeClassifier", "ForestClassifier", "Imputer", "LeastSquaresClassifier",
    "LogisticClassifier", "NaiveBayesClassifier", "PerceptronClassifier", "PrunedTreeClassifier",
]  # fmt: skip
