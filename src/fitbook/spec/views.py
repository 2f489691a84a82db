"""The views and their settings. A view is drawn by the module of its name in `fitbook.views`."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from fitbook.spec.base import Label, Settings, setting

Point = Annotated[list[float], Field(min_length=2, max_length=2)]

# What a view cannot do without: a model's predictions, its fit, or the training rows' features.
Need = Literal["predictions", "fits", "features"]
# The parts of a default report, with their headings.
PARTS = {
    "verdict": "",
    "choice": "Which model?",
    "quality": "How good is it?",
    "drivers": "What drives it?",
    "mistakes": "Where does it go wrong?",
    "data": "The data",
    "appendix": "Appendix",
}
# See `fitting.refits`.
RefitKind = Literal["fewer_rows", "unpruned_trees", "with_history", "along_slider", "resampled"]


class View(Settings):
    """Settings that every view takes."""

    show: ClassVar[str]
    heading: ClassVar[str]
    part: ClassVar[str] = "appendix"
    needs: ClassVar[Need] = "predictions"
    refits: ClassVar[RefitKind | None] = None

    title: str | None = setting(None, 'The heading. `""` gives none, the default in a lesson.')
    caption: str | None = setting(None, "Replaces the caption of the first figure or table.")
    alt: str | None = setting(None, "Replaces the alt text of the first figure.")
    label: str | None = setting(
        None, "Names the first figure or table, for `@fig-LABEL` or `@tbl-LABEL`.",
        pattern=r"^[A-Za-z][A-Za-z0-9_-]*$",
    )  # fmt: skip
    study: str | None = setting(None, "In a lesson, show one of the spec's `studies` instead.")
    only: Literal["figure", "table"] | None = setting(None, "Show the figures or the tables alone.")

    @property
    def refit_kind(self) -> RefitKind | None:
        return self.refits

    def columns(self) -> dict[str, list[str]]:
        """The features that this view names, by the key that names them."""
        return {}

    def values(self) -> dict[str, dict[str, str]]:
        """The values that this view gives to features, by the key that gives them."""
        return {}


class OfModels(View):
    models: list[str] | None = setting(None, "The models to show. Default: all.", min_length=1)
    code: bool = setting(False, "Add each model's few lines of scikit-learn, folded in HTML.")


class Plane(View):
    axes: list[str] | None = setting(
        None, "One or two features. Default: those that show the most.", min_length=1, max_length=2
    )
    limits: dict[str, Point] = setting(
        {}, "`[low, high]` for any of the `axes`. Default: the bulk of the rows."
    )
    log: list[str] = setting([], "Those of the `axes` that have a log scale.")

    def columns(self) -> dict[str, list[str]]:
        return {"axes": self.axes or [], "limits": list(self.limits), "log": self.log}


class Map(Plane, OfModels):
    hold: dict[str, Label] = setting(
        {}, "Fixed values. Other numbers follow the axes; categories take their commonest level."
    )
    rows: Literal["test", "train"] = setting("test", "The points drawn on top.")
    slider: dict[str, Annotated[list[Any], Field(min_length=2, max_length=12)]] = setting(
        {}, "`{ k = [1, 5, 25] }` refits a model at each value: a slider in HTML, or panels.",
        max_length=1,
    )  # fmt: skip

    @property
    def refit_kind(self) -> RefitKind | None:
        return "along_slider" if self.slider else None

    @property
    def shows_training_rows(self) -> bool:
        return self.rows == "train"

    def values(self) -> dict[str, dict[str, str]]:
        return {"hold": self.hold}


class Summary(View):
    """The verdict in words, and the notes that qualify it."""

    show = "summary"
    heading = "Verdict"
    part = "verdict"


class Comparison(OfModels):
    """Paired differences, with intervals and adjusted p-values."""

    show = "comparison"
    heading = "Is the difference real?"
    part = "choice"


class Scores(OfModels):
    """One table of test, training and cross-validated scores, with the time to fit."""

    show = "scores"
    heading = "Scores"
    part = "quality"
    metrics: list[str] | None = setting(None, "The metrics to list.", min_length=1)


class Folds(OfModels):
    """Each model's score in each fold."""

    show = "folds"
    heading = "Fold by fold"


class Tuning(OfModels):
    """Training and validation scores along each tuned setting."""

    show = "tuning"
    heading = "Tuning"
    needs = "fits"


class Confusion(OfModels):
    """Heatmaps of truth against prediction."""

    show = "confusion"
    heading = "Confusion matrices"
    part = "quality"


class ClassScores(OfModels):
    """All the figures of caret's confusionMatrix."""

    show = "class_scores"
    heading = "Scores by class"


class Threshold(OfModels):
    """Precision, recall and cost against the threshold, with a slider in HTML."""

    show = "threshold"
    heading = "Moving the threshold"
    part = "quality"


