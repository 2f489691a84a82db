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
VIEWS: dict[str, type["View"]] = {}  # Each record that has a `show` adds itself.


class View(Settings):
    """Settings that every view takes."""

    show: ClassVar[str]
    heading: ClassVar[str]
    explanation: ClassVar[str] = ""  # How to read it, for `explain = true`.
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

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "show" in vars(cls):
            VIEWS[cls.show] = cls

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
    explanation = (
        "Other rows would have given other scores, so a lead may be luck. Each interval spans the "
        "differences that the data leave plausible. One that includes zero does not show that "
        "two models are equal, only that these rows cannot rank them. Its far end is the most "
        "that choosing the wrong one is likely to cost."
    )


class Scores(OfModels):
    """One table of test, training and cross-validated scores, with the time to fit."""

    show = "scores"
    heading = "Scores"
    part = "quality"
    explanation = (
        "Accuracy is the share of rows classified correctly. Precision is the share of rows "
        "called positive that are, recall is the share of positives found, and F1 combines the "
        "two. Log loss punishes confident mistakes. Judge a model by rows it did not learn from."
    )
    metrics: list[str] | None = setting(None, "The metrics to list.", min_length=1)


class Folds(OfModels):
    """Each model's score in each fold."""

    show = "folds"
    heading = "Fold by fold"
    explanation = (
        "Cross-validation cuts the training rows into folds, and scores each fold with a model "
        "fitted to the others or, in a split by time, to the earlier ones. The spread shows how "
        "much a single score can owe to luck."
    )


class Tuning(OfModels):
    """Training and validation scores along each tuned setting."""

    show = "tuning"
    heading = "Tuning"
    needs = "fits"
    explanation = (
        "A more flexible model tends to fit its training rows better, but past some point does "
        "worse on new ones. The validation curve finds that point without using the test rows."
    )


class Confusion(OfModels):
    """Heatmaps of truth against prediction."""

    show = "confusion"
    heading = "Confusion matrices"
    part = "quality"
    explanation = (
        "Each row of a matrix is a true class and each column a prediction. Read along a row to "
        "see what became of that class. Mistakes of different kinds seldom cost the same."
    )


class ClassScores(OfModels):
    """All the figures of caret's confusionMatrix."""

    show = "class_scores"
    heading = "Scores by class"
    explanation = (
        "Sensitivity and specificity start from the truth: how many of a class were recognised? "
        "Predictive values start from the prediction: how often was it right? Kappa is 0 for "
        "chance agreement and 1 for no mistakes."
    )


class Threshold(OfModels):
    """Precision, recall and cost against the threshold, with a slider in HTML."""

    show = "threshold"
    heading = "Moving the threshold"
    part = "quality"
    explanation = (
        "A probability becomes a decision at a threshold. Lowering it finds more of the positives "
        "and raises more false alarms."
    )


class Roc(OfModels):
    """ROC curves, and the AUC with DeLong's interval."""

    show = "roc"
    heading = "ROC curves"
    part = "quality"
    explanation = (
        "A curve that bows toward the top left ranks positives above negatives. The area under "
        "it, the AUC, is the chance that a random positive outranks a random negative."
    )


class PrecisionRecall(OfModels):
    """Precision against recall."""

    show = "precision_recall"
    heading = "Precision and recall"
    explanation = (
        "Moving right finds more of the positives; the height is how many of the alarms are real. "
        "When positives are rare, this tells more than the ROC curve."
    )


class Calibration(OfModels):
    """Predicted probabilities against what happened."""

    show = "calibration"
    heading = "Calibration"
    part = "quality"
    explanation = (
        "Of the rows given a probability of 0.7, about 70% should turn out that way. Dots below "
        "the diagonal mark probabilities that are too high."
    )
    bins: int | None = setting(
        None, "Bins of about equally many rows. Default: 5 or 10.", ge=2, le=50
    )


class Gains(OfModels):
    """The share of positives found, and the lift, by tenths of the rows from the top."""

    show = "gains"
    heading = "Gains and lift"
    part = "quality"
    explanation = (
        "Sort the rows from the likeliest down, and act on the top ones. Lift is how many times "
        "more positives that finds than picking rows at random."
    )


