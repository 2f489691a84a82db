"""Linear discriminant analysis."""

from fitbook.models.base import Fit, Rows
from fitbook.models.discriminant import fit_normals
from fitbook.spec.models import LinearDiscriminant


def fit(settings: LinearDiscriminant, rows: Rows) -> Fit:
    return fit_normals(rows, pooled=True)
