"""The threshold that a model of two classes gets when none is tuned."""

from fitbook.arrays import Array
from fitbook.fitting.job import Job
from fitbook.spec.models import Baseline, Output, has_threshold


def fixed_threshold(job: Job, output: Output, class_weight: Array | None = None) -> float:
    """`class_weight` has the weights of the negative and the positive class in the fit."""
    wanted = job.spec.decision.threshold
    if not has_threshold(output):
        return 0.0
    if isinstance(job.model, Baseline):
        return _baseline_threshold(job)
    if wanted != "from_costs" or not job.costs:
        return 0.5 if isinstance(wanted, str) else wanted
    false_positive, false_negative = job.costs.regrets
    if class_weight is not None:
        # Class weights have already multiplied the odds by their ratio (Elkan, 2001).
        false_positive *= class_weight[1]
        false_negative *= class_weight[0]
    return float(false_positive / (false_positive + false_negative))


def _baseline_threshold(job: Job) -> float:
    """The baseline gives the answer that is hardest to beat on the deciding metric."""
    metric = job.spec.metric.name
    if metric in ("precision", "recall", "f1"):
        return 0.0
    if metric in ("specificity", "npv"):
        return 1.0
    if job.costs and metric not in ("accuracy", "error"):
        return job.costs.regrets[0] / sum(job.costs.regrets)
    return 0.5
