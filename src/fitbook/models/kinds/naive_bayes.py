"""Naive Bayes."""

from fitbook.models.naive_bayes import NaiveBayesClassifier
from fitbook.models.recipe import Recipe, Steps
from fitbook.spec.models import NaiveBayes


def steps(settings: NaiveBayes, recipe: Recipe) -> Steps:
    return None, NaiveBayesClassifier(recipe.categories, settings.laplace)
