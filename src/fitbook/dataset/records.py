"""What a data set is, once it has been read."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.blueprint import Blueprint
from fitbook.dataset.costs import RowCosts
from fitbook.dataset.given import GivenScores
from fitbook.dataset.prediction_columns import Classes
from fitbook.dataset.resamples import Resample, random_folds
from fitbook.dataset.sheet import Cells
from fitbook.dataset.spelling import find_level, label_value
from fitbook.dataset.timeline import Timeline
from fitbook.errors import Note
from fitbook.spec.terms import Term
from fitbook.words import match, quoted, significant, suggest

MISSING_LEVEL = "(missing)"


@dataclass(frozen=True)
class Feature:
    """A column that some model learns from. A category's values are positions in `levels`."""

    name: str
    label: str
    levels: tuple[str, ...] | None = None
    missing: Literal["median", "mean", "most_common", "keep"] | float = "median"
    flag_missing: bool = False
    fill_is_chosen: bool = False  # The spec says what to do with its gaps.
    is_target_encoded: bool = False

    def show(self, value: float) -> str:
        if np.isnan(value):
            return "missing"
        return self.levels[int(value)] if self.levels else significant(value)

    def parse(self, text: str) -> float:
        """The value that a spec means by this text. Raises `ValueError` if there is none."""
        value = find_level(text, self.levels) if self.levels else label_value(text)
        if value is None:
            wanted = f"a level. {suggest(text, self.levels)}" if self.levels else "a number."
            raise ValueError(f"{quoted(text)} is not {wanted}")
        return float(value)


@dataclass(frozen=True)
class ColumnAccount:
    """One column of the file, over the rows used and before any filling.

    A date that is a feature has an account for each of its parts instead.
    """

    name: str
    role: Literal["number", "category", "left_out"]
    missing: int
    cells: Cells
    reason: str | None = None  # Why it is left out.
    is_identifier: bool = False  # Its values are never printed.


@dataclass(frozen=True)
class Dataset:
    source: str
    target: str
    target_label: str
    labels: tuple[str, ...]  # The classes as the file has them,
    class_names: tuple[str, ...]  # and as the report shows them.
    task: Literal["binary", "multiclass"]
    positive: int | None  # Of a binary task.
    features: tuple[Feature, ...]
    values: Array  # Rows by features, with NaN for a gap.
    truth: Array  # Positions in `labels`.
    rows: Array  # Row numbers in the file.
    from_test_file: Array  # Which rows are numbered in `[split] test_file`.
    id_column: str | None
    ids: Array | None  # Each row's name, as text.
    time: Timeline | None  # If the split is by time.
    groups: Array | None
    grouping: str | None  # What they are, such as "rows with the same patient".
    train: Array  # Positions of the training rows,
    test: Array  # and of the test rows. Rows in a gap of time are in neither.
    folds: tuple[Resample, ...]  # Of the training rows, repeat by repeat.
    repeats: int
    inputs: dict[str, tuple[int, ...]]  # The features of each model.
    terms: dict[str, list[Term]]  # For the models that give terms.
    columns: tuple[ColumnAccount, ...]
    rows_read: int
    dropped: dict[str, int]  # Rows, by the column in which they had a gap.
    notes: tuple[Note, ...]
    blueprint: Blueprint
    given: dict[str, GivenScores] = field(default_factory=dict)  # By model made elsewhere.
    costs: RowCosts | None = None

    def inner_folds(self, train: Array, folds: int, seed: int) -> list[Resample]:
        """Folds within some training rows, for tuning. Empty if the rows allow none."""
        if self.time:
            return self.time.forward_folds(train, self.truth, folds)
        return random_folds(train, self.truth, self.groups, folds, seed)

    def row_name(self, row: int) -> str:
        """Its id, or else its number in its file."""
        return str(self.rows[row] if self.ids is None else self.ids[row])

    def find_feature(self, name: str) -> int | None:
        """The position of the feature that a spec means by this name."""
        return match(name, [feature.name for feature in self.features])

    def find_features(self, names: list[str]) -> list[int]:
        return [index for name in names if (index := self.find_feature(name)) is not None]

    def row_with(self, row: Array, values: dict[str, str]) -> Array:
        """A copy of a row with some values replaced, as a view's `hold` gives them."""
        row = row.copy()
        for index, text in zip(self.find_features(list(values)), values.values(), strict=True):
            row[index] = self.features[index].parse(text)
        return row

    def find_class(self, label: str) -> int | None:
        return Classes(self.labels, self.class_names).find(label)
