"""From a spec to its `Dataset`: rows first, then the split, then the columns."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.blueprint import Blueprint
from fitbook.dataset.costs import read_costs
from fitbook.dataset.elsewhere import layouts_in_data, read_given, uncompared_notes
from fitbook.dataset.features import read_column, without_rare_levels
from fitbook.dataset.files import read_sheet, with_distinct_names
from fitbook.dataset.groups import choose_groups, ungrouped_cautions
from fitbook.dataset.ids import read_ids
from fitbook.dataset.new_files import Layout
from fitbook.dataset.own_predictions import is_long, widened
from fitbook.dataset.prediction_columns import Classes
from fitbook.dataset.records import Dataset
from fitbook.dataset.requests import Requests, match_requests
from fitbook.dataset.resamples import stratified_sample
from fitbook.dataset.selection import select_features
from fitbook.dataset.sheet import Sheet, gaps
from fitbook.dataset.splits import make_folds, split_rows
from fitbook.dataset.target import check_classes, choose_positive, read_target
from fitbook.dataset.test_file import with_test_rows
from fitbook.dataset.timeline import read_timeline
from fitbook.errors import Note
from fitbook.spec.schema import Spec
from fitbook.words import count, listing, loose


def load_dataset(spec: Spec, folder: Path, frame: pd.DataFrame | None = None) -> Dataset:
    """Read the spec's data, or `frame` in its place. Paths are relative to `folder`."""
    keep_text = _text_columns(spec)
    table = folder / spec.data if frame is None else frame
    sheet = read_sheet(table, spec.read, spec.target, keep_text, spec.gap_marks())
    is_own = is_long(sheet) and not spec.fitted_models
    if is_own:
        sheet = widened(sheet)
    asked = match_requests(spec, sheet.names, sheet.source)
    sheet = with_distinct_names(sheet, asked.columns(spec))
    read = (
        spec.read
        if spec.read.has_header
        else spec.read.model_copy(update={"names": spec.read.names or sheet.names})
    )
    layout = Layout(read, asked.target, sheet.separator, sheet.decimal, spec.gap_marks())
    sources = [sheet.source]
    from_test_file = np.zeros(len(sheet.rows), dtype=bool)
    if spec.split.test_file:
        sheet, source = with_test_rows(sheet, spec, folder, asked, keep_text)
        sources.append(source)
        from_test_file = np.arange(len(sheet.rows)) >= len(from_test_file)

    rows_read = len(sheet.rows)
    labels, shown, notes = read_target(asked.target, sheet, spec, asked.setting(asked.target))
    lacking, time = {asked.target: gaps(labels)}, None
    if asked.time:
        time = read_timeline(asked.time, sheet, ~gaps(labels), spec.split, asked, notes)
        lacking[asked.time] = np.isnan(time.values)
    all_ids = sheet.column(asked.id) if asked.id else np.zeros(0)
    kept, dropped = _complete_rows(sheet, lacking, spec, asked, notes)
    if spec.sample:
        kept = _sampled(spec.sample, kept, labels.codes, spec.seed, notes)
    if not kept.all():
        sheet, labels, from_test_file = sheet[kept], labels[kept], from_test_file[kept]
        time = replace(time, values=time.values[kept]) if time else None
    check_classes(asked.target, labels, spec.read.missing if dropped.get(asked.target) else None)
    ids = read_ids(asked.id, sheet, sources, from_test_file) if asked.id else None

    others = [name for name in sheet.names if name not in (asked.target, asked.id)]
    names = [shown[label] for label in labels.values]
    layouts = layouts_in_data(spec, others, Classes(labels.values, names), sheet.source)
    asked = replace(
        asked, predictions=frozenset(n for each in layouts.values() for n in each.names)
    )
    groups, grouping_notes = choose_groups(sheet, spec, asked)
    asked = replace(asked, group=groups.column if groups else None)
    group_codes = groups.codes if groups else None
    is_train, is_test = split_rows(spec, labels, group_codes, from_test_file, time, notes)
    notes += grouping_notes + ungrouped_cautions(sheet, spec.split, asked, is_test)
    train, test = np.flatnonzero(is_train), np.flatnonzero(is_test)
    folds = make_folds(spec, train, labels.codes, group_codes, time, notes)

    chosen = select_features(sheet, spec, asked, train, labels.codes, time, notes)
    features = chosen.features
    if spec.private:
        pairs = zip(features, chosen.values, strict=True)
        features = [without_rare_levels(feature, values[train]) for feature, values in pairs]
    if not is_own:
        notes += uncompared_notes(chosen.accounts, len(names))
    data = Dataset(
        source=sheet.source,
        target=asked.target,
        target_label=asked.setting(asked.target).label or asked.target,
        labels=tuple(labels.values),
        class_names=tuple(names),
        task="binary" if len(labels.values) == 2 else "multiclass",
        positive=choose_positive(
            spec, labels.values, names, labels.codes[train if len(train) else test]
        ),
        features=tuple(features),
        values=_side_by_side(chosen.values, len(sheet.rows)),
        truth=labels.codes,
        rows=sheet.rows,
        from_test_file=from_test_file,
        id_column=asked.id,
        ids=ids,
        time=time,
        groups=group_codes,
        grouping=groups.phrase if groups else None,
        train=train,
        test=test,
        folds=folds,
        repeats=spec.repeats(len(train)),
        inputs=chosen.inputs,
        terms=chosen.terms,
        columns=tuple(chosen.accounts),
        rows_read=rows_read,
        dropped=dropped,
        notes=(*sheet.notes, *notes),
        blueprint=Blueprint(tuple(chosen.readers), layout, asked.id, spec.private),
    )
    if spec.decision.costs and data.positive is not None:
        files = np.array(sources, dtype=object)[from_test_file.astype(int)]
        known = train if len(train) else test
        costs = read_costs(spec.decision.costs, sheet, files, data.truth, data.positive, known)
        data = replace(data, costs=costs)
    return replace(data, given=read_given(spec, folder, data, sheet, layouts, all_ids))


