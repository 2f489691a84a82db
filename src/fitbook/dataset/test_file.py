"""The rows of `[split] test_file`, put under the data's."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from fitbook.dataset.files import read_sheet, with_distinct_names
from fitbook.dataset.headers import NoTargetError
from fitbook.dataset.requests import Requests
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text, gaps
from fitbook.errors import Note, Problem, SpecError
from fitbook.spec.schema import Spec
from fitbook.words import listing, loose, match, quoted

KEY = ("split", "test_file")


def with_test_rows(
    sheet: Sheet, spec: Spec, folder: Path, asked: Requests, keep_text: Collection[str]
) -> tuple[Sheet, str]:
    """Both tables as one, and the source of the second."""
    assert spec.split.test_file
    path, title = folder / spec.split.test_file, spec.split.test_sheet
    read = spec.read.model_copy(update={"sheet": title}) if title else spec.read
    key = ("split", "test_sheet") if title else ("read", "sheet")
    unlabelled = SpecError(
        Problem(
            KEY,
            f"needs the true classes, and {path.name} has none under {quoted(asked.target)}. To "
            f"score its rows, run fitbook predict. To test the models, put test = 0.2 here.",
        )
    )
    try:
        more = read_sheet(path, read, spec.target, keep_text, spec.gap_marks(), key)
    except NoTargetError:
        raise unlabelled from None
    index = match(asked.target, more.names)
    if index is None or gaps(more.columns[index]).all():
        raise unlabelled
    if more.source == sheet.source and path.resolve() == (folder / spec.data).resolve():
        message = (
            'names the training rows themselves. For another sheet, write test_sheet = "NAME".'
        )
        raise SpecError(Problem(KEY, message))
    more = with_distinct_names(more, asked.columns(spec))
    return _stacked(_with_prediction_columns(sheet, more, spec), more, asked), more.source


def _with_prediction_columns(first: Sheet, second: Sheet, spec: Spec) -> Sheet:
    """The data, with an empty column for each that the test file alone has and a model names."""
    stems = [
        loose(stem)
        for name, model in spec.given_models.items()
        if model.file is None
        for stem in (model.columns or {"": model.column or name}).values()
    ]
    extra = [
        name
        for name in second.names
        if match(name, first.names) is None and loose(name).startswith(tuple(stems))
    ]
    empty = [np.full(len(first.rows), np.nan) for _ in extra]
    return replace(first, names=[*first.names, *extra], columns=[*first.columns, *empty])


def _stacked(first: Sheet, second: Sheet, asked: Requests) -> Sheet:
    """The test file's rows under the data's, with its columns matched by name."""
    indices = [match(name, second.names) for name in first.names]
    features = asked.named_at if asked.shared else {*first.names} - first.unusable.keys()
    needed = {asked.target, asked.id, asked.group, *features} - {""}
    lacking = [
        n for n, index in zip(first.names, indices, strict=True) if index is None and n in needed
    ]
    if lacking:
        message = f"has no column {listing(map(quoted, lacking), 'or')}."
        raise SpecError(Problem(KEY, message))
    columns: list[Cells] = []
    for top, index in zip(first.columns, indices, strict=True):
        bottom = np.full(len(second.rows), np.nan) if index is None else second.columns[index]
        if isinstance(top, Text) or isinstance(bottom, Text):
            a, b = as_text(top), as_text(bottom)
            codes = np.append(a.codes, np.where(b.codes < 0, -1, b.codes + len(a.values)))
            columns.append(Text(codes, a.values + b.values).renamed(a.values + b.values))
        else:
            columns.append(np.append(top, bottom))
    notes = [note for note in (*first.notes, *second.notes) if note.code != "sheet-unused"]
    if extra := [quoted(n) for p, n in enumerate(second.names) if p not in indices]:
        message = f"Left out {listing(extra)}, found only in {second.source}."
        notes.append(Note("test-column-unused", message))
    return replace(
        first,
        source=f"{first.source} and {second.source}",
        columns=columns,
        rows=np.append(first.rows, second.rows),
        decimal=first.decimal if first.decimal == second.decimal else None,
        notes=tuple(notes),
    )
