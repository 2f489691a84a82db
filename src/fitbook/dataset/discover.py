"""Which columns of a table look like models' predictions."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.columns import typed
from fitbook.dataset.files import read_sheet
from fitbook.dataset.identifiers import identify
from fitbook.dataset.own_predictions import is_long, widened
from fitbook.dataset.prediction_columns import Layout, layout_with_prefix
from fitbook.dataset.sheet import Sheet, Text, as_text, gaps
from fitbook.dataset.spelling import find_level
from fitbook.dataset.target import read_target
from fitbook.errors import InputError
from fitbook.spec.schema import Read, Spec
from fitbook.words import listing, loose, match, quoted, suggest

SAMPLE_ROWS = 5000
_SAYS_PREDICTION = re.compile(
    r"(?<![a-z])(p|pred\w*|prob\w*|model|logit|margin|score|y_?hat)(?![a-z])", re.IGNORECASE
)


def discover_models(
    data: Path | Any, target: str, others: Sequence[str], wanted: Sequence[str]
) -> dict[str, bool]:
    """The `wanted` models or else all that show, each with whether it has values beyond 0 to 1.

    `others` are columns that have another role.
    """
    sheet = read_sheet(data, Read(), target, {loose(target)})
    sheet = widened(sheet) if is_long(sheet) else sheet
    target = sheet.names[match(target, sheet.names) or 0]
    spec = Spec(data="", target=target, models={})
    truth = read_target(target, sheet.column(target), sheet, spec)[0]
    rows = np.flatnonzero(~gaps(truth))[:: max(len(truth.codes) // SAMPLE_ROWS, 1)]
    sheet, codes, labels = sheet[rows], truth.codes[rows], truth.values
    taken = {loose(name) for name in (target, *others)}
    names = [name for name in sheet.names if name and loose(name) not in taken]
    sets = _column_sets(names, labels, sheet)
    in_sets = {name for layout in sets.values() for name in layout.names}
    layouts = {name: Layout(single=name) for name in names if name not in in_sets} | sets
    layouts = dict(sorted(layouts.items(), key=lambda each: names.index(each[1].names[0])))
    if wanted:
        chosen = [_named(name, [*layouts, *in_sets], sheet) for name in wanted]
    else:
        chosen = [n for n in layouts if n in sets or _is_prediction(n, sheet, codes, labels)]
        # Every report makes its own baseline.
        chosen = [name for name in chosen if name != "baseline" or name not in sets]
    if not chosen:
        raise InputError(
            f"{sheet.source}: no column looks like predictions of {quoted(target)}. Name them, as "
            f"in --models a,b. The other columns are {listing(map(quoted, names)) or 'none'}."
        )
    return {name: _is_beyond_one(layouts.get(name, Layout(name)), sheet) for name in chosen}


def _named(name: str, choices: list[str], sheet: Sheet) -> str:
    index = match(name, choices)
    if index is None:
        offer = suggest(name, choices)
        raise InputError(
            f"{quoted(name)} is not a column of predictions in {sheet.source}. {offer}"
        )
    return choices[index]


def _column_sets(names: list[str], labels: list[str], sheet: Sheet) -> dict[str, Layout]:
    """Models that have several columns, such as forest_cat and forest_dog, by their stem."""
    endings = "|".join(re.escape(label) for label in labels)
    stems = [re.fullmatch(rf"(.+?)_(predicted|(p_|score_|prob_)?({endings}))", n) for n in names]
    found = {}
    for stem in dict.fromkeys(each[1] for each in stems if each):
        layout = layout_with_prefix(f"{stem}_", names, labels)
        if layout is None or stem in names or (len(layout.names) == 1 and not layout.single):
            continue
        # model_0 and model_1 may be two models, even where the classes are 0 and 1.
        totals = sum(_numbers(name, sheet) for name in layout.by_class.values())
        is_whole = np.isclose(totals, 1, atol=0.05) | np.isclose(totals, 100, atol=5)
        if len(labels) > 2 or layout.predicted or layout.single or np.mean(is_whole) > 0.9:
            found[stem] = layout
    if "p" in found and (own := layout_with_prefix("", names, labels)):  # As `predict` writes.
        found["p"] = own
    return found


def _is_prediction(name: str, sheet: Sheet, truth: Array, labels: list[str]) -> bool:
    cells = sheet.column(name)
    text, is_named = as_text(cells), bool(_SAYS_PREDICTION.search(name))
    if not text.values or (identify(name, cells) and not is_named):
        return False
    if all(find_level(value, labels) is not None for value in text.values[:200]):
        return True
    values = _numbers(name, sheet)
    known = values[~np.isnan(values)]
    if len(labels) > 2 or len(known) < len(values) / 2:
        return is_named or 2 * sum(value in labels for value in text.values) >= len(text.values)
    if is_named or (known.min() >= 0 and known.max() <= 1.001 and (known % 1).any()):
        return True
    # Percentages average about 100 times the share of the class that they are for.
    shares = np.bincount(truth, minlength=2) / len(truth)
    likely = int(np.nanmean(values[truth == 1]) > np.nanmean(values[truth == 0]))
    is_near = abs(known.mean() / 100 - shares[likely]) < 0.25 * shares.min() + 0.01
    return bool(is_near and 0 <= known.min() < 15 and known.max() <= 100 and (known % 1).any())


def _is_beyond_one(layout: Layout, sheet: Sheet) -> bool:
    values = [_numbers(name, sheet) for name in layout.names if name != layout.predicted]
    return any(((each < 0) | (each > 1)).any() for each in values)


def _numbers(name: str, sheet: Sheet) -> Array:
    """NaN where the column has none."""
    try:
        cells = typed(name, sheet.column(name), sheet, None)[0]
    except InputError:  # Numbers with a fault among them. Reading them in earnest will name it.
        return np.full(len(sheet.rows), 0.5)
    return np.full(len(sheet.rows), np.nan) if isinstance(cells, Text) else cells
