"""Quadratic discriminant analysis."""

from fitbook.models.base import Fit, Rows
from fitbook.models.discriminant import fit_normals
from fitbook.spec.models import QuadraticDiscriminant


def fit(settings: QuadraticDiscriminant, rows: Rows) -> Fit:
    return fit_normals(rows, pooled=False, shrink=settings.shrink)
