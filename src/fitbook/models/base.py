"""What a model learns from, and what a fitted one can give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from fitbook.arrays import Array
from fitbook.errors import Note
from fitbook.spec.terms import Term


@dataclass(frozen=True)
class Input:
    """A column as a model gets it: a feature with its gaps filled, or the flag of its gaps."""

    name: str
    label: str
    source: int  # The position of the feature in the data set.
    levels: dict[int, str] | None = None  # The levels seen in training, by their codes.
    is_flag: bool = False


@dataclass(frozen=True)
class Rows:
    """Training rows. Classes run from 0, and of two classes the positive is 1."""

    values: Array
    inputs: tuple[Input, ...]
    truth: Array
    class_names: tuple[str, ...]
    reference: int  # The class that a regression compares the others with.
    weights: Array | None
    terms: list[Term] | None
    seed: int
    threads: int = 1
    groups: Array | None = None
    labels: tuple[str, ...] = ()
    sorted_classes: tuple[int, ...] = ()  # The classes in the order of their labels.

    @property
    def classes(self) -> int:
        return len(self.class_names)


@dataclass(frozen=True)
class Coefficient:
    term: str  # As R names it.
    label: str
    of_class: int
    estimate: float  # NaN for an aliased or separated column.
    separated: bool = False  # It has no finite estimate.
    std_error: float | None = None  # None where the method has none; NaN where it is withheld.
    statistic: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Summary:
    """A linear model's coefficients, in the data's own units."""

    scale: Literal["log_odds", "share", "margin"]
    coefficients: list[Coefficient]
    figures: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class DevianceStep:
    term: str
    label: str
    df: int | None
    deviance: float | None
    df_residual: int
    residual_deviance: float
    aic: float
    p: float | None


@dataclass(frozen=True)
class Node:
    """A node of a tree. `loss` is its share of the loss of the whole tree, were it a leaf."""

    number: int
    counts: Array
    loss: float
    answer: str = ""  # To its parent's question.
    question: str = ""
    children: tuple["Node", ...] = ()

    def leaves(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            waiting += reversed(node.children)
            if not node.children:
                yield node


class Fit:
    """A fitted model. A method gives None where the kind has no such thing."""

    output: Literal["probability", "share", "margin"] = "probability"
    converged = True
    notes: tuple[Note, ...] = ()

    def scores(self, values: Array) -> Array:
        """A score for each row and class. The higher, the likelier."""
        raise NotImplementedError

    def summary(self) -> Summary | None:
        return None

    def deviance(self, rows: Rows, drop_one: bool) -> list[DevianceStep] | None:
        """The terms added in order, or else each dropped from the full model."""
        return None

    def own_importance(self, training: Callable[[], Rows]) -> dict[str, dict[int, Array]] | None:
        """By measure and source feature, a value for each tree."""
        return None

    def tree(self) -> Node | None:
        return None

    def leaf_numbers(self, values: Array) -> Array:
        """For a fit that has a tree, the number of each row's leaf."""
        raise NotImplementedError

    def stages(self, rows: Rows) -> "Stages | None":
        return None


class Stages:
    """A model as it stood after each step of its training."""

    step: Literal["epoch", "round"]

    def scores(self, values: Array) -> Iterator[Array]:
        raise NotImplementedError


def two_sided(margin: Array) -> Array:
    """Scores for every class, given those for all or only for the second of two."""
    margin = margin.reshape(len(margin), -1)
    return np.hstack([-margin, margin]) if margin.shape[1] == 1 else margin
