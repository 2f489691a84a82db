"""The training rows by class."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.resamples import stratified_sample
from fitbook.document import Block, Figure, Text
from fitbook.explain.gap import chance_of_dividing, dividing_band, dividing_interval
from fitbook.explain.maps import Plane
from fitbook.explain.planes import named_plane, telling_plane
from fitbook.findings import Findings
from fitbook.spec.views import Scatter
from fitbook.views.shared.binned import binned_figure
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.plane import canvas_for, describe_jitter, place_points
from fitbook.words import count

MOST_POINTS = 1000


def show(study: Findings, view: Scatter) -> Iterator[Block]:
    data, rows = study.data, study.data.train
    plane = named_plane(study, study.rivals, view, {}) if view.axes else telling_plane(study)
    subject = f"The {count(len(data.train), 'training row')}"
    if view.sample and view.sample < len(data.train):
        rows = rows[stratified_sample(data.truth[rows], view.sample, study.spec.seed)]
        subject = f"A sample of {len(rows):,} of the {len(data.train):,} training rows"
    if study.spec.private:
        yield binned_figure(study, plane, rows, subject)
        if view.shade:
            yield Text("Nothing is shaded in a private report.", "note")
        if view.limits or view.log:
            yield Text("A private report's counts have no limits or log scale.", "note")
        return
    if view.shade:  # Jitter could move a number into the shading or out of it.
        x, y = (axis if axis.levels else replace(axis, jitter=0) for axis in plane.axes)
        plane = replace(plane, x=x, y=y)
    points, canvas = (
        place_points(study, plane, rows, MOST_POINTS),
        canvas_for(study, plane),
    )
    outline, shading = None, ""
    if view.shade == "gap":
        outline, shading = _gap(
            study, view, plane, points.positions, data.truth[rows[points.which]]
        )
    elif view.shade:
        outline = np.array(view.shade)
    caption = sentences(
        f"{subject} by {plane.x.title} and {plane.y.title}.",
        describe_jitter(study, plane),
        points.caveats(),
        shading,
    )
    yield Figure(
        "scatter",
        canvas.scatter(points.table, outline),
        _table(study, plane, rows),
        caption,
        f"A scatter plot of {plane.y.title} against {plane.x.title}, by class.",
    )


def _table(study: Findings, plane: Plane, rows: Array) -> pd.DataFrame:
    """Every row that has a place, whether or not there was room to draw it."""
    data = study.data
    rows = rows[~np.isnan(plane.positions(data, rows)).any(axis=1)]
    x, y = plane.positions(data, rows).T
    return pd.DataFrame(
        {
            "row": data.rows[rows],
            "x": plane.x.named(x),
            "y": plane.y.named(y),
            "truth": np.array(data.class_names)[data.truth[rows]],
        }
    )


def _gap(
    study: Findings, view: Scatter, plane: Plane, positions: Array, truth: Array
) -> tuple[Array | None, str]:
    """The outline of the gap between the points drawn, if any, and what may be said of it."""
    data = study.data
    if len(data.labels) != 2 or len(np.unique(truth)) != 2:
        return None, "Nothing is shaded, because that needs points of exactly two classes."
    if any(data.features[index].levels for index in plane.features):
        return None, "Nothing is shaded, because a category's levels have no order or distance."
    if any(axis.is_log and at.min() <= 0 for axis, at in zip(plane.axes, positions.T, strict=True)):
        return None, "Nothing is shaded, because some rows have no place on a log scale."
    points = plane.shares(positions)
    if plane.y.is_class:
        points, outline = points[:, :1], dividing_interval(points[:, 0], truth == 1)
    else:
        outline = dividing_band(points, truth == 1)
    if outline is None:
        if plane.y.is_class:
            return None, f"No value of {plane.x.title} divides these classes."
        return None, "No straight line divides these classes."
    outline = plane.at(outline)
    # Axes that were picked for telling the classes apart had many chances to do so.
    choices = 1 if view.axes else math.comb(len(data.features), len(plane.features))
    if choices * chance_of_dividing(points, int(truth.sum())) >= 0.05:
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
