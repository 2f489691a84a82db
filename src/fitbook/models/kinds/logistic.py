"""Logistic regression: our own if it is plain, and scikit-learn's if it has a penalty."""

import numpy as np

from fitbook.models.logistic import LogisticClassifier
from fitbook.models.recipe import Recipe, Steps, class_weight, model_matrix, reference_class
from fitbook.spec.models import Logistic


def steps(settings: Logistic, recipe: Recipe) -> Steps:
    if settings.penalty == "none":
        return model_matrix(recipe), LogisticClassifier(
            reference_class(recipe.data, recipe.present)
        )
    from sklearn.linear_model import LogisticRegression  # It is slow to import.

    # glmnet's objective: mean loss + strength × (half the squares, or the absolute values).
    weights, is_lasso = class_weight(settings, recipe.data), settings.penalty == "lasso"
    total = float(len(recipe.truth))
    if isinstance(weights, dict):
        total = sum(weights.get(k, 1.0) * rows for k, rows in enumerate(np.bincount(recipe.truth)))
    return model_matrix(recipe, "all"), LogisticRegression(
        C=1 / (total * settings.strength),
        l1_ratio=float(is_lasso),
        solver="saga" if is_lasso else "newton-cholesky",
        tol=1e-6 if is_lasso else 1e-8,
        max_iter=5000,
        random_state=recipe.seed,
    )
