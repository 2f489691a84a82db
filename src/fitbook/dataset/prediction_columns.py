"""Which columns of a table hold a model's predictions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from fitbook.dataset.spelling import find_level, label_value
from fitbook.errors import Problem, SpecError
from fitbook.spec.models import Given
from fitbook.words import listing, match, quoted, suggest

UNNAMED = "predictions"  # The model whose columns are named for the classes alone, as caret's are.
_MEASURE = "p|pred|prob|proba|probability|score"
_WORD_STARTS = re.compile(r"^|(?<=[\W_])|(?<=[^\W\d])(?=\d)")


@dataclass(frozen=True)
class Classes:
    labels: Sequence[str]  # As the data has them,
    names: Sequence[str] = ()  # and as the report shows them.

    def find(self, text: str) -> int | None:
        index = find_level(text, tuple(self.labels))
        return find_level(text, tuple(self.names)) if index is None else index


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


@dataclass(frozen=True)
class _ClassColumn:
    """The parts of a name such as forest_p_yes. Either of the first two may be empty."""

    model: str
    measure: str
    of_class: int


def find_layout(
    name: str, model: Given, names: Sequence[str], classes: Classes, source: str
) -> Layout:
    """`names` are the table's columns, less its identifier and its target."""
    if model.columns:
        return Layout(by_class=_named_by_class(name, model.columns, names, classes, source))
    wanted = model.column or name
    if (index := match(wanted, names)) is not None:
        return Layout(single=names[index])
    sets = column_sets(names, classes)
    if (index := match(wanted, list(sets))) is not None:
        return list(sets.values())[index]
    if model.file and not model.column:  # A file that holds one model need not name it.
        whole = [layout for layout in sets.values() if len(layout.names) > 1]
        if len(names) == 1:
            return Layout(single=names[0])
        if len(whole) == len(sets) == 1:
            return whole[0]
    offer = suggest(wanted, [*sets, *names])
    message = f"{quoted(wanted)} is not a column of {source}. {offer}"
    raise SpecError(Problem(("models", name, "column"), message))


def column_sets(names: Sequence[str], classes: Classes) -> dict[str, Layout]:
    """By model, the columns whose names belong together, as forest_cat and forest_dog do."""
    groups: dict[tuple[str, str], dict[int, str]] = {}
    for name in names:
        if parts := _split_name(name, classes):
            groups.setdefault((parts.model, parts.measure), {})[parts.of_class] = name
    sets: dict[str, Layout] = {}
    for (model, measure), by_class in groups.items():
        is_complete = len(by_class) == len(classes.labels)
        if not (is_complete or (measure and len(classes.labels) == 2)):
            continue
        # As fitbook, tidymodels, H2O and caret name the predicted class.
        partners = [f"{model}_predicted"]
        if is_complete:
            partners += [f"{model or measure}_class", f"{model}_predict", f"{model}_pred"]
        found = [index for each in partners if (index := match(each, names)) is not None]
        layout = Layout(
            by_class=dict(sorted(by_class.items())),
            are_scores=measure.lower() == "score" and bool(found or is_complete),
            predicted=names[found[0]] if found else None,
        )
        key = model or measure.lstrip(".") or UNNAMED
        if key not in sets or (is_complete and sets[key].are_scores):
            sets[key] = layout
    used = {name for layout in sets.values() for name in layout.names}
    for name in names:
        if name.endswith("_predicted") and name not in used:
            sets.setdefault(name.removesuffix("_predicted"), Layout(single=name))
    return sets


def class_named_by(name: str, classes: Classes) -> int | None:
    """The class that a lone column says it is for, as p_stay does. p1 may be a first model."""
    parts = _split_name(name, classes)
    if parts is None or (parts.model and not parts.measure):
        return None
    return parts.of_class if label_value(classes.labels[parts.of_class]) is None else None


def _split_name(name: str, classes: Classes) -> _ClassColumn | None:
    """Reads forest_p_yes, .pred_yes, P(yes), yes_prob, p1 and yes. The longest label wins."""
    readings = [(name, ""), (name.removesuffix(")"), "")]
    if last := re.fullmatch(rf"(.+)[_. ]({_MEASURE})", name, re.IGNORECASE):
        readings.append((last[1], last[2]))
    for text, measure in readings:
        for start in _WORD_STARTS.finditer(text):
            if (of_class := classes.find(text[start.end() :])) is None:
                continue
            stem = text[: start.end()].rstrip("_.-:( ")
            both = re.fullmatch(rf"(?:(.+)[_. ])?(\.?(?:{_MEASURE}))", stem, re.IGNORECASE)
            if both and not measure:
                return _ClassColumn(both[1] or "", both[2], of_class)
            return _ClassColumn(stem, measure, of_class)
    return None


def _named_by_class(
    name: str, wanted: dict[str, str], names: Sequence[str], classes: Classes, source: str
) -> dict[int, str]:
    key, found, labels = ("models", name, "columns"), {}, classes.labels
    for label, column in wanted.items():
        of_class, index = classes.find(label), match(column, names)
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
