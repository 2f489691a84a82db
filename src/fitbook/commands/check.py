"""The plan for a spec, without fitting."""

from fitbook.commands.effort import slow_fits
from fitbook.commands.layout import aligned
from fitbook.dataset.records import Dataset
from fitbook.dataset.sheet import Text
from fitbook.pipeline import Stages
from fitbook.spec.rules import count_fits
from fitbook.words import count, listing, when


def plan(stages: Stages) -> str:
    project, data = stages.project, stages.dataset
    spec = stages.spec
    stages.check_views(project.slots)
    classes = [
        f"{name} ({(data.truth == k).sum():,}{when(k == data.positive, ', positive')})"
        for k, name in enumerate(data.class_names)
    ]
    verdict = f"{spec.metric.phrase} on {spec.compared_on}" if spec.compared_on else "none"
    overview = [
        ["Data", f"{data.source}: {len(data.truth):,} of {count(data.rows_read, 'row')} used"],
        ["Target", f"{data.target}: {listing(classes)}"],
        ["Split", _split(data)],
        ["Verdict", verdict],
        ["Models", ", ".join(f"{name} ({model.kind})" for name, model in spec.models.items())],
        ["Views", ", ".join(slot.view.show for slot in project.slots)],
        ["Fits", f"{count_fits(spec, len(data.folds)):,}"],
    ]
    columns = [["Column", "Role", "Missing", "Detail"]]
    for column in data.columns:
        levels = (
            listing(column.cells.values[:100], most=6) if isinstance(column.cells, Text) else ""
        )
        role = column.role.replace("_", " ")
        columns.append(
            [column.name or "(no name)", role, f"{column.missing:,}", column.reason or levels]
        )
    notes = [f"Note: {note.message}" for note in data.notes if note.code != "column-left-out"]
    notes += slow_fits(spec, data)
    return "\n\n".join(filter(None, [aligned(overview), aligned(columns), "\n".join(notes)]))


def _split(data: Dataset) -> str:
    if not len(data.train):
        return f"all {len(data.test):,} rows are test rows"
    folds = f"{len(data.folds) // data.repeats or 'no'} folds"
    if data.repeats > 1:
        folds = f"{data.repeats} × {folds}"
    said = f"{len(data.train):,} training and {len(data.test):,} test rows, {folds}"
    if data.time:
        return f"{said}, in order of {data.time.column}"
    return f"{said}, keeping {data.grouping} together" if data.grouping else said
