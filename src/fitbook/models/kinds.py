"""The pipeline for each kind of model. A kind's library is imported only when it is used."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.models.decision import Decider
from fitbook.models.encoding import Encoder, Scaling
from fitbook.models.imputer import Imputer
from fitbook.spec import models as kinds

ROWS_WORTH_THREADS = 20_000  # On fewer, OpenMP's threads wait longer than they work.
KERNELS = {"radial": "rbf", "linear": "linear", "polynomial": "poly"}


@dataclass(frozen=True)
class Input:
    """A column as the encoder or the classifier gets it."""

    feature: int  # Its index in the data set.
    role: Literal["number", "category", "gap_flag", "class_share"]
    of_class: int | None = None  # For a class's share.


@dataclass(frozen=True)
class Recipe:
    """What a kind needs to know of the data, besides its own settings."""

    name: str
    data: Dataset
    truth: Array  # Of the training rows.
    seed: int
    threads: int

    @cached_property
    def present(self) -> list[int]:
        """The classes of the training rows, in the order that the estimator numbers them."""
        found = pd.unique(self.truth).tolist()
        positive = self.data.positive
        return [1 - positive, positive] if positive is not None and len(found) == 2 else found

    @cached_property
    def order(self) -> list[int]:
        """Every class. The order of appearance owes nothing to the labels' names."""
        if self.data.positive is not None:
            return [1 - self.data.positive, self.data.positive]
        return list(dict.fromkeys([*self.present, *range(len(self.data.labels))]))

    @cached_property
    def inputs(self) -> list[Input]:
        inputs, encoded_classes = [], self.order[1:]
        for index in self.data.inputs[self.name]:
            feature = self.data.features[index]
            if feature.is_target_encoded:
                inputs += [Input(index, "class_share", k) for k in encoded_classes]
            else:
                inputs.append(Input(index, "category" if feature.levels else "number"))
            if feature.flag_missing:
                inputs.append(Input(index, "gap_flag"))
        return inputs

    @cached_property
    def categories(self) -> list[int]:
        return [column for column, each in enumerate(self.inputs) if each.role == "category"]


Steps = tuple[Encoder | None, Any]  # Any encoder, and the classifier.


def make_pipeline(settings: kinds.Model, recipe: Recipe) -> Any:
    """An unfitted `Pipeline` from the model's own features, as numbers and codes, to classes."""
    encoder, classifier = _steps(settings, recipe)
    steps = _filling_steps(settings, recipe) if recipe.inputs else []
    if encoder is not None:
        steps.append(("encoder", encoder))
    decider = Decider(classifier, recipe.order, class_weight=_class_weight(settings, recipe.data))
    return Pipeline([*steps, ("classifier", decider)])


def make_imputer(data: Dataset, indices: Sequence[int], keep_gaps: bool) -> Imputer:
    features = dict(enumerate(data.features[index] for index in indices))
    return Imputer(
        rules={column: feature.missing for column, feature in features.items()},
        categories=[
            c for c, each in features.items() if each.levels and not each.is_target_encoded
        ],
        flagged=[column for column, feature in features.items() if feature.flag_missing],
        keep_gaps=keep_gaps,
    )


def _filling_steps(settings: kinds.Model, recipe: Recipe) -> list[tuple[str, Any]]:
    imputer = make_imputer(recipe.data, recipe.data.inputs[recipe.name], settings.handles_missing)
    # Before they are encoded, a feature's shares are one column.
    filled = [each for each in recipe.inputs if each.of_class in (None, recipe.order[1])]
    encoded = [column for column, each in enumerate(filled) if each.role == "class_share"]
    if not encoded:
        return [("imputer", imputer)]
    from fitbook.models.target_encoding import ClassShares

    return [("imputer", imputer), ("shares", ClassShares(encoded, recipe.order[1:], recipe.seed))]


