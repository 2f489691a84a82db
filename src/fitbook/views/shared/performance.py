"""How the recommended model did, in amounts and counts that need no statistics to repeat."""

from collections.abc import Iterator

import numpy as np

from fitbook.arrays import is_imbalanced
from fitbook.document import Highlight
from fitbook.evaluate.gains import TopRows, at_capacity
from fitbook.evaluate.verdict import Verdict
from fitbook.evaluate.worth import total_costs
from fitbook.findings import Findings
from fitbook.scoring.metrics import confusions
from fitbook.views.shared.phrases import (
    amount,
    amount_span,
    class_phrase,
    folds_phrase,
    positive_name,
    rows_found,
    rows_phrase,
    share_span,
)
from fitbook.words import NOT_APPLICABLE, count, fixed, percent


def highlights(study: Findings, name: str) -> tuple[list[Highlight], str]:
    """Three figures for the first screen, and the rows that they come from."""
    data, scores = study.data, study.scores[name][study.shown_part]
    sizes = np.bincount(data.truth)

    def share(metric: str, what: str) -> Highlight:
        ends = share_span(scores[f"{metric}_low"] or 0, scores[f"{metric}_high"] or 0)
        value = percent(scores[metric], 0)
        return Highlight(
            value, what if ends == NOT_APPLICABLE else f"{what} ({ends.replace(' ', chr(0xA0))})"
        )

    if data.positive is None:
        shares = {"accuracy": "right", "balanced_accuracy": "of each class found, on average"}
    else:
        positive = positive_name(study)
        shares = {"recall": f"of {positive} found", "precision": f"of those flagged are {positive}"}
        if not study.spec.decision.costs and not is_imbalanced(sizes):
            shares = {"accuracy": "right"} | shares
        elif not study.spec.decision.costs:
            shares["specificity"] = "of the others cleared"
    found = [share(key, what) for key, what in shares.items() if np.isfinite(scores[key] or 0)]
    if study.spec.decision.costs:
        totals = total_costs(study, [name])
        saving = amount(totals.models[name].saving)
        found.insert(0, Highlight(saving, f"saved over acting on {totals.cheaper_policy}"))
    if study.shown_part == "folds":
        return found, f"On {folds_phrase(study)}"
    if study.spec.compared_on == "folds":
        return (
            found,
            f"Checked on {count(len(data.test), 'test row')} that had no part in the choice",
        )
    chose = ", which also chose it" if len(study.rivals) > 1 else ""
    return found, f"On {rows_phrase(study)}{chose}"


def performance(study: Findings, verdict: Verdict) -> Iterator[str]:
    if verdict.recommended is None:
        return
    name, decision, positive = verdict.choice, study.spec.decision, study.data.positive
    sizes, top = np.bincount(study.data.truth), at_capacity(study, name)
    has_positives = (study.scored(name).truth == positive).any()
    if study.shown_part == "folds":
        where = f"On {rows_phrase(study)}"
    elif study.spec.compared_on == "folds":
        where = f"On {rows_phrase(study)}, which had no part in the choice"
    elif decision.costs or decision.capacity:
        where = f"On {rows_phrase(study)}"
    else:
        where = "On those rows"

    if decision.costs:
        yield from _total_cost(study, name, where)
        if has_positives:
            yield _positives_found(study, name)
        if top:
            yield _yield_at_capacity(study, top, "With limited capacity")
    elif top:
        yield _yield_at_capacity(study, top, where)
    elif is_imbalanced(sizes) and has_positives:
        yield _recall(study, name, where)
    elif is_imbalanced(sizes) and positive is None:
        yield _mean_recall(study, name, where)
    else:
        yield _accuracy(study, name, where)
        if has_positives and study.shown_part == "test":
            yield _positives_found(study, name)
    if study.spec.compared_on == "test" and len(verdict.bounds) > 1:
        yield "As the same rows chose it, these figures may be a little hopeful."