class NetBenefit(OfModels):
    """Decision curves: net benefit by threshold, against treating all and treating none."""

    show = "net_benefit"
    heading = "Net benefit"
    part = "quality"
    explanation = (
        "The threshold says how many false alarms one true find is worth. A model helps where its "
        "curve is above both treating everybody and treating nobody."
    )


class Worth(OfModels):
    """The total cost against acting on nobody and on everybody, and the yield at capacity."""

    show = "worth"
    heading = "What is it worth?"
    part = "quality"
    explanation = "A model pays only if it costs less than the two policies that need no model."


class Boundary(Map):
    """Decision regions, with the test points."""

    show = "boundary"
    heading = "Decision boundaries"
    part = "drivers"
    needs = "fits"
    explanation = (
        "A classifier divides the space of features into regions. The shape of the boundary shows "
        "what the model assumes: a straight line, a curve or a set of boxes."
    )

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
    explanation = (
        "Pale areas are where a model is unsure. A probability is the model's estimate for one "
        "row, not a confidence interval, and it can be confidently wrong far from the data."
    )


class Importance(OfModels):
    """Permutation importance for any model, and a forest's own two measures."""

    show = "importance"
    heading = "Variable importance"
    part = "drivers"
    needs = "fits"
    explanation = (
        "Shuffling a feature breaks its link with the outcome. The more the score suffers, the "
        "more the model relied on it. That describes the model, and proves no cause."
    )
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
    explanation = (
        "A coefficient is the change for one unit of its term, with the others held still. In a "
        "logistic regression, the odds ratio is what that unit multiplies the odds by. A large "
        "p-value means weak evidence, not no effect."
    )


class Deviance(OfModels):
    """The analysis of deviance: terms added in order, as R's anova(glm), and dropped last."""

    show = "deviance"
    heading = "Analysis of deviance"
    part = "drivers"
    needs = "fits"
    explanation = (
        "Deviance measures misfit, and adding a term can only lower it. The test asks whether the "
        "drop is larger than a useless term would give by chance."
    )
    drop_one: bool = setting(False, "Add R's drop1 table with its AICs, however long it takes.")


class Disagreement(OfModels):
    """Where the models differ, and their most confident mistakes."""

    show = "disagreement"
    heading = "Disagreements and mistakes"
    part = "mistakes"
    explanation = (
        "Rows that every model gets confidently wrong are worth a look. They may be mislabelled, "
        "or depend on something that the features leave out."
    )
    top: int = setting(6, "The most mistakes listed.", ge=1, le=200)


class Effects(OfModels):
    """Partial dependence of the prediction on each feature."""

    show = "effects"
    heading = "Effects"
    part = "drivers"
    needs = "fits"
    explanation = "Each curve shows how the average prediction moves when one feature is changed."
    features: list[str] | None = setting(None, "Default: the four most telling.", min_length=1)

    def columns(self) -> dict[str, list[str]]:
        return {"features": self.features or []}


class LearningCurve(OfModels):
    """Training and validation scores against the number of training rows."""

    show = "learning_curve"
    heading = "Learning curves"
    needs = "fits"
    refits = "fewer_rows"
    explanation = (
        "A wide gap between the curves is overfitting, which more rows can mend. If they meet at "
        "a poor score, the model or its features are too simple."
    )


class Subgroups(OfModels):
    """Scores within each level of a column, with intervals."""

    show = "subgroups"
    heading = "Subgroups"
    part = "mistakes"
    explanation = "A good overall score can hide a poor one for some group."
    by: str = setting(..., "Any column. Over 30 different numbers are cut into quarters.")


class Periods(OfModels):
    """The deciding score and the prevalence in each period of `[split] time`, with intervals."""

    show = "periods"
    heading = "Period by period"
    part = "quality"
    explanation = (
        "A model is used on rows that come after those it learned from. A score that falls from "
        "one period to the next, by more than the intervals allow, says that it ages and will "
        "need refitting. A change in how common a class is can move a score too."
    )


class Drift(View):
    """The features that shift most between the training rows and the test rows."""

    show = "drift"
    heading = "Shifts in the features"
    part = "mistakes"
    needs = "features"
    explanation = (
        "A model knows only the kinds of row that it learned from. A feature that has shifted "
        "need not harm it, but is the first place to look when the test score falls short."
    )
    top: int = setting(10, "The most features drawn.", ge=1, le=50)


