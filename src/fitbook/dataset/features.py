"""Each column as a feature, or the reason why it is not one."""

from dataclasses import replace

import numpy as np

from fitbook import limits
from fitbook.arrays import Array
from fitbook.dataset.columns import is_dates, typed
from fitbook.dataset.dates import read_dates
from fitbook.dataset.identifiers import CONTACTS, identify
from fitbook.dataset.judge import DATES, MANY_LEVELS, TICK_BOX, unusable
from fitbook.dataset.order import in_order
from fitbook.dataset.records import MISSING_LEVEL, ColumnAccount, Feature
from fitbook.dataset.requests import Requests
from fitbook.dataset.sheet import Cells, Sheet, Text, gaps
from fitbook.dataset.spelling import find_level, reordered, tidy_levels
from fitbook.errors import InputError, Key, Note, Problem, SpecError
from fitbook.spec.schema import Column, FillValue, Spec
from fitbook.spec.toml import toml_key, toml_value
from fitbook.words import quoted, suggest

NOT_ASKED = "not chosen as a feature"
NOT_A_MODEL = "it was not taken as a model"
PREDICTS = "it holds predictions"
NAMES_ROWS = "it names the rows"
ORDERS_ROWS = "it orders the rows in time"
GROUPS_ROWS = "it groups the rows"


def read_column(
    name: str, cells: Cells, sheet: Sheet, spec: Spec, setting: Column
) -> tuple[Cells, list[Note]]:
    if setting.type == "date":
        dates = read_dates(name, cells, sheet, setting.format)
        return dates.clock, list(dates.notes)
    wanted = setting.type or ("category" if setting.is_category else None)
    cells, notes = typed(name, cells, sheet, wanted)
    if isinstance(cells, Text) and (setting.encoding or len(cells.values) <= 2 * limits.LEVELS):
        cells, spelling = tidy_levels(name, cells, sheet, guess_na=spec.read.missing is None)
        cells, notes = in_order(name, cells, sheet, spec, setting), notes + spelling
    return cells, notes


def account_for(
    name: str, cells: Cells, sheet: Sheet, spec: Spec, asked: Requests, train: Array, truth: Array
) -> tuple[ColumnAccount, bool, list[Note]]:
    """The column's account, whether models use it without naming it, and notes."""
    setting = asked.setting(name)
    by_default = asked.takes_every_column(spec)
    named = name in asked.named_at
    reason: str | None
    if name == asked.id:
        return ColumnAccount(name, "left_out", 0, cells, NAMES_ROWS, True), False, []
    if name in asked.predictions and not named:
        return ColumnAccount(name, "left_out", int(gaps(cells).sum()), cells, PREDICTS), False, []
    if name == asked.time and not (named or setting.is_declared):
        return ColumnAccount(name, "left_out", 0, cells, ORDERS_ROWS), False, []
    if setting.format and setting.type is None and name != asked.time:
        message = 'is for dates. Add type = "date", or name the column as the time under [split].'
        raise SpecError(Problem((*asked.settings_at[name], "format"), message))
    if setting.type == "date":  # No model takes it, or it would have been made into its parts.
        reason = GROUPS_ROWS if name == asked.group else NOT_ASKED
        return ColumnAccount(name, "left_out", int(gaps(cells).sum()), cells, reason), False, []
    identifier = None if setting.type or setting.is_category else identify(name, cells)
    if setting.encoding and identifier not in CONTACTS:
        identifier = None
    if identifier in CONTACTS and named:
        message = (
            f"cannot use {quoted(name)}: it holds {identifier}. Remove it or, if it does not, "
            "give it a type under [columns]."
        )
        raise SpecError(Problem(asked.named_at[name], message))
    if identifier and not named:
        reason = f"it is an identifier ({identifier})"
        if name == asked.group:
            reason = "it is an identifier, and groups the rows"
        account = ColumnAccount(name, "left_out", int(gaps(cells).sum()), cells, reason, True)
        notes = [Note("column-left-out", f"Left out {quoted(name)}: {reason}.")]
        return account, False, notes if by_default else []
    try:
        cells, notes = read_column(name, cells, sheet, spec, setting)
    except InputError:
        is_usable = name and name != asked.group and name not in sheet.unusable
        if named or setting.levels or (by_default and is_usable):
            raise
        notes = []

    if name == asked.group:
        reason = GROUPS_ROWS
    elif not spec.fitted_models:
        reason = NOT_A_MODEL
    elif not by_default:
        reason = NOT_ASKED
    elif setting.is_declared:
        reason = None
    elif name == asked.time:  # Only the models that name it use it.
        reason = ORDERS_ROWS
    else:
        reason = sheet.unusable.get(name) or unusable(name, cells, train, truth)
    gaps_count = setting.flag_missing or setting.missing == "own_category"
    if reason == TICK_BOX and (gaps_count or isinstance(setting.missing, FillValue)):
        reason = None
    missing = int(gaps(cells).sum())
    if reason and not named:
        notes = [] if reason in (NOT_ASKED, NOT_A_MODEL) else [_left_out(name, reason)]
        return ColumnAccount(name, "left_out", missing, cells, reason), False, notes

    _refuse_unusable(
        name, cells, setting, train, asked.named_at.get(name) or asked.settings_at.get(name, ())
    )
    account = ColumnAccount(
        name, "category" if isinstance(cells, Text) else "number", missing, cells
    )
    return account, reason is None and not identifier, notes


