"""Which rows are related, and so must stay on one side of every split."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.copies import find_copies
from fitbook.dataset.identifiers import identify
from fitbook.dataset.requests import Requests
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text
from fitbook.errors import Note, Problem, SpecError
from fitbook.spec.schema import Spec, Split
from fitbook.spec.toml import toml_value
from fitbook.words import count, listing, quoted


@dataclass(frozen=True)
class Groups:
    codes: Array  # Each row's group.
    column: str | None  # None where the groups are copies of a row.

    @property
    def phrase(self) -> str:
        return "copies of a row" if self.column is None else f"rows with the same {self.column}"


def choose_groups(sheet: Sheet, spec: Spec, asked: Requests) -> tuple[Groups | None, list[Note]]:
    """The spec's groups or, where the split is random or by time, those that the data shows."""
    split = spec.split
    if asked.group:
        groups = _named_groups(sheet, asked.group)
        return groups, [_clustered(groups)] if split.time and spec.fitted_models else []
    if split.group is False or split.test_last or split.test_file:
        return None, []
    found = _repeated_subjects(sheet, asked)
    if len(found) > 1:
        names = [groups.column or "" for groups in found]
        message = (
            f"is needed, because {listing(map(quoted, names))} each look like an identifier and "
            "repeat. Name the one whose rows must stay together, or turn grouping off with "
            "group = false:"
        )
        raise SpecError(
            Problem(("split", "group"), message, f"[split]\ngroup = {toml_value(names[0])}")
        )
    if found:
        groups = found[0]
        cause = f"{groups.column} repeats ({count(groups.codes.max() + 1, 'different value')})"
    elif (copies := _copies(sheet, asked)) is not None:
        groups = Groups(copies, None)
        cause = f"{count(len(copies) - copies.max() - 1, 'row')} are exact copies of others"
    else:
        return None, []
    if not spec.fitted_models:
        message = f"{cause}, so {groups.phrase} count together in every interval."
        return groups, [Note("rows-grouped", message)]
    if split.time:
        return groups, [_clustered(groups)]
    message = (
        f"{cause}, so {groups.phrase} stay on one side of every split and count together in "
        "every interval. [split] group = false turns this off."
    )
    return groups, [Note("rows-grouped", message)]


def _copies(sheet: Sheet, asked: Requests) -> Array | None:
    """Predictions can tell rows apart, but show no copies: rounded ones tie, and tie together."""
    copies = find_copies(sheet)
    if copies is None or not asked.predictions:
        return copies
    kept = [index for index, name in enumerate(sheet.names) if name not in asked.predictions]
    rest = replace(
        sheet, names=[sheet.names[n] for n in kept], columns=[sheet.columns[n] for n in kept]
    )
    return None if find_copies(rest) is None else copies


def _clustered(groups: Groups) -> Note:
    message = (
        f"The split goes by time alone, so {groups.phrase} may be on both sides of it. They count "
        "together in every interval."
    )
    return Note("rows-clustered", message)


def ungrouped_cautions(sheet: Sheet, split: Split, asked: Requests, is_test: Array) -> list[Note]:
    """What is related across a split that the user picked and did not group."""
    if not split.is_picked or split.time or split.group is not None:
        return []
    notes = []
    for groups in _repeated_subjects(sheet, asked):
        tested, trained = groups.codes[is_test], groups.codes[~is_test]
        if _are_row_numbers(sheet, groups, is_test):
            continue
        if both := len(np.intersect1d(tested, trained)):
            message = (
                f"{both:,} of the {count(len(np.unique(tested)), 'value')} of {groups.column} in "
                "the test rows are in the training rows too, so the scores do not show how the "
                "models do on new ones."
            )
            notes.append(Note("subjects-on-both-sides", message))
        else:
            message = (
                f"{groups.column} repeats, but folds and intervals treat its rows as unrelated. "
                f"Add under [split]: group = {toml_value(groups.column)}"
            )
            notes.append(Note("subjects-repeat", message))
    copies = _copies(sheet, asked)
    if copies is not None and (both := int(np.isin(copies[is_test], copies[~is_test]).sum())):
        message = (
            f"{both:,} of the {count(is_test.sum(), 'test row')} repeat a training row exactly, "
            "which flatters models that memorise. Remove the copies."
        )
        notes.append(Note("duplicate-rows", message))
    return notes


def _named_groups(sheet: Sheet, name: str) -> Groups:
    codes = as_text(sheet.column(name)).codes
    if (codes < 0).any():
        message = (
            f"{quoted(name)} is missing in row {sheet.rows[np.argmax(codes < 0)]}. "
            'Fill it in, or give the column missing = "drop_rows" under [columns].'
        )
        raise SpecError(Problem(("split", "group"), message))
    return Groups(codes, name)


def _repeated_subjects(sheet: Sheet, asked: Requests) -> list[Groups]:
    """The groups that each repeating identifier makes. Two that make the same count once."""
    found: list[Groups] = []
    for name, cells in zip(sheet.names, sheet.columns, strict=True):
        setting = asked.setting(name)
        if name in (asked.target, asked.id, asked.time) or name in asked.named_at:
            continue
        if name in asked.predictions:
            continue
        if setting.type or setting.encoding or not (kind := identify(name, cells)):
            continue
        codes = _codes(cells)
        # A few people share a name by chance.
        repeats, by_chance = len(codes) - codes.max() - 1, 0.1 * len(codes) * (kind == "names")
        if repeats > by_chance and not any(np.array_equal(codes, each.codes) for each in found):
            found.append(Groups(codes, name))
    return found


def _codes(cells: Cells) -> Array:
    """Values numbered by first appearance. Each gap is a subject of its own."""
    codes = cells.codes if isinstance(cells, Text) else pd.factorize(cells)[0]
    return np.asarray(pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0])


def _are_row_numbers(sheet: Sheet, groups: Groups, is_test: Array) -> bool:
    """Whether each of two files just numbers its own rows from the top."""
    cells = sheet.column(groups.column or "")
    if isinstance(cells, Text):
        return False
    sides = cells[is_test], cells[~is_test]
    return all(side[0] <= 1 and (np.diff(side) == 1).all() for side in sides)
