"""A tree grown by Gini impurity."""

from sklearn.tree import DecisionTreeClassifier

from fitbook.models.recipe import Recipe, Steps, for_trees
from fitbook.models.tree import PrunedTreeClassifier
from fitbook.spec.models import Tree


def steps(settings: Tree, recipe: Recipe) -> Steps:
    tree = DecisionTreeClassifier(
        max_depth=settings.max_depth,
        min_samples_leaf=settings.min_leaf,
        min_samples_split=settings.min_node,
        min_impurity_decrease=settings.min_gain,
        ccp_alpha=settings.prune,
        random_state=recipe.seed,
    )
    return for_trees(recipe), PrunedTreeClassifier(tree, settings.complexity)
