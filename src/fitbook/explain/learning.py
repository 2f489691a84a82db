"""How a model's scores change with more rows, or with more steps of training."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.refits import Refit
from fitbook.models.base import two_sided
from fitbook.scoring.metrics import score
from fitbook.spec.models import RandomForest


def learning_curve(refits: list[Refit], metric: str) -> pd.DataFrame:
    """rows, training, validation: means over the folds, for each number of training rows."""
    scores = pd.DataFrame(
        {
            "rows": len(each.train),
            "training": score(metric, each.train, lenient=True),
            "validation": score(metric, each.held_out, lenient=True),
        }
        for each in refits
    )
    return scores.groupby("rows", as_index=False).mean()


def staged_scores(fitted: Fitted, values: Array) -> Iterator[Array]:
    """The uncalibrated scores of a perceptron or of boosting after each epoch or round."""
    fitted = fitted.uncalibrated
    matrix = fitted.matrix(values)
    if fitted.output == "probability":
        stages = fitted.estimator.staged_predict_proba(matrix)
    else:
        stages = map(two_sided, fitted.estimator.staged_decision_function(matrix))
    return map(fitted.decider.arranged, stages)


def errors_by_step(data: Dataset, fitted: Fitted) -> pd.DataFrame:
    """step, and the share of training rows and of any test rows that are wrong after it."""
    if isinstance(fitted.settings, RandomForest):
        return _errors_by_tree(data, fitted.uncalibrated)
    found, decider = {}, fitted.uncalibrated.decider
    for part, rows in (("training", fitted.train), ("test", data.test)):
        if len(rows):
            found[part] = [
                np.mean(decider.decide(scores) != data.truth[rows])
                for scores in staged_scores(fitted, data.values[rows])
            ]
    return pd.DataFrame({"step": np.arange(len(found["training"])) + 1} | found)


def _errors_by_tree(data: Dataset, fitted: Fitted) -> pd.DataFrame:
    """A training row is scored by the trees that did not draw it, once there is one."""
    forest, decider = fitted.estimator, fitted.decider
    parts = {"out_of_bag": (fitted.train, fitted.training_rows(data)[0])}
    if len(data.test):
        parts["test"] = data.test, fitted.matrix(data.values[data.test])
    found: dict[str, list[float]] = {}
    for part, (rows, matrix) in parts.items():
        matrix, found[part] = np.ascontiguousarray(matrix, np.float32), []
        total, trees = np.zeros((len(rows), len(fitted.order))), np.zeros(len(rows))
        for tree in range(forest.n_estimators):
            votes = forest.times_drawn(tree) == 0 if part == "out_of_bag" else trees >= 0
            total += forest.shares(tree, matrix) * votes[:, None]
            trees += votes
            scores = decider.arranged(total[trees > 0] / trees[trees > 0, None])
            wrong = decider.decide(scores) != data.truth[rows[trees > 0]]
            found[part].append(float(wrong.mean()) if len(wrong) else np.nan)
    return pd.DataFrame({"step": np.arange(forest.n_estimators) + 1} | found)
