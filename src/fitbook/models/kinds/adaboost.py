"""AdaBoost."""

from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from fitbook.models.recipe import Recipe, Steps, for_trees
from fitbook.spec.models import AdaBoost


def steps(settings: AdaBoost, recipe: Recipe) -> Steps:
    return for_trees(recipe), AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=settings.max_depth),
        n_estimators=settings.rounds,
        learning_rate=settings.rate,
        random_state=recipe.seed,
    )
