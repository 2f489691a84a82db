"""Cautions about the choice itself, from evidence that the deciding score leaves out."""

from collections.abc import Iterator

from fitbook.errors import Note
from fitbook.evaluate.comparison import compare_models
from fitbook.evaluate.study import Study
from fitbook.evaluate.verdict import Verdict
from fitbook.scoring.metrics import confusions, score
from fitbook.spec.metrics import METRICS
from fitbook.spec.models import has_threshold
from fitbook.words import decimals, listing, quoted, significant

FEW_FOUND = 0.1  # Of the positive rows.


def doubts(study: Study, verdict: Verdict | None) -> Iterator[Note]:
    if verdict is None:
        return
    chosen = verdict.recommended or study.baseline
    yield from _ranks_better(study, chosen)
    if study.spec.compared_on == "folds" and len(study.data.test) and verdict.recommended:
        yield from _test_rows_disagree(study, chosen)
    if verdict.recommended:
        yield from _few_flagged(study, chosen)


def _few_flagged(study: Study, chosen: str) -> Iterator[Note]:
    """Good probabilities of a rare class may all lie below the threshold."""
    positive, decision, own = study.data.positive, study.spec.decision, study.predictions[chosen]
    if positive is None or own.threshold is None or own.output == "label":
        return
    if decision.capacity and not decision.costs:  # The top rows are acted on, whatever they score.
        return
    counts = confusions(study.scored(chosen))[0, positive].astype(int)
    if not counts.sum() or counts[positive] > FEW_FOUND * counts.sum():
        return
    if chosen in study.spec.given_models:
        advice = (
            "To find more, give it a lower threshold, or set costs or capacity under [decision]."
        )
    elif not has_threshold(own.output):
        advice = "To find more, set capacity under [decision], or calibrate = true and costs."
    elif decision.costs:
        advice = "If that is too few, check the costs under [decision], or set a lower threshold."
    elif decision.threshold == "tuned":
        advice = "To find more, set costs or capacity under [decision]."
    else:
        advice = 'To find more, set costs, capacity or threshold = "tuned" under [decision].'
    yield Note(
        "few-flagged",
        f"At its threshold of {significant(own.threshold, 3)}, {study.label(chosen)} finds "
        f"{counts[positive]:,} of the {counts.sum():,} held-out rows that are "
        f"{quoted(study.data.class_names[positive])}. {advice}",
    )


def _ranks_better(study: Study, chosen: str) -> Iterator[Note]:
    """A model can order the rows well, and still lose on its probabilities or its threshold."""
    metric, on = study.spec.metric, study.spec.compared_on
    if metric.needs == "ranking" or on is None or study.predictions[chosen].output == "label":
        return
    if on == "test" and not _has_higher_auc(study, chosen):
        return
    table = compare_models(study, METRICS["auc"], on, against=chosen)
    better = table.having("better", chosen) if chosen in table.scores else []
    if not better:
        return
    name, than = better[0], "chance" if chosen == study.baseline else study.label(chosen)
    if name in study.spec.given_models:
        advice = "Its makers could recalibrate it, or choose another threshold."
    elif metric.needs == "class" and study.data.task == "binary":
        advice = 'With [decision] threshold = "tuned", the verdict may change.'
    elif study.spec.models[name].calibrate:
        advice = 'If only the order matters, set [compare] metric = "auc".'
    else:
        advice = "With calibrate = true for it, the verdict may change."
    yield Note(
        "ranks-better",
        f"{study.label(name)} ranks the rows clearly better than {than} (AUC "
        f"{decimals(table.scores[name])} against {decimals(table.scores[chosen])}), which the "
        f"{metric.phrase} does not reward. {advice}",
    )


def _has_higher_auc(study: Study, chosen: str) -> bool:
    """Whether any test is needed. On many rows it takes long."""
    aucs = {name: score("auc", study.scored(name, "test")) for name in study.predictions}
    return any(auc > aucs[chosen] for auc in aucs.values())


def _test_rows_disagree(study: Study, chosen: str) -> Iterator[Note]:
    metric = study.spec.metric
    table = compare_models(study, metric, "test", against=chosen)
    if chosen in table.scores and (better := table.having("better", chosen)):
        yield Note(
            "test-rows-disagree",
            f"On the test rows, the {metric.phrase} of {listing(map(study.label, better))} is "
            f"clearly better than that of {study.label(chosen)}. The folds rest on more rows, but "
            "the test rows judge the very fit that would be used.",
        )
