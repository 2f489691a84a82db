"""Least squares."""

from fitbook.models.linear import LeastSquaresClassifier
from fitbook.models.recipe import Recipe, Steps, model_matrix
from fitbook.spec.models import Linear


def steps(settings: Linear, recipe: Recipe) -> Steps:
    return model_matrix(recipe), LeastSquaresClassifier()
