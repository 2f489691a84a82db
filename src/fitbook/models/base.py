"""What fitbook's own estimators share."""

from typing import Any

import numpy as np
from scipy.sparse import csc_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from fitbook.arrays import Array


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Takes a matrix of floats, in which a category's levels are whole numbers."""

    takes_gaps = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_gaps
        return tags

    def _matrix(self, X: Any, *, reset: bool = False) -> Array:
        if not reset:
            check_is_fitted(self)
        matrix: Array = validate_data(
            self, X, reset=reset, dtype=float, ensure_all_finite=not self.takes_gaps
        )
        return matrix


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _training_rows(self, X: Any, y: Any) -> tuple[Array, Array]:
        """The matrix, and each row's index in `classes_`."""
        matrix, y = validate_data(self, X, y, dtype=float, ensure_all_finite=not self.takes_gaps)
        check_classification_targets(y)
        self.classes_, truth = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("The training rows are all of one class.")
        return matrix, truth


def row_weights(sample_weight: Any, rows: int) -> Array:
    if sample_weight is None:
        return np.ones(rows)
    weights: Array = check_array(sample_weight, ensure_2d=False, dtype=float)
    if weights.shape != (rows,) or not weights.any():
        raise ValueError("sample_weight needs a weight for each row, and not all of them zero.")
    return weights


def for_growing(matrix: Array) -> Any:
    """Sparse if it is nearly all zeros, as with many levels: a tree then grows far faster."""
    if np.count_nonzero(matrix) > matrix.size / 50 or np.isnan(matrix).any():
        return matrix
    return csc_array(matrix, dtype=np.float32)


def levels_of(column: Array) -> Array:
    """The codes that occur in a category, in order."""
    return np.flatnonzero(np.bincount(column[~np.isnan(column)].astype(int)))


def two_sided(margins: Array) -> Array:
    """Scores for every class, given those for all or only for the second of two."""
    margins = margins.reshape(len(margins), -1)
    return np.hstack([-margins, margins]) if margins.shape[1] == 1 else margins


def has_converged(estimator: Any) -> bool:
    """Whether a fitted estimator stopped because it was done, as far as it shows."""
    if hasattr(estimator, "converged_"):
        return bool(estimator.converged_)
    if hasattr(estimator, "fit_status_"):
        return bool(estimator.fit_status_ == 0)
    steps, most = getattr(estimator, "n_iter_", None), getattr(estimator, "max_iter", None)
    counts_trees = hasattr(estimator, "n_trees_per_iteration_")
    if steps is None or not most or most < 0 or counts_trees:
        return True
    return bool(np.max(steps) < most)
