"""Predictions made elsewhere: their columns as scores, checked for the usual slips."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.columns import typed
from fitbook.dataset.prediction_columns import Classes, Layout, class_named_by
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text, gaps
from fitbook.errors import InputError
from fitbook.spec.models import Given, Output
from fitbook.spec.toml import toml_key, toml_value
from fitbook.words import count, listing, quoted, significant

ROUNDING = 1e-6
FLAGS = {"0", "1", "true", "false"}
# A column must lean toward the other class by this many standard errors to be refused.
BACKWARDS = 2.5
_OR_NO_MODEL = "If it is not a prediction, name the columns that are, with --models."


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
    classes: Classes
    positive: int | None

    @property
    def labels(self) -> Sequence[str]:
        return self.classes.labels


def read_scores(model: Given, layout: Layout, cases: Cases) -> GivenScores:
    """Raises `InputError` for values that cannot be what they are taken for."""
    for name in layout.names:
        _refuse_gaps(name, cases.sheet)
    if layout.single and (labels := _as_labels(model, layout.single, cases)) is not None:
        return GivenScores("label", np.eye(len(cases.labels))[labels], labels)
    columns = layout.by_class or _lone_column(layout.single or "", cases)
    wanted = model.values or ("score" if layout.are_scores else None)
    output, values = _numbers(wanted, columns, cases.sheet)
    if len(columns) == 1:
        other = 1 - values if output == "probability" else -values
        values = np.hstack([other, values] if 1 in columns else [values, other])
    elif output == "probability":
        values = _adding_to_one(values, list(columns.values()), cases.sheet)
    found = GivenScores(output, values)
    if cases.positive is not None:
        if not (model.columns or layout.predicted):
            _refuse_backwards(columns, values[:, max(columns)], cases)
        if model.threshold is not None:
            _check_threshold(model.threshold, found, columns, cases)
    if layout.predicted:
        return replace(found, predicted=_classes(layout.predicted, cases))
    return found


def _lone_column(name: str, cases: Cases) -> dict[int, str]:
    """The column under its class: the one that its name gives, or else the positive one."""
    if cases.positive is None:
        examples = listing((quoted(f"p_{label}") for label in cases.labels), most=4)
        raise InputError(
            f"{cases.sheet.source}: {quoted(name)} holds one number for each row, and there are "
            f"{len(cases.labels)} classes. Give each class a column that is named for it, such as "
            f"{examples}, or give the predicted classes. {_OR_NO_MODEL}"
        )
    named = class_named_by(name, cases.classes)
    return {cases.positive if named is None else named: name}


def _check_threshold(
    threshold: float, given: GivenScores, columns: dict[int, str], cases: Cases
) -> None:
    """Refuses one that is on another scale, and so would give every row the same class."""
    name, scores = quoted(columns[max(columns)]), given.scores[:, cases.positive]
    if given.output == "probability":
        if not 0 <= threshold <= 1:
            raise InputError(
                f"{cases.sheet.source}: {name} holds probabilities, so its threshold should be "
                f"from 0 to 1, and not {significant(threshold)}. Write 30% as 0.3."
            )
    elif cases.positive not in columns and not scores.min() <= threshold <= scores.max():
        raise InputError(
            f"{cases.sheet.source}: {name} is for the other class, so its scores change sign and "
            f"run from {significant(scores.min())} to {significant(scores.max())}. Give its "
            "threshold on that scale."
        )


def _refuse_gaps(name: str, sheet: Sheet) -> None:
    cells = sheet.column(name)
    if not isinstance(cells, Text) and np.isinf(cells).any():
        raise InputError(
            f"{sheet.source}: row {sheet.rows[np.isinf(cells).argmax()]} of {quoted(name)} is "
            "infinite. Give probabilities, or put a large number in its place."
        )
    empty = gaps(cells)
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
        cases.classes.find(value) is not None for value in text.values
    ):
        return _classes(name, cases)
    flags = [value.casefold() in ("1", "true") for value in text.values[:5]]
    if cases.positive is not None and {v.casefold() for v in text.values[:5]} <= FLAGS:
        is_flagged = np.array(flags)[text.codes]
        column = _lone_column(name, cases)
        _refuse_backwards(column, is_flagged * 1.0, cases)
        return np.where(is_flagged, max(column), 1 - max(column))
    if cases.positive is None and len(text.values) <= len(cases.labels):
        return _classes(name, cases)  # Such as classes numbered from 0 in place of 1.
    if model.values == "label" or isinstance(_typed(name, cases.sheet, None), Text):
        return _classes(name, cases)
    return None


def _classes(name: str, cases: Cases) -> Array:
    text, classes = as_text(cases.sheet.column(name)), []
    for code, value in enumerate(text.values):
        classes.append(cases.classes.find(value))
        if classes[-1] is None:
            row = cases.sheet.rows[np.argmax(text.codes == code)]
            raise InputError(
                f"{cases.sheet.source}: row {row} of {quoted(name)} holds {quoted(value)}, which "
                f"is not one of the classes, {listing(map(quoted, cases.labels), 'or')}."
            )
    return np.asarray(np.array(classes)[text.codes])


def _numbers(wanted: str | None, columns: dict[int, str], sheet: Sheet) -> tuple[Output, Array]:
    names, cells = list(columns.values()), sheet.column(next(iter(columns.values())))
    values = np.column_stack([np.asarray(_typed(name, sheet, "number")) for name in names])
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
            f"  with compare: --values percent or --values score\n{_OR_NO_MODEL}"
        )
    return "margin", values


def _typed(name: str, sheet: Sheet, wanted: str | None) -> Cells:
    try:
        return typed(name, sheet.column(name), sheet, wanted)[0]
    except InputError as error:  # Its advice, to make a category or a gap, is for features.
        fault = str(error).partition("\n")[0]
        raise InputError(f"{fault} Correct it, or remove the row.") from None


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


def lean(values: Array, is_class: Array) -> float:
    """By how many standard errors the values are higher in the class. 0 if either is constant."""
    if not np.ptp(values) or is_class.all() or not is_class.any():
        return 0.0
    return float(np.corrcoef(values, is_class)[0, 1] * len(values) ** 0.5)


def _refuse_backwards(columns: dict[int, str], values: Array, cases: Cases) -> None:
    """Of two classes. `values` are those of the last of the columns."""
    of_class = max(columns)
    if lean(values, cases.truth == of_class) >= -BACKWARDS:
        return
    name, taken, other = columns[of_class], cases.labels[of_class], cases.labels[1 - of_class]
    option = f"--for-class {shlex.quote(f'{name}={other}')}"
    if len(columns) > 1:
        option = f"--models {shlex.quote(name)} {option}"
    raise InputError(
        f"{cases.sheet.source}: {quoted(name)} is lower where the class is {quoted(taken)}, "
        f"so it seems to be for the other class, {quoted(other)}. Say which class it is for:\n"
        f"  in a spec: columns = {{ {toml_key(other)} = {toml_value(name)} }}\n"
        f"  with compare: {option}\n{_OR_NO_MODEL}"
    )