def _class_weight(settings: kinds.Model, data: Dataset) -> Any:
    wanted = settings.class_weight if isinstance(settings, kinds.Weighted) else None
    if isinstance(wanted, dict):
        return {data.find_class(label): weight for label, weight in wanted.items()}
    return wanted


def _one_hot(recipe: Recipe, scale: bool) -> Encoder:
    return Encoder(recipe.categories, scaling="numbers" if scale else None)


def _for_trees(recipe: Recipe) -> Encoder:
    return Encoder(recipe.categories, scaling="steps", single=True)


def _model_matrix(recipe: Recipe, scaling: Scaling | None = None) -> Encoder:
    columns: dict[str, list[int]] = {}
    flags = []
    for column, each in enumerate(recipe.inputs):
        if each.role == "gap_flag":
            flags.append(((column, 1),))
        else:
            columns.setdefault(recipe.data.features[each.feature].name, []).append(column)
    terms = [
        product
        for term in recipe.data.terms.get(recipe.name, [])
        for product in itertools.product(
            *([(column, power) for column in columns[name]] for name, power in term)
        )
    ]
    ordered = sorted([*terms, *flags], key=len) if terms else None
    return Encoder(recipe.categories, ordered, contrasts=True, scaling=scaling)


@functools.singledispatch
def _steps(settings: kinds.Model, recipe: Recipe) -> Steps:
    """The encoder, if any, and the classifier. Each kind registers its own."""
    raise TypeError(f"{settings.kind} cannot be fitted")


@_steps.register
def _baseline(settings: kinds.Baseline, recipe: Recipe) -> Steps:
    return None, DummyClassifier()


@_steps.register
def _perceptron(settings: kinds.Perceptron, recipe: Recipe) -> Steps:
    from fitbook.models.perceptron import PerceptronClassifier

    return _one_hot(recipe, settings.scale), PerceptronClassifier(
        settings.rate, settings.epochs, settings.shuffle, random_state=recipe.seed
    )


@_steps.register
def _naive_bayes(settings: kinds.NaiveBayes, recipe: Recipe) -> Steps:
    from fitbook.models.naive_bayes import NaiveBayesClassifier

    return None, NaiveBayesClassifier(recipe.categories, settings.laplace)


@_steps.register
def _logistic(settings: kinds.Logistic, recipe: Recipe) -> Steps:
    if settings.penalty == "none":
        from fitbook.models.logistic import LogisticClassifier

        return _model_matrix(recipe), LogisticClassifier(
            reference_class(recipe.data, recipe.present)
        )
    from sklearn.linear_model import LogisticRegression

    # glmnet's objective: mean loss + strength × (half the squares, or the absolute values).
    weights, is_lasso = _class_weight(settings, recipe.data), settings.penalty == "lasso"
    total = float(len(recipe.truth))
    if isinstance(weights, dict):
        total = sum(weights.get(k, 1.0) * rows for k, rows in enumerate(np.bincount(recipe.truth)))
    return _model_matrix(recipe, "all"), LogisticRegression(
        C=1 / (total * settings.strength),
        l1_ratio=float(is_lasso),
        solver="saga" if is_lasso else "newton-cholesky",
        tol=1e-6 if is_lasso else 1e-8,
        max_iter=5000,
        random_state=recipe.seed,
    )


def reference_class(data: Dataset, present: Sequence[int]) -> int:
    """The estimator's number for the class that a regression compares the others with."""
    return 0 if data.task == "binary" else int(np.argmin(present))


@_steps.register
def _linear(settings: kinds.Linear, recipe: Recipe) -> Steps:
    from fitbook.models.linear import LeastSquaresClassifier

    return _model_matrix(recipe), LeastSquaresClassifier()


