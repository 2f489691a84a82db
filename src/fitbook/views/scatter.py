"""The training rows by class."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts import maps
from fitbook.charts.legends import class_entries, legend
from fitbook.charts.panel import panel, panel_figure
from fitbook.dataset.resamples import stratified_sample
from fitbook.document import Block, Text
from fitbook.explain.maps import (
    Plane,
    chance_of_dividing,
    choose_plane,
    dividing_band,
    dividing_interval,
)
from fitbook.findings import Findings
from fitbook.spec.views import Scatter
from fitbook.views import plane as shared
from fitbook.views.binned import binned_figure
from fitbook.views.common import sentences
from fitbook.words import count, when

SIZE = 330, 230


def show(study: Findings, view: Scatter) -> Iterator[Block]:
    data, plane = study.data, choose_plane(study, study.rivals, view.axes, {})
    rows = data.train
    if view.sample:
        rows = rows[stratified_sample(data.truth[rows], view.sample, study.spec.seed)]
    subject = f"The {count(len(data.train), 'training row')}"
    if view.sample and view.sample < len(data.train):
        subject = f"A sample of {len(rows):,} of the {len(data.train):,} training rows"
    if study.spec.private:
        yield binned_figure(study, plane, rows, subject)
        if view.shade:
            yield Text("Nothing is shaded in a private report.", "note")
        return
    at, (x, y) = shared.place_points(study, plane, rows, most=1000), shared.plane_axes(study, plane)
    rows, outline, shading = rows[at.which], None, ""
    truth = data.truth[rows]
    if view.shade == "gap":
        outline, shading = _gap(study, view, plane, at, truth)
    elif view.shade:
        outline = np.array(view.shade)
    layers = [] if outline is None else [maps.shaded(outline)]
    layers.append(maps.points(at.x, at.y, truth, at.tips, at.dot_size(SIZE[0] + 100)))

    caption = sentences(
        f"{subject} by {x.title} and {y.title}.",
        when(x.names or y.names, "Points are spread at random within each level."),
        at.caveats(),
        shading,
    )
    table = pd.DataFrame({"row": data.rows[rows], "x": at.x, "y": at.y})
    table["truth"] = np.array(data.class_names)[truth]
    keys = [legend(class_entries(data.target_label, data.class_names))]
    alt = f"A scatter plot of {y.title} against {x.title}, by class."
    yield panel_figure("scatter", [panel(layers, x, y, SIZE)], table, caption, alt, keys)


def _gap(
    study: Findings, view: Scatter, plane: Plane, at: shared.Points, truth: Array
) -> tuple[Array | None, str]:
    """The outline of the gap between the points drawn, if any, and what may be said of it."""
    data = study.data
    if len(data.labels) != 2 or len(np.unique(truth)) != 2:
        return None, "Nothing is shaded, because that needs points of exactly two classes."
    if any(data.features[index].levels for index in plane.axes):
        return None, "Nothing is shaded, because a category's levels have no order or distance."
    points = np.column_stack([at.x, at.y])
    if plane.y is None:
        outline = dividing_interval(at.x, truth == 1, plane)
    else:
        outline = dividing_band(points, truth == 1, plane)
    if outline is None:
        if plane.y is None:
            return None, f"No value of {data.features[plane.x].label} divides these classes."
        return None, "No straight line divides these classes."
    # Axes that were picked for telling the classes apart had many probabilities to do so.
    choices = 1 if view.axes else math.comb(len(data.features), len(plane.axes))
    if choices * chance_of_dividing(points, int(truth.sum()), plane) >= 0.05:
        return outline, (
            f"The shading shows where a straight line divides these {len(truth):,} points. Chance "
            "alone can divide so few, so it is no evidence that the classes are apart."
        )
    if len(truth) < len(data.train):
        return outline, (
            f"Every straight line that divides these {len(truth):,} points by class lies in the "
            "shaded gap. The training rows that are not drawn may close it."
        )
    return outline, "Every straight line that divides the classes lies in the shaded gap."
