"""A chart as the Vega-Lite text that a report keeps."""

import json
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from fitbook.charts.theme import CONFIG
from fitbook.words import printable


def vega_lite(chart: Any) -> str:
    """In the report's own style, whatever theme and data transformer the caller has enabled."""
    tables: dict[str, pd.DataFrame] = {}
    with alt.data_transformers.enable("fitbook", tables=tables), alt.theme.enable("none"):
        spec = chart.to_dict(validate=False)  # The tests validate every chart.
    datasets = {name: _records(table) for name, table in tables.items()}
    spec = _printable(spec) | {"datasets": datasets, "config": CONFIG}
    return json.dumps(spec, separators=(",", ":"), allow_nan=False, default=np.generic.item)


def _by_name(data: pd.DataFrame, tables: dict[str, pd.DataFrame]) -> dict[str, str]:
    """Altair's own transformer copies each value three times, which is half a chart's time."""
    name = next((name for name, each in tables.items() if each is data), f"data-{len(tables)}")
    tables[name] = data
    return {"name": name}


alt.data_transformers.register("fitbook", _by_name)


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    columns = []
    for _, column in table.items():
        values, cells = column.to_numpy(), column.to_numpy(object, copy=True)
        cells[~np.isfinite(values) if values.dtype.kind == "f" else pd.isna(values)] = None
        columns.append(cells.tolist() if values.dtype.kind in "biuf" else _printable(list(cells)))
    names = list(table.columns)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _printable(value: Any) -> Any:
    """A control character in a label would abort the process that draws it."""
    if isinstance(value, str):
        return value if value.isprintable() else "\n".join(map(printable, value.split("\n")))
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    return [_printable(each) for each in value] if isinstance(value, list) else value
