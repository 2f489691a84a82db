"""A fitted pipeline's filling and encoding, as scikit-learn's own steps on named columns."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, PolynomialFeatures, StandardScaler

from fitbook.dataset.records import Dataset, Feature
from fitbook.fitting.fitted import Fitted
from fitbook.models.encoding import Encoder
from fitbook.notebook.table import column_name, level_names

Part = tuple[list[Any], list[str]]  # Steps, and the columns that they take.


def preparations(data: Dataset, fitted: Fitted) -> Iterator[list[Any]]:
    """Steps that may do what the pipeline's own do, the plainest first. The last are its own."""
    if not fitted.features:
        yield []
        return
    if plain := _plain_steps(data, fitted):
        yield plain
        encoder = fitted.pipeline.named_steps.get("encoder")
        if encoder and encoder.single:  # Its rounding decides the ties of trees and neighbours.
            scaling = encoder.scaling if encoder.scaling == "steps" else None
            yield [*plain, Encoder(scaling=scaling, single=True)]
    yield _own_steps(data, fitted)


def _plain_steps(data: Dataset, fitted: Fitted) -> list[Any] | None:
    """None if scikit-learn has no such steps."""
    encoder = fitted.pipeline.named_steps.get("encoder")
    if "shares" in fitted.pipeline.named_steps:
        return None
    terms = (encoder and encoder.terms) or [[(column, 1)] for column in range(len(fitted.inputs))]
    parts = [_term(data, fitted, encoder, term) for term in terms]
    if None in parts:
        return None
    joined = _joined([part for part in parts if part])
    return [joined, StandardScaler()] if encoder and encoder.scaling == "all" else [joined]


def _own_steps(data: Dataset, fitted: Fitted) -> list[Any]:
    """fitbook's own, after codes for the levels."""
    features = [data.features[index] for index in fitted.features]
    parts = [([_coded(each)] if each.levels else [], [column_name(each)]) for each in features]
    return [_joined(parts), *(clone(step) for _, step in fitted.pipeline.steps[:-1])]


def _joined(parts: list[Part]) -> Any:
    """Neighbours that are treated alike share their steps. The columns keep their order."""
    transformers = []
    for _, run in itertools.groupby(parts, _treatment):
        alike = list(run)
        steps, columns = alike[0][0], [name for _, names in alike for name in names]
        step = make_pipeline(*steps) if len(steps) > 1 else steps[0] if steps else "passthrough"
        transformers.append((step, columns))
    return make_column_transformer(*transformers)


def _treatment(part: Part) -> Any:
    steps, columns = part
    is_own = any(
        isinstance(s, PolynomialFeatures) or getattr(s, "categories", "auto") != "auto"
        for s in steps
    )
    return repr(steps), columns if is_own else None


def _term(data: Dataset, fitted: Fitted, encoder: Encoder | None, term: Any) -> Part | None:
    inputs, powers = [fitted.inputs[column] for column, _ in term], [power for _, power in term]
    features = [data.features[each.feature] for each in inputs]
    names, steps = [column_name(each) for each in features], list[Any]()
    if inputs[0].role == "category" and len(term) == 1:
        return _category(data, fitted, encoder, inputs[0].feature), names
    if any(each.role == "category" for each in inputs) or (len(term) > 1 and max(powers) > 1):
        return None
    if inputs[0].role == "gap_flag":
        steps.append(MissingIndicator(features="all"))
    elif any(np.isnan(data.values[:, each.feature]).any() for each in inputs):
        steps += _filling(features[0], fitted.settings.handles_missing)
    if sum(powers) > 1:
        degree = (sum(powers), sum(powers))
        steps.append(PolynomialFeatures(degree, interaction_only=len(term) > 1, include_bias=False))
    return [*steps, StandardScaler()] if encoder and encoder.scaling == "numbers" else steps, names


def _filling(feature: Feature, keeps_gaps: bool) -> list[Any]:
    rule = feature.missing
    if rule == "keep" and keeps_gaps:
        return []
    if not isinstance(rule, str):
        return [SimpleImputer(strategy="constant", fill_value=rule)]
    if feature.levels or rule == "most_common":
        return [SimpleImputer(strategy="most_frequent")]
    return [SimpleImputer(strategy="mean" if rule == "mean" else "median")]


def _category(data: Dataset, fitted: Fitted, encoder: Encoder | None, index: int) -> list[Any]:
    feature, codes = data.features[index], data.values[:, index]
    levels, steps = level_names(feature), list[Any]()
    # scikit-learn sorts the levels that it finds, and refuses one that it has not met.
    trains = [fitted.train, *(fold.train for fold in data.folds[:30])]
    are_all_met = all(np.isin(np.arange(len(levels)), codes[rows]).all() for rows in trains)
    if not (are_all_met and levels == sorted(levels) and isinstance(feature.missing, str)):
        steps.append(_coded(feature))
    if np.isnan(codes).any():
        steps += _filling(feature, fitted.settings.handles_missing)
    if encoder is None:
        return (
            steps if steps and isinstance(steps[0], OrdinalEncoder) else [*steps, OrdinalEncoder()]
        )
    unknown = "error" if are_all_met else "ignore"
    drop = "first" if encoder.contrasts else "if_binary"
    return [*steps, OneHotEncoder(drop=drop, sparse_output=False, handle_unknown=unknown)]


def _coded(feature: Feature) -> Any:
    return OrdinalEncoder(
        categories=[level_names(feature)], handle_unknown="use_encoded_value", unknown_value=np.nan
    )
