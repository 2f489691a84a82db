"""From a spec to its `Dataset`: rows first, then the split, then the columns."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.features import account_for, as_feature, read_column, without_rare_levels
from fitbook.dataset.files import read_sheet
from fitbook.dataset.groups import choose_groups, ungrouped_cautions
from fitbook.dataset.records import ColumnAccount, Dataset
from fitbook.dataset.requests import Requests, match_requests
from fitbook.dataset.resamples import Resample, held_out, random_folds
from fitbook.dataset.sheet import Cells, Sheet, Text, as_text, gaps
from fitbook.dataset.target import check_classes, choose_positive, read_target
from fitbook.errors import InputError, Note, Problem, SpecError
from fitbook.spec.schema import Spec
from fitbook.words import count, listing, loose, match, quoted, when


def load_dataset(spec: Spec, folder: Path, frame: pd.DataFrame | None = None) -> Dataset:
    """Read the spec's data, or `frame` in its place. Paths are relative to `folder`."""
    coded = [n for n, c in spec.columns.items() if c.type == "category" or c.reference is not None]
    labelled = [spec.split.group or "", *coded, *([] if spec.bins else [spec.target])]
    keep_text = {loose(name) for name in labelled if name}
    data = folder / spec.data if frame is None else frame
    sheet = read_sheet(data, spec.read, spec.target, keep_text)
    asked = match_requests(spec, sheet.names, sheet.source)
    from_test_file = np.zeros(len(sheet.rows), dtype=bool)
    if spec.split.test_file:
        more = read_sheet(folder / spec.split.test_file, spec.read, spec.target, keep_text)
        sheet = _stacked(sheet, more, asked)
        from_test_file = np.arange(len(sheet.rows)) >= len(from_test_file)

    rows_read, place = len(sheet.rows), sheet.names.index(asked.target)
    labels, shown, notes = read_target(asked.target, sheet.columns[place], sheet, spec)
    kept, dropped = _complete_rows(sheet, labels, spec, asked, notes)
    if not kept.all():
        sheet, labels, from_test_file = sheet[kept], labels[kept], from_test_file[kept]
    check_classes(asked.target, labels)
    groups, grouping_notes = choose_groups(sheet, spec.split, asked)
    asked = replace(asked, group=groups.column if groups else None)
    is_test = _test_rows(spec, labels, groups.codes if groups else None, from_test_file)
    notes += grouping_notes + ungrouped_cautions(sheet, spec.split, asked, is_test)
    train, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)

    accounts, shared = _columns(sheet, spec, asked, train, labels.codes, notes)
    by_name = {account.name: account for account in accounts if account.role != "left_out"}
    used = list(dict.fromkeys([*shared, *by_name]))
    if not used:
        reasons = " ".join(note.message for note in notes if note.code == "column-left-out")
        raise InputError(f"{sheet.source}: has no column for a model to learn from. {reasons}")
    pairs = [as_feature(by_name[n], asked.setting(n), asked.settings_at.get(n, ())) for n in used]
    if spec.private:
        pairs = [(without_rare_levels(feature, values[train]), values) for feature, values in pairs]
    names = [shown[label] for label in labels.values]
    return Dataset(
        source=sheet.source,
        target=asked.target,
        target_label=asked.setting(asked.target).label or asked.target,
        labels=tuple(labels.values),
        class_names=tuple(names),
        task="binary" if len(labels.values) == 2 else "multiclass",
        positive=choose_positive(spec, labels.values, names, labels.codes[train]),
        features=tuple(feature for feature, _ in pairs),
        values=_side_by_side([values for _, values in pairs]),
        truth=labels.codes,
        rows=sheet.rows,
        groups=groups.codes if groups else None,
        grouping=groups.phrase if groups else None,
        train=train,
        test=test,
        folds=_folds(spec, train, labels.codes, groups.codes if groups else None),
        inputs={m: tuple(map(used.index, asked.own.get(m, shared))) for m in spec.models},
        terms=asked.terms,
        columns=tuple(accounts),
        rows_read=rows_read,
        dropped=dropped,
        notes=(*sheet.notes, *notes),
    )


def _side_by_side(columns: list[Array]) -> Array:
    """Threads share the wait for fresh memory, which is most of the time of a large copy."""
    matrix = np.empty((len(columns[0]), len(columns)), order="F")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(np.copyto, matrix.T, columns))
    return matrix


