"""fitbook's own predictions.csv, which has a row for each model and case, as a column for each."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fitbook.dataset.sheet import Cells, Sheet, Text, as_text, gaps
from fitbook.errors import InputError

LONG_COLUMNS = {"model", "part", "row", "truth", "predicted", "fold"}


def is_long(sheet: Sheet) -> bool:
    return set(sheet.names) >= LONG_COLUMNS


def widened(sheet: Sheet) -> Sheet:
    """The test rows, each once, with columns such as `forest_predicted` and `forest_p_yes`."""
    part = as_text(sheet.column("part"))
    if "test" not in part.values:
        raise InputError(
            f"{sheet.source}: has no test rows. Predictions from folds come from many fits, and "
            "cannot be compared as if they were one model's."
        )
    sheet = sheet[part.codes == part.values.index("test")]
    models, cases = (
        as_text(sheet.column("model")),
        pd.factorize(as_text(sheet.column("row")).codes)[0],
    )
    first = np.unique(cases, return_index=True)[1]
    outputs = sheet.names[sheet.names.index("predicted") : sheet.names.index("fold")]
    shared = [name for name in sheet.names if name not in (*outputs, "model", "part", "fold")]
    columns = {name: unguarded(sheet.column(name)[first]) for name in shared}
    for code, model in enumerate(models.values):
        own = np.flatnonzero(models.codes == code)
        if len(own) != len(first) or len(np.unique(cases[own])) != len(own):
            raise InputError(f'{sheet.source}: does not have each test row once for "{model}".')
        for name in outputs:
            cells = sheet.column(name)[own[np.argsort(cases[own])]]
            if not gaps(cells).all():
                columns[f"{_plain(model)}_{name}"] = unguarded(cells)
    return replace(
        sheet, names=list(columns), columns=list(columns.values()), rows=sheet.rows[first]
    )


def unguarded(cells: Cells) -> Cells:
    """A column as it was before fitbook wrote it to a CSV file."""
    return cells.renamed(list(map(_plain, cells.values))) if isinstance(cells, Text) else cells


def _plain(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text
