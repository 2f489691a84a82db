"""Whether a column holds numbers or categories."""

import re
from collections import Counter

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.numbers import NUMBER_GAP_MARKS, is_currency, read_numbers
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text
from fitbook.errors import InputError, Note
from fitbook.spec.toml import toml_key, toml_value
from fitbook.words import count, quoted

FEW_VALUES = 10
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?\s*([ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"((\w{{3,9}},? )?(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{{4}})"
    rf"|(19|20)\d\d-(0\d|1[0-2])|(\d\d?(st|nd|rd|th|\.)?[- ]?)?{_MONTH}[-, ]*\d{{2,4}}"
    rf"|\d\d?[- ]{_MONTH}|{_MONTH} \d\d?(st|nd|rd|th)?,? \d{{4}})([t, ]+{_TIME})?"
    rf"|(\d+ days )?{_TIME})",
    re.IGNORECASE,
)


def is_dates(cells: Cells) -> bool:
    if not isinstance(cells, Text) or not cells.values:
        return False
    sample = cells.values[:200]
    return sum(bool(_DATE.fullmatch(value)) for value in sample) >= 0.8 * len(sample)


def typed(name: str, cells: Cells, sheet: Sheet, wanted: str | None) -> tuple[Cells, list[Note]]:
    """The column as numbers if it holds them, or else as text.

    Raises `InputError`, naming the row, for numbers that cannot be read safely.
    """
    notes: list[Note] = []
    if wanted == "category" or (wanted is None and name in sheet.categories):
        return as_text(cells), notes
    if isinstance(cells, Text):
        if wanted is None and is_dates(cells):
            return cells, notes
        numbers = _numbers(name, cells, sheet, insist=wanted == "number", notes=notes)
        if numbers is None:
            return cells, notes
        cells = np.where(np.isin(numbers, sheet.gap_numbers.get(name, ())), np.nan, numbers)
    infinite = np.isinf(cells)
    if infinite.any():
        message = f"{name}: counted {count(infinite.sum(), 'infinite value')} as missing."
        return np.where(infinite, np.nan, cells), [*notes, Note("infinite-values", message)]
    return cells, notes


def _numbers(name: str, cells: Text, sheet: Sheet, insist: bool, notes: list[Note]) -> Array | None:
    def refuse(code: int, fault: str, mend: str) -> InputError:
        row = sheet.rows[np.argmax(cells.codes == code)]
        return InputError(
            f"{sheet.source}: row {row} of {quoted(name)} holds {quoted(cells.values[code])}, "
            f"{fault}.\n  {mend}"
        )

    first = read_numbers(cells.values[:200]).under
    if (
        not insist
        and np.mean(np.isnan(first["."]) & np.isnan(first[","]) if cells.values else 1) > 0.6
    ):
        return None  # Plainly words, so spare reading a million of them.
    readings, counts = read_numbers(cells.values), cells.counts()
    known = np.array([value not in NUMBER_GAP_MARKS for value in cells.values], dtype=bool)
    read_rows = {mark: counts[~np.isnan(each)].sum() for mark, each in readings.under.items()}
    tied = read_rows["."] == read_rows[","]
    mark = (sheet.decimal or ".") if tied else max(read_rows, key=read_rows.__getitem__)
    values = readings.under[mark].copy()
    read = ~np.isnan(values)

    units = Counter[str]()
    for code in np.flatnonzero(read).tolist():
        units[readings.units[code]] += counts[code]
    unit = units.most_common(1)[0][0] if units else ""
    many = read.sum() > FEW_VALUES
    if unit.isalpha() and not (many or insist):
        return None  # Levels such as "10 mg" and "20 mg".
    if mark == "," != sheet.decimal and not (tied or insist):
        if not many:
            return None  # Ticked options, such as "1,3", in a file whose decimals have points.
        notes.append(Note("decimal-comma", f"{name}: read its commas as decimal marks."))
    # A currency sign may be left off some cells. Any other unit changes what the number means.
    currency = next((each for each in units if is_currency(each)), None)
    same = {"", currency} if unit in ("", currency) else {unit}
    read &= np.array([each in same for each in readings.units], dtype=bool) | (values == 0)

    if (stray := known & ~read).any():
        share = counts[read].sum() / counts[known].sum()
        code = int(np.argmax(stray))
        if insist or (many and (share >= 0.9 or stray.sum() <= 3)):
            raise refuse(
                code,
                "which is not a number like the others",
                f"Correct it, or add under [read]: missing = [{toml_value(cells.values[code])}]\n"
                f"  If it is a category, add under [columns]: {toml_key(name)} = "
                f'{{ type = "category" }}',
            )
        if share >= 0.8 and read.sum() + stray.sum() <= 2 * FEW_VALUES:
            row = sheet.rows[np.argmax(cells.codes == code)]
            message = f"{name}: read as a category, because"
            cause = f"row {row} holds {quoted(cells.values[code])}"
            notes.append(
                Note("numbers-as-category", f"{message} {cause}.", f"{message} it holds words.")
            )
        return None
    if not read.any() and not insist:
        return None
    doubtful = read & (readings.under["."] != readings.under[","])
    if tied and sheet.decimal is None and doubtful.any():
        raise refuse(
            int(np.argmax(doubtful)),
            "which could have a decimal mark or a thousands separator",
            'Say which is the decimal mark, under [read]: decimal = "," or decimal = "."',
        )
    if shown := unit or currency:
        notes.append(Note("unit-removed", f"{name}: read as numbers, without the {quoted(shown)}."))
    return np.asarray(np.append(values, np.nan)[cells.codes])