def _stacked(first: Sheet, second: Sheet, asked: Requests) -> Sheet:
    """The test file's rows under the data's, with its columns matched by name."""
    places = [match(name, second.names) for name in first.names]
    needed = {asked.target, asked.group, *(asked.named_at if asked.shared else first.names)} - {""}
    lacking = [
        n for n, place in zip(first.names, places, strict=True) if place is None and n in needed
    ]
    if lacking:
        message = f"has no column {listing(map(quoted, lacking), 'or')}."
        raise SpecError(Problem(("split", "test_file"), message))
    columns: list[Cells] = []
    for top, place in zip(first.columns, places, strict=True):
        bottom = np.full(len(second.rows), np.nan) if place is None else second.columns[place]
        if isinstance(top, Text) or isinstance(bottom, Text):
            a, b = as_text(top), as_text(bottom)
            codes = np.append(a.codes, np.where(b.codes < 0, -1, b.codes + len(a.values)))
            columns.append(Text(codes, a.values + b.values).renamed(a.values + b.values))
        else:
            columns.append(np.append(top, bottom))
    notes = [*first.notes, *second.notes]
    if extra := [quoted(n) for p, n in enumerate(second.names) if p not in places]:
        message = f"Left out {listing(extra)}, found only in {second.source}."
        notes.append(Note("column-left-out", message))
    return replace(
        first,
        source=f"{first.source} and {second.source}",
        columns=columns,
        rows=np.append(first.rows, second.rows),
        decimal=first.decimal if first.decimal == second.decimal else None,
        notes=tuple(notes),
    )


def _complete_rows(
    sheet: Sheet, labels: Text, spec: Spec, asked: Requests, notes: list[Note]
) -> tuple[Array, dict[str, int]]:
    """Which rows to keep, and how many each column cost."""
    kept, dropped = np.ones(len(sheet.rows), dtype=bool), {}
    strict = [n for n, each in asked.settings.items() if each.missing == "drop_rows"]
    for name in dict.fromkeys([asked.target, *strict]):
        lost = np.zeros_like(kept)
        if name == asked.target:
            lost = gaps(labels)
        else:
            rest = replace(sheet, rows=sheet.rows[kept])
            cells = sheet.columns[sheet.names.index(name)][kept]
            lost[kept] = gaps(read_column(name, cells, rest, spec, asked.setting(name))[0])
        if lost.any():
            dropped[name] = int(lost.sum())
            which = listing(map(str, sheet.rows[lost].tolist()), most=6)
            message = f"Dropped {count(lost.sum(), 'row')} with no {name}"
            rows = "rows" if dropped[name] > 1 else "row"
            notes.append(Note("rows-dropped", f"{message} ({rows} {which}).", f"{message}."))
            kept &= ~lost
    return kept, dropped


def _test_rows(spec: Spec, labels: Text, groups: Array | None, from_file: Array) -> Array:
    split, size = spec.split, len(labels.codes)
    key = ("split", "test_file" if split.test_file else "test_last" if split.test_last else "test")
    if split.test_file:
        is_test = from_file
    elif split.test_last:
        is_test = np.arange(size) >= size - split.test_last
    else:
        is_test = held_out(labels.codes, groups, split.test, spec.seed) & (split.test > 0)
    if is_test.all() or (split.has_test and not is_test.any()):
        side = "training" if is_test.any() else "test"
        raise SpecError(Problem(key, f"leaves no {side} rows out of {size:,}."))
    trained = np.bincount(labels.codes[~is_test], minlength=len(labels.values))
    if untrained := [quoted(labels.values[place]) for place in np.flatnonzero(trained == 0)]:
        mend = "If the file is sorted by class, use a stratified split: test = 0.2"
        raise SpecError(Problem(key, f"leaves no training rows of {listing(untrained)}. {mend}"))
    if groups is not None and (both := len(np.intersect1d(groups[is_test], groups[~is_test]))):
        message = f"puts {count(both, 'group')} in both the training and the test rows."
        raise SpecError(Problem(key, f"{message} Use test = 0.2, which keeps groups whole."))
    return is_test


def _folds(spec: Spec, train: Array, truth: Array, groups: Array | None) -> tuple[Resample, ...]:
    if not spec.split.folds:
        return ()
    return tuple(
        fold
        for repeat in range(spec.split.repeats)
        for fold in random_folds(train, truth, groups, spec.split.folds, spec.seed, repeat)
    )


def _columns(
    sheet: Sheet, spec: Spec, asked: Requests, train: Array, truth: Array, notes: list[Note]
) -> tuple[list[ColumnAccount], list[str]]:
    """An account of every column but the target, and the features that models share."""
    accounts, usable, faults, problems = [], [], [], list[Problem]()
    for name, cells in zip(sheet.names, sheet.columns, strict=True):
        if name == asked.target:
            continue
        try:
            account, by_default, said = account_for(name, cells, sheet, spec, asked, train, truth)
        except SpecError as error:
            problems += error.problems
        except InputError as error:
            faults.append(str(error))
        else:
            accounts.append(account)
            usable += when(by_default, [name])
            notes += said
    if problems:
        raise SpecError(*problems)
    if faults:
        raise InputError("\n".join(faults[:10]))
    return accounts, asked.shared or usable
