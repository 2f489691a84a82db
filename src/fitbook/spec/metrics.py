"""The metrics that can decide a comparison. `scoring.metrics` computes them by these names."""

import math
from dataclasses import dataclass
from typing import Literal

from fitbook.spec.models import Output


@dataclass(frozen=True)
class Metric:
    name: str
    phrase: str
    about: str
    needs: Literal["class", "ranking", "probability"] = "class"
    better: Literal["higher", "lower"] = "higher"
    averaged: bool = False  # With more than two classes, it is the mean over the classes.

    @property
    def is_row_mean(self) -> bool:
        """Whether it is the mean of a value that each row has."""
        return self.needs == "probability" or self.name in ("accuracy", "error", "cost")

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the most that it can be."""
        if self.name == "cost":
            return -math.inf, math.inf
        if self.needs == "probability":
            return 0, math.inf
        return -1 if self.name in ("kappa", "mcc") else 0, 1

    @property
    def label(self) -> str:
        return self.phrase[0].upper() + self.phrase[1:]

    def takes(self, output: Output) -> bool:
        """Whether a model with this kind of output has the metric."""
        if self.needs == "probability":
            return output == "probability"
        return self.needs == "class" or output != "label"

    @property
    def sign(self) -> int:
        """Multiplies a score so that more is better."""
        return 1 if self.better == "higher" else -1


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", "The share of rows classified correctly."),
        Metric("error", "error rate", "The share of rows classified wrongly.", better="lower"),
        Metric("balanced_accuracy", "balanced accuracy", "The mean of the classes' recalls."),
        Metric("kappa", "kappa", "Cohen's kappa: accuracy beyond what chance would give."),
        Metric("mcc", "MCC", "Matthews' correlation between truth and prediction."),
        Metric("precision", "precision", "The share of flagged rows that are positive.",
               averaged=True),
        Metric("recall", "recall", "The share of positive rows that are found.", averaged=True),
        Metric("specificity", "specificity", "The share of negative rows that are not flagged.",
               averaged=True),
        Metric("npv", "NPV", "The share of unflagged rows that are negative.", averaged=True),
        Metric("f1", "F1", "The harmonic mean of precision and recall.", averaged=True),
        Metric("auc", "AUC", "The chance that a positive row outranks a negative one.",
               needs="ranking", averaged=True),
        Metric("average_precision", "average precision",
               "Precision averaged over the positive rows, in rank order.",
               needs="ranking", averaged=True),
        Metric("log_loss", "log loss", "Minus the mean log of the true class's probability.",
               needs="probability", better="lower"),
        Metric("brier", "Brier score", "The mean squared error of the probabilities.",
               needs="probability", better="lower"),
        Metric("cost", "cost per row", "The mean cost of the outcomes, from `[decision] costs`.",
               better="lower"),
    )
}  # fmt: skip
