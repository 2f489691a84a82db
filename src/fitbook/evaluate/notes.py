"""Notes: what was done to the data, and what a reviewer would ask about."""

import itertools
from collections.abc import Iterator

import numpy as np

from fitbook.arrays import Array, is_imbalanced
from fitbook.dataset.filling import fill_value
from fitbook.dataset.records import MISSING_LEVEL
from fitbook.errors import Note
from fitbook.evaluate.association import strengths, training_sample
from fitbook.evaluate.study import Study
from fitbook.scoring.intervals import score_interval
from fitbook.scoring.splits import best_split
from fitbook.spec.models import has_threshold
from fitbook.words import count, listing, percent, quoted, significant

# These qualify the verdict, so they stand beside it. The other notes describe the data.
CAUTIONS = (
    "ranks-better",
    "test-rows-disagree",
    "few-flagged",
    "imbalance",
    "suspicious-feature",
    "duplicate-rows",
    "subjects-on-both-sides",
    "subjects-repeat",
    "overfit",
    "few-test-rows",
    "not-converged",
    "class-not-tested",
    "no-threshold",
    "score-cut",
    "may-have-seen-test-rows",
    "spellings-kept",
    "na-level",
)


def data_notes(study: Study) -> Iterator[Note]:
    yield from _gaps(study)
    yield from _test_rows(study)
    yield from _imbalance(study)
    if len(study.data.train):
        yield from _suspicious_features(study)


def prediction_notes(study: Study) -> Iterator[Note]:
    yield from _unmoved_thresholds(study)
    yield from _overfit(study)
    yield from _made_elsewhere(study)


def _gaps(study: Study) -> Iterator[Note]:
    data = study.data
    for index, feature in enumerate(data.features):
        column = data.values[:, index]
        if not (gaps := int(np.isnan(column).sum())):
            continue
        value = feature.show(fill_value(feature.missing, bool(feature.levels), column[data.train]))
        rule = feature.missing
        if rule == "keep":
            rule = "most_common" if feature.levels else "median"
        how = {
            "median": "the training median",
            "mean": "the training mean",
            "most_common": "the commonest training value",
        }.get(str(rule), "as the spec sets")
        done = f"filled {count(gaps, 'missing value')} with {value}, {how}"
        if value == MISSING_LEVEL:
            done = f"made a level of its own for {count(gaps, 'missing value')}"
        elif feature.missing == "keep":
            unable = [
                study.label(name)
                for name, model in study.spec.models.items()
                if index in data.inputs[name] and not model.handles_missing
            ]
            done = f"kept {count(gaps, 'missing value')} for the models to handle"
            if unable:
                done += f"; {listing(unable)} cannot, and got {value}, {how}"
        done = f"{feature.label}: {done}."
        yield Note(
            "missing-values", done, done.replace(f" {value}, the training m", " the training m")
        )


def _test_rows(study: Study) -> Iterator[Note]:
    data = study.data
    if not len(data.test):
        return
    for index, feature in enumerate(data.features):
        if feature.levels:
            column = data.values[:, index]
            new = np.setdiff1d(column[data.test], column[data.train])
            if levels := [quoted(feature.show(code)) for code in new if not np.isnan(code)]:
                yield Note(
                    "unseen-level",
                    f"{feature.label}: the training rows have no {listing(levels, 'or')}, so "
                    f"{count(np.isin(column[data.test], new).sum(), 'test row')} counted as "
                    "missing there or, for models that need a value, as the commonest level.",
                )
    counts = np.bincount(data.truth[data.test], minlength=len(data.labels))
    if absent := [data.class_names[k] for k in np.flatnonzero(counts == 0)]:
        message = f"No test row is {listing(absent, 'or')}, so test scores say nothing about that."
        yield Note("class-not-tested", message)
    scarce = data.positive is not None and 0 < counts.min() < 10
    if study.spec.compared_on == "test" and (counts.sum() < 30 or scarce):
        few = f"of {data.class_names[counts.argmin()]}" if scarce else "in all"
        rows = count(counts.min() if scarce else counts.sum(), "test row")
        message = f"With {rows} {few}, only a large difference can show."
        if not study.spec.given_models and not data.time:
            message += ' Comparing on folds ([compare] on = "folds") uses more rows.'
        yield Note("few-test-rows", message)


