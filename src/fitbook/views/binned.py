"""What a private report shows in place of a scatter plot: counts of rows in a grid."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts import maps
from fitbook.charts.legends import class_entries, legend
from fitbook.charts.panel import Axis, panel, panel_figure
from fitbook.dataset.records import Dataset
from fitbook.document import Block, Text
from fitbook.evaluate.privacy import common_values, round_steps
from fitbook.explain.maps import Plane
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.views.common import sentences
from fitbook.words import count, listing, significant

MOST_BINS = 6


@dataclass(frozen=True)
class Bins:
    names: list[str]
    of_rows: Array  # Each row's bin, or -1 for a gap or a rare level.


def binned_figure(study: Findings, plane: Plane, rows: Array, subject: str) -> Block:
    """`subject` names the rows, to open the caption."""
    data = study.data
    cells = len(rows) / (2 * LEAST_PRIVATE_ROWS * len(data.labels))
    wanted = int(np.clip(round(cells ** (1 / len(plane.axes))), 2, MOST_BINS))
    across = _bins(data, plane.x, rows, wanted)
    if plane.y is None:
        up, y_title = Bins(list(data.class_names), data.truth[rows]), data.target_label
    else:
        up, y_title = _bins(data, plane.y, rows, wanted), data.features[plane.y].label
    placed = pd.DataFrame({"x": across.of_rows, "y": up.of_rows, "truth": data.truth[rows]})
    counts = placed[(placed >= 0).all(axis=1)].value_counts().sort_index()
    counts = counts[counts >= LEAST_PRIVATE_ROWS].rename("rows").reset_index()
    if counts.empty:
        return Text("There are too few rows to draw in a private report.", "note")

    x, y = Axis.of(data.features[plane.x].label, across.names), Axis.of(y_title, up.names)
    table = counts.assign(
        x=np.array(across.names)[counts.x],
        y=np.array(up.names)[counts.y],
        truth=np.array(data.class_names)[counts.truth],
    )
    tips = [
        f"{cell.truth}: {cell.rows:,} rows\n{x.title}: {cell.x}\n{y.title}: {cell.y}"
        for cell in table.itertuples()
    ]
    size = (
        int(np.clip(84 * len(across.names), 300, 580)),
        int(np.clip(46 * len(up.names), 140, 420)),
    )
    layers = maps.counts_in_cells(counts, tips, (len(across.names), len(up.names)), size)
    titles = listing(data.features[index].label for index in plane.axes)
    parts = [f"{subject}, counted by class and by {titles}. A larger symbol is more rows."]
    if hidden := len(rows) - counts.rows.sum():
        parts.append(
            f"As this report is private, counts below {LEAST_PRIVATE_ROWS} are not drawn. With any "
            f"missing values, that leaves out {count(hidden, 'row')}."
        )
    keys = [legend(class_entries(data.target_label, data.class_names))]
    alt = f"Counts of each class by {titles}."
    return panel_figure("scatter", [panel(layers, x, y, size)], table, sentences(parts), alt, keys)


def _bins(data: Dataset, index: int, rows: Array, wanted: int) -> Bins:
    """A category's common levels, or ranges of a number. The outer ranges are open."""
    feature, column = data.features[index], data.values[rows, index]
    if feature.levels:
        common = common_values(data, index)
        return Bins(list(map(feature.show, common)), pd.Index(common).get_indexer(column))
    steps = round_steps(data, index, wanted)
    cuts = steps[1:-1] if len(steps) > 2 else np.array([steps.mean()])
    texts = [significant(cut, 12) for cut in cuts]
    names = [
        f"≤ {texts[0]}",
        *(f"{low} to {high}" for low, high in itertools.pairwise(texts)),
        f"> {texts[-1]}",
    ]
    return Bins(names, np.where(np.isnan(column), -1, np.searchsorted(cuts, column)))
