"""Each model's scores on the test rows, the training rows and the folds."""

from collections.abc import Sequence

import numpy as np

from fitbook.arrays import Array, known_mean
from fitbook.evaluate.study import Part, Study, remembered
from fitbook.scoring.calibration import MEASURES, calibration
from fitbook.scoring.intervals import score_interval, table_tests
from fitbook.scoring.metrics import applies, confusions, from_counts, score
from fitbook.scoring.paired import corrected_t
from fitbook.scoring.scored import Scored, pooled
from fitbook.spec.metrics import METRICS

HEADLINE = (
    "accuracy", "balanced_accuracy", "precision", "recall", "specificity", "npv", "f1", "auc",
    "log_loss", "brier",
)  # fmt: skip
CALIBRATION = tuple(f"{measure}{end}" for measure in MEASURES for end in ("", "_low", "_high"))
BLOCKS, SMALL_FOLD = 5, 10

Scores = dict[str, float | None]  # None does not apply to the model; NaN is undefined.


def part_scores(study: Study, name: str, part: Part) -> Scores:
    """Every metric, and intervals for the headline ones. For folds, the mean over the folds.

    The folds' calibration is that of the first repeat's rows together: one fold has too few.
    """
    scored = study.scored(name, part)
    found = _fold_means(study, name, scored) if part == "folds" else _row_scores(scored)
    with_intervals = HEADLINE if part != "train" else ("accuracy",)
    for metric in dict.fromkeys([*with_intervals, study.spec.metric.name]):
        if metric in found and (part != "train" or metric == "accuracy"):
            ends: tuple[float | None, float | None] = None, None
            if found[metric] is not None:
                ends = _interval(study, name, part, metric, scored)
            found[f"{metric}_low"], found[f"{metric}_high"] = ends
    if study.data.task == "binary":
        found |= _calibration(scored)
    return found


def _calibration(scored: Scored) -> Scores:
    if not scored.are_probabilities:
        return dict.fromkeys(CALIBRATION)
    numbers = [number for estimate in calibration(scored).values() for number in estimate]
    return dict(zip(CALIBRATION, numbers, strict=True))


def _row_scores(scored: Scored) -> Scores:
    counts = confusions(scored)
    found: Scores = {"rows": len(scored)}
    for metric in METRICS.values():
        if not applies(metric.name, scored):
            found[metric.name] = None
        elif metric.needs == "class" and not metric.is_row_mean:
            found[metric.name] = float(from_counts(metric.name, counts, scored, False)[0])
        else:
            found[metric.name] = score(metric.name, scored)
    found["errors"] = len(scored) - int(np.trace(counts[0]))
    found |= table_tests(counts[0], grouped=scored.groups is not None)
    if (yes := scored.positive) is not None:
        cells = counts[0].astype(int).tolist()
        found |= {
            "true_positives": cells[yes][yes],
            "false_positives": cells[1 - yes][yes],
            "false_negatives": cells[yes][1 - yes],
            "true_negatives": cells[1 - yes][1 - yes],
        }
    return found


def _fold_means(study: Study, name: str, scored: Scored) -> Scores:
    found: Scores = dict.fromkeys(METRICS)
    for metric in METRICS:
        if applies(metric, scored):
            folds = scoring_folds(study, name, metric)[0]
            is_undefined = all(np.isnan(score(metric, fold)) for fold in folds)
            found[metric] = (
                np.nan if is_undefined else float(known_mean(fold_scores(study, name, metric)))
            )
    return found


def _interval(
    study: Study, name: str, part: Part, metric: str, scored: Scored
) -> tuple[float, float]:
    low, high = score_interval(metric, scored, study.spec.seed)
    if part != "folds":
        return low, high
    # Folds show how refitting moves a score, but can agree by luck. The rows' interval cannot.
    by_folds = corrected_t(fold_scores(study, name, metric), scoring_folds(study, name, metric)[1])
    ends = [low, high, by_folds.low, by_folds.difference, by_folds.high]
    if np.isnan(low):
        return np.nan, np.nan
    least, most = METRICS[metric].limits
    return max(float(np.nanmin(ends)), least), min(float(np.nanmax(ends)), most)


def common_metric(study: Study, models: list[str]) -> str:
    """The deciding metric, unless one of these models lacks it."""
    metric = study.spec.metric
    if all(metric.takes(study.predictions[name].output) for name in models):
        return metric.name
    return "accuracy"


@remembered
def fold_scores(study: Study, name: str, metric: str) -> Array:
    """Lenient scores: leaving out the folds in which a model flags nothing would flatter it."""
    folds = scoring_folds(study, name, metric)[0]
    return np.array([score(metric, fold, lenient=True) for fold in folds])


@remembered
def scoring_folds(study: Study, name: str, metric: str) -> tuple[Sequence[Scored], float]:
    """The folds, and their held-out rows for each training row.

    An AUC or a recall means little on a few rows, so many small folds are pooled into blocks.
    """
    folds, size = study.predictions[name].folds, study.folds_per_repeat
    if not folds:
        return folds, np.nan
    if METRICS[metric].is_row_mean or size <= 2 * BLOCKS or min(map(len, folds)) >= SMALL_FOLD:
        return folds, study.held_out_ratio
    blocks = []
    for start in range(0, len(folds), size):
        by_class = sorted(folds[start : start + size], key=lambda fold: fold.truth.mean())
        blocks += [pooled(by_class[first::BLOCKS]) for first in range(BLOCKS)]
    return blocks, 1 / (BLOCKS - 1)
