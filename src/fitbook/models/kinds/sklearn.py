"""A classifier that the spec names."""

from fitbook.models.imported import imported_classifier
from fitbook.models.recipe import ROWS_WORTH_THREADS, Recipe, Steps, one_hot
from fitbook.spec.models import Imported


def steps(settings: Imported, recipe: Recipe) -> Steps:
    threads = recipe.threads if len(recipe.truth) > ROWS_WORTH_THREADS else 1
    classifier = imported_classifier(settings, recipe.data, recipe.present, recipe.seed, threads)
    return one_hot(recipe, settings.scale), classifier
