"""The target column as classes."""

import itertools

import numpy as np

from fitbook import limits
from fitbook.arrays import Array, rarer_class
from fitbook.dataset.columns import typed
from fitbook.dataset.numbers import NUMBER_GAP_MARKS, read_numbers
from fitbook.dataset.order import in_order, listed
from fitbook.dataset.sheet import Sheet, Text, as_text
from fitbook.dataset.spelling import find_level, label_value, reordered, tidy_levels
from fitbook.errors import Key, Note, Problem, SpecError
from fitbook.spec.schema import Bins, Column, Spec
from fitbook.words import count, listing, plain_number, quoted, significant, suggest, when

POSITIVE_WORDS = ("true", "yes", "y", "t", "positive", "pos")


def read_target(
    name: str, sheet: Sheet, spec: Spec, setting: Column | None = None
) -> tuple[Text, dict[str, str], list[Note]]:
    """The class of each row, the name to show for each label, and notes."""
    cells = sheet.column(name)
    if spec.bins:
        numbers, notes = typed(name, cells, sheet, "number")
        labels = _binned(np.asarray(numbers), spec.bins)
    else:
        labels = as_text(cells)
        known = ["" if value in NUMBER_GAP_MARKS else value for value in labels.values]
        if sum(map(bool, known)) > 1 and all(label_value(v) is not None for v in known if v):
            labels = labels.renamed(known)
        _refuse_measurement(name, labels, sheet)
        labels, notes = tidy_levels(name, labels, sheet, guess_na=spec.read.missing is None)
        labels = in_order(name, labels, sheet, spec, setting or Column())
    labels = listed(labels, list(spec.classes)) or labels

    shown = {label: label for label in labels.values}
    for label, title in spec.classes.items():
        index = find_level(label, labels.values)
        if index is None:
            message = f"is not a label of {quoted(name)}. {suggest(label, labels.values)}"
            raise SpecError(Problem(("classes", label), message))
        shown[labels.values[index]] = title
    first = {title: label for label, title in reversed(shown.items())}
    merged = labels.renamed([first[shown[label]] for label in labels.values])
    return merged, shown, notes


def check_classes(name: str, labels: Text, marks: list[str] | None) -> None:
    """`marks` are the spec's for a gap, if the target has gaps."""
    counts = labels.counts()
    if len(counts) < 2:
        state = f"only one class, {quoted(labels.values[0])}" if len(counts) else "no values"
        if marks:
            message = (
                f"makes a gap of {listing(marks)} in every column, which leaves the target "
                f"{quoted(name)} with {state}. Give marks to one column under [columns], as "
                "NAME = { gaps = [0] }"
            )
            raise SpecError(Problem(("read", "missing"), message))
        raise _refusal(name, f"has {state}. A classifier needs at least two classes.")
    if len(counts) > limits.CLASSES:
        raise _refusal(name, f"has {len(counts):,} classes; the limit is {limits.CLASSES}.")
    if lone := [quoted(labels.values[index]) for index in np.flatnonzero(counts == 1)]:
        raise _refusal(
            name,
            f"has only 1 row of {listing(lone)}, and a class cannot be both learned and tested "
            f"from one row. Correct the label, or drop it under [read]: missing = [{lone[0]}]",
        )


def choose_positive(spec: Spec, labels: list[str], shown: list[str], truth: Array) -> int | None:
    """The positive class of two, or None for more. `truth` holds the training rows' classes."""
    if len(labels) > 2:
        wanted: list[Key] = when(spec.positive is not None, [("positive",)])
        wanted += [("decision", key) for key in sorted(spec.decision.model_fields_set)]
        message = f"is for two classes, and the target has {len(labels)}. Remove it."
        if wanted:
            raise SpecError(*(Problem(key, message) for key in wanted))
        return None
    if spec.positive is not None:
        for names in (labels, shown):
            if (index := find_level(spec.positive, names)) is not None:
                return index
        offer = suggest(spec.positive, dict.fromkeys([*labels, *shown]))
        raise SpecError(Problem(("positive",), f"{quoted(spec.positive)} is not a class. {offer}"))
    usual = [label.casefold() in POSITIVE_WORDS or label_value(label) == 1 for label in labels]
    if sum(usual) == 1:
        return usual.index(True)
    return rarer_class(truth)


def _refusal(name: str, message: str, addition: str = "") -> SpecError:
    return SpecError(Problem(("target",), f"{quoted(name)} {message}", addition))


def _refuse_measurement(name: str, labels: Text, sheet: Sheet) -> None:
    distinct = len(labels.values)
    if distinct <= 10:
        return
    values = read_numbers(labels.values[:1000]).under[sheet.decimal or "."]
    if np.isnan(values).mean() > 0.1:
        return
    values = values[np.isfinite(values)]
    if (values % 1).any() or distinct > limits.CLASSES or labels.counts().min() < 2:
        cut = significant(float(np.median(values)), 3).replace("−", "-").replace(",", "")
        raise _refusal(
            name,
            f"is continuous: it has {count(distinct, 'different number')}. To cut it into "
            "classes, add:",
            f'[bins]\ncuts = [{cut}]\nlabels = ["low", "high"]',
        )


def _binned(numbers: Array, bins: Bins) -> Text:
    cuts = [plain_number(cut) for cut in bins.cuts]
    between = [f"{low} to under {high}" for low, high in itertools.pairwise(cuts)]
    names = bins.labels or [f"under {cuts[0]}", *between, f"{cuts[-1]} or more"]
    labels = Text(np.where(np.isnan(numbers), -1, np.digitize(numbers, bins.cuts)), names)
    if empty := [quoted(names[index]) for index in np.flatnonzero(labels.counts() == 0)]:
        raise SpecError(Problem(("bins", "cuts"), f"leave no rows in {listing(empty)}."))
    return reordered(labels, names)
