"""The first step of a pipeline that is handed to users: a table to a model's own features."""

from collections.abc import Sequence
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin

from fitbook.arrays import Array
from fitbook.dataset.blueprint import Blueprint


class Reader(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Finds columns by name, and reads them as the training file was read. It learns nothing."""

    def __init__(self, blueprint: Blueprint, features: Sequence[int]) -> None:
        self.blueprint = blueprint
        self.features = features

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> Array:
        return self.blueprint.read(X, self.features).values
