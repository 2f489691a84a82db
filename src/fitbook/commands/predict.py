"""`fitbook predict`: a file of new rows to a CSV of their predictions."""

import os
import sys
from pathlib import Path

from fitbook.errors import InputError, naming
from fitbook.pipeline import Stages
from fitbook.predict import choose_model, predict_rows
from fitbook.project import Project
from fitbook.publish.tables import csv_bytes
from fitbook.words import count


def write_predictions(
    stages: Stages, new: Path, model: str | None, refit: bool, out: Path | None
) -> None:
    project, say = stages.project, stages.options.say
    if not new.is_file():
        raise InputError(f"{new}: there is no such file.")
    if out and _is_among(out, [new, *_inputs(project)]):
        raise InputError(f"{out}: is one of the inputs, and would be lost. Choose another --out.")
    name, notes = choose_model(stages, model)
    fitted = stages.refit(name) if refit else stages.run(name).final
    table, read_notes = predict_rows(stages.dataset, fitted, new)
    for note in [*notes, *read_notes]:
        say(f"Note: {note.message}")
    learned = count(len(fitted.train), "row")
    say(f"Scored {count(len(table), 'row')} with {name}, which learned from {learned}.")
    if out is None:
        sys.stdout.buffer.write(csv_bytes([table], marked=False))
    else:
        with naming(out):
            out.parent.mkdir(parents=True, exist_ok=True)
            out.write_bytes(csv_bytes([table]))
        print(out)
    stages.cache.trim()


def _inputs(project: Project) -> list[Path]:
    paths = [*project.files().values(), *filter(None, [project.path])]
    return paths + [path for study in project.studies.values() for path in _inputs(study)]


def _is_among(out: Path, paths: list[Path]) -> bool:
    out = Path(os.path.realpath(out))  # absent/../data.csv exists only once its folder is made.
    return out.exists() and any(map(out.samefile, paths))
