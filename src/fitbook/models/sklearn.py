"""A classifier named in the spec. `spec.rules.check_imports` has allowed its package."""

import importlib
import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import has_fit_parameter

from fitbook.errors import Key, Problem
from fitbook.models.base import Fit, Rows
from fitbook.models.encoding import one_hot
from fitbook.models.wrapped import Wrapped
from fitbook.spec.models import Imported
from fitbook.words import quoted, suggest


def check(settings: Imported, key: Key) -> Iterator[Problem]:
    """Mistakes that show only once the class is found."""
    try:
        classifier = _find(settings.estimator)
    except (ImportError, LookupError) as error:
        yield Problem((*key, "estimator"), f"{quoted(settings.estimator)} {error}")
        return
    taken = inspect.signature(classifier).parameters
    if not any(each.kind is each.VAR_KEYWORD for each in taken.values()):
        for table, names in (("params", settings.params), ("tune", settings.tune)):
            for name in names.keys() - taken.keys():
                yield Problem((*key, table, name), f"is not a parameter. {suggest(name, taken)}")
    if settings.class_weight and not has_fit_parameter(classifier, "sample_weight"):
        yield Problem((*key, "class_weight"), f"is not something {classifier.__name__} can use.")


def fit(settings: Imported, rows: Rows) -> Fit:
    estimator = _find(settings.estimator)(**settings.params)
    if estimator.get_params().get("random_state", 0) is None:
        estimator.set_params(random_state=rows.seed)
    result = Wrapped(one_hot(rows, scale=settings.scale), estimator).learn(rows)
    steps, most = getattr(estimator, "n_iter_", None), getattr(estimator, "max_iter", None)
    if steps is not None and most and most > 0 and not hasattr(estimator, "n_trees_per_iteration_"):
        result.converged = bool(np.max(steps) < most)
    return result


def _find(dotted: str) -> Any:
    path, _, name = dotted.rpartition(".")
    try:
        module = importlib.import_module(path)
    except ImportError as error:
        raise ImportError(f"cannot be imported: {error}.") from None
    offered = {
        each: found
        for each, found in vars(module).items()
        if isinstance(found, type) and issubclass(found, ClassifierMixin) and hasattr(found, "fit")
    }
    if name not in offered:
        raise LookupError(f"is not a classifier class. {suggest(name, offered)}")
    return offered[name]
