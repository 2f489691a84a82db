"""What a spec asks of its data that can be refused before any fitting."""

import math
from collections.abc import Iterator

import numpy as np

from fitbook import limits
from fitbook.dataset.records import Dataset
from fitbook.dataset.sheet import Text
from fitbook.errors import Key, Problem
from fitbook.spec.models import Model, Regression, SupportVectors, Weighted
from fitbook.spec.schema import Spec
from fitbook.spec.views import Curve, Distribution, Map, Plane, Prediction, Subgroups, View
from fitbook.words import match, quoted, suggest

MOST_CURVES = 6


def check_spec(spec: Spec, data: Dataset) -> Iterator[Problem]:
    units = len(data.train if data.groups is None else np.unique(data.groups[data.train]))
    if spec.split.folds != "loo" and not data.time and data.folds and spec.split.folds > units:
        kind = "rows" if data.groups is None else f"groups of {data.grouping}"
        yield Problem(("split", "folds"), f"cannot be more than the {units} training {kind}.")
    for name in spec.fitted_models:
        yield from _model(name, spec.models[name], data)


def check_view(view: View, key: Key, data: Dataset) -> Iterator[Problem]:
    names = [feature.name for feature in data.features]
    given = view.values()
    for setting, wanted in (view.columns() | {k: list(v) for k, v in given.items()}).items():
        for name in wanted:
            if (index := data.find_feature(name)) is None:
                message = f"{quoted(name)} is not a feature of any model. {suggest(name, names)}"
                yield Problem((*key, setting), message)
            elif setting in given:
                try:
                    data.features[index].parse(given[setting][name])
                except ValueError as error:
                    yield Problem((*key, setting, name), str(error))
        if len(set(data.find_features(wanted))) < len(data.find_features(wanted)):
            yield Problem((*key, setting), "names one feature twice.")
    if isinstance(view, Plane):
        yield from _scales(view, key, data)
    if isinstance(view, Map) and {*data.find_features(view.axes or [])} & {
        *data.find_features([*view.hold])
    }:
        yield Problem((*key, "hold"), "cannot hold a feature that is on an axis.")
    if isinstance(view, Map) and view.hold and len(view.hold) >= len(names):
        yield Problem((*key, "hold"), "leaves no feature for an axis.")
    if isinstance(view, Curve | Distribution):
        for index in data.find_features([view.by] if view.by else []):
            if not 1 < len(data.features[index].levels or ()) <= MOST_CURVES:
                message = f"should be a category of 2 to {MOST_CURVES} levels."
                message += ' Numeric codes need type = "category".'
                yield Problem((*key, "by"), message)
    if isinstance(view, Curve) and any(
        data.features[n].levels for n in data.find_features(view.axes or [])
    ):
        yield Problem((*key, "axes"), "should be a number. A category can go in by.")
    if isinstance(view, Prediction) and view.row and view.row not in data.rows:
        message = f"{view.row} is not among the rows used, {data.rows.min()} to {data.rows.max()}."
        yield Problem((*key, "row"), message)
    if isinstance(view, Subgroups):
        columns = [column.name for column in data.columns]
        if (index := match(view.by, columns)) is None:
            message = f"{quoted(view.by)} is not a column. {suggest(view.by, columns)}"
            yield Problem((*key, "by"), message)
        elif data.columns[index].is_identifier:
            message = f"{quoted(view.by)} is an identifier, whose values are never printed."
            yield Problem((*key, "by"), f"{message} If it is not, give it a type under [columns].")
        elif (
            isinstance(cells := data.columns[index].cells, Text)
            and len(cells.values) > limits.SUBGROUPS
        ):
            yield Problem((*key, "by"), f"{quoted(view.by)} has over {limits.SUBGROUPS} values.")


def _scales(view: Plane, key: Key, data: Dataset) -> Iterator[Problem]:
    for setting, names in (("limits", list(view.limits)), ("log", view.log)):
        for index in data.find_features(names):
            name = quoted(data.features[index].name)
            if index not in data.find_features(view.axes or []):
                yield Problem((*key, setting), f"{name} is not on an axis. Name it in axes.")
            elif data.features[index].levels:
                yield Problem((*key, setting), f"{name} is a category, and has no scale.")
            elif setting == "log" and not (data.values[data.train, index] > 0).any():
                yield Problem((*key, setting), f"{name} has no value above 0.")
    for name, (low, high) in view.limits.items():
        if low >= high:
            yield Problem((*key, "limits", name), "should be [low, high], with the lower first.")
        elif low <= 0 and data.find_feature(name) in data.find_features(view.log):
            yield Problem((*key, "limits", name), "should be above 0 on a log axis.")


def _model(name: str, model: Model, data: Dataset) -> Iterator[Problem]:
    key = ("models", name)
    features = {data.features[index].name: data.features[index] for index in data.inputs[name]}
    terms = data.terms.get(name) or [((column, 1),) for column in features]
    widths = {
        column: len(data.labels) - 1 if feature.is_target_encoded else len(feature.levels or "1")
        for column, feature in features.items()
    }
    width = sum(math.prod(widths[column] for column, _ in term) for term in terms)
    rows = min(model.sample or len(data.train), len(data.train))
    if rows * width > limits.ENCODED_CELLS:
        size = f"{rows:,} rows by {width:,} encoded columns"
        yield Problem(key, f"needs {size}; the limit is {limits.ENCODED_CELLS:,} cells.")
    coefficients = width * (len(data.labels) - 1)
    if isinstance(model, Regression) and coefficients > limits.COEFFICIENTS:
        yield Problem(
            key, f"has {coefficients:,} coefficients; the limit is {limits.COEFFICIENTS:,}."
        )
    if isinstance(model, SupportVectors) and rows > limits.SVM_ROWS:
        yield Problem(key, f"is limited to {limits.SVM_ROWS:,} rows. Add sample = 20000")
    if model.sample and model.sample < len(data.labels):
        yield Problem((*key, "sample"), f"needs a row for each of the {len(data.labels)} classes.")
    for column in {c for term in terms for c, power in term if power > 1 and features[c].levels}:
        yield Problem((*key, "terms"), f"cannot raise the category {quoted(column)} to a power.")
    weights = [model.class_weight] if isinstance(model, Weighted) else []
    for table in [*weights, *model.tune.get("class_weight", [])]:
        for label in table if isinstance(table, dict) else ():
            if data.find_class(label) is None:
                message = f"is not a class. {suggest(label, data.labels)}"
                yield Problem((*key, "class_weight", label), message)
