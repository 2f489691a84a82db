"""scikit-learn's support vector machine, with the defaults of R's e1071."""

from sklearn.svm import SVC

from fitbook.models.base import Fit, Rows
from fitbook.models.encoding import one_hot
from fitbook.models.wrapped import Wrapped
from fitbook.spec.models import SupportVectors

KERNELS = {"radial": "rbf", "linear": "linear", "polynomial": "poly"}


def fit(settings: SupportVectors, rows: Rows) -> Fit:
    estimator = SVC(
        C=settings.cost,
        kernel=KERNELS[settings.kernel],
        gamma=settings.gamma or "auto",
        degree=settings.degree,
        max_iter=max(10_000_000, 100 * len(rows.truth)),  # libsvm's own limit.
    )
    result = Wrapped(one_hot(rows, scale=settings.scale), estimator).learn(rows)
    result.converged = estimator.fit_status_ == 0
    return result
