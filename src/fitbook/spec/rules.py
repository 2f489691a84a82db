"""Settings that are each valid alone but cannot stand together."""

import math
import re
from collections.abc import Collection, Iterable, Iterator

from pydantic import ValidationError

from fitbook import limits
from fitbook.errors import Key, Problem
from fitbook.spec.metrics import METRICS
from fitbook.spec.models import (
    Baseline,
    Given,
    Imported,
    Logistic,
    Model,
    Regression,
    Weighted,
    has_threshold,
)
from fitbook.spec.schema import MISTAKES, Spec
from fitbook.spec.toml import toml_value
from fitbook.spec.views import Boundary, Map, OfModels, Scores, View
from fitbook.words import quoted, suggest

ModelNames = dict[str | None, list[str]]  # By study; None is the spec itself.


def check(spec: Spec) -> Iterator[Problem]:
    yield from _split(spec)
    yield from _decision(spec)
    yield from _made_elsewhere(spec)
    yield from _reference(spec)
    for name, model in spec.models.items():
        yield from _model(spec, model, ("models", name))
    if spec.bins:
        cuts, labels = spec.bins.cuts, spec.bins.labels
        if cuts != sorted(set(cuts)):
            yield Problem(("bins", "cuts"), "should rise from each to the next.")
        if labels is not None and not len(labels) == len(set(labels)) == len(cuts) + 1:
            yield Problem(("bins", "labels"), f"should give {len(cuts) + 1} different names.")
    if spec.studies and not spec.lesson:
        yield Problem(("studies",), 'need a lesson. Add lesson = "FILE.md".')
    if spec.lesson and spec.view:
        yield Problem(("view",), "cannot stand beside lesson. Put view blocks in the lesson.")
    if (fits := count_fits(spec)) > limits.FITS:
        message = f"need {fits:,} fits, and the limit is {limits.FITS:,}."
        yield Problem(("models",), f"{message} Use fewer folds, repeats or values to tune.")


def check_view(view: View, key: Key, models_of: ModelNames) -> Iterator[Problem]:
    if view.study not in models_of:
        offer = suggest(view.study or "", filter(None, models_of))
        yield Problem((*key, "study"), f"is not one of the spec's studies. {offer}")
        return
    models = models_of[view.study]
    for name in (view.models or []) if isinstance(view, OfModels) else []:
        if name not in models:
            yield Problem((*key, "models"), f"{quoted(name)} is no model. {suggest(name, models)}")
    for name in (view.metrics or []) if isinstance(view, Scores) else []:
        if name not in METRICS:
            yield Problem((*key, "metrics"), _no_metric(name))


def slider_model(view: Map, spec: Spec) -> str | None:
    """The first of the view's models that has the slider's setting."""
    (setting,) = view.slider
    for name in view.models or spec.fitted_models:
        model = spec.models[name]
        own = type(model).model_fields.keys() - {*Model.model_fields, "terms"}
        if isinstance(model, Imported) or (setting in own and not isinstance(model, Given)):
            return name
    return None


def check_slider(view: View, key: Key, spec: Spec) -> Iterator[Problem]:
    if not isinstance(view, Map) or not view.slider:
        return
    ((setting, values),), name = view.slider.items(), slider_model(view, spec)
    if isinstance(view, Boundary) and view.overlay:
        yield Problem((*key, "overlay"), "cannot stand beside slider. Keep one of them.")
    if name is None:
        known = {s for n in view.models or spec.models for s in type(spec.models[n]).model_fields}
        offer = suggest(setting, sorted(known - set(Model.model_fields)))
        yield Problem((*key, "slider", setting), f"is not a setting of these models. {offer}")
        return
    for value in values:
        try:
            spec.models[name].with_settings({setting: value})
        except ValidationError as error:
            reason = error.errors()[0]["msg"].removeprefix("Input ")
            yield Problem((*key, "slider", setting), f"{reason}, not {toml_value(value)}.")


