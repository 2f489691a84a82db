"""What the views of a plane share: its points, and the words for them and for the plane."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.plane import Canvas
from fitbook.dataset.resamples import stratified_sample
from fitbook.explain.axes import Axis
from fitbook.explain.maps import Plane
from fitbook.explain.planes import even_sample
from fitbook.findings import Findings
from fitbook.views.shared.models import look_of
from fitbook.words import count, listing, significant

NO_POINTS = "No rows are drawn, as this report is private."


@dataclass(frozen=True)
class Points:
    which: Array  # Positions among the rows that were offered.
    positions: Array  # Their own, with no jitter.
    table: pd.DataFrame  # For a `Canvas`.
    unplaced: int  # Rows that lack a value on an axis.
    is_sample: bool

    def caveats(self) -> Iterator[str]:
        if self.is_sample:
            yield f"A sample of {len(self.which):,} is drawn, which favours any rare class."
        if self.unplaced:
            yield f"Not drawn: {count(self.unplaced, 'row')} with a missing value on an axis."
        if self.table.beyond.notna().any():
            yield "Arrowheads mark rows beyond the edge."


def canvas_for(study: Findings, plane: Plane, panels: int = 1, columns: int = 1) -> Canvas:
    data, rows = study.data, -(-panels // columns)
    of_class = "the predicted class" if data.positive is None else data.class_names[data.positive]
    titles = data.id_column or "Row", f"Probability of {of_class}"
    return Canvas(plane.x, plane.y, look_of(study), columns, rows, *titles)


def columns_for(panels: int) -> int:
    return {1: 1, 2: 2, 4: 2, 7: 4, 8: 4}.get(panels, 3 if panels < 10 else 4)


def place_points(study: Findings, plane: Plane, rows: Array, most: int) -> Points:
    """About `most` of the rows to draw, and where."""
    data, seed = study.data, study.spec.seed
    positions = plane.positions(data, rows)
    placed = np.flatnonzero(~np.isnan(positions).any(axis=1))
    truth = data.truth[rows[placed]]
    sample = np.union1d(stratified_sample(truth, most, seed), even_sample(truth, most // 3, seed))
    # A rare class is drawn last, on top of the others.
    sample = sample[np.argsort(np.bincount(truth)[truth[sample]] < len(truth) / 10, kind="stable")]
    which = placed[sample]
    positions, inside = positions[which], plane.within(positions[which])
    across, up = np.sign(positions - inside).T[:2]
    jitter = np.random.default_rng(0).uniform(-1, 1, inside.shape) * [a.jitter for a in plane.axes]
    drawn = plane.within(positions + jitter)
    table = pd.DataFrame(
        {
            "x": drawn[:, 0],
            "y": drawn[:, 1],
            "x_value": _texts(plane.x, positions[:, 0]),
            "y_value": _texts(plane.y, positions[:, 1]),
            "row": [data.row_name(row) for row in rows[which]],
            "truth": np.array(data.class_names)[data.truth[rows[which]]],
            "beyond": np.where(across**2 + up**2, np.degrees(np.arctan2(-up, across)), np.nan),
        }
    )
    return Points(which, positions, table, len(rows) - len(placed), len(which) < len(placed))


def describe_jitter(study: Findings, plane: Plane) -> str:
    if (plane.x.jitter or plane.y.jitter) and not study.spec.private:
        return "Points are spread at random within each level."
    return ""


def hidden_features(study: Findings, plane: Plane, models: list[str]) -> list[int]:
    """Those that the models use and the plane does not show."""
    used = {index for name in models for index in study.data.inputs[name]}
    return sorted(used - set(plane.features))


def describe_plane(study: Findings, plane: Plane, models: list[str]) -> Iterator[str]:
    features, hidden = study.data.features, hidden_features(study, plane, models)
    if study.shown_part == "folds":
        yield "The map is of the model fitted to all the rows."
    for axis in plane.axes:
        if axis.weighted_sum:
            heaviest = listing(features[index].label for index in axis.weighted_sum.heaviest[:3])
            yield f"The {axis.title.lower()} is a weighted sum in which {heaviest} count most."
    if followers := [features[index].label for index in hidden if index in plane.followers]:
        yield (
            f"Across the map, least squares on the training rows sets {listing(followers, most=6)} "
            "from the axes."
        )
    held = [
        f"{features[index].label} = {features[index].show(plane.held[index])}"
        for index in hidden
        if index not in plane.followers
    ]
    if held:
        yield f"The map holds {listing(held, most=8)}."


def _texts(axis: Axis, coordinates: Array) -> list[str]:
    if axis.levels:
        return list(axis.named(coordinates))
    return [significant(value, 3 if axis.weighted_sum else 7) for value in coordinates]