class Roc(OfModels):
    """ROC curves, and the AUC with DeLong's interval."""

    show = "roc"
    heading = "ROC curves"
    part = "quality"


class PrecisionRecall(OfModels):
    """Precision against recall."""

    show = "precision_recall"
    heading = "Precision and recall"


class Calibration(OfModels):
    """Predicted probabilities against what happened."""

    show = "calibration"
    heading = "Calibration"
    part = "quality"
    bins: int | None = setting(
        None, "Bins of about equally many rows. Default: 5 or 10.", ge=2, le=50
    )


class Gains(OfModels):
    """The share of positives found, and the lift, by tenths of the rows from the top."""

    show = "gains"
    heading = "Gains and lift"
    part = "quality"


class NetBenefit(OfModels):
    """Decision curves: net benefit by threshold, against treating all and treating none."""

    show = "net_benefit"
    heading = "Net benefit"
    part = "quality"


class Worth(OfModels):
    """The total cost against acting on nobody and on everybody, and the yield at capacity."""

    show = "worth"
    heading = "What is it worth?"
    part = "quality"


class Boundary(Map):
    """Decision regions, with the test points."""

    show = "boundary"
    heading = "Decision boundaries"
    part = "drivers"
    needs = "fits"

    margins: bool = setting(False, "Draw an SVM's margins, and ring its support vectors.")
    ellipses: bool = setting(False, "Draw the normal classes of LDA, QDA and naive Bayes.")
    gap: bool = setting(False, "Shade where a line can divide the model's own training rows.")
    overlay: bool = setting(False, "Put every model's line on one panel.")

    @property
    def shows_training_rows(self) -> bool:
        if "rows" in self.model_fields_set:
            return self.rows == "train"
        return self.margins or self.gap


class Probability(Map):
    """Probability maps. With two classes, test points are coloured by their own probability."""

    show = "probability"
    heading = "Predicted probabilities"
    part = "drivers"
    needs = "fits"


class Importance(OfModels):
    """Permutation importance for any model, and a forest's own two measures."""

    show = "importance"
    heading = "Variable importance"
    part = "drivers"
    needs = "fits"
    measures: Literal["all", "permutation", "forest"] = setting("all", "Which to show.")
    repeats: int | None = setting(
        None, "Shuffles of each column. Default: up to 10, and fewer with more rows.", ge=1, le=50
    )
    top: int = setting(10, "The most features drawn.", ge=1, le=50)


class Coefficients(OfModels):
    """R's summary of a regression or a perceptron's weights, and a figure of odds ratios."""

    show = "coefficients"
    heading = "Coefficients"
    part = "drivers"
    needs = "fits"


class Deviance(OfModels):
    """The analysis of deviance: terms added in order, as R's anova(glm), and dropped last."""

    show = "deviance"
    heading = "Analysis of deviance"
    part = "drivers"
    needs = "fits"
    drop_one: bool = setting(False, "Add R's drop1 table with its AICs, however long it takes.")


class Disagreement(OfModels):
    """Where the models differ, and their most confident mistakes."""

    show = "disagreement"
    heading = "Disagreements and mistakes"
    part = "mistakes"
    top: int = setting(6, "The most mistakes listed.", ge=1, le=200)


class Effects(OfModels):
    """Partial dependence of the prediction on each feature."""

    show = "effects"
    heading = "Effects"
    part = "drivers"
    needs = "fits"
    features: list[str] | None = setting(None, "Default: the four most telling.", min_length=1)

    def columns(self) -> dict[str, list[str]]:
        return {"features": self.features or []}


class LearningCurve(OfModels):
    """Training and validation scores against the number of training rows."""

    show = "learning_curve"
    heading = "Learning curves"
    needs = "fits"
    refits = "fewer_rows"


class Subgroups(OfModels):
    """Scores within each level of a column, with intervals."""

    show = "subgroups"
    heading = "Subgroups"
    part = "mistakes"
    by: str = setting(..., "Any column. Over 30 different numbers are cut into quarters.")


class Periods(OfModels):
    """The deciding score and the prevalence in each period of `[split] time`, with intervals."""

    show = "periods"
    heading = "Period by period"
    part = "quality"


class Drift(View):
    """The features that shift most between the training rows and the test rows."""

    show = "drift"
    heading = "Shifts in the features"
    part = "mistakes"
    needs = "features"
    top: int = setting(10, "The most features drawn.", ge=1, le=50)


class Data(View):
    """Class balance, and what happened to every row and column."""

    show = "data"
    heading = "Rows and columns"
    part = "data"


