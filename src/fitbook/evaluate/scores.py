"""Each model's scores on the test rows, the training rows and the folds."""

import numpy as np

from fitbook.arrays import Array, known_mean
from fitbook.evaluate.study import Part, Study
from fitbook.scoring.intervals import score_interval, table_tests
from fitbook.scoring.metrics import applies, confusions, from_counts, score
from fitbook.spec.metrics import METRICS

Scores = dict[str, float | None]  # None does not apply to the model; NaN is undefined.


def part_scores(study: Study, name: str, part: Part) -> Scores:
    """Every metric. For folds, the mean over the folds."""
    scored = study.scored(name, part)
    if part == "folds":
        return {m: _fold_mean(study, name, m) if applies(m, scored) else None for m in METRICS}
    counts, seed, grouped = confusions(scored), study.spec.seed, scored.groups is not None
    found: Scores = {"rows": len(scored)}
    for metric in METRICS.values():
        if not applies(metric.name, scored):
            found[metric.name] = None
        elif metric.needs == "class":
            found[metric.name] = float(from_counts(metric.name, counts, scored, False)[0])
        else:
            found[metric.name] = score(metric.name, scored)
    right = int(np.trace(counts[0]))
    found["accuracy_low"], found["accuracy_high"] = score_interval("accuracy", scored, seed)
    found |= {"errors": len(scored) - right, **table_tests(counts[0], grouped=grouped)}
    if (yes := scored.positive) is not None:
        cells = counts[0].astype(int).tolist()
        found |= {
            "true_positives": cells[yes][yes],
            "false_positives": cells[1 - yes][yes],
            "false_negatives": cells[yes][1 - yes],
            "true_negatives": cells[1 - yes][1 - yes],
        }
        if part == "test":
            found["auc_low"], found["auc_high"] = score_interval("auc", scored, seed)
    return found


def common_metric(study: Study, models: list[str]) -> str:
    """The deciding metric, unless one of these models lacks it."""
    metric = study.spec.metric
    if all(metric.takes(study.predictions[name].output) for name in models):
        return metric.name
    return "accuracy"


def fold_scores(study: Study, name: str, metric: str) -> Array:
    """Lenient scores: leaving out the folds in which a model flags nothing would flatter it."""
    return np.array([score(metric, fold, lenient=True) for fold in study.predictions[name].folds])


def _fold_mean(study: Study, name: str, metric: str) -> float:
    if all(np.isnan(score(metric, fold)) for fold in study.predictions[name].folds):
        return np.nan
    return float(known_mean(fold_scores(study, name, metric)))
