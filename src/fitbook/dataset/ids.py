"""The column that names each row."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text, gaps
from fitbook.errors import Problem, SpecError
from fitbook.spec.toml import toml_value
from fitbook.words import count, quoted


def id_texts(cells: Cells) -> Array:
    """Each row's name as text, with "" for a gap."""
    if not isinstance(cells, Text) and (np.abs(cells) < 2**53).all() and not (cells % 1).any():
        return np.array(list(map(str, cells.astype(np.int64).tolist())), dtype=object)
    text = as_text(cells)
    return np.asarray(np.array([*text.values, ""], dtype=object)[text.codes])


def read_ids(name: str, sheet: Sheet, sources: list[str], from_test_file: Array) -> Array:
    """Each row's name. Raises `SpecError` for a gap or a repeat, naming its file and row."""

    def locate(index: int) -> str:
        return f"row {sheet.rows[index]} of {sources[int(from_test_file[index])]}"

    if (empty := gaps(sheet.column(name))).any():
        message = (
            f"{quoted(name)} is missing in {count(empty.sum(), 'row')}, first in "
            f"{locate(int(empty.argmax()))}. Give every row a name."
        )
        raise SpecError(Problem(("id",), message))
    ids = id_texts(sheet.column(name))
    if (repeats := pd.Index(ids, dtype=object).duplicated()).any():
        second = int(repeats.argmax())
        first = int(np.argmax(ids == ids[second]))
        message = (
            f"{quoted(name)} should name each row once, but {quoted(ids[second])} is in "
            f"{locate(first)} and {locate(second)} ({count(repeats.sum(), 'repeat')} in all). "
            "If it names subjects that have several rows, remove id and add:"
        )
        raise SpecError(Problem(("id",), message, f"[split]\ngroup = {toml_value(name)}"))
    return ids
