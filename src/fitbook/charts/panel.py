"""The few pieces from which every chart is layered.

Fields have fixed names, and a category is a position on a numeric axis. Users' text therefore
reaches Vega only as a title or a value, where it cannot be read as a path or an expression.
"""

import copy
import hashlib
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
from altair.utils.schemapi import debug_mode

from fitbook.charts.old_theme import CONFIG, FONT_SIZE, limit, text_width
from fitbook.document import Figure
from fitbook.words import printable, when

Records = list[dict[str, Any]]
# Values under these names are used as they are, with no scale.
LITERAL = ("fill", "stroke", "shape", "color")


def chart_text(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def title_text(text: str) -> str:
    """Vega's parser takes a few exact strings for keywords. It never draws a trailing space."""
    keyword = re.fullmatch(
        r"if|constructor|to(Locale)?String|valueOf|\w+Propert\w+|isPrototypeOf|propertyIsEnumerable|__\w+__",
        text,
    )
    return printable(text) + when(keyword, " ")


@dataclass(frozen=True)
class Axis:
    title: str | None
    domain: tuple[float, float]
    names: Sequence[str] | None = None  # For the positions 0, 1, 2...
    ticks: Sequence[float] | None = None
    format: str | None = None
    grid: bool = False
    hidden: bool = False
    log: bool = False

    @staticmethod
    def of(title: str | None, names: Sequence[str], *, downward: bool = False) -> "Axis":
        ends = -0.5, len(names) - 0.5
        return Axis(title, ends[::-1] if downward else ends, names)

    @staticmethod
    def around(title: str, values: Any, *, grid: bool = True) -> "Axis":
        """An axis that holds these values with a little room."""
        known = np.asarray(values, dtype=float)
        known = known[np.isfinite(known)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0, 1)
        room = 0.06 * (high - low) or 0.05 * abs(high) or 0.05
        return Axis(title, (low - room, high + room), grid=grid)

    def encoding(self, field: str, length: int) -> dict[str, Any]:
        scale = {"domain": list(self.domain), "nice": False}
        scale |= {"type": "log"} if self.log else {"zero": False}
        axis: dict[str, Any] = {
            "grid": self.grid,
            "titleLimit": limit([self.title or ""], length + 50),
            "labelOverlap": "greedy",
        }
        axis["title"] = self.title and title_text(self.title)
        if self.names is not None:
            names = json.dumps([title_text(name) for name in self.names])
            axis |= {"values": list(range(len(self.names))), "labelExpr": f"{names}[datum.value]"}
            axis |= {
                "ticks": False,
                "labelPadding": 5,
                "labelLimit": limit(self.names, 150),
                "labelFontSize": FONT_SIZE,
            }
            axis["tickCount"] = len(self.names)
            if field == "x" and max(map(text_width, self.names)) > length / len(self.names) + 4:
                axis |= {"labelAngle": -45, "labelLimit": limit(self.names, 90)}
            axis["labelOverlap"] = length / len(self.names) < 11
        elif self.ticks is not None:
            axis |= {"values": list(self.ticks), "tickCount": len(self.ticks), "labelSeparation": 4}
        else:
            axis |= {
                "tickCount": max(length // (55 if field == "x" else 40), 3),
                "labelSeparation": 4,
            }
        if self.names is None:
            axis["format"] = self.format or (
                ".10~r" if max(map(abs, self.domain)) < 1e4 else ",.10~r"
            )
        shown = None if self.hidden else axis
        return {"field": field, "type": "quantitative", "scale": scale, "axis": shown}


def share_axis(title: str, *, grid: bool = False) -> Axis:
    return Axis(title, (-0.02, 1.02), ticks=(0, 0.5, 1), grid=grid)


@dataclass(frozen=True)
class Layer:
    chart: Any
    datasets: dict[str, Records]


@dataclass(frozen=True)
class Panel:
    """An Altair chart with its data kept beside it: Altair is slow to walk through inline data."""

    chart: Any
    datasets: dict[str, Records]

    def vega_lite(self) -> str:
        spec = self.chart.to_dict(validate=False) | {"config": CONFIG, "datasets": self.datasets}
        return json.dumps(spec, separators=(",", ":"), allow_nan=False)


def marks(kind: str, columns: dict[str, Any], *, where: str = "", **style: Any) -> Layer:
    """One layer. Columns named for a channel are encoded; a scalar stands for every row.

    Rows with an undefined number are left out. `where` is a Vega filter of our own.
    """
    size = min((len(v) for v in columns.values() if np.ndim(v)), default=1)
    lists = [_plain(np.broadcast_to(v, size) if not np.ndim(v) else v) for v in columns.values()]
    records = [
        dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True) if None not in row
    ]
    return _layer(kind, list(columns), records, style, [{"filter": where}] if where else [])


def paths(lines: Iterable[Any], **style: Any) -> Layer:
    """Lines through their points in the order given. Undefined points are left out."""
    records = []
    for number, (x, y) in enumerate(lines):
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        known = np.isfinite(x + y)
        records.append({"path": number, "x": _plain(x[known]), "y": _plain(y[known])})
    style = {"order": False, "strokeJoin": "round", "strokeWidth": 1.6} | style
    return _layer("line", ["path"], records, style, [{"flatten": ["x", "y"]}])


def panel(
    layers: Iterable[Layer],
    x: Axis,
    y: Axis,
    size: tuple[int, int],
    title: str = "",
    subtitle: str = "",
) -> Panel:
    layers = list(layers)
    heading = {
        "text": title_text(title),
        "limit": limit([title, subtitle], size[0] + 20, 14),
        "subtitle": title_text(subtitle),
    }
    with debug_mode(False):  # The tests validate every chart; doing so here would double the time.
        chart = alt.LayerChart(
            layer=[layer.chart for layer in layers],
            encoding={"x": x.encoding("x", size[0]), "y": y.encoding("y", size[1])},
            width=size[0],
            height=size[1],
            title={k: v for k, v in heading.items() if v} if title else alt.Undefined,
        )
    return Panel(chart, {name: rows for layer in layers for name, rows in layer.datasets.items()})


def stacked(panels: Sequence[Panel], variable: dict[str, Any]) -> Panel:
    with debug_mode(False):
        chart = alt.VConcatChart(vconcat=[each.chart for each in panels], spacing=8)
        chart.params = [alt.VariableParameter(**variable)]
    return Panel(chart, {name: rows for each in panels for name, rows in each.datasets.items()})


def as_altair(panels: Sequence[Panel], legends: Sequence[Panel]) -> Any:
    """A figure as one Altair chart that stands alone, for a notebook."""
    datasets = {name: rows for each in (*legends, *panels) for name, rows in each.datasets.items()}
    with debug_mode(False):
        charts = [each.chart.copy(deep=False) for each in panels]
        params = charts[0].params  # One slider serves every panel.
        for chart in charts:
            chart.params = alt.Undefined
        grid = alt.ConcatChart(concat=charts, columns=2 if len(panels) == 4 else 3)
        whole = alt.VConcatChart(vconcat=[*(each.chart for each in legends), grid])
        whole.params, whole.datasets, whole.config = params, datasets, copy.deepcopy(CONFIG)
    return whole


def panel_figure(
    name: str, panels: Any, data: Any, caption: str, alt_text: str, legends: Any = ()
) -> Figure:
    return Figure(name, as_altair(panels, legends), data, caption, alt_text)


def _layer(
    kind: Any, fields: list[str], records: Records, style: dict[str, Any], transform: Records
) -> Layer:
    name = "d" + hashlib.sha256(repr(records).encode()).hexdigest()[:10]
    channels = {"tip": "tooltip", "path": "detail"}
    encoding: dict[str, Any] = {}
    for field in fields:
        if field in LITERAL:
            encoding[field] = {"field": field, "type": "nominal", "scale": None}
        elif field == "size":
            encoding[field] = {"field": field, "type": "quantitative", "scale": None}
        elif field in ("x2", "y2"):
            encoding[field] = {"field": field}
        elif field in ("text", "url", *channels):
            encoding[channels.get(field, field)] = {"field": field, "type": "nominal"}
    with debug_mode(False):
        chart = alt.UnitSpec(
            data=alt.NamedData(name),
            mark=alt.MarkDef(kind, **style),
            encoding=alt.FacetedEncoding(**encoding) if encoding else alt.Undefined,
            transform=transform or alt.Undefined,
        )
    return Layer(chart, {name: records})


def _plain(values: Any) -> list[Any]:
    """JSON values, with numbers rounded to what a chart can show and None for the undefined."""
    values = list(values.tolist() if hasattr(values, "tolist") else values)
    if values and isinstance(values[0], str):
        return [chart_text(value) for value in values]
    numbers = np.array(values, dtype=float)
    known = numbers[np.isfinite(numbers)]
    spread = float(np.ptp(known)) if known.size else 0
    if spread > 1e-300:
        numbers = numbers.round(4 - math.floor(math.log10(spread)))
    return [value if math.isfinite(value) else None for value in numbers.tolist()]
