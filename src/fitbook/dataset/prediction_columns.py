"""Which columns of a table hold a model's predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fitbook.dataset.spelling import find_level
from fitbook.errors import Problem, SpecError
from fitbook.spec.models import Given
from fitbook.words import listing, match, quoted, suggest


@dataclass(frozen=True)
class Layout:
    """Either one column, whose values show what it is, or a column for each of some classes."""

    single: str | None = None
    by_class: dict[int, str] = field(default_factory=dict)
    are_scores: bool = False  # The columns' names say so.
    predicted: str | None = None  # The classes that the model's makers took from its scores.

    @property
    def names(self) -> list[str]:
        return [name for name in (self.single, *self.by_class.values(), self.predicted) if name]


def find_layout(
    name: str, model: Given, names: Sequence[str], labels: Sequence[str], source: str
) -> Layout:
    """`names` are the table's columns, less its identifier and its target."""
    if model.columns:
        return Layout(by_class=_named_by_class(name, model.columns, names, labels, source))
    stem = model.column or name
    if (index := match(stem, names)) is not None:
        return Layout(single=names[index])
    prefixes = [f"{stem}_", ""] if model.file and not model.column else [f"{stem}_"]
    for prefix in prefixes:
        if layout := layout_with_prefix(prefix, names, labels):
            return layout
    if model.file and not model.column and len(names) == 1:
        return Layout(single=names[0])
    message = f"{quoted(stem)} is not a column of {source}. {suggest(stem, names)}"
    raise SpecError(Problem(("models", name, "column"), message))


def layout_with_prefix(prefix: str, names: Sequence[str], labels: Sequence[str]) -> Layout | None:
    """Columns named as fitbook names them (`p_LABEL`, `score_LABEL`, `predicted`), or by label."""

    def find(name: str) -> str | None:
        index = match(prefix + name, names)
        return None if index is None else names[index]

    predicted = find("predicted")
    for middle in ("p_", "score_", "prob_", ""):
        by_class = {k: found for k, label in enumerate(labels) if (found := find(middle + label))}
        if len(by_class) == len(labels) or (by_class and middle and len(labels) == 2):
            return Layout(None, by_class, middle == "score_", predicted)
    return Layout(single=predicted) if predicted else None


def _named_by_class(
    name: str, wanted: dict[str, str], names: Sequence[str], labels: Sequence[str], source: str
) -> dict[int, str]:
    key, found = ("models", name, "columns"), {}
    for label, column in wanted.items():
        of_class, index = find_level(label, list(labels)), match(column, names)
        if of_class is None:
            raise SpecError(Problem((*key, label), f"is not a class. {suggest(label, labels)}"))
        if index is None:
            message = f"{quoted(column)} is not a column of {source}. {suggest(column, names)}"
            raise SpecError(Problem((*key, label), message))
        found[of_class] = names[index]
    lacking = [quoted(label) for k, label in enumerate(labels) if k not in found]
    if lacking and len(labels) > 2:
        raise SpecError(Problem(key, f"has no column for {listing(lacking)}."))
    return dict(sorted(found.items()))
