"""The classes' shares of the training rows, whatever the features say."""

from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array
from fitbook.models.base import Fit, Rows
from fitbook.spec.models import Model


@dataclass
class BaselineFit(Fit):
    shares: Array

    def scores(self, values: Array) -> Array:
        return np.tile(self.shares, (len(values), 1))


def fit(settings: Model, rows: Rows) -> Fit:
    return BaselineFit(np.bincount(rows.truth) / len(rows.truth))
