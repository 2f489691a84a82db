"""The classes' shares, whatever the features."""

from sklearn.dummy import DummyClassifier

from fitbook.models.recipe import Recipe, Steps
from fitbook.spec.models import Baseline


def steps(settings: Baseline, recipe: Recipe) -> Steps:
    return None, DummyClassifier()
