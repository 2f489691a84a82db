"""Quadratic discriminant analysis."""

from fitbook.models.discriminant import DiscriminantClassifier
from fitbook.models.recipe import Recipe, Steps, model_matrix
from fitbook.spec.models import QuadraticDiscriminant


def steps(settings: QuadraticDiscriminant, recipe: Recipe) -> Steps:
    return model_matrix(recipe, "all"), DiscriminantClassifier(False, settings.shrink)
