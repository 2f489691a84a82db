"""Which columns of a table look like models' predictions."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.columns import typed
from fitbook.dataset.files import read_sheet, with_distinct_names
from fitbook.dataset.given import BACKWARDS, FLAGS, lean
from fitbook.dataset.identifiers import identify
from fitbook.dataset.own_predictions import is_long, widened
from fitbook.dataset.prediction_columns import Classes, Layout, column_sets
from fitbook.dataset.sheet import Sheet, Text, as_text, gaps
from fitbook.dataset.target import read_target
from fitbook.errors import InputError
from fitbook.spec.schema import Read, Spec
from fitbook.words import listing, loose, match, quoted, suggest

SAMPLE_ROWS = 5000
_SAYS_PREDICTION = re.compile(
    r"(?<![a-z])(p|preds?|predict[a-z]*|prob(s|as?|abilit[a-z]+)?|model|logits?|margin|score|y_?hat"
    r"|sv[mc]|xgb(oost)?|l?gbm|lightgbm|catboost|rf|knn|glm|logistic|llm)(?![a-z])",
    re.IGNORECASE,
)
_NAMES_MODELS = ("model", "modelname", "classifier", "algorithm", "wflowid", ".config")


def discover_models(
    data: Path | Any, target: str, others: Sequence[str], wanted: Sequence[str]
) -> dict[str, bool]:
    """The `wanted` models or else all that show, each with whether it has values beyond 0 to 1.

    `others` are columns that have another role.
    """
    sheet = with_distinct_names(read_sheet(data, Read(), target, {loose(target)}))
    sheet = widened(sheet) if is_long(sheet) else sheet
    target = sheet.names[match(target, sheet.names) or 0]
    spec = Spec(data="", target=target, models={})
    truth = read_target(target, sheet, spec)[0]
    rows = np.flatnonzero(~gaps(truth))[:: max(len(truth.codes) // SAMPLE_ROWS, 1)]
    # A model that is asked for may also be what subgroups are cut by.
    taken = {loose(name) for name in ([target] if wanted else [target, *others])}
    names = [name for name in sheet.names if name and loose(name) not in taken]
    _refuse_stacked_models(sheet, names, others, Classes(truth.values))
    sheet, codes, classes = sheet[rows], truth.codes[rows], Classes(truth.values)
    sets = {
        model: layout
        for model, layout in column_sets(names, classes).items()
        if match(model, names) is None and _is_one_model(layout, sheet, classes)
    }
    in_sets = {name for layout in sets.values() for name in layout.names}
    layouts = {name: Layout(single=name) for name in names if name not in in_sets} | sets
    layouts = dict(sorted(layouts.items(), key=lambda each: names.index(each[1].names[0])))
    if wanted:
        chosen = [_named(name, [*layouts, *sorted(in_sets)], sheet) for name in wanted]
    else:
        singles = [name for name in layouts if name not in sets]
        models = _lone_models(singles, sheet, codes, classes, has_sets=bool(sets))
        # Every report makes its own baseline.
        chosen = [name for name in layouts if name in models or name in sets.keys() - {"baseline"}]
    if not chosen:
        raise InputError(
            f"{sheet.source}: no column looks like predictions of {quoted(target)}. Name them, as "
            f"in --models a,b. The other columns are {listing(map(quoted, names)) or 'none'}."
        )
    return {
        name: _is_beyond_one(layouts.get(name, Layout(name)), sheet, classes) for name in chosen
    }


def _named(name: str, choices: list[str], sheet: Sheet) -> str:
    index = match(name, choices)
    if index is None:
        offer = suggest(name, choices)
        raise InputError(
            f"{quoted(name)} is not a column of predictions in {sheet.source}. {offer}"
        )
    return choices[index]


def _refuse_stacked_models(
    sheet: Sheet, names: list[str], others: Sequence[str], classes: Classes
) -> None:
    """A table with a row for each model and case would be scored as one pooled model."""
    for name in names:
        cells = sheet.column(name)
        if loose(name) not in _NAMES_MODELS or match(name, others) is not None:
            continue
        if not isinstance(cells, Text) or len(cells.values) < 2 or np.ptp(cells.counts()):
            continue
        if cells.counts()[0] > 1 and all(classes.find(v) is None for v in cells.values[:200]):
            raise InputError(
                f"{sheet.source}: {quoted(name)} seems to name {len(cells.values):,} models, "
                "each with rows of its own. Give each case one row and each model a column, "
                "as pivot does in pandas and pivot_wider in R. If its values are subgroups, "
                f"add --by {shlex.quote(name)}."
            )


def _is_one_model(layout: Layout, sheet: Sheet, classes: Classes) -> bool:
    """model_0 and model_1 may be two models, and x1 to x3 features, whatever the classes are."""
    if layout.single:
        return _predicted(layout.single, sheet, classes) is not None
    if layout.predicted and (layout.are_scores or len(layout.by_class) == 1):
        return True
    values = np.column_stack([_numbers(name, sheet) for name in layout.by_class.values()])
    totals, is_named = values.sum(axis=1), bool(_SAYS_PREDICTION.search(layout.names[-1]))
    if len(layout.by_class) == 1 or not (is_named or (values % 1 > 0).any()):
        return False  # Dummy columns, such as partner_no and partner_yes, add up to 1 too.
    if np.mean(np.isclose(totals, 1, atol=0.05) | np.isclose(totals, 100, atol=5)) > 0.5:
        return True
    return len(classes.labels) > 2 and (is_named or not ((values < 0) | (values > 1)).any())


def _lone_models(
    names: list[str], sheet: Sheet, truth: Array, classes: Classes, has_sets: bool
) -> list[str]:
    """The columns that are each a model.

    Flags and categories look like predicted classes. So beside other models, such a column needs
    a name that says so, or to agree with the truth more than by chance and less than a copy does.
    """
    sure, doubtful = [], []
    for name in names:
        predicted = _predicted(name, sheet, classes)
        if predicted is None:
            if _holds_scores(name, sheet, truth, classes):
                sure.append(name)
        elif _SAYS_PREDICTION.search(name):
            sure.append(name)
        else:
            doubtful.append((name, predicted))
    if not (sure or has_sets):
        return [name for name, _ in doubtful]
    for name, predicted in doubtful:
        leans = [lean((predicted == k) * 1.0, truth == k) for k in range(len(classes.labels))]
        is_flag = None in map(classes.find, as_text(sheet.column(name)).values)
        strength = np.abs(leans).max() if is_flag else max(leans)  # A flag may be for either class.
        is_copy = (predicted == truth).all() or (is_flag and (predicted != truth).all())
        if strength > BACKWARDS and not is_copy:
            sure.append(name)
    return sure


def _predicted(name: str, sheet: Sheet, classes: Classes) -> Array | None:
    """Each row's class or -1, if the column holds classes, or flags that may stand for two."""
    text = as_text(sheet.column(name))
    if not 0 < len(text.values) <= 4 * len(classes.labels):
        return None
    found = [classes.find(value) for value in text.values]
    if None in found and len(classes.labels) == 2 and {v.casefold() for v in text.values} <= FLAGS:
        found = [int(value.casefold() in ("1", "true")) for value in text.values]
    codes = np.array([*(-1 if index is None else index for index in found), -1])[text.codes]
    # A stray answer among words is for the reader to refuse. Among numbers, it makes a count.
    are_words = bool(np.isnan(_numbers(name, sheet)).all())
    return codes if None not in found or (are_words and np.mean(codes >= 0) > 0.8) else None


