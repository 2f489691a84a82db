"""How much each feature alone says about the class, in the training rows."""

import numpy as np

from fitbook.arrays import Array, ratio
from fitbook.dataset.records import Dataset
from fitbook.dataset.resamples import stratified_sample
from fitbook.evaluate.study import Study

MOST_ROWS = 5000


def training_sample(data: Dataset) -> Array:
    return data.train[stratified_sample(data.truth[data.train], MOST_ROWS, 0)]


def strengths(data: Dataset) -> Array:
    """For each feature, Cramér's V² of its levels (or quintiles) with the class, less chance."""
    rows = training_sample(data)
    classes, found = len(data.labels), []
    for feature, column in zip(data.features, data.values[rows].T, strict=True):
        known = ~np.isnan(column)
        column, truth = column[known], data.truth[rows][known]
        if not feature.levels and len(np.unique(column)) > 5:
            column = np.digitize(column, np.quantile(column, [0.2, 0.4, 0.6, 0.8]))
        levels, codes = np.unique(column, return_inverse=True)
        counts = np.bincount(codes * classes + truth, minlength=len(levels) * classes)
        counts = counts.reshape(-1, classes)
        fit = np.nansum(ratio(counts**2, np.outer(counts.sum(axis=1), counts.sum(axis=0)))) - 1
        found.append(fit * known.mean() - (len(levels) - 1) * (classes - 1) / len(rows))
    return np.array(found)


def most_telling(study: Study, models: list[str]) -> list[int]:
    """The features that these models use, the strongest first."""
    used = {index for name in models for index in study.data.inputs[name]}
    order = np.argsort(-strengths(study.data), kind="stable").tolist()
    return [index for index in order if index in used or not used]
