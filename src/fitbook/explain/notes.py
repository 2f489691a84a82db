"""What a reader should know about how a model's fit went."""

from collections.abc import Iterator

import numpy as np

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.errors import Note
from fitbook.explain.names import input_names, level_names, weight_names
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.run import Run
from fitbook.fitting.study import FittedStudy
from fitbook.spec.models import AdaBoost
from fitbook.words import count, listing

SHRUNK = "its probabilities shrink toward even odds, so its log loss and Brier score understate it."
CALIBRATED = (
    "its probabilities are recalibrated within the training rows. Any coefficients, tree or "
    "training curve describe the fit before that step."
)


def fit_notes(study: FittedStudy) -> Iterator[Note]:
    for name, run in study.runs.items():
        label = study.label(name)
        for note in estimator_notes(study.data, run.final):
            yield Note(note.code, f"{label}: {note.message}")
        if run.filled_rows:
            yield Note("complete-rows", f"{label}: {gap_sentence(study.data, run)}")
        if run.final.calibrated_in_sample:
            message = (
                f"{label} has too few rows, groups or times to cross-validate, so it is calibrated "
                "on the rows that it learned from. Its probabilities may be too extreme."
            )
            yield Note("calibrated-in-sample", message)
        elif run.folds_calibrated_in_sample:
            message = (
                f"In {count(run.folds_calibrated_in_sample, 'fold')} with too few rows, groups or "
                f"times to cross-validate, {label} is calibrated on the rows that it learned from, "
                "and may score too low."
            )
            yield Note("calibrated-in-sample", message)
        if not run.final.converged:
            yield Note("not-converged", f"{label} did not converge, and may score too low.")
        elif not run.folds_converged:
            message = f"{label} did not converge in some folds, and may score too low."
            yield Note("not-converged", message)


def estimator_notes(data: Dataset, fitted: Fitted) -> Iterator[Note]:
    """Each message reads on from the model's name."""
    estimator = fitted.estimator
    if fitted.settings.calibrate:
        yield Note("calibrated", CALIBRATED)
    elif isinstance(fitted.settings, AdaBoost):
        yield Note("shrunk-probabilities", SHRUNK)
    if hasattr(estimator, "rank_") and estimator.rank_ < len(estimator.weights_):
        names = weight_names(data, fitted)
        aliased = [names[row][1] for row in np.flatnonzero(np.isnan(estimator.weights_[:, 0]))]
        yield Note(
            "aliased",
            f"no coefficient is estimated for {listing(aliased)}, which the earlier columns "
            "already determine (aliased, shown as NA in R).",
        )
    if np.any(getattr(estimator, "separated_", False)):
        lack = (
            "no coefficient has a" if np.all(estimator.separated_) else "some coefficients have no"
        )
        yield Note(
            "separation",
            f"in the training rows, a class is separated, wholly or in part, by "
            f"{_separators(data, fitted)}. The predictions stand, but {lack} finite estimate.",
        )
    if np.any(getattr(estimator, "singular_", False)):
        flat = [data.class_names[k] for k in fitted.order[list(estimator.singular_)]]
        yield Note(
            "singular-covariance",
            f"some column, or mix of columns, is constant within {listing(flat)}. "
            "It gets a tiny variance, which makes some probabilities extreme.",
        )


def gap_sentence(data: Dataset, run: Run) -> str:
    """What the gaps did to a regression's tests, or nothing if it has no gaps."""
    with_gaps, said = count(run.filled_rows, "training row"), []
    if run.complete:
        said.append(
            f"The tables and tests leave out {with_gaps} with gaps, as R's do. The predictions "
            "come from all the rows, with the gaps filled."
        )
    elif run.filled_rows:
        said.append(
            f"The tests are withheld: {with_gaps} had gaps filled, which would make them wrong, "
            "and too few rows are complete."
        )
    chosen = [
        data.features[index].label
        for index in run.final.features
        if data.features[index].fill_is_chosen
        and np.isnan(data.values[:, index][run.final.train]).any()
    ]
    if chosen:
        said.append(
            f"The filling of gaps in {listing(chosen)} matters: the tests treat filled values "
            "as measured, so a term that has no effect can look significant."
        )
    return " ".join(said)


def _separators(data: Dataset, fitted: Fitted) -> str:
    """The levels and numbers that separate the classes alone, or else all that have a part."""
    runaway = np.flatnonzero(fitted.estimator.separated_[1:].any(axis=1))
    products = [fitted.encoder.columns_[index] for index in runaway]
    columns = dict.fromkeys(factor.column for product in products for factor in product)
    filled = fitted.pipeline[:-2].transform(data.values[fitted.train][:, fitted.features])
    truth, labels, alone = data.truth[fitted.train], [], []
    for column in columns:
        label = input_names(data, fitted.inputs[column])[1]
        labels.append(label)
        if levels := level_names(data, fitted.inputs[column]):
            pure = [
                f"{label} = {levels[code]}"
                for code in fitted.encoder.levels_[column]
                if len(np.unique(truth[filled[:, column] == code])) < len(fitted.order)
            ]
            alone += [label] if len(pure) == len(fitted.encoder.levels_[column]) else pure
        elif _are_apart([filled[truth == k, column] for k in fitted.order]):
            alone.append(label)
    return listing(alone) or f"the combination of {listing(labels)}"


def _are_apart(by_class: list[Array]) -> bool:
    return bool(min(map(np.max, by_class)) <= max(map(np.min, by_class)))
