"""Nearest neighbours."""

from sklearn.neighbors import KNeighborsClassifier

from fitbook.models.recipe import Recipe, Steps, one_hot
from fitbook.spec.models import Neighbours


def steps(settings: Neighbours, recipe: Recipe) -> Steps:
    if settings.k > len(recipe.truth):
        raise ValueError(f"k = {settings.k} is more than the {len(recipe.truth)} training rows")
    encoder = one_hot(recipe, settings.scale).set_params(single=settings.scale)
    return encoder, KNeighborsClassifier(settings.k)
