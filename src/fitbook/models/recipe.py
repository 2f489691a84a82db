"""What a kind of model is told of the data, and the encoders that the kinds share."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.models.encoding import Encoder, Scaling
from fitbook.spec import models as kinds

ROWS_WORTH_THREADS = 20_000  # On fewer, OpenMP's threads wait longer than they work.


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


def class_weight(settings: kinds.Model, data: Dataset) -> Any:
    wanted = settings.class_weight if isinstance(settings, kinds.Weighted) else None
    if isinstance(wanted, dict):
        return {data.find_class(label): weight for label, weight in wanted.items()}
    return wanted


def one_hot(recipe: Recipe, scale: bool) -> Encoder:
    return Encoder(recipe.categories, scaling="numbers" if scale else None)


def for_trees(recipe: Recipe) -> Encoder:
    return Encoder(recipe.categories, scaling="steps", single=True)


def model_matrix(recipe: Recipe, scaling: Scaling | None = None) -> Encoder:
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


def reference_class(data: Dataset, present: Sequence[int]) -> int:
    """The estimator's number for the class that a regression compares the others with."""
    return 0 if data.task == "binary" else int(np.argmin(present))
