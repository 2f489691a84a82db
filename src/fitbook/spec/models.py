"""The model kinds: their settings, and what each can give.

They stand in order, from the simplest to explain and to run: the verdict prefers an earlier one
that does as well. A kind is made by the module of its name in `fitbook.models.kinds`.
"""

import itertools
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import model_validator

from fitbook.spec.base import Label, Settings, expecting, setting

# What a model scores rows with. A "share" is on the 0 to 1 scale but can leave it. A "margin" is
# any number that ranks the rows. A "label" is the predicted class alone.
Output = Literal["probability", "share", "margin", "label"]


KINDS: dict[str, type["Model"]] = {}  # Each record that has a `kind` adds itself.


def has_threshold(output: Output) -> bool:
    """Whether `[decision] threshold` means anything for such scores."""
    return output in ("probability", "share")


class Model(Settings):
    """Settings that every kind takes."""

    kind: ClassVar[str]
    title: ClassVar[str]
    explanation: ClassVar[str]  # For `explain = true`.
    output: ClassVar[Output] = "probability"
    handles_missing: ClassVar[bool] = False
    fits_training_rows: ClassVar[bool] = False  # A high training score is by design.
    fits_in_threads: ClassVar[bool] = False  # Its time goes in compiled code that frees the GIL.
    simpler_when_higher: ClassVar[tuple[str, ...]] = ()

    label: str | None = setting(None, "The name shown in the report.")
    features: list[str] | None = setting(None, "This model's own columns.", min_length=1)
    sample: int | None = setting(None, "Fit on this many of the training rows.", ge=2)
    seed: int | None = setting(None, "This model's own seed.", ge=0, lt=2**32)
    calibrate: bool = setting(False, "Recalibrate its probabilities within the training rows.")
    tune: dict[str, list[Any]] = setting({}, "Values to try, as `tune.SETTING = [...]`.")

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @property
    def gives(self) -> Output:
        return "probability" if self.calibrate else self.output

    @property
    def is_weighted(self) -> bool:
        given = {*self.model_fields_set, *self.tune, *getattr(self, "params", ())}
        return any("class_weight" in name or name == "scale_pos_weight" for name in given)

    def with_settings(self, chosen: dict[str, Any]) -> Self:
        return self.model_validate(self.model_dump(exclude_unset=True) | chosen | {"tune": {}})

    def candidates(self) -> list[dict[str, Any]]:
        """Every combination of the values to tune, the simplest model first."""
        grids = [self._simplest_first(name, values) for name, values in self.tune.items()]
        return [dict(zip(self.tune, each, strict=True)) for each in itertools.product(*grids)]

    def _simplest_first(self, name: str, values: list[Any]) -> list[Any]:
        if not all(isinstance(value, int | float) for value in values):
            return values
        return sorted(set(values), reverse=name in self.simpler_when_higher)


class Weighted(Model):
    class_weight: Annotated[
        Literal["balanced"] | dict[Label, float] | None,
        expecting('"balanced" or a weight for each class, such as { yes = 5, no = 1 }'),
    ] = setting(None, '`"balanced"`, or a table of weights by class.')


class Regression(Model):
    terms: list[str] | None = setting(
        None, "Names, `a:b`, `a*b` and `a^2`. Default: each feature.", min_length=1
    )


class AnyTree(Model):
    handles_missing = True
    simpler_when_higher = ("min_leaf", "min_node", "min_gain", "prune", "complexity")
    max_depth: int | None = setting(None, "The most questions on any path.", ge=1, le=200)


class Baseline(Model):
    """Always predicts one class: the commonest, unless the deciding metric favours the other."""

    kind = "baseline"
    title = "Baseline"
    explanation = (
        "It ignores the features and gives every row the same class. A model that cannot beat it "
        "has learned nothing useful."
    )


class Logistic(Regression, Weighted):
    """Logistic regression, as R's glm, and multinomial beyond two classes."""

    kind = "logistic"
    title = "Logistic regression"
    fits_in_threads = True
    simpler_when_higher = ("strength",)
    explanation = (
        "It takes the log odds of a class to be a weighted sum of terms, and finds the weights "
        "that make the training labels most likely. Its boundary is straight unless it is given "
        "powers or interactions."
    )
    penalty: Literal["none", "ridge", "lasso"] = setting(
        "none", "Shrinks the standardised coefficients. A penalised fit has no p-values."
    )
    strength: float = setting(0.01, "The penalty's weight against the mean log loss.", gt=0)


class Linear(Regression):
    """Least squares on a 0/1 outcome, as R's lm. One fit per class beyond two classes."""

    kind = "linear"
    title = "Linear regression"
    fits_in_threads = True
    output = "share"
    explanation = (
        "It fits a line to an outcome coded 0 or 1, and cuts the fitted value at a threshold. The "
        "value can leave the range 0 to 1, so it is not a probability."
    )