class Scatter(Plane):
    """The training rows by class."""

    show = "scatter"
    heading = "The training rows"
    needs = "features"
    sample: int | None = setting(None, "Draw the rows that a model with this `sample` fits.", ge=2)
    shade: Literal["gap"] | Annotated[list[Point], Field(min_length=3)] | None = setting(
        None, 'Corners `[[x, y], ...]` of a region, or `"gap"` for where a dividing line can lie.'
    )


class Characteristics(View):
    """Each feature by class, as the first table of a paper."""

    show = "characteristics"
    heading = "The features by class"
    needs = "features"


class Sigmoid(View):
    """The logistic function, with a table of log odds, odds and probabilities."""

    show = "sigmoid"
    heading = "The sigmoid"


class Prediction(OfModels):
    """Each model's class and probabilities for one row."""

    show = "prediction"
    heading = "One prediction"
    needs = "fits"
    row: int | None = setting(None, "A row number of the file. Default: the first test row.", ge=1)
    given: dict[str, Label] = setting({}, "Values to use instead of a row's.")

    def values(self) -> dict[str, dict[str, str]]:
        return {"given": self.given}


class Training(OfModels):
    """Errors by epoch, round or tree, for a perceptron, boosting or a forest."""

    show = "training"
    heading = "Training"
    needs = "fits"
    refits = "with_history"
    epochs: list[Annotated[int, Field(ge=1)]] = setting(
        [], "Draw the perceptron's line after these epochs.", max_length=12
    )


class Curve(OfModels):
    """Each model's fitted probability along one number, over the rows as 0 and 1."""

    show = "curve"
    heading = "Fitted probabilities"
    part = "drivers"
    needs = "fits"

    axes: list[str] | None = setting(
        None, "One feature, a number. Default: the most telling.", min_length=1, max_length=1
    )
    by: str | None = setting(None, "A category. Each of its levels gets a curve.")
    hold: dict[str, Label] = setting({}, "Fixed values, as on a map.")

    def columns(self) -> dict[str, list[str]]:
        return {"axes": self.axes or [], "by": [self.by] if self.by else []}

    def values(self) -> dict[str, dict[str, str]]:
        return {"hold": self.hold}


class Distribution(View):
    """Each feature by class, among the training rows."""

    show = "distribution"
    heading = "Each feature by class"
    part = "data"
    needs = "features"

    features: list[str] | None = setting(
        None, "Default: the six most telling.", min_length=1, max_length=12
    )
    style: Literal["boxplot", "density"] = setting("boxplot", "For numbers. A category gets bars.")
    by: str | None = setting(None, "A category to take the class's place.")

    def columns(self) -> dict[str, list[str]]:
        return {"features": self.features or [], "by": [self.by] if self.by else []}


class Parameters(OfModels):
    """What R prints for LDA, QDA and naive Bayes, and an SVM's count of support vectors."""

    show = "parameters"
    heading = "What the model learned"
    needs = "fits"


class Bootstrap(OfModels):
    """A regression's coefficient on resampled rows, beside the formula's standard error."""

    show = "bootstrap"
    heading = "The bootstrap"
    needs = "fits"
    refits = "resampled"

    term: str | None = setting(None, "As R names it. Default: the first after the intercept.")
    resamples: int = setting(1000, "How many times to refit.", ge=20, le=10_000)


class Code(OfModels):
    """Each model's few lines of scikit-learn."""

    show = "code"
    heading = "The code"
    needs = "fits"


class TreeDiagram(OfModels):
    """A tree as a diagram, in the data's own names and units."""

    show = "tree"
    heading = "The tree"
    needs = "fits"
    depth: int = setting(4, "The most levels drawn.", ge=1, le=8)


class Splits(View):
    """Each feature's best first split, and its error."""

    show = "splits"
    heading = "The first split"
    needs = "features"


class Pruning(OfModels):
    """A tree's error and cost against its number of leaves."""

    show = "pruning"
    heading = "Pruning"
    needs = "fits"
    refits = "unpruned_trees"


class Methods(View):
    """What was done, as a paper's Methods section, with references."""

    show = "methods"
    heading = "Methods"


class Provenance(View):
    """The data's checksum, the seed, the settings and the versions."""

    show = "provenance"
    heading = "Provenance"


VIEWS: dict[str, type[View]] = {
    record.show: record
    for record in (
        Summary, Comparison, Scores, Folds, Tuning, Confusion, ClassScores, Threshold, Roc,
        PrecisionRecall, Calibration, Boundary, Probability, Importance, Coefficients, Deviance,
        Gains, NetBenefit, Worth, Disagreement, Effects, LearningCurve, Subgroups, Periods, Drift,
        Data, Characteristics, Scatter, Sigmoid, Prediction, Training, TreeDiagram, Splits, Pruning,
        Curve, Distribution, Parameters, Bootstrap, Code, Methods, Provenance,
    )
}  # fmt: skip
