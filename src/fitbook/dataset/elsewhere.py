"""The models of a spec that were made elsewhere, each from its columns or its file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from fitbook.dataset.given import Cases, GivenScores, class_of, read_scores
from fitbook.dataset.ids import id_texts
from fitbook.dataset.joining import joined_sheet
from fitbook.dataset.prediction_columns import Layout, find_layout
from fitbook.dataset.records import Dataset
from fitbook.dataset.sheet import Cells, Sheet, as_text
from fitbook.errors import InputError, Problem, SpecError
from fitbook.spec.schema import Spec
from fitbook.words import match, quoted


def layouts_in_data(
    spec: Spec, names: Sequence[str], labels: Sequence[str], source: str
) -> dict[str, Layout]:
    """For the models whose predictions are in the data itself. `names` are its other columns."""
    layouts, problems = {}, list[Problem]()
    for name, model in spec.given_models.items():
        if model.file is None:
            try:
                layouts[name] = find_layout(name, model, names, labels, source)
            except SpecError as error:
                problems += error.problems
    if problems:
        raise SpecError(*problems)
    return layouts


def read_given(
    spec: Spec,
    folder: Path,
    data: Dataset,
    sheet: Sheet,
    layouts: dict[str, Layout],
    all_ids: Cells,
) -> dict[str, GivenScores]:
    """Raises `InputError` with the faults of every model. `all_ids` includes dropped rows'."""
    found, faults = {}, []
    cases = Cases(sheet, data.truth[data.test], data.labels, data.class_names, data.positive)
    for name, model in spec.given_models.items():
        try:
            if model.file is None:
                layout = layouts[name]
                own = replace(sheet, names=layout.names, columns=[*map(sheet.column, layout.names)])
                own = own if len(data.test) == len(data.truth) else own[data.test]
            else:
                assert data.id_column is not None and data.ids is not None
                own = joined_sheet(
                    folder / model.file, data.id_column, data.ids[data.test], id_texts(all_ids)
                )
                others = _check_truth(spec, data, replace(cases, sheet=own))
                layout = find_layout(name, model, others, data.labels, own.source)
            found[name] = read_scores(model, layout, replace(cases, sheet=own))
        except SpecError:
            raise
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return found


def _check_truth(spec: Spec, data: Dataset, cases: Cases) -> list[str]:
    """The file's other columns, once any copy of the target in it is seen to agree with ours."""
    sheet = cases.sheet
    copies = [
        sheet.names[n]
        for each in (data.target, "truth")
        if (n := match(each, sheet.names)) is not None
    ]
    for name in [] if spec.bins else copies:
        text = as_text(sheet.column(name))
        classes = np.array([*(class_of(value, cases) for value in text.values), None], dtype=float)
        differs = np.abs(classes[text.codes] - cases.truth) > 0
        if differs.any():
            raise InputError(
                f"{sheet.source}: {quoted(name)} differs from the data's {quoted(data.target)} in "
                f"{differs.sum():,} of the test rows, first in row {sheet.rows[differs.argmax()]}. "
                "If it is the true class, the ids name other rows there. If it is the predicted "
                'class, rename it "predicted".'
            )
    return [name for name in sheet.names if name not in copies]
