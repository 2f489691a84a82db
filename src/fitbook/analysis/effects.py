"""Partial dependence (Friedman, 2001)."""

import numpy as np

from fitbook.analysis.privacy import common_values, round_steps
from fitbook.arrays import Array
from fitbook.dataset.resamples import stratified_sample
from fitbook.fitting.fitted import NEVER
from fitbook.fitting.study import Study

MOST_ROWS = 300
STEPS = 25


def effect_rows(study: Study) -> Array:
    train = study.data.train
    return train[stratified_sample(study.data.truth[train], MOST_ROWS, study.spec.seed)]


def effect_values(study: Study, place: int) -> Array:
    """The feature's training values if they are few, or else steps across its middle 98%.

    A private report takes values that several rows share, or else round numbers.
    """
    column, levels = study.data.values[study.data.train, place], study.data.features[place].levels
    known = np.unique(column[~np.isnan(column)])
    if study.spec.private:
        common = common_values(study.data, place)
        if levels or (len(known) <= STEPS and len(common) > 1):
            return common
        return round_steps(study.data, place, STEPS)
    if levels or len(known) <= STEPS:
        return np.asarray(known)
    low, high = np.nanquantile(column, [0.01, 0.99])
    return np.asarray(np.linspace(low, high, STEPS))


def partial_dependence(study: Study, name: str, place: int) -> Array:
    """By value and class, the mean probability or, failing that, the mean of the model's score."""
    final, values = study.runs[name].final, effect_values(study, place)
    stacked = np.tile(study.data.values[study.once(effect_rows)], (len(values), 1, 1))
    stacked[:, :, place] = values[:, None]
    scores = final.scores(stacked.reshape(-1, stacked.shape[2]))
    scores[scores == NEVER] = np.nan
    return np.asarray(scores.reshape(len(values), -1, final.classes).mean(axis=1))
