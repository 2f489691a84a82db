"""The features that shift most between the training rows and the test rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.bars import DARK, LIGHT, bar_chart
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.drift import clock_features, feature_shifts
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Drift
from fitbook.views.shared.phrases import sentences
from fitbook.words import count, decimals, listing

BEYOND, WITHIN = "Beyond chance", "Within chance"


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
        yield _figure(study, feature_shifts(data, features, study.spec.seed), view.top)
    if clocks:
        names = listing(data.features[index].label for index in clocks)
        yield Text(f"Features that move with time itself are left out: {names}.", "note")


def _figure(study: Findings, table: pd.DataFrame, most: int) -> Figure:
    top = table.head(most)
    bars = pd.DataFrame(
        {
            "row": top.label,
            "kind": np.where(top.beyond_chance, BEYOND, WITHIN),
            "value": top["shift"],
            "text": top["shift"].map(decimals),
            "limit": top.chance,
            "limit_text": top.chance.map(decimals),
        }
    )
    chart = bar_chart(
        bars,
        "Shift between the training rows and the test rows",
        {BEYOND: DARK, WITHIN: LIGHT},
        {"row": "Feature", "text": "Shift", "limit_text": "The most that chance would give"},
    )
    caption = [
        f"A bar is the share of the {count(len(study.data.test), 'test row')} that would have to "
        "change to match the training rows. Its tick is the most that chance would give."
    ]
    if len(top) < len(table):
        caption.append(f"The CSV file has all {len(table):,} features.")
    return Figure(
        "drift",
        chart,
        table.drop(columns="label"),
        sentences(caption),
        "Each feature's shift, against the most that chance would give.",
        finding=_finding(table),
        method="A shift is the total variation distance, with numbers cut into tenths and gaps "
        "counted as a value. If nothing had shifted, every bar would stop short of its tick about "
        "19 times in 20.",
    )


def _finding(table: pd.DataFrame) -> str:
    shifted = list(table.label[table.beyond_chance])
    if not shifted:
        return "No feature shifts by more than chance would give."
    if len(shifted) == 1:
        return f"Only {shifted[0]} shifts by more than chance would give."
    return f"{listing(shifted, most=4)} shift by more than chance would give."