def _left_out(name: str, reason: str) -> Note:
    message = f"Left out {quoted(name) if name else 'a column'}: {reason}."
    if reason == DATES:
        message += (
            f" To test on the latest rows, add under [split]: time = {toml_value(name)}. To learn "
            f'from it, add under [columns]: {toml_key(name)} = {{ type = "date" }}'
        )
    elif reason.endswith(MANY_LEVELS):
        message += f" {_target_encoding_hint(name)}"
    return Note("column-left-out", message)


def _target_encoding_hint(name: str) -> str:
    return f'To learn from it, add under [columns]: {toml_key(name)} = {{ encoding = "target" }}'


def as_feature(account: ColumnAccount, setting: Column, key: Key) -> tuple[Feature, Array]:
    """The feature, with its rule for gaps checked, and its values."""
    cells, rule = account.cells, setting.missing
    feature = Feature(
        account.name,
        setting.label or account.name,
        flag_missing=setting.flag_missing,
        fill_is_chosen=setting.flag_missing or rule not in (None, "keep"),
        is_target_encoded=setting.encoding == "target",
    )
    if not isinstance(cells, Text):
        if setting.encoding:
            mend = 'If they are codes, add type = "category".'
            message = f"is for categories, and {quoted(account.name)} holds numbers. {mend}"
            raise SpecError(Problem((*key, "encoding"), message))
        if rule == "own_category":
            mend = 'is for categories. Use flag_missing = true, or add type = "category".'
            raise SpecError(Problem((*key, "missing"), f'"own_category" {mend}'))
        values = cells
    else:
        if rule in ("mean", "median"):
            mend = 'is for numbers. Use "most_common" or "own_category".'
            raise SpecError(Problem((*key, "missing"), f'"{rule}" {mend}'))
        levels = list(cells.values)
        if setting.reference is not None:
            if (index := find_level(setting.reference, levels)) is None:
                message = f"{quoted(setting.reference)} is not a level."
                offer = suggest(setting.reference, levels)
                raise SpecError(Problem((*key, "reference"), f"{message} {offer}"))
            levels.insert(0, levels.pop(index))
        rule = FillValue(value=MISSING_LEVEL) if rule == "own_category" else rule
        if isinstance(rule, FillValue) and find_level(rule.value, levels) is None:
            levels.append(rule.value)
        codes = reordered(cells, levels).codes
        values = np.where(codes < 0, np.nan, codes)
        feature = replace(feature, levels=tuple(levels), missing="most_common")

    if isinstance(rule, FillValue):
        try:
            return replace(feature, missing=feature.parse(rule.value)), values
        except ValueError as error:
            raise SpecError(Problem((*key, "missing"), str(error))) from None
    if rule in ("median", "mean", "most_common", "keep"):
        feature = replace(feature, missing=rule)
    return feature, values


def without_rare_levels(feature: Feature, trained: Array) -> Feature:
    """The feature as a private report shows it: a level that few rows have is not named."""
    if not feature.levels:
        return feature
    counts = np.bincount(trained[~np.isnan(trained)].astype(int), minlength=len(feature.levels))
    levels = list(feature.levels)
    for number, index in enumerate(np.flatnonzero(counts < limits.LEAST_PRIVATE_ROWS), 1):
        levels[index] = f"(rare {number})"
    return replace(feature, levels=tuple(levels))


def _refuse_unusable(name: str, cells: Cells, setting: Column, train: Array, key: Key) -> None:
    if (empty := gaps(cells))[train[0]] and empty[train].all():
        fault = "it has no values in the training rows."
    elif is_dates(cells) and setting.type is None:
        fault = (
            "it holds dates. To use their elapsed days, month and weekday, add under "
            f'[columns]: {toml_key(name)} = {{ type = "date" }}'
        )
    elif isinstance(cells, Text) and len(cells.values) > limits.LEVELS and not setting.encoding:
        fault = (
            f"it has {len(cells.values):,} levels, and the limit is {limits.LEVELS:,}. "
            f"{_target_encoding_hint(name)}"
        )
    elif not isinstance(cells, Text) and max(np.nanmax(cells), -np.nanmin(cells)) > 1e30:
        fault = "it has values beyond 1e30. Rescale it, or list the value under [read] missing."
    elif not isinstance(cells, Text) and 0 < np.nanmax(cells) - np.nanmin(cells) < 1e-100:
        fault = "its values differ by less than 1e-100. Rescale it, or take its logarithm."
    else:
        return
    raise SpecError(Problem(key or ("data",), f"cannot use {quoted(name)}: {fault}"))
