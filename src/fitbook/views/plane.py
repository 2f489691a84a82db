"""What the views of a plane share: its axes, its points and the words for a slice."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.old_theme import panel_width
from fitbook.charts.panel import Axis
from fitbook.dataset.resamples import stratified_sample
from fitbook.evaluate.study import Part
from fitbook.explain.maps import Plane, positions
from fitbook.findings import Findings
from fitbook.scoring.scored import Scored
from fitbook.spec.views import Map
from fitbook.views.common import feature_axis, rows_phrase
from fitbook.words import count, listing, when

POINTS_IN_A_PANEL, POINTS_IN_A_FIGURE = 400, 1200
NO_POINTS = "No rows are drawn, as this report is private."


@dataclass(frozen=True)
class Points:
    which: Array  # Positions among the rows that were offered.
    x: Array
    y: Array
    tips: list[str]
    unplaced: int  # Rows that lack a value on an axis.
    sampled: bool

    def dot_size(self, width: int) -> float:
        return float(np.clip(1.5 * width / max(len(self.which), 1) ** 0.5, 12, 60))

    def caveats(self) -> Iterator[str]:
        if self.sampled:
            yield f"A sample of {len(self.which):,} is drawn."
        if self.unplaced:
            yield f"Not drawn: {count(self.unplaced, 'row')} with a missing value on an axis."


def plane_axes(study: Findings, plane: Plane) -> tuple[Axis, Axis]:
    data = study.data
    x = feature_axis(study.data.features[plane.x], plane.x_range)
    if plane.y is None:
        return x, Axis.of(data.target_label, data.class_names)
    return x, feature_axis(study.data.features[plane.y], plane.y_range)


def map_size(panels: int) -> tuple[int, int]:
    width = panel_width(panels, 3, 280, margin=72)
    return width, round(width * (0.66 if panels == 4 else 0.75 if width > 200 else 0.9))


def place_points(
    study: Findings, plane: Plane, rows: Array, panels: int = 1, most: int = POINTS_IN_A_PANEL
) -> Points:
    """The rows to draw and where. A private report draws none."""
    data = study.data
    if study.spec.private:
        return Points(np.zeros(0, dtype=int), np.zeros(0), np.zeros(0), [], 0, False)
    x, y = positions(data, plane, rows)
    placed = np.flatnonzero(~np.isnan(x + y))
    most = min(most, POINTS_IN_A_FIGURE // panels)
    which = placed[stratified_sample(data.truth[rows[placed]], most, study.spec.seed)]
    tips = [
        "\n".join(
            [f"{data.id_column or 'Row'} {data.row_name(row)}: {data.class_names[data.truth[row]]}"]
            + [
                f"{data.features[p].label}: {data.features[p].show(data.values[row, p])}"
                for p in plane.axes
            ]
        )
        for row in rows[which]
    ]
    return Points(
        which, x[which], y[which], tips, len(rows) - len(placed), len(which) < len(placed)
    )


def rows_on_map(study: Findings, view: Map, name: str) -> Scored:
    return study.scored(name, part_on_map(study, view))


def points_phrase(study: Findings, view: Map) -> str:
    return rows_phrase(study, part_on_map(study, view))


def describe_slice(study: Findings, plane: Plane, models: list[str]) -> str:
    data = study.data
    used = sorted({p for name in models for p in data.inputs[name]} - set(plane.axes))
    held = [
        f"{data.features[p].label} = {study.data.features[p].show(plane.held[p])}" for p in used
    ]
    refit = when(study.shown_part == "folds", "The map is of the model fitted to all the rows. ")
    if not held:
        return refit
    if study.spec.private:
        return f"{refit}This is a slice, with {listing(held, most=8)}."
    return (
        f"{refit}This is a slice, with {listing(held, most=8)}. Points keep their own values and "
        "lie off the slice, so a point's prediction can differ from the map under it."
    )


def grid_table(study: Findings, plane: Plane, values: Array, columns: list[str]) -> pd.DataFrame:
    """Every third grid point, with what the model gives there."""
    x, y = (mesh[::3, ::3].ravel() for mesh in np.meshgrid(*plane.grid()))
    table = pd.DataFrame(values[::3, ::3].reshape(len(x), -1), columns=columns)
    for name, index, steps in (("y", plane.y, y), ("x", plane.x, x)):
        if index is not None:
            levels = study.data.features[index].levels
            named = (
                levels and np.array(levels)[np.clip(steps.round(), 0, len(levels) - 1).astype(int)]
            )
            table.insert(0, name, named if levels else steps)
    return table.drop_duplicates()


def part_on_map(study: Findings, view: Map) -> Part:
    return "train" if view.rows == "train" else study.shown_part