def _holds_scores(name: str, sheet: Sheet, truth: Array, classes: Classes) -> bool:
    cells, values = sheet.column(name), _numbers(name, sheet)
    known = values[~np.isnan(values)]
    if _SAYS_PREDICTION.search(name):  # Words with none of the classes are a remark or a version.
        words = cells.values[:200] if isinstance(cells, Text) else []
        return len(known) > 0 or any(classes.find(word) is not None for word in words)
    if len(classes.labels) > 2 or not len(known) or identify(name, cells):
        return False
    if known.min() >= 0 and known.max() <= 1.001 and (known % 1).any():
        return True
    # Percentages average about 100 times the share of the class that they are for.
    shares = np.bincount(truth, minlength=2) / len(truth)
    likely = int(lean(known, truth[~np.isnan(values)] == 1) > 0)
    is_near = abs(known.mean() / 100 - shares[likely]) < 0.25 * shares.min() + 0.01
    return bool(is_near and 0 <= known.min() < 15 and known.max() <= 100 and (known % 1).any())


def _is_beyond_one(layout: Layout, sheet: Sheet, classes: Classes) -> bool:
    if layout.single and _predicted(layout.single, sheet, classes) is not None:
        return False  # Classes such as -1 and 1 are neither scores nor percentages.
    values = [_numbers(name, sheet) for name in layout.names if name != layout.predicted]
    return any(((each < 0) | (each > 1)).any() for each in values)


def _numbers(name: str, sheet: Sheet) -> Array:
    """NaN where the column has none."""
    try:
        cells = typed(name, sheet.column(name), sheet, None)[0]
    except InputError:  # Numbers with a fault among them. Reading them in earnest will name it.
        return np.full(len(sheet.rows), 0.5)
    return np.full(len(sheet.rows), np.nan) if isinstance(cells, Text) else cells
