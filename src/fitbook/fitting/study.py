"""A study with the fits behind its predictions."""

from dataclasses import dataclass

from fitbook.evaluate.study import Study
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.job import Job
from fitbook.fitting.run import Run
from fitbook.scoring.scored import Scored


@dataclass(frozen=True, eq=False)
class FittedStudy(Study):
    runs: dict[str, Run]  # Models made elsewhere have none.

    def job(self, name: str) -> Job:
        return Job(self.spec, self.data, name)

    def scorers(self, name: str) -> list[tuple[Fitted, Scored]]:
        """The fits behind the shown rows, each with the rows that it predicted."""
        run = self.runs[name]
        folds = list(zip(run.fold_fits, run.predictions.folds, strict=False))
        return folds or [(run.final, self.scored(name))]
