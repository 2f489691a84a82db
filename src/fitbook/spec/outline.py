"""The views that a page is to have."""

from collections.abc import Sequence
from dataclasses import dataclass

from fitbook.errors import Key
from fitbook.spec.models import Baseline, Logistic, Perceptron, Regression
from fitbook.spec.schema import Spec
from fitbook.spec.source import Source
from fitbook.spec.views import VIEWS, View


@dataclass(frozen=True, eq=False)
class Slot:
    """A view, and where it was asked for."""

    view: View
    source: Source
    key: Key = ()


def report_slots(spec: Spec, source: Source, extra: Sequence[View] = ()) -> list[Slot]:
    views = spec.view or default_views(spec, extra)
    if spec.code and spec.fitted_models:
        views = [*views, VIEWS["code"]()]
    return [Slot(view, source, ("view", number)) for number, view in enumerate(views)]


def default_views(spec: Spec, extra: Sequence[View] = ()) -> list[View]:
    """The verdict, then every main view that applies."""
    models = [model for model in spec.models.values() if not isinstance(model, Baseline)]
    conditions = {
        "summary": True,
        "comparison": spec.compared_on and models,
        "scores": True,
        "folds": spec.split.folds and spec.fitted_models,
        "periods": spec.split.time and spec.compared_on,
        "drift": spec.split.time and spec.split.has_test,
        "tuning": any(model.tune for model in models),
        "worth": spec.decision.costs or spec.decision.capacity,
        "gains": spec.decision.capacity,
        "roc": models,
        "calibration": any(model.gives == "probability" for model in models),
        "confusion": True,
        "class_scores": True,
        "threshold": spec.decision.model_fields_set - {"capacity"},
        "boundary": models,
        "precision_recall": models,
        "probability": models,
        "importance": models,
        "coefficients": any(isinstance(model, Regression | Perceptron) for model in models),
        "deviance": any(isinstance(model, Logistic) for model in models),
        "disagreement": len(models) > 1 if spec.private else models,
        "data": True,
        "characteristics": True,
        "scatter": True,
        "methods": True,
        "provenance": True,
    }
    views = [VIEWS[show]() for show, applies in conditions.items() if applies]
    views = [view for view in views if spec.fitted_models or view.needs == "predictions"]
    closing = next(index for index, view in enumerate(views) if view.show == "data")
    return [*views[:closing], *extra, *views[closing:]]
