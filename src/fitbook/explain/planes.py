"""The choice of a plane, by agreement: the share of rows whose prediction is the map's there."""

import itertools

import numpy as np

from fitbook.arrays import Array
from fitbook.evaluate.association import most_telling, training_sample
from fitbook.evaluate.study import remembered
from fitbook.explain.axes import Axis, WeightedSum, bulk, class_axis, feature_axis
from fitbook.explain.directions import components, discriminants
from fitbook.explain.maps import Plane, design, predict, typical_row
from fitbook.fitting.study import FittedStudy
from fitbook.spec import views

CANDIDATES = 7  # The most telling features.
TRIAL_ROWS = 240
MOST_LEVELS = 12  # On a default axis.
MOST_SUMMED = 100
GOOD_AGREEMENT = 0.78
# What agreement a plane must gain to be worth being harder to read.
COST_OF_BANDS, COST_OF_PANELS, COST_OF_SUMS = 0.025, 0.03, 0.05
COST_OF_GAPS, COST_OF_CROWDING = 0.3, 0.2  # If no row could be drawn, or all were in one place.
USUAL_FILL = 0.2  # The share of its axis that the middle half of a normal sample takes.


class PlaneFitter:
    """Fits planes to the training rows, for some models and some values held."""

    def __init__(self, study: FittedStudy, models: list[str], hold: dict[str, str]) -> None:
        data = study.data
        self.study, self.rows = study, training_sample(data)
        self.held = data.row_with(typical_row(study), hold)
        free = [
            index for index in range(len(data.features)) if index not in data.find_features([*hold])
        ]
        self.ranked = [index for index in most_telling(study, models) if index in free] or free
        self.numbers = [index for index in self.ranked if not data.features[index].levels]
        values = data.values[self.rows]
        self.values = _without_wild_values(np.where(np.isnan(values), self.held, values))

    def plane(self, axes: list[Axis], split: Axis | None = None) -> Plane:
        """Each other number follows the axes, by its least-squares fit on them."""
        data = self.study.data
        x, y = axes if len(axes) == 2 else (axes[0], class_axis(data))
        axes = [x, y, split] if split else [x, y]
        followers = [index for index in self.numbers if all(a.feature != index for a in axes)]
        positions = np.column_stack([axis.coordinates(data, self.rows) for axis in axes])
        known = ~np.isnan(positions).any(axis=1)
        if not followers or not known.any():
            return Plane(x, y, split, self.held, [], np.zeros((0, 0)))
        for column, axis in zip(positions.T, axes, strict=True):
            if not axis.levels:
                column[known] = _without_wild_values(column[known])
        slopes = np.linalg.lstsq(
            design(axes, positions[known]), self.values[known][:, followers], rcond=None
        )[0]
        return Plane(x, y, split, self.held, followers, slopes)

    def candidates(self) -> list[Axis]:
        features = self.study.data.features
        legible = [i for i in self.ranked if len(features[i].levels or ()) <= MOST_LEVELS]
        return [feature_axis(self.study, index) for index in (legible or self.ranked)[:CANDIDATES]]

    def summed_axes(self) -> list[list[Axis]]:
        """The leading discriminants and the leading components, if three or more numbers vary."""
        data = self.study.data
        features = [index for index in self.numbers if np.ptp(self.values[:, index])][:MOST_SUMMED]
        if len(features) < 3:
            return []
        values, truth = self.values[:, features], data.truth[self.rows]
        centre, spread = values.mean(axis=0), values.std(axis=0)
        scaled = (values - centre) / spread

        def axis(title: str, direction: Array) -> Axis:
            order = np.argsort(-np.abs(direction), kind="stable")
            size = np.sign(direction[order[0]]) * (np.std(scaled @ direction) or 1)
            heaviest = [features[n] for n in order]
            summed = WeightedSum(features, centre, direction / size / spread, heaviest)
            if self.study.spec.private:
                return Axis(title, (-3, 3), weighted_sum=summed)
            return Axis(title, bulk(summed.of(data.values[self.rows]), truth), weighted_sum=summed)

        return [
            [axis(title, direction) for title, direction in directions.items()]
            for directions in (discriminants(scaled, truth), components(scaled))
        ]


def named_plane(
    study: FittedStudy, models: list[str], view: views.Plane, hold: dict[str, str]
) -> Plane:
    """The plane of the view's own `axes`."""
    data = study.data
    limits = {data.find_feature(name): (low, high) for name, (low, high) in view.limits.items()}
    scales = tuple(
        (index, limits.get(index), index in data.find_features(view.log))
        for index in data.find_features(view.axes or [])
    )
    return _plane_on(study, tuple(models), scales, tuple(hold.items()))


