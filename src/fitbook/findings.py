"""What is concluded from a study. results.json and every view read the same record."""

from dataclasses import dataclass, field
from typing import Any

from fitbook.errors import Note
from fitbook.evaluate.comparison import Standings, standings
from fitbook.evaluate.doubts import doubts
from fitbook.evaluate.notes import data_notes, prediction_notes
from fitbook.evaluate.scores import Scores, part_scores
from fitbook.evaluate.study import Part
from fitbook.evaluate.verdict import Verdict, decide
from fitbook.explain.coefficients import Summary, summarise
from fitbook.explain.deviance import DevianceStep, deviance_steps
from fitbook.explain.notes import fit_notes
from fitbook.fitting.study import FittedStudy


@dataclass(frozen=True, eq=False)
class Findings(FittedStudy):
    scores: dict[str, dict[Part, Scores]]
    standings: Standings
    verdict: Verdict | None
    summaries: dict[str, Summary]  # For the models that have coefficients,
    deviance: dict[str, list[DevianceStep]]  # and those that have a deviance table.
    notes: list[Note]
    provenance: dict[str, Any]
    refits: dict[str, list[Any]] = field(default_factory=dict)  # Those that one view asked for.


def conclude(
    study: FittedStudy, earlier_notes: list[Note], provenance: dict[str, Any], threads: int
) -> Findings:
    data, runs = study.data, study.runs
    scores = {
        name: {part: part_scores(study, name, part) for part in study.parts(name)}
        for name in study.predictions
    }
    table = standings(study)
    verdict = decide(study, table)
    notes = [*data.notes, *earlier_notes, *data_notes(study), *fit_notes(study)]
    notes += [*prediction_notes(study), *doubts(study, verdict)]
    if study.spec.private:
        notes = [Note(note.code, note.without_values or note.message) for note in notes]
    return Findings(
        **vars(study),
        scores=scores,
        standings=table,
        verdict=verdict,
        summaries={name: found for name in runs if (found := summarise(data, runs[name]))},
        deviance={
            name: steps
            for name in runs
            if (steps := deviance_steps(data, runs[name], threads=threads))
        },
        notes=notes,
        provenance=provenance,
    )
