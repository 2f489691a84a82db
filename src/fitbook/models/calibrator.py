"""Platt's (1999) map from a classifier's scores to probabilities, for any number of classes.

The probabilities are the softmax of slope × score + the class's intercept. With two classes that
is a logistic regression on the margin or the log odds. With more it is bias-corrected temperature
scaling (Alexandari and others, 2020).

scikit-learn's CalibratedClassifierCV is not used: its slope can turn a ranking round, and it needs
each row held out once, which folds that run forward in time do not give.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from fitbook.arrays import Array, softmax
from fitbook.spec.models import Output

LEAST_SLOPE = 1e-4  # On standardised scores. Any slope above zero keeps the ranking.
CLEAR_GAIN = 2  # In log likelihood, as for one parameter at the 5% level.


@dataclass(frozen=True, eq=False)
class Calibrator:
    slope: float
    intercepts: Array
    padding: float | None  # Added to probabilities before their log is taken. None for margins.
    is_squashed: bool  # Whether the logits go through asinh.

    def probabilities(self, scores: Array) -> Array:
        return softmax(
            self.slope * _logits(scores, self.padding, self.is_squashed) + self.intercepts
        )


def fit_calibrator(scores: Array, truth: Array, output: Output) -> Calibrator:
    """`scores` has a column for each class, and `truth` each row's column. Rows weigh the same."""
    if output != "probability":
        return _fit(scores, truth, None, is_squashed=False)[0]
    # Unlike a clip, padding gives 0 a finite log without tying it with other small values.
    padding = max(float(scores[scores > 0].min()) / 2, 1e-300)
    plain, plain_loss = _fit(scores, truth, padding, is_squashed=False)
    # Naive Bayes can give a few rows log odds in the hundreds, which would set the slope for all.
    squashed, squashed_loss = _fit(scores, truth, padding, is_squashed=True)
    return squashed if plain_loss - squashed_loss > CLEAR_GAIN else plain


def _fit(
    scores: Array, truth: Array, padding: float | None, *, is_squashed: bool
) -> tuple[Calibrator, float]:
    """The likeliest calibrator, and minus its log likelihood."""
    logits = _logits(scores, padding, is_squashed)
    centres = logits.mean(axis=0)
    spread = float((logits - centres).std())
    spread = spread if spread > 1e-12 else 1.0
    standard, targets = (logits - centres) / spread, _targets(truth, scores.shape[1])

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        logs = log_softmax(weights[0] * standard + weights[1:], axis=1)
        residuals = (np.exp(logs) - targets) / len(truth)
        gradient = np.append(np.vdot(residuals, standard), residuals.sum(axis=0))
        return -float(np.vdot(targets, logs)) / len(truth), gradient

    best = minimize(
        loss_and_gradient,
        np.append(LEAST_SLOPE, np.log(targets.mean(axis=0))),
        jac=True,
        method="L-BFGS-B",
        bounds=[(LEAST_SLOPE, None)] + [(None, None)] * len(centres),
        options={"ftol": 1e-14, "gtol": 1e-9},
    )
    slope = float(best.x[0] / spread)
    intercepts = best.x[1:] - slope * centres
    return Calibrator(slope, intercepts, padding, is_squashed), float(best.fun) * len(truth)


def _logits(scores: Array, padding: float | None, is_squashed: bool) -> Array:
    logits = scores if padding is None else np.log(scores + padding)
    logits = logits - logits.mean(axis=1, keepdims=True)
    return np.asarray(np.arcsinh(logits) if is_squashed else logits)


def _targets(truth: Array, classes: int) -> Array:
    """Platt's: a class of n rows is (n + 1) / (n + 2) sure. Separation then has a finite fit."""
    doubt = 1 / (np.bincount(truth)[truth, None] + 2)
    return np.where(truth[:, None] == np.arange(classes), 1 - doubt, doubt / (classes - 1))
