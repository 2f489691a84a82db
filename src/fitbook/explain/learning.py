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
    """The uncalibrated scores of a perceptron or of AdaBoost after each epoch or round."""
    fitted = fitted.uncalibrated
    matrix = fitted.matrix(values)
    if fitted.output == "probability":
        stages = fitted.estimator.staged_predict_proba(matrix)
    else:
        stages = map(two_sided, fitted.estimator.staged_decision_function(matrix))
    return map(fitted.decider.arranged, stages)


def errors_by_step(data: Dataset, fitted: Fitted) -> pd.DataFrame:
    """step, and the share of training rows and of any test rows that are wrong after it."""
    found, decider = {}, fitted.uncalibrated.decider
    for part, rows in (("training", fitted.train), ("test", data.test)):
        if len(rows):
            found[part] = [
                np.mean(decider.decide(scores) != data.truth[rows])
                for scores in staged_scores(fitted, data.values[rows])
            ]
    return pd.DataFrame({"step": np.arange(len(found["training"])) + 1} | found)
