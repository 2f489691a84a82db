"""Partial dependence (Friedman, 2001)."""

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.resamples import stratified_sample
from fitbook.evaluate.privacy import common_values, round_steps
from fitbook.fitting.study import FittedStudy
from fitbook.models.decision import NEVER

MOST_ROWS = 300
STEPS = 25


def effect_rows(study: FittedStudy) -> Array:
    train = study.data.train
    return train[stratified_sample(study.data.truth[train], MOST_ROWS, study.spec.seed)]


def effect_values(study: FittedStudy, index: int) -> Array:
    """The feature's training values if they are few, or else steps across its middle 98%.

    A private report takes values that several rows share, or else round numbers.
    """
    column, levels = study.data.values[study.data.train, index], study.data.features[index].levels
    known = np.unique(column[~np.isnan(column)])
    if study.spec.private:
        common = common_values(study.data, index)
        if levels or (len(known) <= STEPS and len(common) > 1):
            return common
        return round_steps(study.data, index, STEPS)
    if levels or len(known) <= STEPS:
        return np.asarray(known)
    low, high = np.nanquantile(column, [0.01, 0.99])
    return np.asarray(np.linspace(low, high, STEPS))


def partial_dependence(study: FittedStudy, name: str, index: int) -> Array:
    """By value and class, the mean probability or, failing that, the mean of the model's score."""
    final, values = study.runs[name].final, effect_values(study, index)
    stacked = np.tile(study.data.values[effect_rows(study)], (len(values), 1, 1))
    stacked[:, :, index] = values[:, None]
    scores = final.scores(stacked.reshape(-1, stacked.shape[2]))
    scores[scores == NEVER] = np.nan
    return np.asarray(scores.reshape(len(values), -1, len(study.data.labels)).mean(axis=1))
