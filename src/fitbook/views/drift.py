"""The features that shift most between the training rows and the test rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.panel import panel_figure
from fitbook.charts.rows import limited_bars
from fitbook.document import Block, Text
from fitbook.evaluate.drift import clock_features, feature_shifts
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Drift
from fitbook.views.common import sentences
from fitbook.words import count, listing


def show(study: Findings, view: Drift) -> Iterator[Block]:
    data = study.data
    if not len(data.test):
        yield Text("There are no test rows to set against the training rows.", "note")
        return
    if study.spec.private and min(len(data.train), len(data.test)) < LEAST_PRIVATE_ROWS:
        yield Text("There are too few rows to show their shifts in a private report.", "note")
        return
    clocks = clock_features(data)
    if features := np.setdiff1d(np.arange(len(data.features)), clocks).tolist():
        table = feature_shifts(data, features, study.spec.seed)
        top = table.head(view.top)
        caption = [
            _finding(table),
            f"A bar is the share of the {count(len(data.test), 'test row')} that would have to "
            "change to match the training rows (total variation distance), with numbers cut into "
            "tenths and gaps counted as a value. If nothing had shifted, every bar would stop "
            "short of its tick about 19 times in 20.",
        ]
        if len(top) < len(table):
            caption.append(f"The CSV file has all {len(table):,} features.")
        chart = limited_bars(list(top.label), top["shift"], top.chance, "Shift", 320)
        alt = "Each feature's shift, against the most that chance would give."
        yield panel_figure("drift", [chart], table.drop(columns="label"), sentences(caption), alt)
    if clocks:
        names = listing(data.features[index].label for index in clocks)
        yield Text(f"Features that move with time itself are left out: {names}.", "note")


def _finding(table: pd.DataFrame) -> str:
    shifted = list(table.label[table.beyond_chance])
    if not shifted:
        return "No feature shifts by more than chance would give."
    if len(shifted) == 1:
        return f"Only {shifted[0]} shifts by more than chance would give."
    return f"{listing(shifted, most=6)} shift by more than chance would give."
