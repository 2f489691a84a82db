"""What each row costs under either prediction, from `[decision] costs`."""

from dataclasses import dataclass, replace

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.columns import typed
from fitbook.dataset.numbers import NUMBER_GAP_MARKS, read_numbers
from fitbook.dataset.sheet import Cells, Sheet, Text
from fitbook.errors import InputError, Problem, SpecError
from fitbook.spec.schema import MISTAKES, Costs
from fitbook.words import count, match, quoted, significant, suggest


@dataclass(frozen=True)
class RowCosts:
    by_prediction: Array  # Rows by classes: what the row costs if that class is predicted.
    # How much more a false positive, and a false negative, costs than being right, on average.
    regrets: tuple[float, float]


def read_costs(
    costs: Costs, sheet: Sheet, files: Array, truth: Array, positive: int, known: Array
) -> RowCosts:
    """`files` names each row's file. The regrets are means over the `known` rows.

    Only a row's true class counts, so a column may hold 0 where its outcome cannot happen.
    """
    amounts = {key: _amounts(key, value, sheet, files) for key, value in costs}
    by_prediction, regrets = np.empty((len(truth), 2)), []
    for (mistake, right), of_class in zip(MISTAKES.items(), (1 - positive, positive), strict=True):
        is_of_class = truth == of_class
        np.copyto(by_prediction[:, of_class], amounts[right], where=is_of_class)
        np.copyto(by_prediction[:, 1 - of_class], amounts[mistake], where=is_of_class)
        regret = amounts[mistake] - amounts[right]
        if regret.ndim:
            _refuse_cheap_mistakes(mistake, np.where(is_of_class, regret, 0), sheet, files, known)
            regret = regret[known[is_of_class[known]]].mean()
        regrets.append(float(regret))
    return RowCosts(by_prediction, (regrets[0], regrets[1]))


def _amounts(key: str, value: float | str, sheet: Sheet, files: Array) -> Array:
    """One number for all the rows, or a number for each."""
    if not isinstance(value, str):
        return np.array(value)
    index = match(value, sheet.names)
    if index is None:
        message = (
            f"should be a number or a column, and {quoted(value)} is not a column of "
            f"{sheet.source}. {suggest(value, sheet.names)}"
        )
        raise SpecError(Problem(("decision", "costs", key), message))
    amounts = np.empty(len(files))
    for file in dict.fromkeys(files):
        own = files == file
        part = replace(sheet, source=file, rows=sheet.rows[own])
        amounts[own] = _numbers(key, sheet.names[index], sheet.columns[index][own], part)
    return amounts


def _numbers(key: str, name: str, cells: Cells, sheet: Sheet) -> Array:
    mend = f"It gives the cost of a {key.replace('_', ' ')}, so put a number in every row."
    if isinstance(cells, Text):
        under = read_numbers(cells.values).under
        is_word = np.isnan(under["."]) & np.isnan(under[","])
        is_word &= ~np.isin(cells.values, NUMBER_GAP_MARKS)
        if is_word.any():
            raise sheet.refusal(name, cells, is_word, "which is not a number", mend)
    numbers = np.asarray(typed(name, cells, sheet, "number")[0])
    is_gap = np.isnan(numbers)
    if is_gap.any():
        raise InputError(
            f"{sheet.source}: row {sheet.rows[is_gap.argmax()]} of {quoted(name)} has no number "
            f"({count(is_gap.sum(), 'such row')} in all).\n  {mend}"
        )
    return numbers


def _refuse_cheap_mistakes(
    mistake: str, regrets: Array, sheet: Sheet, files: Array, known: Array
) -> None:
    """Single rows may have nothing at stake, as an order worth 0 has, but not all of them."""
    key, right = ("decision", "costs", mistake), MISTAKES[mistake]
    if (regrets < 0).any():
        index = np.argmax(regrets < 0)
        message = (
            f"is {significant(-regrets[index])} less than {right} in row {sheet.rows[index]} of "
            f"{files[index]}, so a mistake there would be better than being right. Correct the "
            "row or the costs. A benefit is a negative cost."
        )
        raise SpecError(Problem(key, message))
    if not regrets[known].any():
        message = (
            f"is no more than {right} in any row that sets the threshold, so a mistake would be "
            "no worse than being right. Check that it names the right column."
        )
        raise SpecError(Problem(key, message))
