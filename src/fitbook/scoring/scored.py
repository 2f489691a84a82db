"""Predictions: all that scoring knows of a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitbook.arrays import Array
from fitbook.spec.models import Output


@dataclass(frozen=True)
class Scored:
    """One model's predictions for some rows."""

    rows: Array  # Indices in the data set.
    truth: Array
    predicted: Array
    scores: Array  # Rows by classes.
    output: Output
    positive: int | None
    costs: Array | None = None  # Rows by classes: what the row costs if that class is predicted.
    groups: Array | None = None

    @property
    def are_probabilities(self) -> bool:
        return self.output == "probability"

    @property
    def units(self) -> Array:
        """What is sampled independently: each row's group, or else the row itself."""
        return self.rows if self.groups is None else self.groups

    @property
    def classes(self) -> int:
        return int(self.scores.shape[1])

    @property
    def right(self) -> Array:
        return np.asarray(self.truth == self.predicted)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Array) -> "Scored":
        return replace(
            self,
            rows=self.rows[which],
            truth=self.truth[which],
            predicted=self.predicted[which],
            scores=self.scores[which],
            costs=None if self.costs is None else self.costs[which],
            groups=None if self.groups is None else self.groups[which],
        )


@dataclass(frozen=True)
class Predictions:
    """One model's predictions for each resample. Those made elsewhere have test rows only."""

    output: Output
    threshold: float | None  # Of two classes, a row that scores above it is positive.
    test: Scored | None
    train: Scored | None = None
    folds: tuple[Scored, ...] = ()  # Repeat by repeat.


def pooled(parts: Sequence[Scored]) -> Scored:
    """The parts as one, in the order of the file."""
    costs = [part.costs for part in parts if part.costs is not None]
    whole = replace(
        parts[0],
        rows=np.concatenate([part.rows for part in parts]),
        truth=np.concatenate([part.truth for part in parts]),
        predicted=np.concatenate([part.predicted for part in parts]),
        scores=np.concatenate([part.scores for part in parts]),
        costs=np.concatenate(costs) if costs else None,
        groups=None if parts[0].groups is None else np.concatenate([p.units for p in parts]),
    )
    return whole[np.argsort(whole.rows, kind="stable")]