def check_imports(spec: Spec, allowed: Collection[str]) -> Iterator[Problem]:
    """Importing a module runs it, so a spec may name only scikit-learn's public modules."""
    for name, model in spec.models.items():
        if not isinstance(model, Imported):
            continue
        key, package = ("models", name, "estimator"), model.estimator.partition(".")[0]
        if re.search(r"(?i)\.(joblib|pkl|pickle|onnx|skops|rds|json|h5|pt)$", model.estimator):
            yield Problem(
                key,
                "names a saved model, which could run code and has already seen some rows. Save "
                'its predictions as a column and use kind = "predictions", or name its class.',
            )
        elif not re.fullmatch(r"([A-Za-z]\w*\.)+[A-Za-z]\w*", model.estimator):
            yield Problem(key, 'should be a dotted name, such as "sklearn.svm.LinearSVC".')
        elif package == "sklearn":
            if not re.fullmatch(r"sklearn\.(?!conftest|tests|externals)\w+\.\w+", model.estimator):
                yield Problem(key, "should have the form sklearn.MODULE.CLASS.")
        elif package not in allowed:
            message = f"would import {package}, which runs its code."
            yield Problem(key, f"{message} If you trust it, pass --allow {package}")


def imported_packages(models: Iterable[Model]) -> set[str]:
    """The packages, besides scikit-learn, that these models come from."""
    names = [model.estimator for model in models if isinstance(model, Imported)]
    return {name.partition(".")[0] for name in names} - {"sklearn"}


def tunes_threshold(spec: Spec, model: Model) -> bool:
    if not has_threshold(model.gives) or isinstance(model, Baseline):
        return False
    if spec.decision.threshold == "from_costs":
        # Class weights move such a model's odds by no known factor, so costs cannot allow for it.
        return model.fits_training_rows and model.is_weighted and not model.calibrate
    return spec.decision.threshold == "tuned"


def count_fits(spec: Spec, folds: int | None = None) -> int:
    """How many times an estimator is fitted for the scores.

    Only the data can tell the `folds`, over all the repeats. Until it does, the least is assumed.
    """
    if folds is None:
        split = spec.split
        folds = 0 if split.folds == "loo" else split.folds * (split.repeats or 1)
    return sum(fits_of(spec, spec.models[name], folds) for name in spec.fitted_models)


def fits_of(spec: Spec, model: Model, folds: int) -> int:
    candidates = math.prod(map(len, model.tune.values())) if model.tune else 0
    inner = max(candidates, tunes_threshold(spec, model)) * spec.split.inner_folds
    calibration = spec.split.inner_folds if model.calibrate else 0
    return (1 + folds) * (1 + inner) * (1 + calibration)


def _no_metric(name: str) -> str:
    return f"{quoted(name)} is not a metric. {suggest(name, METRICS)}"


def _split(spec: Spec) -> Iterator[Problem]:
    split = spec.split
    given = split.model_fields_set
    ways = [way for way in ("test", "test_last", "test_file", "test_from") if way in given]
    if len(ways) > 1:
        yield Problem(("split", ways[1]), f"cannot stand beside {ways[0]}. Keep one of them.")
    if split.time:
        for way in ("test_last", "test_file"):
            if way in given:
                yield Problem(("split", way), "cannot stand beside time. Keep one of them.")
        if (split.repeats or 1) > 1:
            message = "cannot stand beside time, whose folds are the same every time. Remove it."
            yield Problem(("split", "repeats"), message)
        if split.folds == "loo":
            message = 'cannot be "loo" beside time, as it would learn from later rows.'
            yield Problem(("split", "folds"), f"{message} Set folds = 5.")
    else:
        for name in ("test_from", "gap"):
            if getattr(split, name) is not None:
                yield Problem(("split", name), 'needs a column of times. Add time = "COLUMN".')
        if split.folds == "loo" and (split.repeats or 1) > 1:
            message = 'cannot stand beside folds = "loo", which are the same every time. Remove it.'
            yield Problem(("split", "repeats"), message)
    if split.folds == 1:
        yield Problem(("split", "folds"), "should be 2 or more, or 0 for none.")
    if (split.repeats or 1) > 1 and not split.folds:
        yield Problem(("split", "repeats"), "needs folds to repeat. Set folds = 5.")
    if spec.compare.on == "folds" and not split.folds:
        yield Problem(("compare", "on"), "needs folds. Under [split], set folds = 5.")
    if spec.compare.on == "test" and not split.has_test:
        yield Problem(("compare", "on"), "needs test rows. Under [split], set test = 0.2.")


