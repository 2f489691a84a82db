"""scikit-learn's nearest neighbours."""

from dataclasses import replace

from sklearn.neighbors import KNeighborsClassifier

from fitbook.models.base import Fit, Rows
from fitbook.models.encoding import one_hot
from fitbook.models.wrapped import Wrapped
from fitbook.spec.models import Neighbours


def fit(settings: Neighbours, rows: Rows) -> Fit:
    if settings.k > len(rows.truth):
        raise ValueError(f"k = {settings.k} is more than the {len(rows.truth)} training rows")
    estimator = KNeighborsClassifier(settings.k)
    encoder = replace(one_hot(rows, scale=settings.scale), is_single=settings.scale)
    return Wrapped(encoder, estimator).learn(rows)
