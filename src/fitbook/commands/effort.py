"""Which models will take minutes. The constants come from the fits timed in docs/speed.md."""

from collections.abc import Iterator

from fitbook.dataset.records import Dataset
from fitbook.progress import duration
from fitbook.spec import models as kinds
from fitbook.spec.rules import fits_of
from fitbook.spec.schema import Spec
from fitbook.words import count

SLOW_SECONDS = 120


def slow_fits(spec: Spec, data: Dataset) -> Iterator[str]:
    for name in spec.fitted_models:
        model, features = spec.models[name], [data.features[n] for n in data.inputs[name]]
        rows = min(model.sample or len(data.train), len(data.train))
        columns = sum(len(each.levels or "1") for each in features)
        fits = fits_of(spec, model, len(data.folds))
        seconds = fits * _seconds(model, rows, columns, len(data.labels))
        if seconds > SLOW_SECONDS:
            yield (
                f"Warning: {name} may take {duration(seconds)} on one core, for "
                f"{count(fits, 'fit')} of up to {rows:,} rows. A sample or fewer folds would help."
            )


def _seconds(model: kinds.Model, rows: int, columns: int, classes: int) -> float:
    """Of one fit and its predictions, to within a factor of a few."""
    cells = rows * columns
    match model:
        case kinds.SupportVectors():
            return 8e-10 * rows**2 * (columns + 10)
        case kinds.Neighbours():
            return 3e-11 * rows**2 * (columns + 10)
        case kinds.RandomForest():
            return float(2e-7 * model.trees * rows**1.1 * columns**0.5)
        case kinds.AdaBoost():
            return 1e-7 * model.rounds * cells
        case kinds.GradientBoosting():
            return 1e-8 * model.rounds * cells * (1 if classes == 2 else classes)
        case kinds.AnyTree():
            return 2e-6 * cells
        case kinds.Logistic():
            return 3e-7 * cells + 5e-10 * rows * (columns * (classes - 1)) ** 2
        case kinds.Perceptron():
            return 3e-9 * model.epochs * cells
    return 2e-7 * cells