def _total_cost(study: Findings, name: str, where: str) -> Iterator[str]:
    totals = total_costs(study, [name])
    own, (nobody, everybody) = totals.models[name], totals.policies.values()
    acting = f"{where}, acting on the {count(own.flagged, 'row')} that it flags"
    if own.cost >= 0:
        yield (
            f"{acting} costs {amount(own.cost)} in all{_interval(own.cost_low, own.cost_high)}, "
            f"against {amount(nobody.cost)} for acting on nobody and {amount(everybody.cost)} for "
            "acting on everybody."
        )
    else:
        yield (
            f"{acting} gains {amount(-own.cost)} in all{_interval(-own.cost_high, -own.cost_low)}, "
            f"against gains of {amount(-nobody.cost)} for acting on nobody and "
            f"{amount(-everybody.cost)} for acting on everybody."
        )
    policy = f"acting on {totals.cheaper_policy}"
    if own.saving >= 0:
        interval = _interval(own.saving_low, own.saving_high)
        yield f"It saves {amount(own.saving)} over {policy}{interval}."
    else:
        interval = _interval(-own.saving_high, -own.saving_low)
        yield f"It costs {amount(-own.saving)} more than {policy}{interval}."


def _interval(low: float, high: float) -> str:
    return "" if np.isnan(low) else f" (95% interval {amount_span(low, high)})"


def _yield_at_capacity(study: Findings, top: TopRows, where: str) -> str:
    size, positive = len(study.scored(study.baseline)), positive_name(study)
    if top.rows == size:
        return (
            f"The capacity of {study.spec.decision.capacity:,} covers all {size:,} held-out rows, "
            "so it leaves a model nothing to choose."
        )
    return (
        f"{where}, acting on its top {count(top.rows, 'row')} finds {rows_found(top.found)} of "
        f"the {top.positives:,} {positive} rows, where picking at random would find "
        f"{fixed(top.rows * top.positives / size, 1)}; {percent(top.precision, 0)} of those "
        f"acted on are {positive} (95% interval "
        f"{share_span(top.precision_low, top.precision_high)})."
    )


def _positive_counts(study: Findings, name: str) -> tuple[int, int, int]:
    """The positive rows found, all the positive rows, and the false alarms."""
    counts, yes = confusions(study.scored(name))[0].astype(int), study.data.positive
    assert yes is not None
    return counts[yes, yes], counts[yes].sum(), counts[1 - yes, yes]


def _positives_found(study: Findings, name: str) -> str:
    found, positives, false_alarms = _positive_counts(study, name)
    return (
        f"It finds {found:,} of the {positives:,} {positive_name(study)} rows, and raises "
        f"{count(false_alarms, 'false alarm')}."
    )


def _recall(study: Findings, name: str, where: str) -> str:
    found, positives, false_alarms = _positive_counts(study, name)
    scores = study.scores[name][study.shown_part]
    return (
        f"{where}, {study.label(name)} finds {found:,} of the {positives:,} "
        f"{positive_name(study)} rows ({percent(found / positives, 0)}; 95% interval "
        f"{percent(scores['recall_low'], 0)} to "
        f"{percent(scores['recall_high'], 0)}), and raises {count(false_alarms, 'false alarm')} "
        f"among the other {len(study.scored(name)) - positives:,}."
    )


def _mean_recall(study: Findings, name: str, where: str) -> str:
    scores = study.scores[name][study.shown_part]
    classes = len(np.unique(study.scored(name).truth))
    return (
        f"{_or_folds(study, where)}, {study.label(name)} finds "
        f"{percent(scores['balanced_accuracy'], 0)} of a class's rows, on average over the "
        "classes (95% interval "
        f"{percent(scores['balanced_accuracy_low'], 0)} to "
        f"{percent(scores['balanced_accuracy_high'], 0)}); always giving one answer would find "
        f"{percent(1 / classes, 0)}."
    )


def _accuracy(study: Findings, name: str, where: str) -> str:
    truth, scores = study.scored(name).truth, study.scores[name][study.shown_part]
    commonest = np.bincount(truth).argmax()
    return (
        f"{_or_folds(study, where)}, {study.label(name)} is right "
        f"{percent(scores['accuracy'], 0)} of the time (95% interval "
        f"{percent(scores['accuracy_low'], 0)} to {percent(scores['accuracy_high'], 0)}); "
        f"always saying {class_phrase(study, int(commonest))} would be right "
        f"{percent(np.mean(truth == commonest), 0)} of the time."
    )


def _or_folds(study: Findings, where: str) -> str:
    """For a score that is the mean over every fold, and not a count of one repeat's rows."""
    return "Across the folds" if study.shown_part == "folds" else where
