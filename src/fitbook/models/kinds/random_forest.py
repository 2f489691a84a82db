"""The random forest."""

from fitbook.models.random_forest import ForestClassifier
from fitbook.models.recipe import Recipe, Steps, for_trees
from fitbook.spec.models import RandomForest


def steps(settings: RandomForest, recipe: Recipe) -> Steps:
    # A category is one feature but several columns, so the same share of the columns is tried.
    features = len(recipe.data.inputs[recipe.name])
    share = min((settings.split_features or int(features**0.5)) / features, 1)
    return for_trees(recipe), ForestClassifier(
        settings.trees, settings.max_depth, settings.min_leaf, share, recipe.threads, recipe.seed
    )
