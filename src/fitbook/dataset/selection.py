"""Every column's account, and the features that each model takes from them."""

from dataclasses import dataclass

from fitbook.arrays import Array
from fitbook.dataset.date_parts import date_parts, with_date_parts
from fitbook.dataset.features import account_for, as_feature
from fitbook.dataset.readers import Reader, category_reader, number_reader
from fitbook.dataset.records import ColumnAccount, Feature
from fitbook.dataset.requests import Requests
from fitbook.dataset.sheet import Sheet
from fitbook.dataset.timeline import Timeline
from fitbook.errors import InputError, Note, Problem, SpecError
from fitbook.spec.schema import Column, Spec
from fitbook.spec.terms import Term


@dataclass(frozen=True)
class Selection:
    accounts: list[ColumnAccount]  # Of every column but the target.
    features: list[Feature]
    values: list[Array]  # Of each feature,
    readers: list[Reader]  # and how to get them from new rows.
    inputs: dict[str, tuple[int, ...]]
    terms: dict[str, list[Term]]


@dataclass(frozen=True)
class _Source:
    """What a feature is made from: a column, or one part of a date."""

    account: ColumnAccount
    setting: Column
    reader: Reader | None = None  # A date's parts come with theirs.


def select_features(
    sheet: Sheet,
    spec: Spec,
    asked: Requests,
    train: Array,
    truth: Array,
    time: Timeline | None,
    notes: list[Note],
) -> Selection:
    accounts, sources, usable = _read_columns(sheet, spec, asked, train, truth, time, notes)
    shared = asked.shared or usable
    if spec.fitted_models and not sources:
        reasons = " ".join(note.message for note in notes if note.code == "column-left-out")
        raise InputError(f"{sheet.source}: has no column for a model to learn from. {reasons}")

    features, values, readers = list[Feature](), list[Array](), list[Reader]()
    indices: dict[str, range] = {}
    for name in dict.fromkeys([*shared, *sources]):
        indices[name] = range(len(features), len(features) + len(sources[name]))
        for source in sources[name]:
            key = asked.settings_at.get(name, ())
            feature, column = as_feature(source.account, source.setting, key)
            features.append(feature)
            values.append(column)
            if source.reader:
                readers.append(source.reader)
            elif feature.levels:
                guess_na = spec.read.missing is None
                readers.append(category_reader(name, sheet, feature.levels, column, guess_na))
            else:
                readers.append(number_reader(name, sheet, column[train]))
    inputs = {
        model: tuple(index for name in asked.own.get(model, shared) for index in indices[name])
        for model in spec.models
    }
    parts = {name: [features[index].name for index in indices[name]] for name in indices}
    terms = {model: with_date_parts(given, parts) for model, given in asked.terms.items()}
    return Selection(accounts, features, values, readers, inputs, terms)


def _read_columns(
    sheet: Sheet,
    spec: Spec,
    asked: Requests,
    train: Array,
    truth: Array,
    time: Timeline | None,
    notes: list[Note],
) -> tuple[list[ColumnAccount], dict[str, list[_Source]], list[str]]:
    """The accounts, the sources in each column that is used, and the columns used by default."""
    accounts, usable, faults, problems = list[ColumnAccount](), [], [], list[Problem]()
    sources: dict[str, list[_Source]] = {}
    for name, cells in zip(sheet.names, sheet.columns, strict=True):
        if name == asked.target:
            continue
        setting, named = asked.setting(name), name in asked.named_at
        is_free = name not in (asked.id, asked.group)
        by_default = setting.type == "date" and is_free and asked.takes_every_column(spec)
        is_dated_time = bool(time and time.is_date and time.column == name)
        is_date = setting.type == "date" or (is_dated_time and not setting.is_declared)
        try:
            if is_date and (named or by_default):
                key = asked.settings_at.get(name) or asked.named_at[name]
                found = [_Source(*p) for p in date_parts(name, sheet, setting, key, train, notes)]
            else:
                account, by_default, said = account_for(
                    name, cells, sheet, spec, asked, train, truth
                )
                found = [_Source(account, setting)]
                notes += said
        except SpecError as error:
            problems += error.problems
        except InputError as error:
            faults.append(str(error))
        else:
            accounts += [source.account for source in found]
            if found[0].account.role != "left_out":
                sources[name] = found
            if by_default:
                usable.append(name)
    if problems:
        raise SpecError(*problems)
    if faults:
        raise InputError("\n".join(faults[:10]))
    return accounts, sources, usable
