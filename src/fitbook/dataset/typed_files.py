"""Files that store their columns' types, each through its library's reader."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow

from fitbook.cache import parts_of
from fitbook.dataset.sheet import cell_text
from fitbook.dataset.text_files import read_utf8
from fitbook.errors import InputError, Note
from fitbook.spec.schema import Read
from fitbook.spec.toml import toml_key
from fitbook.words import listing, quoted

Typed = tuple[pd.DataFrame, list[Note]]


def is_typed(path: Path) -> bool:
    return path.is_dir() or _suffix(path) in READERS


def read_typed(path: Path, read: Read) -> Typed:
    """A folder is taken for partitioned Parquet."""
    kind, reader = READERS[".parquet" if path.is_dir() else _suffix(path)]
    try:
        return reader(path, read)
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        raise InputError(f"{path.name}: cannot be read as {kind}: {error}") from None


def _suffix(path: Path) -> str:
    return ".arff" if path.name.lower().endswith(".arff.gz") else path.suffix.lower()


def _parquet(path: Path, read: Read) -> Typed:
    import pyarrow.dataset

    table = pyarrow.dataset.dataset(path, format="parquet", partitioning="hive").to_table()
    if not table.num_columns:
        raise ValueError("it has no Parquet files in it")
    return _from_arrow(table), []


def _feather(path: Path, read: Read) -> Typed:
    import pyarrow.dataset

    return _from_arrow(pyarrow.dataset.dataset(path, format="ipc").to_table()), []


def _from_arrow(table: pyarrow.Table) -> pd.DataFrame:
    try:
        return table.to_pandas()
    except TypeError:  # pandas records some Arrow types under names that it cannot read back.
        return table.to_pandas(ignore_metadata=True)


def _statistical(function: str) -> Callable[[Path, Read], Typed]:
    def reader(path: Path, read: Read) -> Typed:
        import pyreadstat

        try:
            options = (
                {"encoding": read.encoding} if read.encoding and function != "read_por" else {}
            )
            frame, about = getattr(pyreadstat, function)(str(path), **options)
            labels = dict(about.variable_value_labels)
            for catalog in parts_of(path)[1:]:
                formats = pyreadstat.read_sas7bcat(str(catalog))[1].value_labels
                named = about.variable_to_label.items()
                labels |= {name: formats[form] for name, form in named if form in formats}
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise ValueError(error) from None
        notes: list[Note] = []
        for name in labels.keys() & set(frame.columns):
            frame[name] = _labelled(name, frame[name], labels[name], notes)
        return frame, sorted(notes, key=lambda note: note.message)

    return reader


def _labelled(
    name: str, column: pd.Series, labels: Mapping[Any, str], notes: list[Note]
) -> pd.Series:
    """Its labels, in the order of their codes. A measurement with a few labels stays a number."""
    codes = sorted(column.dropna().unique())
    known = [code for code in codes if code in labels]
    if 2 * len(known) > len(codes) or column.dtype.kind not in "iufO":
        names = {code: labels.get(code, cell_text(code)) for code in codes}
        levels = list(dict.fromkeys(names.values()))
        return column.map(names).astype(pd.CategoricalDtype(levels, ordered=True))
    if known:
        each = listing((f"{cell_text(code)} is {quoted(labels[code])}" for code in known), most=4)
        message = (
            f"{name}: most values have no label, so it keeps its codes, of which {each}. If one "
            f"means missing, add under [columns]: {toml_key(name)} = {{ gaps = [...] }}"
        )
        notes.append(Note("labels-unused", message))
    return column


def _arff(path: Path, read: Read) -> Typed:
    import arff

    # The library has no dates. As text, they are read like any other file's.
    text = re.sub(
        r"(?im)^(@attribute\s+(?:'[^']*'|\"[^\"]*\"|\S+)\s+)date\b.*",
        r"\1string",
        read_utf8(path, read)[0].decode(),
    )
    try:
        found = arff.loads(text)
    except arff.ArffException as error:
        raise ValueError(error) from None
    frame = pd.DataFrame(found["data"], columns=[name for name, _ in found["attributes"]])
    for name, kind in found["attributes"]:
        if isinstance(kind, list):
            levels = list(dict.fromkeys(kind))
            frame[name] = frame[name].astype(pd.CategoricalDtype(levels, ordered=True))
    return frame, []


READERS: dict[str, tuple[str, Callable[[Path, Read], Typed]]] = {
    ".parquet": ("Parquet", _parquet),
    ".pq": ("Parquet", _parquet),
    ".feather": ("Feather", _feather),
    ".arrow": ("Arrow", _feather),
    ".dta": ("a Stata file", _statistical("read_dta")),
    ".sav": ("an SPSS file", _statistical("read_sav")),
    ".zsav": ("an SPSS file", _statistical("read_sav")),
    ".por": ("an SPSS file", _statistical("read_por")),
    ".sas7bdat": ("a SAS file", _statistical("read_sas7bdat")),
    ".xpt": ("a SAS transport file", _statistical("read_xport")),
    ".arff": ("ARFF", _arff),
}
