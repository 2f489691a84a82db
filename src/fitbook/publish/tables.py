"""DataFrames as CSV files that a spreadsheet opens safely."""

import codecs
import io
import re
from collections.abc import Iterable

import pandas as pd
import pyarrow
import pyarrow.csv

MANY_ROWS = 2000
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")


def csv_bytes(frames: Iterable[pd.DataFrame], *, marked: bool = True) -> bytes:
    """Frames with the same columns, under one header. Excel needs the byte-order mark."""
    file = io.BytesIO()
    if marked:
        file.write(codecs.BOM_UTF8)
    for number, frame in enumerate(frames):
        names = [csv_cell(str(name)) for name in frame.columns]
        table = pyarrow.table([_safe(column) for _, column in frame.items()], names=names)
        options = pyarrow.csv.WriteOptions(include_header=number == 0, batch_size=65536)
        pyarrow.csv.write_csv(table, file, options)
    return file.getvalue()


def csv_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, so it gets an apostrophe."""
    risky = text.lstrip()[:1] in ("=", "+", "-", "@") or text[:1] in ("\t", "\r")
    return f"'{text}" if risky and not _NUMBER.fullmatch(text) else text


def _safe(column: pd.Series) -> pyarrow.Array:
    if column.dtype.kind in "iufb":
        return pyarrow.array(column.to_numpy(), from_pandas=True)
    if isinstance(column.dtype, pd.StringDtype) and len(column) > MANY_ROWS:
        # These may be a million ids, which all differ. Few of them need a closer look.
        texts, suspect = column.copy(), ~column.str.match(r"\w", na=True)
        texts[suspect] = column[suspect].map(csv_cell).to_numpy()
        return pyarrow.array(texts, pyarrow.string())
    codes, values = pd.factorize(column)
    names = pyarrow.array([csv_cell(str(each)) for each in values.tolist()], pyarrow.string())
    return names.take(pyarrow.array(codes, mask=codes < 0))
