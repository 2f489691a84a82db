"""Predictions made elsewhere: their columns as scores, checked for the usual slips."""

import shlex
from dataclasses import dataclass, replace

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.columns import typed
from fitbook.dataset.prediction_columns import Layout
from fitbook.dataset.sheet import Sheet, Text, as_text, gaps
from fitbook.dataset.spelling import find_level
from fitbook.errors import InputError
from fitbook.spec.models import Given, Output
from fitbook.spec.source import toml_key, toml_value
from fitbook.words import count, listing, quoted, significant

ROUNDING = 1e-6
FLAGS = {"0", "1", "true", "false"}
# A column must lean toward the other class by this many standard errors to be refused.
BACKWARDS = 2.5


@dataclass(frozen=True)
class GivenScores:
    """For the test rows, in order."""

    output: Output
    scores: Array  # Rows by classes.
    predicted: Array | None = None  # If the file says.


@dataclass(frozen=True)
class Cases:
    """The test rows of a table that holds predictions."""

    sheet: Sheet
    truth: Array
    labels: tuple[str, ...]
    class_names: tuple[str, ...]
    positive: int | None


def read_scores(model: Given, layout: Layout, cases: Cases) -> GivenScores:
    """Raises `InputError` for values that cannot be what they are taken for."""
    for name in layout.names:
        _refuse_gaps(name, cases.sheet)
    if layout.single and (labels := _as_labels(model, layout.single, cases)) is not None:
        return GivenScores("label", np.eye(len(cases.labels))[labels], labels)
    if layout.single and cases.positive is None:
        raise InputError(
            f"{cases.sheet.source}: {quoted(layout.single)} holds one number for each row, and "
            f"there are {len(cases.labels)} classes. Give each class a column, named such as "
            f"{quoted(f'{layout.single}_{cases.labels[0]}')}, or give the predicted classes."
        )
    columns = layout.by_class or {cases.positive or 0: layout.single or ""}
    output, values = _numbers("score" if layout.are_scores else model.values, columns, cases.sheet)
    if len(columns) == 1:
        (of_class,) = columns
        if layout.single:
            _refuse_backwards(layout.single, values[:, 0], cases)
        other = 1 - values if output == "probability" else -values
        values = np.hstack([other, values] if of_class == 1 else [values, other])
    elif output == "probability":
        values = _adding_to_one(values, list(columns.values()), cases.sheet)
    found = GivenScores(output, values)
    return (
        replace(found, predicted=_classes(layout.predicted, cases)) if layout.predicted else found
    )


def _refuse_gaps(name: str, sheet: Sheet) -> None:
    empty = gaps(sheet.column(name))
    if empty.any():
        raise InputError(
            f"{sheet.source}: {quoted(name)} has no prediction in {count(empty.sum(), 'test row')} "
            f"({listing(map(str, sheet.rows[empty].tolist()), most=6)}). Models are compared "
            "on the same rows, so fill them in or remove them."
        )


def _as_labels(model: Given, name: str, cases: Cases) -> Array | None:
    """The predicted classes, if that is what the column holds."""
    if model.values not in (None, "label"):
        return None
    cells = cases.sheet.column(name)
    if not isinstance(cells, Text) and model.values is None and (cells[:1000] % 1).any():
        return None
    text = as_text(cells)
    if len(text.values) <= 4 * len(cases.labels) and all(
        class_of(value, cases) is not None for value in text.values
    ):
        return _classes(name, cases)
    flags = [value.casefold() in ("1", "true") for value in text.values[:5]]
    if cases.positive is not None and {v.casefold() for v in text.values[:5]} <= FLAGS:
        is_flagged = np.array(flags)[text.codes]
        _refuse_backwards(name, is_flagged * 1.0, cases)
        return np.where(is_flagged, cases.positive, 1 - cases.positive)
    if model.values == "label" or isinstance(typed(name, cells, cases.sheet, None)[0], Text):
        return _classes(name, cases)
    return None


def class_of(value: str, cases: Cases) -> int | None:
    index = find_level(value, cases.labels)
    return find_level(value, cases.class_names) if index is None else index


def _classes(name: str, cases: Cases) -> Array:
    text, classes = as_text(cases.sheet.column(name)), []
    for code, value in enumerate(text.values):
        classes.append(class_of(value, cases))
        if classes[-1] is None:
            row = cases.sheet.rows[np.argmax(text.codes == code)]
            raise InputError(
                f"{cases.sheet.source}: row {row} of {quoted(name)} holds {quoted(value)}, which "
                f"is not one of the classes, {listing(map(quoted, cases.labels), 'or')}."
            )
    return np.asarray(np.array(classes)[text.codes])


def _numbers(wanted: str | None, columns: dict[int, str], sheet: Sheet) -> tuple[Output, Array]:
    names, cells = list(columns.values()), sheet.column(next(iter(columns.values())))
    values = np.column_stack(
        [np.asarray(typed(n, sheet.column(n), sheet, "number")[0]) for n in names]
    )
    for name, column in zip(names, values.T, strict=True):
        _refuse_gaps(name, replace(sheet, names=[name], columns=[column]))
    if wanted is None and isinstance(cells, Text) and cells.values[0].endswith("%"):
        wanted = "percent"
    if wanted == "score":
        return "margin", values
    if wanted == "percent":
        values = values / 100
    low, high = values.min(), values.max()
    if low >= -ROUNDING and high <= 1 + ROUNDING:
        return "probability", np.clip(values, 0, 1)
    scale = 100 if wanted == "percent" else 1
    found = (
        f"{sheet.source}: the values of {listing(map(quoted, names))} run from "
        f"{significant(low * scale)} to {significant(high * scale)}"
    )
    if wanted:
        raise InputError(f'{found}, which values = "{wanted}" does not allow.')
    if low >= 0 and high <= 100:
        raise InputError(
            f"{found}, so they may be percentages. Say whether they are, or only rank the rows:\n"
            f'  in a spec: values = "percent" or values = "score"\n'
            f"  with compare: --values percent or --values score"
        )
    return "margin", values


def _adding_to_one(values: Array, names: list[str], sheet: Sheet) -> Array:
    totals = values.sum(axis=1)
    is_off = np.abs(totals - 1) > 0.01 + 0.005 * len(names)  # Two decimals are allowed for.
    if is_off.any():
        raise InputError(
            f"{sheet.source}: in row {sheet.rows[is_off.argmax()]}, {listing(map(quoted, names))} "
            f"add up to {significant(totals[is_off.argmax()])}, and not to 1. If they are not "
            'probabilities, say values = "score" in a spec, or --values score.'
        )
    return values if np.abs(totals - 1).max() < 1e-12 else values / totals[:, None]


def _refuse_backwards(name: str, values: Array, cases: Cases) -> None:
    assert cases.positive is not None
    is_positive = cases.truth == cases.positive
    if not np.ptp(values) or is_positive.all() or not is_positive.any():
        return
    if np.corrcoef(values, is_positive)[0, 1] * len(values) ** 0.5 < -BACKWARDS:
        positive, other = cases.labels[cases.positive], cases.labels[1 - cases.positive]
        raise InputError(
            f"{cases.sheet.source}: {quoted(name)} is lower where the class is {quoted(positive)}, "
            f"so it seems to be for the other class, {quoted(other)}. Say which class it is for:\n"
            f"  in a spec: columns = {{ {toml_key(other)} = {toml_value(name)} }}\n"
            f"  with compare: --for-class {shlex.quote(f'{name}={other}')}"
        )
