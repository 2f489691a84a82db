"""Linear discriminant analysis."""

from fitbook.models.discriminant import DiscriminantClassifier
from fitbook.models.recipe import Recipe, Steps, model_matrix
from fitbook.spec.models import LinearDiscriminant


def steps(settings: LinearDiscriminant, recipe: Recipe) -> Steps:
    return model_matrix(recipe, "all"), DiscriminantClassifier(pooled=True)
