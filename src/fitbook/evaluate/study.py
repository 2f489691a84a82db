"""Every model's predictions, from which all scores derive."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, cast

from fitbook.dataset.records import Dataset
from fitbook.scoring.scored import Predictions, Scored, pooled
from fitbook.spec.models import KINDS, Baseline
from fitbook.spec.schema import Spec

Part = Literal["test", "folds", "train"]
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Study:
    spec: Spec
    data: Dataset
    predictions: dict[str, Predictions]
    memory: dict[Any, Any] = field(default_factory=dict, kw_only=True)  # For `remembered`.

    @property
    def baseline(self) -> str:
        return next(name for name, m in self.spec.models.items() if isinstance(m, Baseline))

    @property
    def rivals(self) -> list[str]:
        """The models but the baseline, unless it is the only one."""
        return [name for name in self.predictions if name != self.baseline] or [self.baseline]

    @property
    def shown_part(self) -> Part:
        """The rows that views show: test rows, else out-of-fold predictions, else training rows."""
        if len(self.data.test):
            return "test"
        return "folds" if self.data.folds else "train"

    @property
    def folds_per_repeat(self) -> int:
        return len(self.data.folds) // self.data.repeats

    @property
    def held_out_ratio(self) -> float:
        """A fold's held-out rows for each of its training rows."""
        folds = self.data.folds
        return sum(len(fold.held_out) for fold in folds) / sum(len(fold.train) for fold in folds)

    def label(self, name: str) -> str:
        return self.spec.model_label(name)

    def complexity(self, name: str) -> tuple[int, int]:
        """Orders the models from the simplest: by kind, and then by their terms or features."""
        size = len(self.data.terms.get(name) or self.data.inputs[name])
        return list(KINDS).index(self.spec.models[name].kind), size

    def parts(self, name: str) -> list[Part]:
        """The sets of rows for which a model has predictions."""
        own = self.predictions[name]
        present: dict[Part, object] = {"test": own.test, "train": own.train, "folds": own.folds}
        return [part for part, rows in present.items() if rows]

    def scored(self, name: str, part: Part | None = None) -> Scored:
        """A model's predictions. For folds, those of the first repeat: each row once."""
        own, part = self.predictions[name], part or self.shown_part
        if part == "folds":
            return pooled(own.folds[: self.folds_per_repeat])
        scored = own.test if part == "test" else own.train
        assert scored is not None
        return scored


def remembered(function: Function) -> Function:
    """As `functools.cache`, for a function of a study. What it keeps is freed with that study."""

    @functools.wraps(function)
    def recall(study: Study, *args: Any, **named: Any) -> Any:
        key = function, args, *named.items()
        if key not in study.memory:
            study.memory[key] = function(study, *args, **named)
        return study.memory[key]

    return cast(Function, recall)
