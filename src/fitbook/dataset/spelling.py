"""The levels of a category or a target: which spellings are one level, and in what order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from fitbook.dataset.numbers import PLAIN
from fitbook.dataset.sheet import Sheet, Text
from fitbook.errors import Note
from fitbook.words import count, listing, match, quoted

# Words whose capitals never make another class.
CASELESS = {"yes", "no", "true", "false", "male", "female", "positive", "negative"}
STRAY_SHARE = 0.25
_WHOLE = re.compile(r"[-+]?(0|[1-9]\d{0,14})([.,]0*)?")


def tidy_levels(name: str, cells: Text, sheet: Sheet, guess_na: bool) -> tuple[Text, list[Note]]:
    """The column with stray spellings merged and its levels sorted, numbers by value."""
    notes: list[Note] = []
    if guess_na and "NA" in cells.values:
        cells = _settle_na(name, cells, sheet, notes)
    cells = _settle_truth(name, cells, notes)
    values = [label_value(value) for value in cells.values]
    numeric = None not in values
    keys = values if numeric else [plain_spelling(value) for value in cells.values]
    counts, spellings = cells.counts(), defaultdict(list)
    for index in np.argsort(-counts, kind="stable"):
        spellings[keys[index]].append(index)

    names = list(cells.values)
    for key, indices in spellings.items():
        usual, strays = cells.values[indices[0]], indices[1:]
        others = listing(quoted(cells.values[index]) for index in strays)
        # 1.0 is 1, but 1.10 and 1.1, or 007 and 7, may be different codes.
        if numeric and all(_WHOLE.fullmatch(cells.values[index]) for index in indices):
            usual = re.sub("[.,]0*$", "", usual)
        elif not strays:
            continue
        elif key in CASELESS or (
            len(spellings) > 1
            and not numeric
            and (len(usual) > 2 or len(indices) == 2)
            and counts[strays].sum() <= STRAY_SHARE * counts[indices[0]]
        ):
            rows = count(counts[strays].sum(), "row")
            notes.append(
                Note(
                    "spellings-merged",
                    f"{name}: read {others} as {quoted(usual)} ({rows}).",
                    f"{name}: merged stray spellings in {rows}.",
                )
            )
        else:
            message = f"{name}: kept {others} apart from {quoted(usual)}; they may be the same."
            notes.append(Note("spellings-kept", message, f"{name}: kept similar spellings apart."))
            continue
        for index in indices:
            names[index] = usual
    cells = cells.renamed(names)
    levels = sorted(cells.values, key=lambda level: (label_value(level) if numeric else 0, level))
    return reordered(cells, levels), notes


def reordered(cells: Text, levels: list[str]) -> Text:
    indices = {level: index for index, level in enumerate(levels)}
    return Text(np.array([*(indices[value] for value in cells.values), -1])[cells.codes], levels)


def label_value(label: str) -> float | None:
    """The number that a label spells, if it does."""
    if PLAIN["."].fullmatch(label) or re.fullmatch(r"[-+]?\d+,\d\d?", label):
        return float(label.replace(",", "."))
    return None


def find_level(wanted: str, levels: list[str] | tuple[str, ...]) -> int | None:
    """The one level that a spec can mean by this text. 1.0 finds 1."""
    index, value = match(wanted, levels), label_value(wanted)
    if index is None and value is not None:
        return next((n for n, level in enumerate(levels) if label_value(level) == value), None)
    return index


def plain_spelling(value: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", value).casefold().split())


def na_is_gap(others: Collection[str], sheet: Sheet) -> bool:
    """NA is a level, such as a region, unless the file shows that it writes gaps that way."""
    if sheet.na_is_bare or all(label_value(value) is not None for value in others):
        return True
    return sheet.na_among_numbers and not _are_codes(others)


def _are_codes(values: Collection[str]) -> bool:
    return all(re.fullmatch("[A-Z]{2,5}", v) and v.lower() not in CASELESS for v in values)


def _settle_truth(name: str, cells: Text, notes: list[Note]) -> Text:
    """A spreadsheet counts TRUE as 1 and FALSE as 0, and people mix them."""
    digits = {"true": "1", "false": "0", "1": "1", "0": "0", "1.0": "1", "0.0": "0"}
    meanings = [digits.get(value.lower()) for value in cells.values]
    if None in meanings or len({value.isalpha() for value in cells.values}) < 2:
        return cells
    notes.append(Note("spellings-merged", f"{name}: read TRUE as 1, and FALSE as 0."))
    return cells.renamed([digits[value.lower()] for value in cells.values])


def _settle_na(name: str, cells: Text, sheet: Sheet, notes: list[Note]) -> Text:
    others = [value for value in cells.values if value != "NA"]
    rows = count(cells.counts()[cells.values.index("NA")], "row")
    if na_is_gap(others, sheet):
        notes.append(Note("na-missing", f"{name}: read NA as missing ({rows})."))
        return cells.renamed(["" if value == "NA" else value for value in cells.values])
    if not _are_codes(others):
        mend = 'If it means missing, add under [read]: missing = ["NA"]'
        notes.append(Note("na-level", f"{name}: kept NA as a value of its own ({rows}). {mend}"))
    return cells