def _text_columns(spec: Spec) -> set[str]:
    """The loose names of the columns in which 007 must not become 7."""
    names = [spec.id, spec.split.group, None if spec.bins else spec.target]
    for name, column in spec.columns.items():
        if column.type in ("category", "date") or column.format or column.is_category:
            names.append(name)
    return {loose(name) for name in names if name}


def _side_by_side(columns: list[Array], rows: int) -> Array:
    """Threads share the wait for fresh memory, which is most of the time of a large copy."""
    matrix = np.empty((rows, len(columns)), order="F")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(np.copyto, matrix.T, columns))
    return matrix


def _sampled(share: float, usable: Array, truth: Array, seed: int, notes: list[Note]) -> Array:
    rows = np.flatnonzero(usable)
    # Another stream than the split's, which would otherwise favour the same rows.
    chosen = rows[stratified_sample(truth[rows], max(round(share * len(rows)), 1), seed + 2**32)]
    if len(chosen) < len(rows):
        said = (
            f"Drew {len(chosen):,} of the {len(rows):,} usable rows at random, within each class."
        )
        notes.append(Note("rows-sampled", said))
    return np.isin(np.arange(len(usable)), chosen)


def _complete_rows(
    sheet: Sheet, lacking: dict[str, Array], spec: Spec, asked: Requests, notes: list[Note]
) -> tuple[Array, dict[str, int]]:
    """Which rows to keep, and how many each column cost.

    `lacking` has the gaps of the columns that every row needs.
    """
    kept, dropped = np.ones(len(sheet.rows), dtype=bool), {}
    strict = [n for n, each in asked.settings.items() if each.missing == "drop_rows"]
    for name in dict.fromkeys([*lacking, *strict]):
        lost = np.zeros_like(kept)
        if name in lacking:
            lost = lacking[name] & kept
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
