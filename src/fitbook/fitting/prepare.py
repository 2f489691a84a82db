"""Filling gaps and unseen levels with what the training rows show."""

from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset, Feature
from fitbook.models.base import Input


@dataclass(frozen=True)
class Preparer:
    inputs: tuple[Input, ...]
    fills: tuple[float, ...]  # For each input's gaps; NaN to keep them.
    strangers: tuple[float, ...]  # For each input's levels that training never saw.

    def __call__(self, values: Array, rows: Array | slice = slice(None)) -> Array:
        """A model's inputs, from rows that hold every feature of the data set."""
        size = len(values[rows, 0])
        prepared = np.empty((size, len(self.inputs)), order="F")
        for place, given in enumerate(self.inputs):
            column, filled = values[:, given.source][rows], prepared[:, place]
            gaps = np.isnan(column)
            filled[:] = gaps if given.is_flag else column
            if not given.is_flag:
                filled[gaps] = self.fills[place]
            if given.levels:
                unseen = ~np.isin(filled, list(given.levels)) & ~np.isnan(filled)
                filled[unseen] = self.strangers[place]
        return prepared


def learn_preparer(data: Dataset, sources: tuple[int, ...], train: Array, keeps: bool) -> Preparer:
    """`keeps` says whether the model can take a gap."""
    inputs, fills, strangers = [], [], []
    for source in sources:
        feature, column = data.features[source], data.values[:, source][train]
        known = column[~np.isnan(column)]
        fill = np.nan
        if not (keeps and feature.missing == "keep") and np.isnan(data.values[:, source]).any():
            fill = fill_value(feature, known)
        levels = None
        if feature.levels:
            seen = np.unique(np.nan_to_num(column, nan=fill))
            levels = {int(code): feature.levels[int(code)] for code in seen if not np.isnan(code)}
        inputs.append(Input(feature.name, feature.label, source, levels or None))
        fills.append(fill)
        usual = (most_common(known) if len(known) else fill) if levels else np.nan
        strangers.append(np.nan if keeps else usual)
        if feature.flag_missing:
            names = f"{feature.name}_missing", f"{feature.label} missing"
            inputs.append(Input(*names, source, is_flag=True))
            fills.append(0)
            strangers.append(0)
    return Preparer(tuple(inputs), tuple(fills), tuple(strangers))


def fill_value(feature: Feature, known: Array) -> float:
    """What fills a gap, given the feature's known training values."""
    if not isinstance(feature.missing, str):
        return feature.missing
    if feature.missing == "mean" and len(known):
        return float(known.mean())
    return most_common(known) if feature.missing == "most_common" else typical(feature, known)


def typical(feature: Feature, known: Array) -> float:
    return most_common(known) if feature.levels or not len(known) else float(np.median(known))


def most_common(known: Array) -> float:
    values, counts = np.unique(known, return_counts=True)
    return float(values[counts.argmax()]) if len(values) else 0.0