def _imbalance(study: Study) -> Iterator[Note]:
    data = study.data
    rows, which = (data.train, "training rows") if len(data.train) else (data.test, "rows")
    counts = np.bincount(data.truth[rows])
    if study.spec.metric.name in ("accuracy", "error") and is_imbalanced(counts):
        names, shares = study.data.class_names, counts / counts.sum()
        yield Note(
            "imbalance",
            f"The classes are imbalanced: {percent(shares.max(), 0)} of the {which} are "
            f"{names[counts.argmax()]} and {percent(shares.min())} are {names[counts.argmin()]}. "
            "Accuracy rewards ignoring a rare class; balanced accuracy or costs would not.",
        )


def _suspicious_features(study: Study) -> Iterator[Note]:
    data, rows = study.data, training_sample(study.data)
    truth = data.truth[rows]
    by_chance = len(rows) - np.bincount(truth).max()
    for index in np.argsort(-strengths(study.data))[:5]:
        feature = data.features[index]
        mistakes = _mistakes_alone(data.values[rows, index], truth, bool(feature.levels))
        if len(rows) >= 30 and mistakes <= 0.03 * by_chance:
            yield Note(
                "suspicious-feature",
                f"{feature.label} alone classifies {percent(1 - mistakes / len(rows))} of the "
                "training rows correctly. Check that it is known before the outcome is.",
            )


def _mistakes_alone(column: Array, truth: Array, is_category: bool) -> float:
    """The mistakes of the best rule on one column: a class for each level, or for each range."""
    classes, gaps = truth.max() + 1, np.isnan(column)
    if is_category:
        split = best_split(np.where(gaps, -1, column), truth, classes, is_category)
        return split.mistakes if split and split.branches <= len(truth) / 5 else np.inf
    present = np.unique(truth[~gaps])
    order = sorted(present, key=lambda k: np.median(column[~gaps & (truth == k)]))
    mistakes = float(gaps.sum() - np.bincount(truth[gaps], minlength=classes).max())
    for pair in itertools.pairwise(order):
        rows = ~gaps & np.isin(truth, pair)
        split = best_split(column[rows], truth[rows], classes, is_category)
        mistakes += split.mistakes if split else np.inf
    return mistakes


def _unmoved_thresholds(study: Study) -> Iterator[Note]:
    for name, predictions in study.predictions.items():
        if study.spec.decision.threshold != 0.5 and not has_threshold(predictions.output):
            message = f"{study.label(name)} has no probabilities, so it ignores the threshold."
            yield Note("no-threshold", message)


def _made_elsewhere(study: Study) -> Iterator[Note]:
    spec = study.spec
    for name, model in spec.given_models.items():
        own, label = study.predictions[name], study.label(name)
        is_guessed = model.threshold is None and study.data.given[name].predicted is None
        if own.output == "margin" and own.threshold is not None and is_guessed:
            why = ", which flags about as many rows as are positive" if own.threshold else ""
            yield Note(
                "score-cut",
                f"{label} gives scores that are not probabilities, and they are cut at "
                f"{significant(own.threshold, 3)}{why}. Its threshold setting gives another cut.",
            )
    if spec.given_models and spec.fitted_models and not spec.split.is_picked:
        which = listing(map(study.label, spec.given_models))
        yield Note(
            "may-have-seen-test-rows",
            f"The test rows were drawn at random, so {which} "
            "may have learned from them, and would then look too good.",
        )


def _overfit(study: Study) -> Iterator[Note]:
    if study.shown_part == "train":
        return
    found = []
    for name in study.rivals:
        if "train" not in study.parts(name):
            continue
        held, seen = study.scored(name).right, study.scored(name, "train").right.mean()
        wide = 0.25 if study.spec.models[name].fits_training_rows else 0.1
        highest = score_interval("accuracy", study.scored(name), study.spec.seed)[1]
        if seen - held.mean() > wide and seen > highest:
            found.append(
                f"{study.label(name)} ({percent(seen, 0)} against {percent(held.mean(), 0)})"
            )
    if found:
        yield Note(
            "overfit",
            "Accuracy is far higher on training rows than on held-out rows, a sign of "
            f"memorising, for {listing(found)}.",
        )
