"""A classifier named in the spec. `spec.rules.check_imports` has allowed its package."""

import contextlib
import difflib
import importlib
import inspect
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import has_fit_parameter

from fitbook.arrays import Array
from fitbook.dataset.spelling import find_level
from fitbook.errors import Key, Problem
from fitbook.models.base import Fit, Rows
from fitbook.models.encoding import one_hot
from fitbook.models.wrapped import Wrapped
from fitbook.spec.models import Imported
from fitbook.words import quoted, suggest

ROWS_WORTH_THREADS = 20_000


@dataclass
class ImportedFit(Wrapped):
    numbers: Array  # The estimator's number for each class.

    def scores(self, values: Array) -> Array:
        with contextlib.redirect_stdout(io.StringIO()):
            scores = super().scores(values)
        if scores.shape != (len(values), len(self.numbers)):
            raise ValueError("it does not give one score for each class.")
        sums_to_one = np.allclose(scores.sum(axis=1), 1, atol=1e-3)
        if self.output == "probability" and (scores.min() < -1e-6 or not sums_to_one):
            raise ValueError(
                f"its predict_proba gives values from {scores.min():.3g} to {scores.max():.3g}, "
                "which are not probabilities that add up to 1. Check its params."
            )
        return scores[:, self.numbers]


def check(settings: Imported, key: Key) -> Iterator[Problem]:
    """Mistakes that show only once the class is found."""
    try:
        classifier = _find(settings.estimator)
    except (ImportError, LookupError) as error:
        yield Problem((*key, "estimator"), f"{quoted(settings.estimator)} {error}")
        return
    taken = _parameters(classifier)
    signature = inspect.signature(classifier).parameters.values()
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature)
    for table, names in (("params", settings.params), ("tune", settings.tune)):
        for name in sorted(names.keys() - taken):
            if not takes_any or difflib.get_close_matches(name, taken, cutoff=0.88):
                yield Problem((*key, table, name), f"is not a parameter. {suggest(name, taken)}")
    if settings.class_weight and not has_fit_parameter(classifier, "sample_weight"):
        yield Problem((*key, "class_weight"), f"is not something {classifier.__name__} can use.")


def fit(settings: Imported, rows: Rows) -> Fit:
    classifier = _find(settings.estimator)
    # A list in params follows the sorted labels, as it would in a script. The boosting
    # libraries' scale_pos_weight is about class 1, which must then be the positive class.
    numbers = np.argsort(rows.sorted_classes)
    if "scale_pos_weight" in settings.params:
        numbers = np.arange(rows.classes)
    params = _defaults(classifier, rows) | _by_class(settings.params, rows, numbers)
    estimator = classifier(**params)
    result = ImportedFit(one_hot(rows, scale=settings.scale), estimator, numbers)
    with (
        contextlib.redirect_stdout(io.StringIO()) as log,
        warnings.catch_warnings(record=True, action="always") as warned,
    ):
        result.learn(replace(rows, truth=numbers[rows.truth]))
    # A class that takes any keyword finds out only now that it knows no such setting.
    for line in "\n".join([log.getvalue(), *(str(each.message) for each in warned)]).splitlines():
        if re.search("not used|unknown parameter", line, re.IGNORECASE):
            for name in sorted(settings.params.keys() & set(re.findall(r"\w+", line))):
                raise ValueError(f"{classifier.__name__} makes no use of the setting {name}.")
    steps, most = getattr(estimator, "n_iter_", None), getattr(estimator, "max_iter", None)
    if steps is not None and most and most > 0 and not hasattr(estimator, "n_trees_per_iteration_"):
        result.converged = bool(np.max(steps) < most)
    return result


def _parameters(classifier: type) -> set[str]:
    """The names that the class takes, and those of its parents if it passes keywords on."""
    names: set[str] = set()
    for parent in classifier.__mro__[:-1]:
        taken = inspect.signature(parent.__init__).parameters.values()  # type: ignore[misc]
        names |= {each.name for each in taken if each.kind is not each.VAR_KEYWORD}
        if all(each.kind is not each.VAR_KEYWORD for each in taken):
            break
    return names - {"self", "args"}


def _defaults(classifier: type, rows: Rows) -> dict[str, Any]:
    """Settings that keep a fit repeatable, within --jobs and out of the working folder."""
    threads = rows.threads if len(rows.truth) > ROWS_WORTH_THREADS else 1
    wanted = {"random_state": rows.seed, "thread_count": threads, "allow_writing_files": False}
    if not classifier.__module__.startswith("sklearn."):
        wanted["n_jobs"] = threads
    taken = _parameters(classifier)
    if "random_seed" in taken:  # CatBoost refuses to get both, and is repeatable as it is.
        del wanted["random_state"]
    return {name: value for name, value in wanted.items() if name in taken}


def _by_class(params: dict[str, Any], rows: Rows, numbers: Array) -> dict[str, Any]:
    """The params, with the labels that they name replaced by the estimator's numbers."""

    def number(label: Any) -> int:
        for names in (rows.labels, rows.class_names):
            if (index := find_level(str(label), names)) is not None:
                return int(numbers[index])
        raise ValueError(f"{quoted(str(label))} is not a class. {suggest(str(label), rows.labels)}")

    found = dict(params)
    for name in ("class_weight", "class_weights"):
        if isinstance(weights := params.get(name), dict):
            given = {number(label): weight for label, weight in weights.items()}
            found[name] = dict.fromkeys(range(rows.classes), 1.0) | given
    if "constant" in params:
        found["constant"] = number(params["constant"])
    return found


def _find(dotted: str) -> Any:
    path, _, name = dotted.rpartition(".")
    try:
        module = importlib.import_module(path)
    except Exception as error:  # An allowed module can fail in any way.
        raise ImportError(f"cannot be imported: {error}.") from None
    offered = {each: found for each, found in vars(module).items() if _is_classifier(found)}
    if name not in offered:
        raise LookupError(f"is not a classifier class. {suggest(name, offered)}")
    return offered[name]


def _is_classifier(found: Any) -> bool:
    if not isinstance(found, type) or not hasattr(found, "fit") or not hasattr(found, "predict"):
        return False
    return issubclass(found, ClassifierMixin) or found.__name__.endswith("Classifier")
