"""One module for each model kind, with `fit(settings, rows) -> Fit`.

A kind's module is imported when it is first fitted, because scikit-learn is slow to load.
"""

import importlib

from fitbook.models.base import Fit, Rows
from fitbook.spec.models import Model


def fit_model(settings: Model, rows: Rows) -> Fit:
    fit: Fit = importlib.import_module(f"{__name__}.{settings.kind}").fit(settings, rows)
    return fit


def preload(settings: Model) -> None:
    """Import a kind's libraries, so that doing so does not count as time to fit."""
    importlib.import_module(f"{__name__}.{settings.kind}")