class Data(View):
    """Class balance, and what happened to every row and column."""

    show = "data"
    heading = "Rows and columns"
    part = "data"
    explanation = "A score describes the rows that it comes from, and may not hold for others."


class Scatter(Plane):
    """The training rows by class."""

    show = "scatter"
    heading = "The training rows"
    needs = "features"
    explanation = (
        "Where the classes overlap, no model that uses only these features can be always right."
    )
    sample: int | None = setting(None, "Draw the rows that a model with this `sample` fits.", ge=2)
    shade: Literal["gap"] | Annotated[list[Point], Field(min_length=3)] | None = setting(
        None, 'Corners `[[x, y], ...]` of a region, or `"gap"` for where a dividing line can lie.'
    )


class Characteristics(View):
    """Each feature by class, as the first table of a paper."""

    show = "characteristics"
    heading = "The features by class"
    needs = "features"
    explanation = "A feature that differs between the classes may help to tell them apart."


class Sigmoid(View):
    """The logistic function, with a table of log odds, odds and probabilities."""

    show = "sigmoid"
    heading = "The sigmoid"
    explanation = (
        "Odds are p / (1 − p). Their logarithm can be any number, and the sigmoid undoes it."
    )


class Prediction(OfModels):
    """Each model's class and probabilities for one row."""

    show = "prediction"
    heading = "One prediction"
    needs = "fits"
    explanation = "Models can agree on the class and still differ in how sure they are."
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
    explanation = "Training error need not fall at every step, and test error need not follow it."
    epochs: list[Annotated[int, Field(ge=1)]] = setting(
        [], "Draw the perceptron's line after these epochs.", max_length=12
    )


class Curve(OfModels):
    """Each model's fitted probability along one number, over the rows as 0 and 1."""

    show = "curve"
    heading = "Fitted probabilities"
    part = "drivers"
    needs = "fits"
    explanation = (
        "The ticks are the rows, at 0 or 1. A good curve is high where the upper ticks are thick "
        "and the lower ones thin."
    )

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
    explanation = "A feature helps to the extent that the classes' values of it do not overlap."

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
    explanation = "These numbers are the whole model: with Bayes' rule they give each prediction."


class Bootstrap(OfModels):
    """A regression's coefficient on resampled rows, beside the formula's standard error."""

    show = "bootstrap"
    heading = "The bootstrap"
    needs = "fits"
    refits = "resampled"
    explanation = (
        "Drawing the rows again, with replacement, imitates collecting new data. The spread of "
        "the refitted values is a standard error that needs no formula."
    )

    term: str | None = setting(None, "As R names it. Default: the first after the intercept.")
    resamples: int = setting(1000, "How many times to refit.", ge=20, le=10_000)


class Code(OfModels):
    """Each model's few lines of scikit-learn."""

    show = "code"
    heading = "The code"
    needs = "fits"
    explanation = (
        "The notebook that --to ipynb writes has this code, and makes X_train and y_train."
    )


class TreeDiagram(OfModels):
    """A tree as a diagram, in the data's own names and units."""

    show = "tree"
    heading = "The tree"
    needs = "fits"
    explanation = "To classify a row, start at the left and follow the rules that it satisfies."
    depth: int = setting(4, "The most levels drawn.", ge=1, le=8)


class Splits(View):
    """Each feature's best first split, and its error."""

    show = "splits"
    heading = "The first split"
    needs = "features"
    explanation = (
        "A greedy tree tries every feature and takes the split that leaves the fewest mistakes."
    )


class Pruning(OfModels):
    """A tree's error and cost against its number of leaves."""

    show = "pruning"
    heading = "Pruning"
    needs = "fits"
    refits = "unpruned_trees"
    explanation = (
        "Charging a price λ for each leaf keeps only the branches that earn it. A very large λ "
        "leaves a single leaf."
    )


class Methods(View):
    """What was done, as a paper's Methods section, with references."""

    show = "methods"
    heading = "Methods"


class Provenance(View):
    """The data's checksum, the seed, the settings and the versions."""

    show = "provenance"
    heading = "Provenance"
