"""Gradient boosting."""

from sklearn.ensemble import HistGradientBoostingClassifier

from fitbook.models.recipe import Recipe, Steps, for_trees
from fitbook.spec.models import GradientBoosting


def steps(settings: GradientBoosting, recipe: Recipe) -> Steps:
    return for_trees(recipe), HistGradientBoostingClassifier(
        max_iter=settings.rounds,
        learning_rate=settings.rate,
        max_depth=settings.max_depth,
        max_leaf_nodes=settings.max_leaves,
        min_samples_leaf=settings.min_leaf,
        early_stopping=False,
        random_state=recipe.seed,
    )
