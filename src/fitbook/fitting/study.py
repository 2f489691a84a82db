"""Every model's predictions, from which all scores and pictures derive."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from fitbook.dataset.records import Dataset
from fitbook.fitting.fitted import Fitted, Job
from fitbook.fitting.run import Run
from fitbook.fitting.workers import Workers
from fitbook.scoring.scored import Scored, pooled
from fitbook.spec.models import Baseline
from fitbook.spec.schema import Spec

Part = Literal["test", "folds", "train"]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Study:
    spec: Spec
    data: Dataset
    runs: dict[str, Run]
    provenance: dict[str, Any]
    workers: Workers = field(default_factory=Workers)
    _known: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @property
    def baseline(self) -> str:
        return next(name for name, m in self.spec.models.items() if isinstance(m, Baseline))

    @property
    def rivals(self) -> list[str]:
        """The models but the baseline, unless it is the only one."""
        return [name for name in self.runs if name != self.baseline] or [self.baseline]

    @property
    def shown_part(self) -> Part:
        """The rows that views show: test rows, else out-of-fold predictions, else training rows."""
        return "test" if len(self.data.test) else "folds" if self.spec.split.folds else "train"

    def label(self, name: str) -> str:
        return self.spec.model_label(name)

    def job(self, name: str) -> Job:
        return Job(self.spec, self.data, name)

    def scored(self, name: str, part: Part | None = None) -> Scored:
        """A model's predictions. For folds, those of the first repeat: each row once."""
        run, part = self.runs[name], part or self.shown_part
        if part == "folds":
            return pooled([fold.scored for fold in run.folds[: self.spec.split.folds]])
        return run.test if part == "test" and run.test else run.train

    def scorers(self, name: str) -> list[tuple[Fitted, Scored]]:
        """The fits behind the shown rows, each with the rows that it predicted."""
        run = self.runs[name]
        folds = [(fold.fitted, fold.scored) for fold in run.folds if fold.fitted]
        return folds or [(run.final, self.scored(name))]

    def once(self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        """`compute(self, *arguments)`, remembered because several views ask for the same."""
        key = (compute, *arguments)
        if key not in self._known:
            self._known[key] = compute(self, *arguments)
        result: Result = self._known[key]
        return result
