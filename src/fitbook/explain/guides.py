"""Lines on a map that show how a model works: margins, normal classes and a dividing gap."""

import contourpy
import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.explain.gap import dividing_band
from fitbook.explain.maps import Plane, surface
from fitbook.explain.parameters import normals_of, support_rows
from fitbook.fitting.fitted import Fitted

REACH = np.sqrt(-2 * np.log(0.05))  # The radius, in standard deviations, that holds 95%.


def margins(fitted: Fitted, plane: Plane, panel: int) -> list[Array]:
    """Where an SVM of two classes scores 1 or −1. Empty for any other model."""
    if support_rows(fitted) is None or len(fitted.order) != 2:
        return []
    scores = surface(fitted.uncalibrated, plane)[panel, ..., fitted.order[1]]
    contours = contourpy.contour_generator(*plane.grid(), scores, line_type="Separate")
    return [np.asarray(line) for level in (-1, 1) for line in contours.lines(level)]


def ellipses(data: Dataset, fitted: Fitted, plane: Plane) -> dict[int, Array]:
    """By class, the outline that holds 95% of its fitted normal, if both axes are its numbers."""
    normals, axes = normals_of(data, fitted), (plane.x, plane.y)
    if normals is None or any(
        a.levels or a.is_log or a.feature not in normals.features for a in axes
    ):
        return {}
    columns = [normals.features.index(axis.feature or 0) for axis in axes]
    angles = np.linspace(0, 2 * np.pi, 61)
    circle = REACH * np.column_stack([np.cos(angles), np.sin(angles)])
    return {
        int(k): mean[columns] + circle @ np.linalg.cholesky(covariance[np.ix_(columns, columns)]).T
        for k, mean, covariance in zip(
            fitted.order, normals.means, normals.covariances, strict=True
        )
    }


def gap(data: Dataset, fitted: Fitted, plane: Plane) -> list[Array]:
    """The outline of all the straight lines that divide the model's training rows, if any do."""
    positions, truth = plane.positions(data, fitted.train)[:, :2], data.truth[fitted.train]
    is_plain = not any(axis.levels or axis.is_log for axis in plane.axes)
    if not is_plain or len(np.unique(truth)) != 2 or np.isnan(positions).any():
        return []
    band = dividing_band(plane.shares(positions), truth == truth[0])
    return [] if band is None else [plane.at(band)]