class LinearDiscriminant(Model):
    """Normal classes that share one covariance matrix, as R's MASS::lda."""

    kind = "lda"
    title = "LDA"
    fits_in_threads = True
    explanation = (
        "It treats each class as a normal cloud with its own centre and a shared shape, which "
        "makes the boundaries straight."
    )


class NaiveBayes(Model):
    """Normal densities for numbers and shares for categories, as R's e1071."""

    kind = "naive_bayes"
    title = "Naive Bayes"
    handles_missing = True
    simpler_when_higher = ("laplace",)
    explanation = (
        "It learns how each feature is spread within each class, then uses Bayes' rule. It treats "
        "the features as independent within a class, so related features are counted twice and "
        "its probabilities can be too sure."
    )
    laplace: float = setting(0.0, "Added to the count of every level.", ge=0)


class Perceptron(Weighted):
    """Rosenblatt's rule from zero weights, in row order. One per class beyond two classes."""

    kind = "perceptron"
    title = "Perceptron"
    output = "margin"
    explanation = (
        "It adds up the features, each times a weight, and classifies by the sign. After each "
        "mistake in training it moves the weights toward the right answer. If no straight "
        "boundary divides the classes it never settles, and the order of the rows matters."
    )
    rate: float = setting(0.01, "The learning rate.", gt=0)
    epochs: int = setting(100, "Passes over the training rows.", ge=1, le=100_000)
    scale: bool = setting(True, "Standardise the numbers first.")
    shuffle: bool = setting(False, "Put the rows in a seeded random order first.")


class Tree(AnyTree, Weighted):
    """A binary tree grown by Gini impurity (CART). With no size setting, it has rpart's:
    `min_node = 20`, `min_leaf = 7` and `complexity = 0.01`."""

    kind = "tree"
    title = "Decision tree"
    fits_in_threads = True
    explanation = (
        "It asks yes-or-no questions of one feature at a time, each chosen to leave the purest "
        "groups, and predicts from the training rows in the final group. Deep trees memorise "
        "noise."
    )
    min_leaf: int = setting(5, "The fewest training rows in a leaf.", ge=1)
    min_gain: float = setting(0.0, "The least fall in overall impurity that earns a split.", ge=0)
    prune: float = setting(0.0, "Prune to the least impurity + prune × leaves.", ge=0)
    min_node: int = setting(2, "The fewest training rows in a node that may be split.", ge=2)
    complexity: float = setting(
        0.0, "rpart's cp: each split must remove this share of the root's mistakes.", ge=0
    )

    @model_validator(mode="before")
    @classmethod
    def _sized_as_rpart(cls, table: Any) -> Any:
        sizes = {"max_depth", "min_leaf", "min_gain", "prune", "min_node", "complexity"}
        if not isinstance(table, dict) or not isinstance(tuned := table.get("tune", {}), dict):
            return table
        if sizes & {*table, *tuned}:
            return table
        return {"min_node": 20, "min_leaf": 7, "complexity": 0.01} | table


class ErrorTree(AnyTree):
    """A tree grown by classification error, with one branch for each level of a category."""

    kind = "error_tree"
    title = "Error tree"
    explanation = (
        "It splits the rows by whichever feature leaves the fewest mistakes, and repeats that "
        "within each branch. It stops when a split no longer pays."
    )
    min_node: int = setting(2, "The fewest training rows in a node that may be split.", ge=2)
    min_gain: float = setting(
        0.0, "A split must lower its node's error by more than this. Below 0, any will do.", ge=-1
    )
    prune: float = setting(0.0, "λ: prune to the least error + λ × leaves.", ge=0)


class QuadraticDiscriminant(Model):
    """Normal classes, each with its own covariance matrix, as R's MASS::qda."""

    kind = "qda"
    title = "QDA"
    fits_in_threads = True
    simpler_when_higher = ("shrink",)
    explanation = (
        "It treats each class as a normal cloud with its own centre and shape, which lets the "
        "boundaries curve but needs more rows."
    )
    shrink: float = setting(0.0, "Moves each covariance toward the identity.", ge=0, le=1)


class Neighbours(Model):
    """A vote among the nearest training rows."""

    kind = "knn"
    title = "Nearest neighbours"
    simpler_when_higher = ("k",)
    explanation = (
        "It finds the training rows nearest to a new one and lets them vote. Few neighbours give "
        "a jagged boundary, and many give a smooth one."
    )
    k: int = setting(5, "The number of neighbours.", ge=1)
    scale: bool = setting(True, "Standardise the numbers first.")


