"""The perceptron."""

from fitbook.models.perceptron import PerceptronClassifier
from fitbook.models.recipe import Recipe, Steps, one_hot
from fitbook.spec.models import Perceptron


def steps(settings: Perceptron, recipe: Recipe) -> Steps:
    return one_hot(recipe, settings.scale), PerceptronClassifier(
        settings.rate, settings.epochs, settings.shuffle, random_state=recipe.seed
    )
