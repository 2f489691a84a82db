"""Each feature by class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts import distributions as charts
from fitbook.charts.theme import grid_shape
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.association import most_telling
from fitbook.evaluate.distributions import box, density, shares
from fitbook.explain.axes import bulk
from fitbook.findings import Findings
from fitbook.spec.views import Distribution
from fitbook.views.shared.models import look_of
from fitbook.views.shared.phrases import sentences
from fitbook.words import count, listing

MOST_FEATURES, MOST_LEVELS, MOST_OUTLIERS = 6, 8, 40
READINGS = {
    "median": "A box holds the middle half, and its line is the median. Dots are outliers.",
    "density": "Each curve has an area of 1, however many rows it has.",
    "share": "Bars are the share of each group that has the level.",
}


def show(study: Findings, view: Distribution) -> Iterator[Block]:
    data, look = study.data, look_of(study)
    if study.spec.private:
        yield Text("A private report has no distributions. Use characteristics.", "note")
        return
    names, heading, groups = data.class_names, data.target_label, data.truth[data.train] * 1.0
    colour, by = look.class_colour("group"), data.find_features([view.by] if view.by else [])
    for index in by:
        names, heading = data.features[index].levels or (), data.features[index].label
        groups, colour = data.values[data.train, index], look.level_colour("group", names, heading)
    telling = [index for index in most_telling(study, study.rivals) if index not in by]
    asked = data.find_features(view.features) if view.features else telling[:MOST_FEATURES]
    if not asked:
        yield Text("There is no other feature to draw.", "note")
        return
    columns, width = grid_shape(len(asked), 3 if len(names) <= 4 else 2, margin=75)
    tables, panels = [], []
    for number, index in enumerate(asked):
        values = data.values[data.train, index]
        split = {name: values[(groups == k) & ~np.isnan(values)] for k, name in enumerate(names)}
        frame = charts.Frame(
            data.features[index].label, list(names), heading, colour, width, number
        )
        table, panel = _panel(study, index, {n: v for n, v in split.items() if len(v)}, view, frame)
        tables.append(table.assign(feature=frame.feature))
        panels.append(panel)
    table = pd.concat(tables, ignore_index=True)
    yield Figure(
        "distribution",
        charts.side_by_side(panels, columns),
        table[["feature", *table.columns.drop("feature")]],
        sentences(
            f"The {count(len(data.train), 'training row')}, by {heading}.",
            (said for column, said in READINGS.items() if column in table),
        ),
        f"The distribution of {listing(table.feature.unique())}, by {heading}.",
    )


def _panel(
    study: Findings, index: int, split: dict[str, Array], view: Distribution, frame: charts.Frame
) -> tuple[pd.DataFrame, Any]:
    def stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
        return pd.concat(tables, names=["group", None]).reset_index(level=0)

    if levels := study.data.features[index].levels:
        table = stacked({name: shares(values, levels) for name, values in split.items()})
        commonest = table.groupby("level").rows.sum().nlargest(MOST_LEVELS).index
        return table, charts.share_bars(table[table.level.isin(commonest)], frame)
    if view.style == "density":
        groups = np.repeat(np.arange(len(split)), list(map(len, split.values())))
        low, high = bulk(np.concatenate(list(split.values())), groups)
        table = stacked({name: density(values, low, high) for name, values in split.items()})
        return table, charts.densities(table, frame)
    boxes, outliers = {}, {}
    for name, values in split.items():
        found, beyond = box(values)
        spaced = np.unique(
            np.linspace(0, len(beyond) - 1, min(len(beyond), MOST_OUTLIERS)).astype(int)
        )
        boxes[name], outliers[name] = pd.DataFrame([found]), pd.DataFrame({"value": beyond[spaced]})
    return stacked(boxes), charts.boxplots(stacked(boxes), stacked(outliers), frame)
