"""What a private report shows in place of a scatter plot: counts of rows in a grid."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.counts import counts_chart
from fitbook.dataset.records import Dataset
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.privacy import common_values, round_steps
from fitbook.explain.maps import Plane
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.views.shared.models import look_of
from fitbook.views.shared.phrases import sentences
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
    wanted = int(np.clip(round(cells ** (1 / len(plane.features))), 2, MOST_BINS))
    across = _bins(data, plane.features[0], rows, wanted)
    if plane.y.is_class:
        up = Bins(list(data.class_names), data.truth[rows])
    else:
        up = _bins(data, plane.features[1], rows, wanted)
    placed = pd.DataFrame({"x": across.of_rows, "y": up.of_rows, "truth": data.truth[rows]})
    counts = placed[(placed >= 0).all(axis=1)].value_counts().sort_index()
    counts = counts[counts >= LEAST_PRIVATE_ROWS].rename("rows").reset_index()
    if counts.empty:
        return Text("There are too few rows to draw in a private report.", "note")

    table = counts.assign(
        x=np.array(across.names)[counts.x],
        y=np.array(up.names)[counts.y],
        truth=np.array(data.class_names)[counts.truth],
    )
    chart = counts_chart(
        table, across.names, up.names, (plane.x.title, plane.y.title), look_of(study)
    )
    titles = listing(data.features[index].label for index in plane.features)
    parts = [f"{subject}, counted by class and by {titles}. A larger symbol is more rows."]
    if hidden := len(rows) - counts.rows.sum():
        parts.append(
            f"As this report is private, counts below {LEAST_PRIVATE_ROWS} are not drawn. With any "
            f"missing values, that leaves out {count(hidden, 'row')}."
        )
    return Figure("scatter", chart, table, sentences(parts), f"Counts of each class by {titles}.")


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
