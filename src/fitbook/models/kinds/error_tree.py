"""A tree grown by classification error."""

from fitbook.models.error_tree import ErrorTreeClassifier
from fitbook.models.recipe import Recipe, Steps
from fitbook.spec.models import ErrorTree


def steps(settings: ErrorTree, recipe: Recipe) -> Steps:
    return None, ErrorTreeClassifier(
        settings.max_depth, settings.min_node, settings.min_gain, settings.prune, recipe.categories
    )