def _decision(spec: Spec) -> Iterator[Problem]:
    add = "needs costs. Under [decision], add costs = { false_positive = 1, false_negative = 5 }"
    if spec.compare.metric not in (None, *METRICS):
        yield Problem(("compare", "metric"), _no_metric(spec.compare.metric or ""))
    if spec.compare.metric == "cost" and not spec.decision.costs:
        yield Problem(("compare", "metric"), add)
    if spec.decision.threshold == "from_costs" and not spec.decision.costs:
        yield Problem(("decision", "threshold"), add)
    costs = dict(spec.decision.costs or {})
    for mistake, right in MISTAKES.items():
        worse, better = costs.get(mistake), costs.get(right)
        if isinstance(worse, float) and isinstance(better, float) and worse <= better:
            yield Problem(
                ("decision", "costs", mistake),
                f"should be greater than {right}, which is {better:g}, or a mistake would be no "
                "worse than being right. A benefit is a negative cost.",
            )


def _reference(spec: Spec) -> Iterator[Problem]:
    key, name = ("compare", "reference"), spec.compare.reference
    if name is None:
        return
    metric = METRICS.get(spec.compare.metric or "")
    if name not in spec.models:
        yield Problem(key, f"{quoted(name)} is no model. {suggest(name, spec.models)}")
    elif all(each == name or isinstance(m, Baseline) for each, m in spec.models.items()):
        yield Problem(key, "needs another model, to set against it.")
    elif spec.compared_on is None:
        yield Problem(key, "needs held-out rows. Under [split], set test = 0.2 or folds = 5.")
    elif metric and not metric.takes(spec.models[name].gives):
        yield Problem(key, f"has no {metric.phrase}, as it has no probabilities.")


def _made_elsewhere(spec: Spec) -> Iterator[Problem]:
    for name, model in spec.given_models.items():
        key = ("models", name)
        for setting in sorted(
            model.model_fields_set & {"features", "sample", "seed", "calibrate", "tune"}
        ):
            yield Problem((*key, setting), "is for a model that fitbook fits. Remove it.")
        if model.column and model.columns:
            yield Problem((*key, "columns"), "cannot stand beside column. Keep one of them.")
        if model.file and spec.id is None:
            message = 'needs a column to join on. At the top of the spec, add id = "COLUMN".'
            yield Problem((*key, "file"), message)
        if spec.decision.threshold == "tuned" and model.threshold is None:
            message = 'needs a threshold of its own, as it has no training rows to be "tuned" on.'
            yield Problem(key, message)
    if not spec.given_models:
        return
    if not spec.fitted_models:
        message = "is for models that fitbook fits. Here every row is a test row, so remove it."
        for setting in sorted(spec.split.model_fields_set - {"group", "time"}):
            yield Problem(("split", setting), message)
    elif not spec.split.has_test:
        yield Problem(("split", "test"), "cannot be 0: predictions made elsewhere need test rows.")
    if spec.compare.on == "folds":
        message = 'cannot be "folds": predictions made elsewhere have none. Remove it.'
        yield Problem(("compare", "on"), message)


def _model(spec: Spec, model: Model, key: Key) -> Iterator[Problem]:
    metric = METRICS.get(spec.compare.metric or "")
    if model.tune and metric and not metric.takes(model.gives):
        yield Problem((*key, "tune"), f"cannot go by {metric.phrase}: it has no probabilities.")
    if isinstance(model, Baseline) and model.calibrate:
        yield Problem(
            (*key, "calibrate"), "is not for the baseline, which has no scores to adjust."
        )
    if isinstance(model, Regression) and model.terms and model.features:
        yield Problem((*key, "features"), "cannot stand beside terms, which name the columns.")
    if (
        isinstance(model, Logistic)
        and model.penalty == "none"
        and "penalty" not in model.tune
        and "strength" in {*model.model_fields_set, *model.tune}
    ):
        yield Problem((*key, "strength"), 'needs a penalty. Add penalty = "ridge" or "lasso".')
    weights = model.class_weight if isinstance(model, Weighted) else None
    if isinstance(weights, dict) and min(weights.values(), default=1) <= 0:
        yield Problem((*key, "class_weight"), "should give each class a weight above 0.")
