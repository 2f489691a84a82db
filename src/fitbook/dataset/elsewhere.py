"""The models of a spec that were made elsewhere, each from its columns or its file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from fitbook.dataset.features import NOT_A_MODEL
from fitbook.dataset.given import Cases, GivenScores, read_scores
from fitbook.dataset.ids import id_texts
from fitbook.dataset.joining import joined_sheet
from fitbook.dataset.prediction_columns import Classes, Layout, find_layout
from fitbook.dataset.records import ColumnAccount, Dataset
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text
from fitbook.errors import InputError, Note, Problem, SpecError
from fitbook.spec.models import Given
from fitbook.spec.schema import Spec
from fitbook.spec.toml import toml_value
from fitbook.words import listing, loose, match, quoted


def layouts_in_data(
    spec: Spec, names: Sequence[str], classes: Classes, source: str
) -> dict[str, Layout]:
    """For the models whose predictions are in the data itself. `names` are its other columns."""
    layouts, problems = {}, list[Problem]()
    for name, model in spec.given_models.items():
        if model.file is None:
            try:
                layouts[name] = find_layout(name, model, names, classes, source)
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
    classes = Classes(data.labels, data.class_names)
    cases = Cases(sheet, data.truth[data.test], classes, data.positive)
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
                others = _without_truth(spec, model, data, replace(cases, sheet=own))
                layout = find_layout(name, model, others, classes, own.source)
            found[name] = read_scores(model, layout, replace(cases, sheet=own))
        except SpecError:
            raise
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return found


def uncompared_notes(accounts: Sequence[ColumnAccount], classes: int) -> list[Note]:
    """Names the columns that were not taken as models, though their values would allow it."""
    names = [
        quoted(each.name)
        for each in accounts
        if each.reason == NOT_A_MODEL
        and each.name
        and (not isinstance(each.cells, Text) or len(each.cells.values) <= classes)
    ]
    if not names:
        return []
    message = (
        f"Not compared as models: {listing(names, most=12)}. To choose the columns, give them "
        "with --models, or under [models] in a spec."
    )
    return [Note("columns-not-compared", message)]


def _without_truth(spec: Spec, model: Given, data: Dataset, cases: Cases) -> list[str]:
    """The file's other columns, once any copy of the target in it is seen to agree with ours.

    A column with the target's name holds predictions if the model names it or if it is the only
    one, as in a Kaggle submission.
    """
    sheet = cases.sheet
    chosen = {loose(name) for name in (model.column or "", *(model.columns or {}).values())}
    copies = [
        sheet.names[index]
        for each in (data.target, "truth")
        if (index := match(each, sheet.names)) is not None and loose(each) not in chosen
    ]
    for name in [] if spec.bins else copies:
        text = as_text(sheet.column(name))
        found = [cases.classes.find(value) for value in text.values[: 4 * len(cases.labels)]]
        classes = np.full(len(text.values) + 1, np.nan)
        classes[: len(found)] = np.array(found, dtype=float)
        if len(sheet.names) == 1 and (classes[text.codes] == cases.truth).all():
            raise InputError(
                f"{sheet.source}: has only {quoted(name)}, which is the true class in every row. "
                f"If it does hold predictions, give the model: column = {toml_value(name)}"
            )
        differs = np.abs(classes[text.codes] - cases.truth) > 0
        if len(sheet.names) > 1 and differs.any():
            raise InputError(
                f"{sheet.source}: {quoted(name)} differs from the data's {quoted(data.target)} in "
                f"{differs.sum():,} of the test rows, first in row {sheet.rows[differs.argmax()]}. "
                "If it is the true class, the ids name other rows there. If it holds the "
                f"predictions, give the model: column = {toml_value(name)}"
            )
    return [name for name in sheet.names if name not in copies] or sheet.names
