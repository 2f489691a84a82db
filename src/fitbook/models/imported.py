"""A classifier named in the spec. `spec.rules.check_imports` has allowed its package."""

import contextlib
import difflib
import importlib
import inspect
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.errors import Key, Problem
from fitbook.models.base import Classifier, has_converged, two_sided
from fitbook.models.decision import output_of
from fitbook.spec.models import Imported, Output
from fitbook.words import quoted, suggest


def _offers(method: str) -> Any:
    def check(imported: "ImportedClassifier") -> bool:
        inner = getattr(imported, "estimator_", None)
        return hasattr(imported.construct() if inner is None else inner, method)

    return available_if(check)


class ImportedClassifier(Classifier):
    """Keeps another library's classifier quiet, and refuses scores that make no sense.

    `numbers` gives the number by which that classifier knows each of `classes_`.
    """

    def __init__(
        self, name: str, params: dict[str, Any] | None = None, numbers: Sequence[int] | None = None
    ) -> None:
        self.name = name
        self.params = params
        self.numbers = numbers

    def construct(self) -> Any:
        return find_classifier(self.name)(**(self.params or {}))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        matrix, truth = self._training_rows(X, y)
        self.numbers_ = np.array(self.numbers or range(len(self.classes_)))
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        self.estimator_ = self.construct()
        with (
            contextlib.redirect_stdout(io.StringIO()) as log,
            warnings.catch_warnings(record=True, action="always") as warned,
        ):
            self.estimator_.fit(matrix, self.numbers_[truth], **weights)
        self._refuse_unused_params([log.getvalue(), *(str(each.message) for each in warned)])
        self.converged_ = has_converged(self.estimator_)
        return self

    def predict(self, X: Any) -> Array:
        numbers = self._ask("predict", X).astype(int).ravel()
        return np.asarray(self.classes_[np.argsort(self.numbers_)[numbers]])

    @_offers("predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        scores = self._by_class(self._ask("predict_proba", X))
        if scores.min() < -1e-6 or not np.allclose(scores.sum(axis=1), 1, atol=1e-3):
            raise ValueError(
                f"its predict_proba gives values from {scores.min():.3g} to {scores.max():.3g}, "
                "which are not probabilities that add up to 1. Check its params."
            )
        return scores

    @_offers("decision_function")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Array:
        scores = self._by_class(two_sided(self._ask("decision_function", X)))
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def _ask(self, method: str, X: Any) -> Array:
        matrix = self._matrix(X)
        with contextlib.redirect_stdout(io.StringIO()):
            return np.asarray(getattr(self.estimator_, method)(matrix), dtype=float)

    def _by_class(self, scores: Array) -> Array:
        if scores.shape[1:] != (len(self.classes_),):
            raise ValueError("it does not give one score for each class.")
        return scores[:, self.numbers_]

    def _refuse_unused_params(self, messages: list[str]) -> None:
        """A class that takes any keyword finds out only in the fit that it knows no such one."""
        for line in "\n".join(messages).splitlines():
            if re.search("not used|unknown parameter", line, re.IGNORECASE):
                for name in sorted((self.params or {}).keys() & set(re.findall(r"\w+", line))):
                    kind = type(self.estimator_).__name__
                    raise ValueError(f"{kind} makes no use of the setting {name}.")


def check_imported(settings: Imported, key: Key) -> Iterator[Problem]:
    """Mistakes that show only once the class is found."""
    try:
        classifier = find_classifier(settings.estimator)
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


def imported_output(settings: Imported) -> Output:
    """What it will score rows with, as far as that shows before it is fitted."""
    try:
        return output_of(ImportedClassifier(settings.estimator, settings.params))
    except Exception:  # Its params are wrong, and the fit will say how.
        return "probability"


def imported_classifier(
    settings: Imported, data: Dataset, present: list[int], seed: int, threads: int
) -> ImportedClassifier:
    """`present` lists the classes of the training rows, in the order that it will get them."""
    # A list in params follows the sorted labels, as it would in a script. The boosting
    # libraries' scale_pos_weight is about class 1, which must then be the positive class.
    its_order = present if "scale_pos_weight" in settings.params else sorted(present)
    defaults = _defaults(find_classifier(settings.estimator), seed, threads)
    params = defaults | _numbered(settings.params, data, its_order)
    return ImportedClassifier(settings.estimator, params, [its_order.index(k) for k in present])


def _parameters(classifier: type) -> set[str]:
    """The names that the class takes, and those of its parents if it passes keywords on."""
    names: set[str] = set()
    for parent in classifier.__mro__[:-1]:
        taken = inspect.signature(parent.__init__).parameters.values()  # type: ignore[misc]
        names |= {each.name for each in taken if each.kind is not each.VAR_KEYWORD}
        if all(each.kind is not each.VAR_KEYWORD for each in taken):
            break
    return names - {"self", "args"}


def _defaults(classifier: type, seed: int, threads: int) -> dict[str, Any]:
    """Settings that keep a fit repeatable, within --jobs and out of the working folder."""
    wanted = {"random_state": seed, "thread_count": threads, "allow_writing_files": False}
    if not classifier.__module__.startswith("sklearn."):
        wanted["n_jobs"] = threads
    taken = _parameters(classifier)
    if "random_seed" in taken:  # CatBoost refuses to get both, and is repeatable as it is.
        del wanted["random_state"]
    return {name: value for name, value in wanted.items() if name in taken}


def _numbered(params: dict[str, Any], data: Dataset, order: list[int]) -> dict[str, Any]:
    """The params, with the labels that they name replaced by the estimator's numbers."""

    def number(label: Any) -> int:
        index = data.find_class(str(label))
        if index is None or index not in order:
            offer = suggest(str(label), [data.labels[k] for k in order])
            raise ValueError(f"{quoted(str(label))} is not a class. {offer}")
        return order.index(index)

    found = dict(params)
    for name in ("class_weight", "class_weights"):
        if isinstance(weights := params.get(name), dict):
            given = {number(label): weight for label, weight in weights.items()}
            found[name] = dict.fromkeys(range(len(order)), 1.0) | given
    if "constant" in params:
        found["constant"] = number(params["constant"])
    return found


def find_classifier(dotted: str) -> Any:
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
