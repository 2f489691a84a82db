"""The training rows, the test rows and the folds that a spec asks for."""

import difflib

import numpy as np

from fitbook import limits
from fitbook.arrays import Array
from fitbook.dataset.resamples import Resample, held_out, random_folds
from fitbook.dataset.sheet import Text
from fitbook.dataset.timeline import Timeline
from fitbook.errors import Key, Note, Problem, SpecError
from fitbook.spec.rules import count_fits
from fitbook.spec.schema import Spec, Split
from fitbook.spec.toml import toml_value
from fitbook.words import count, listing, quoted


def split_rows(
    spec: Spec,
    labels: Text,
    groups: Array | None,
    from_test_file: Array,
    time: Timeline | None,
    notes: list[Note],
) -> tuple[Array, Array]:
    """Which rows train and which test. Those in a gap of time do neither."""
    if not spec.fitted_models:
        return np.zeros(len(labels.codes), dtype=bool), np.ones(len(labels.codes), dtype=bool)
    if time:
        return _split_by_time(spec.split, labels, time, notes)
    split, size = spec.split, len(labels.codes)
    key = ("split", "test_file" if split.test_file else "test_last" if split.test_last else "test")
    if split.test_file:
        is_test = from_test_file
    elif split.test_last:
        is_test = np.arange(size) >= size - split.test_last
    else:
        is_test = held_out(labels.codes, groups, split.test, spec.seed) & (split.test > 0)
    if is_test.all() or (split.has_test and not is_test.any()):
        side = "training" if is_test.any() else "test"
        raise SpecError(Problem(key, f"leaves no {side} rows out of {size:,}."))
    mend = "If the file is sorted by class, use a stratified split: test = 0.2"
    if split.test_file:
        mend = _respelling(labels, is_test)
    _refuse_untrained_classes(labels, ~is_test, key, mend)
    if groups is not None and (both := len(np.intersect1d(groups[is_test], groups[~is_test]))):
        message = f"puts {count(both, 'group')} in both the training and the test rows."
        raise SpecError(Problem(key, f"{message} Use test = 0.2, which keeps groups whole."))
    return ~is_test, is_test


def _respelling(labels: Text, is_test: Array) -> str:
    trained, pairs = labels[~is_test].values, []
    for label in (each for each in labels.values if each not in trained):
        nearest = difflib.get_close_matches(label, trained, n=1, cutoff=0)[0]
        pairs.append(f"{toml_value(label)} = {toml_value(nearest)}")
    return (
        "The test file's labels differ from the training file's. If they are the same classes, add "
        f"at the top of the spec: classes = {{ {', '.join(pairs)} }}"
    )


def _split_by_time(
    split: Split, labels: Text, time: Timeline, notes: list[Note]
) -> tuple[Array, Array]:
    first, last = time.values.min(), time.values.max()
    if first == last:
        message = f"cannot order the rows: {quoted(time.column)} is {time.show(first)} in them all."
        raise SpecError(Problem(("split", "time"), message))
    if not split.has_test:
        return np.ones(len(time.values), dtype=bool), np.zeros(len(time.values), dtype=bool)
    if time.test_from is None:
        key, start = ("split", "time"), time.latest_share_starts(split.test)
    else:
        key, start = ("split", "test_from"), time.test_from
    span = f"{quoted(time.column)} runs from {time.show(first)} to {time.show(last)}."
    if not first < start <= last:
        side = "test" if start > last else "training"
        raise SpecError(Problem(key, f"leaves no {side} rows: {span}"))
    is_train, is_test = time.values < time.training_ends(start), time.values >= start
    if not is_train.any():
        message = f"leaves no training rows: the test rows start at {time.show(start)}, and {span}"
        raise SpecError(Problem(("split", "gap"), message))
    mend = "Start the test rows later with test_from, or merge rare classes under classes."
    _refuse_untrained_classes(labels, is_train, key, mend)
    if between := (~is_train & ~is_test).sum():
        message = (
            f"Left out {count(between, 'row')} in the gap of {time.gap} between the training rows "
            "and the test rows."
        )
        notes.append(Note("rows-in-gap", message))
    return is_train, is_test


def _refuse_untrained_classes(labels: Text, is_train: Array, key: Key, mend: str) -> None:
    trained = np.bincount(labels.codes[is_train], minlength=len(labels.values))
    if untrained := [quoted(labels.values[index]) for index in np.flatnonzero(trained == 0)]:
        raise SpecError(Problem(key, f"leaves no training rows of {listing(untrained)}. {mend}"))


def make_folds(
    spec: Spec,
    train: Array,
    truth: Array,
    groups: Array | None,
    time: Timeline | None,
    notes: list[Note],
) -> tuple[Resample, ...]:
    """The folds of the training rows, repeat by repeat."""
    split = spec.split
    if not split.folds or not len(train):
        return ()
    if split.folds == "loo":
        return _leave_one_out(spec, train, groups)
    if time:
        return _forward_folds(time, train, truth, split.folds, notes)
    if split.test_last:
        message = (
            "The test rows are the last in the file, but the folds are drawn at random. If the "
            "rows are in order of time, [split] time makes the folds run forward too."
        )
        notes.append(Note("folds-shuffled", message))
    return tuple(
        fold
        for repeat in range(spec.repeats(len(train)))
        for fold in random_folds(train, truth, groups, split.folds, spec.seed, repeat)
    )


def _forward_folds(
    time: Timeline, train: Array, truth: Array, wanted: int, notes: list[Note]
) -> tuple[Resample, ...]:
    folds = time.forward_folds(train, truth, wanted)
    times = f"{count(len(np.unique(time.values[train])), 'different value')} of {time.column}"
    cause = (
        f"The training rows have {times}, and each fold needs earlier rows of two classes to "
        "learn from."
    )
    if not folds:
        mend = "Set folds = 0, or a shorter gap." if time.gap else "Set folds = 0."
        raise SpecError(Problem(("split", "folds"), f"cannot run forward. {cause} {mend}"))
    if len(folds) < wanted:
        notes.append(Note("fewer-folds", f"Made {len(folds)} of the {wanted} folds. {cause}"))
    return tuple(folds)


def _leave_one_out(spec: Spec, train: Array, groups: Array | None) -> tuple[Resample, ...]:
    units = train if groups is None else groups[train]
    distinct, key = np.unique(units), ("split", "folds")
    if len(distinct) < 2:
        raise SpecError(Problem(key, 'cannot be "loo" with only one group of training rows.'))
    if len(distinct) * len(train) > limits.LEAVE_ONE_OUT_ROWS:
        message = (
            f'cannot be "loo": that is {len(distinct):,} folds of {len(train):,} rows, and the '
            f"limit on folds times rows is {limits.LEAVE_ONE_OUT_ROWS:,}. Set folds = 10."
        )
        raise SpecError(Problem(key, message))
    if (fits := count_fits(spec, len(distinct))) > limits.FITS:
        message = (
            f'cannot be "loo": its {len(distinct):,} folds need {fits:,} fits, and the limit is '
            f"{limits.FITS:,}. Set folds = 10, or tune fewer values."
        )
        raise SpecError(Problem(key, message))
    return tuple(Resample(train[units != unit], train[units == unit]) for unit in distinct)
