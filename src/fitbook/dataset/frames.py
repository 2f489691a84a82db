"""A table whose values have types, as a `Sheet`. A number is never parsed again as text."""

import decimal
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow

from fitbook.arrays import Array
from fitbook.dataset.numbers import NUMBER_GAP_MARKS, decimal_mark
from fitbook.dataset.sheet import Cells, Sheet, Text, cell_text, checked_names
from fitbook.errors import InputError
from fitbook.spec.schema import Read
from fitbook.words import loose

FRAME = "the DataFrame"
NESTED = "it holds lists or records"


def as_pandas(table: Any) -> pd.DataFrame:
    """A pandas, polars or Arrow table as a pandas DataFrame. A lazy one is collected."""
    if isinstance(table, pd.DataFrame):
        return table
    import narwhals

    found = narwhals.from_native(table, pass_through=True)
    if isinstance(found, narwhals.LazyFrame):
        found = found.collect()
    if not isinstance(found, narwhals.DataFrame):
        kind = f"{type(table).__module__.partition('.')[0]}.{type(table).__name__}"
        raise InputError(
            "The data should be a pandas or polars DataFrame or an Arrow table, not "
            f"{kind.removeprefix('builtins.')}. pandas.DataFrame(...) makes one from most things."
        )
    return found.to_pandas()


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With one name for each column, and any index that has a name of its own among them."""
    if isinstance(frame.columns, pd.MultiIndex):
        parts = (filter(None, map(cell_text, each)) for each in frame.columns)
        frame = frame.set_axis([" ".join(each) for each in parts], axis=1)
    named = [n for n, name in enumerate(frame.index.names) if name not in (None, *frame.columns)]
    return frame.reset_index(named, allow_duplicates=True) if named else frame


def from_frame(
    source: str,
    frame: pd.DataFrame,
    read: Read,
    as_text: Collection[str] = (),
    first_row: int = 1,
    ids: Collection[str] = (),
) -> Sheet:
    frame = flattened(frame)
    names = checked_names(source, map(cell_text, frame.columns))
    columns: list[Cells] = []
    orders, categories, unusable = {}, set(), {}
    for name, (_, column) in zip(names, frame.items(), strict=True):
        column = _in_numpy_types(column)
        if column.dtype == object and any(map(pd.api.types.is_list_like, column)):
            column, unusable[name] = column.map(str, na_action="ignore"), NESTED
        if column.dtype == "category":
            categories.add(name)
            if column.cat.ordered:
                orders[name] = [cell_text(level) for level in column.cat.categories]
        columns.append(
            Text.of_names(column)
            if name in ids and _is_text(column)
            else _cells(column, loose(name) in as_text)
        )
    texts = [value for cells in columns if isinstance(cells, Text) for value in cells.values[:500]]
    return Sheet(
        source,
        names,
        columns,
        np.arange(len(frame)) + first_row,
        read.decimal or decimal_mark(texts, "."),
        categories=frozenset(categories),
        orders=orders,
        unusable=unusable,
    )


def _is_text(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.StringDtype)


def _in_numpy_types(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind not in "iuf":
        column = pyarrow.array(column).to_pandas()
    return column.infer_objects()


def _cells(column: pd.Series, is_code: bool) -> Cells:
    if is_code and column.dtype.kind in "iu" and (column.abs() > 2**53).any():
        return Text.of(column)  # A float would lose its last digits.
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float, na_value=np.nan)
        return (
            _as_written(values)
            if column.dtype.kind == "f" and column.dtype.itemsize == 4
            else values
        )
    return _mixed(column, is_code) if column.dtype == object else Text.of(column)


def _as_written(values: Array) -> Array:
    """A 32-bit 0.1 is 0.10000000149, which would miss a cut or a mark for a gap at 0.1."""
    with np.errstate(all="ignore"):
        decimals = 6 - np.floor(np.log10(np.abs(values)))
        up, down = 10 ** np.maximum(decimals, 0), 10 ** np.maximum(-decimals, 0)
        rounded = np.round(values * up / down) * down / up
        return np.where(rounded.astype(np.float32) == values, rounded, values)


def _mixed(column: pd.Series, is_code: bool) -> Cells:
    """Python's objects, such as a workbook's numbers with some words among them."""
    codes, found = pd.factorize(column)
    is_number = [
        isinstance(each, int | float | decimal.Decimal) and type(each) is not bool for each in found
    ]
    texts = [cell_text(each) for each in found]
    words = [text for text, number in zip(texts, is_number, strict=True) if not number]
    if any(is_number) and not is_code:
        if set(words) <= set(NUMBER_GAP_MARKS):
            values = [float(e) if n else np.nan for e, n in zip(found, is_number, strict=True)]
            return np.asarray(np.append(values, np.nan)[codes])
        mark = decimal_mark(words, ".") or "."
        texts = [_unmistakable(t, mark) if n else t for t, n in zip(texts, is_number, strict=True)]
    return Text(codes, texts).renamed(texts)


def _unmistakable(number: str, mark: str) -> str:
    """With the decimal mark of its neighbours, and never the three decimals of a thousand."""
    whole, point, decimals = number.partition(".")
    return whole + mark * bool(point) + decimals + "0" * (len(decimals) == 3 and decimals.isdigit())