@remembered  # The boundaries and the probability maps ask for the same.
def _plane_on(
    study: FittedStudy,
    models: tuple[str, ...],
    scales: tuple[tuple[int, tuple[float, float] | None, bool], ...],
    hold: tuple[tuple[str, str], ...],
) -> Plane:
    axes = [feature_axis(study, index, ends, is_log=is_log) for index, ends, is_log in scales]
    return PlaneFitter(study, list(models), dict(hold)).plane(axes)


def telling_plane(study: FittedStudy) -> Plane:
    """The strongest feature and the strongest other, a measurement if possible. Needs no fit."""
    fitter = PlaneFitter(study, study.rivals, {})
    first, *others = fitter.candidates()
    others.sort(key=lambda axis: axis.jitter > 0)
    return fitter.plane(_in_order([first, *others[:1]]))


@remembered  # The boundaries and the probability maps ask for the same.
def best_plane(
    study: FittedStudy, models: tuple[str, ...], hold: tuple[tuple[str, str], ...], most_panels: int
) -> Plane:
    """The plane that agrees best with the models on training rows, allowing for legibility."""
    fitter = PlaneFitter(study, list(models), dict(hold))
    axes = fitter.candidates()
    if len(axes) <= 2:
        return fitter.plane(_in_order(axes))
    split = next((axis for axis in axes if 2 <= len(axis.levels) <= most_panels), None)
    if split:
        axes.remove(split)
    splits = [None, split] if split else [None]
    pairs = [_in_order(list(pair)) for pair in itertools.combinations(axes[: CANDIDATES - 1], 2)]
    planes = [fitter.plane(pair, each) for each in splits for pair in pairs]
    merits = _merits(study, models, planes)
    if merits.max() < GOOD_AGREEMENT and (sums := fitter.summed_axes()):
        more = [fitter.plane(pair, each) for each in splits for pair in sums]
        planes, merits = planes + more, np.append(merits, _merits(study, models, more))
    return planes[int(merits.argmax())]


def even_sample(truth: Array, size: int, seed: int) -> Array:
    """The sorted positions of at most `size` rows, as equally from each class as they allow."""
    order = np.random.default_rng(seed).permutation(len(truth))
    turns = np.zeros(len(truth), dtype=int)
    for k in np.unique(truth):
        turns[order[truth[order] == k]] = np.arange(np.count_nonzero(truth == k))
    early = np.flatnonzero(turns < size)
    return np.sort(early[np.argsort(turns[early], kind="stable")[:size]])


def _merits(study: FittedStudy, models: tuple[str, ...], planes: list[Plane]) -> Array:
    """Each plane's mean agreement, less its costs.

    The rows come evenly from the classes: with a rare class, a blank map would agree on most.
    """
    data = study.data
    rows = data.train[even_sample(data.truth[data.train], TRIAL_ROWS, 0)]
    values, placed, costs = [data.values[rows]], [], []
    for plane in planes:
        positions = plane.within(plane.positions(data, rows))
        placed.append(~np.isnan(positions).any(axis=1))
        costs.append(_cost(plane, positions[placed[-1]], 1 - placed[-1].mean()))
        values.append(plane.rows_at(plane.within(np.nan_to_num(positions))))
    agrees = np.zeros((len(planes), len(rows)))
    for name in models:
        predicted = predict(study.runs[name].final, np.vstack(values)).reshape(-1, len(rows))
        agrees += (predicted[1:] == predicted[0]) / len(models)
    agreements = (agrees * placed).sum(axis=1) / np.maximum(np.sum(placed, axis=1), 1)
    return np.asarray(agreements - costs)


def _cost(plane: Plane, positions: Array, missing_share: float) -> float:
    cost = COST_OF_GAPS * missing_share**2
    for axis, column in zip((plane.x, plane.y), positions.T, strict=False):
        if axis.jitter:
            cost += COST_OF_BANDS
        if not axis.levels and len(column):
            filled = np.ptp(np.quantile(axis.shares(column), [0.25, 0.75]))
            cost += COST_OF_CROWDING * max(1 - float(filled) / USUAL_FILL, 0)
    if plane.split:
        cost += COST_OF_PANELS * (plane.panels - 1)
    if plane.x.weighted_sum:
        cost += COST_OF_SUMS
    return cost


def _in_order(axes: list[Axis]) -> list[Axis]:
    """A category goes up the side, where its names have room."""
    return sorted(axes, key=lambda axis: (bool(axis.levels), axis.feature))


def _without_wild_values(values: Array) -> Array:
    """Columns with values far outside the rest drawn in, as one would decide a fit alone."""
    low = np.quantile(values, 0.05, axis=0, method="higher")
    high = np.quantile(values, 0.95, axis=0, method="lower")
    reach = np.where(high > low, 3 * (high - low), np.inf)
    return np.asarray(np.clip(values, low - reach, high + reach))
