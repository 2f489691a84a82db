"""A classifier's decision function."""

from typing import Any

import numpy as np

from fitbook.arrays import Array

KERNEL_CELLS = 500_000  # These fit in the processor's cache.


def margins(estimator: Any, X: Any) -> Array:
    """libsvm scores one row at a time. As products of matrices, its formula is far faster."""
    is_svm = type(estimator).__name__ == "SVC" and type(estimator).__module__.startswith("sklearn.")
    is_plain = is_svm and len(estimator.classes_) == 2 and estimator.gamma != "scale"
    if not is_plain or estimator.kernel not in ("rbf", "linear"):
        return np.asarray(estimator.decision_function(X))
    vectors, weights = estimator.support_vectors_, estimator.dual_coef_[0]
    if estimator.kernel == "linear":
        return np.asarray(X @ (weights @ vectors) + estimator.intercept_)
    from sklearn.metrics.pairwise import rbf_kernel  # Other models need not wait for it.

    gamma = None if estimator.gamma == "auto" else estimator.gamma
    parts = np.array_split(X, min(len(X) * len(vectors) // KERNEL_CELLS + 1, len(X)))
    sums = [rbf_kernel(part, vectors, gamma) @ weights for part in parts]
    return np.asarray(np.concatenate(sums) + estimator.intercept_)
