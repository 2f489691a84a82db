"""A model's pipeline: filling, then its kind's own steps. A kind is imported when it is used."""

import importlib
from collections.abc import Sequence
from typing import Any

from sklearn.pipeline import Pipeline

from fitbook.dataset.records import Dataset
from fitbook.models.decision import Decider
from fitbook.models.imputer import Imputer
from fitbook.models.recipe import Recipe, class_weight
from fitbook.spec import models as kinds


def make_pipeline(settings: kinds.Model, recipe: Recipe) -> Any:
    """An unfitted `Pipeline` from the model's own features, as numbers and codes, to classes."""
    kind = importlib.import_module(f"fitbook.models.kinds.{settings.kind}")
    encoder, classifier = kind.steps(settings, recipe)
    steps = _filling_steps(settings, recipe) if recipe.inputs else []
    if encoder is not None:
        steps.append(("encoder", encoder))
    decider = Decider(classifier, recipe.order, class_weight=class_weight(settings, recipe.data))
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