class SupportVectors(Weighted):
    """A support vector machine."""

    kind = "svm"
    title = "Support vector machine"
    fits_in_threads = True
    output = "margin"
    explanation = (
        "It seeks the boundary with the widest margin between the classes, paying a cost for each "
        "row that intrudes. A kernel lets the boundary curve. It gives no probabilities."
    )
    kernel: Literal["radial", "linear", "polynomial"] = setting("radial", "The kernel.")
    cost: float = setting(1.0, "The price of a row inside the margin.", gt=0)
    gamma: float | None = setting(None, "The kernel's narrowness. Default: 1 / columns.", gt=0)
    degree: int = setting(3, "The polynomial kernel's degree.", ge=1, le=10)
    scale: bool = setting(True, "Standardise the numbers first.")


class AdaBoost(Weighted):
    """Small trees in sequence, each weighting the rows that the last ones got wrong (SAMME)."""

    kind = "adaboost"
    title = "AdaBoost"
    fits_in_threads = True
    explanation = (
        "It fits small trees one after another, each time giving more weight to the rows that the "
        "last tree got wrong. The trees then vote, the more accurate ones with more say."
    )
    rounds: int = setting(50, "The number of trees.", ge=1, le=100_000)
    rate: float = setting(1.0, "Shrinks each tree's vote.", gt=0)
    max_depth: int = setting(1, "The depth of each tree.", ge=1)


class RandomForest(Weighted):
    """Deep trees, each grown on a bootstrap sample and a random few columns at every split."""

    kind = "random_forest"
    title = "Random forest"
    handles_missing = True
    fits_training_rows = True
    simpler_when_higher = ("min_leaf",)
    explanation = (
        "It averages many deep trees. Each sees a resample of the rows and, at each split, a "
        "random few features, so their mistakes partly cancel. A near-perfect training score is "
        "normal for a forest and says little."
    )
    trees: int = setting(500, "The number of trees.", ge=1, le=100_000)
    max_depth: int | None = setting(None, "The most questions on any path.", ge=1)
    min_leaf: int = setting(1, "The fewest training rows in a leaf.", ge=1)
    split_features: int | None = setting(
        None,
        "Features tried at each split; all of them is bagging. Default: their square root.",
        ge=1,
    )


class GradientBoosting(Weighted):
    """scikit-learn's histogram gradient boosting."""

    kind = "gradient_boosting"
    title = "Gradient boosting"
    handles_missing = True
    fits_training_rows = True
    simpler_when_higher = ("min_leaf",)
    explanation = (
        "It adds small trees one after another, each correcting what the sum so far gets wrong. "
        "Smaller steps need more rounds but usually generalise better."
    )
    rounds: int = setting(100, "The number of trees.", ge=1, le=100_000)
    rate: float = setting(0.1, "Shrinks each tree's step.", gt=0)
    max_depth: int | None = setting(None, "The most questions on any path.", ge=1)
    max_leaves: int = setting(31, "The most leaves in a tree.", ge=2)
    min_leaf: int = setting(20, "The fewest training rows in a leaf.", ge=1)


class Imported(Weighted):
    """Any classifier with scikit-learn's interface, by its dotted name."""

    kind = "sklearn"
    title = "Classifier"
    fits_training_rows = True
    explanation = "It comes from another library; the last table gives its name and settings."
    estimator: str = setting(
        ..., "Such as `sklearn.ensemble.ExtraTreesClassifier`. Other packages need `--allow`."
    )
    params: dict[str, Any] = setting({}, "Passed to the class. `tune` may name any of them.")
    scale: bool = setting(True, "Standardise the numbers first.")

    def with_settings(self, chosen: dict[str, Any]) -> Self:
        return super().with_settings({"params": self.params | chosen})

    def _simplest_first(self, name: str, values: list[Any]) -> list[Any]:
        return values  # Only the author knows which is simpler.


class Given(Model):
    """Predictions that were made elsewhere. They are scored on the test rows."""

    kind = "predictions"
    title = "Predictions"
    explanation = "It was fitted elsewhere, and only its predictions are known here."
    column: str | None = setting(
        None, "The positive class's probability, a score or a label. Default: the model's name."
    )
    columns: dict[Label, str] | None = setting(
        None, 'A column for each class, as `{ cat = "p_cat", ... }`. Of two, one will do.'
    )
    file: str | None = setting(None, "A file that is joined on `id`. Default: the data file.")
    values: Literal["probability", "percent", "score", "label"] | None = setting(
        None, "What the columns hold. Default: from their values."
    )
    threshold: float | None = setting(
        None, "This model's own threshold. Percentages are first divided by 100."
    )
