"""One of a spec's models, with all that another process needs to fit it."""

from dataclasses import dataclass

from fitbook.arrays import Array
from fitbook.dataset.costs import RowCosts
from fitbook.dataset.records import Dataset
from fitbook.dataset.resamples import Resample, stratified_sample
from fitbook.errors import FitbookError
from fitbook.scoring.scored import Scored
from fitbook.spec.models import Model, Output
from fitbook.spec.schema import Spec


@dataclass(frozen=True)
class Job:
    spec: Spec
    data: Dataset
    name: str
    threads: int = 1

    @property
    def model(self) -> Model:
        return self.spec.models[self.name]

    @property
    def seed(self) -> int:
        return self.spec.seed if self.model.seed is None else self.model.seed

    @property
    def costs(self) -> RowCosts | None:
        return self.data.costs

    def sampled(self, train: Array) -> Array:
        """The training rows that the model gets."""
        size = self.model.sample
        return train[stratified_sample(self.data.truth[train], size, self.seed)] if size else train

    def inner_folds(self, train: Array) -> list[Resample]:
        """Raises `FitbookError` if these rows allow none."""
        folds = self.data.inner_folds(train, self.spec.split.inner_folds, self.spec.seed)
        if not folds:
            raise FitbookError(
                f'The model "{self.name}" has too few rows, groups or times to cross-validate.'
            )
        return folds

    def scored(self, rows: Array, predicted: Array, scores: Array, output: Output) -> Scored:
        data = self.data
        groups = None if data.groups is None else data.groups[rows]
        costs = None if data.costs is None else data.costs.by_prediction[rows]
        return Scored(
            rows, data.truth[rows], predicted, scores, output, data.positive, costs, groups
        )
