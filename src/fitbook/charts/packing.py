"""A chart as the Vega-Lite text that a report keeps."""

import json
from typing import Any

import altair as alt

from fitbook.charts.theme import CONFIG
from fitbook.words import printable


def vega_lite(chart: Any) -> str:
    """In the report's own style, whatever theme and data transformer the caller has enabled."""
    with alt.data_transformers.enable("default", max_rows=None), alt.theme.enable("none"):
        spec = chart.to_dict(validate=False)  # The tests validate every chart.
    return json.dumps(_printable(spec) | {"config": CONFIG}, separators=(",", ":"), allow_nan=False)


def _printable(value: Any) -> Any:
    """A control character in a label would abort the process that draws it."""
    if isinstance(value, str):
        return value if value.isprintable() else "\n".join(map(printable, value.split("\n")))
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    return [_printable(each) for each in value] if isinstance(value, list) else value
