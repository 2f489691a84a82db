"""The support vector machine."""

from sklearn.svm import SVC

from fitbook.models.recipe import Recipe, Steps, one_hot
from fitbook.spec.models import SupportVectors

KERNELS = {"radial": "rbf", "linear": "linear", "polynomial": "poly"}


def steps(settings: SupportVectors, recipe: Recipe) -> Steps:
    # The defaults are those of R's e1071.
    return one_hot(recipe, settings.scale), SVC(
        C=settings.cost,
        kernel=KERNELS[settings.kernel],
        gamma=settings.gamma or "auto",
        degree=settings.degree,
        max_iter=max(10_000_000, 100 * len(recipe.truth)),  # libsvm's own limit.
    )