@_steps.register
def _tree(settings: kinds.Tree, recipe: Recipe) -> Steps:
    from sklearn.tree import DecisionTreeClassifier

    from fitbook.models.tree import PrunedTreeClassifier

    tree = DecisionTreeClassifier(
        max_depth=settings.max_depth,
        min_samples_leaf=settings.min_leaf,
        min_samples_split=settings.min_node,
        min_impurity_decrease=settings.min_gain,
        ccp_alpha=settings.prune,
        random_state=recipe.seed,
    )
    return _for_trees(recipe), PrunedTreeClassifier(tree, settings.complexity)


@_steps.register
def _error_tree(settings: kinds.ErrorTree, recipe: Recipe) -> Steps:
    from fitbook.models.error_tree import ErrorTreeClassifier

    return None, ErrorTreeClassifier(
        settings.max_depth, settings.min_node, settings.min_gain, settings.prune, recipe.categories
    )


@_steps.register
def _random_forest(settings: kinds.RandomForest, recipe: Recipe) -> Steps:
    from fitbook.models.random_forest import ForestClassifier

    # A category is one feature but several columns, so the same share of the columns is tried.
    features = len(recipe.data.inputs[recipe.name])
    share = min((settings.split_features or int(features**0.5)) / features, 1)
    return _for_trees(recipe), ForestClassifier(
        settings.trees, settings.max_depth, settings.min_leaf, share, recipe.threads, recipe.seed
    )


@_steps.register
def _adaboost(settings: kinds.AdaBoost, recipe: Recipe) -> Steps:
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.tree import DecisionTreeClassifier

    return _for_trees(recipe), AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=settings.max_depth),
        n_estimators=settings.rounds,
        learning_rate=settings.rate,
        random_state=recipe.seed,
    )


@_steps.register
def _gradient_boosting(settings: kinds.GradientBoosting, recipe: Recipe) -> Steps:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return _for_trees(recipe), HistGradientBoostingClassifier(
        max_iter=settings.rounds,
        learning_rate=settings.rate,
        max_depth=settings.max_depth,
        max_leaf_nodes=settings.max_leaves,
        min_samples_leaf=settings.min_leaf,
        early_stopping=False,
        random_state=recipe.seed,
    )


@_steps.register
def _knn(settings: kinds.Neighbours, recipe: Recipe) -> Steps:
    from sklearn.neighbors import KNeighborsClassifier

    if settings.k > len(recipe.truth):
        raise ValueError(f"k = {settings.k} is more than the {len(recipe.truth)} training rows")
    encoder = _one_hot(recipe, settings.scale).set_params(single=settings.scale)
    return encoder, KNeighborsClassifier(settings.k)


@_steps.register
def _svm(settings: kinds.SupportVectors, recipe: Recipe) -> Steps:
    from sklearn.svm import SVC

    # The defaults are those of R's e1071.
    return _one_hot(recipe, settings.scale), SVC(
        C=settings.cost,
        kernel=KERNELS[settings.kernel],
        gamma=settings.gamma or "auto",
        degree=settings.degree,
        max_iter=max(10_000_000, 100 * len(recipe.truth)),  # libsvm's own limit.
    )


@_steps.register
def _lda(settings: kinds.LinearDiscriminant, recipe: Recipe) -> Steps:
    from fitbook.models.discriminant import DiscriminantClassifier

    return _model_matrix(recipe, "all"), DiscriminantClassifier(pooled=True)


@_steps.register
def _qda(settings: kinds.QuadraticDiscriminant, recipe: Recipe) -> Steps:
    from fitbook.models.discriminant import DiscriminantClassifier

    return _model_matrix(recipe, "all"), DiscriminantClassifier(False, settings.shrink)


@_steps.register
def _imported(settings: kinds.Imported, recipe: Recipe) -> Steps:
    from fitbook.models.imported import imported_classifier

    threads = recipe.threads if len(recipe.truth) > ROWS_WORTH_THREADS else 1
    classifier = imported_classifier(settings, recipe.data, recipe.present, recipe.seed, threads)
    return _one_hot(recipe, settings.scale), classifier
