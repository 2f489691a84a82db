"""The verdict's own sentences: what to use, why, and how it did."""

from collections.abc import Iterator

import numpy as np

from fitbook.document import Text
from fitbook.evaluate.gains import TopRows, at_capacity
from fitbook.evaluate.verdict import SignOff, Verdict
from fitbook.evaluate.worth import total_costs
from fitbook.findings import Findings
from fitbook.fitting.defaults import IMBALANCE
from fitbook.scoring.metrics import confusions
from fitbook.views.common import (
    class_phrase,
    interval_name,
    positive_name,
    rows_phrase,
    sentences,
    verdict_rows,
)
from fitbook.views.worth import amount, amount_span, rows_found, share_span
from fitbook.words import count, decimals, exact_span, fixed, listing, percent, significant

SIGN_OFF_HEADLINES = {
    "better": "Better: {a} beats {b}.",
    "no_worse": "No worse: {a} is at most {behind} behind {b} in {metric}.",
    "worse": "Worse: {b} beats {a}.",
    "undecided": "Undecided: {a} is not shown to be as good as {b}.",
}
SIGN_OFF_WORDS = {
    "better": "better", "no_worse": "no worse", "worse": "worse", "undecided": "undecided"
}  # fmt: skip


def recommendation(study: Findings, verdict: Verdict) -> Text:
    body = sentences(_evidence(study, verdict), _performance(study, verdict))
    return Text(body, "verdict", _headline(study, verdict))


def sign_off(study: Findings, verdict: Verdict, found: SignOff) -> Text:
    table, (a, b) = study.standings, (found.challenger, found.reference)
    behind = significant(max(-table.lead(a, b)[1], 0), 2)
    headline = SIGN_OFF_HEADLINES[found.outcome].format(
        a=study.label(a), b=study.label(b), behind=behind, metric=table.metric.phrase
    )
    said = [
        f"On {verdict_rows(study)}, the {table.metric.phrase} of {study.label(a)} is "
        f"{decimals(table.scores[a])}, against {decimals(table.scores[b])} for the reference.",
        f"It {_gap(study, a, b)}.",
        f"A difference under {significant(verdict.margin, 2)} is taken not to matter.",
    ]
    others = [
        f"{study.label(name)} is {SIGN_OFF_WORDS[outcome]}"
        for name, outcome in found.outcomes.items()
        if name != a
    ]
    if others:
        said.append(f"Against the same reference, {listing(others)}.")
    return Text(sentences(said), "verdict", headline)


def _headline(study: Findings, verdict: Verdict) -> str:
    name, metric = study.label(verdict.choice), study.spec.metric
    bound = significant(verdict.bounds[verdict.choice], 2)
    behind = f"at most {bound} behind in {metric.phrase}"
    if verdict.standing == "none_useful":
        return "None is shown to be useful."
    if verdict.standing == "best":
        claim = "it is the best" if len(verdict.bounds) > 1 else "it beats the baseline"
        return f"Use {name}: {claim}."
    if verdict.standing == "close_enough":
        return f"Use {name}: nothing is better by more than {bound} in {metric.phrase}."
    if np.isinf(verdict.bounds[verdict.choice]):
        return f"Use {name}: the best bet, though there are too few rows to say by how much."
    if verdict.rows_needed is None:
        return f"Use {name}: the best bet, {behind}."
    rows = "test rows" if study.spec.compared_on == "test" else "rows"
    if study.spec.compared_on == "folds" and len(study.data.test):
        rows = "training rows"
    return (
        f"Use {name}: the best bet, {behind}; about {verdict.rows_needed:,} {rows} would settle it."
    )


def _evidence(study: Findings, verdict: Verdict) -> Iterator[str]:
    table, choice, baseline = study.standings, verdict.choice, study.baseline
    metric, rivals = table.metric, list(verdict.bounds)
    scores = (
        f"{decimals(table.scores[choice])}, against {decimals(table.scores[baseline])} for a "
        f"baseline that ignores the features{' (lower is better)' if metric.sign < 0 else ''}"
    )
    is_ranked = len(rivals) > 1 and choice == verdict.leader and verdict.recommended
    score = f"the best {metric.phrase}," if is_ranked else f"{metric.phrase}"
    yield f"On {verdict_rows(study)}, {study.label(choice)} has {score} {scores}."
    if verdict.recommended is None:
        yield f"It {_gap(study, choice, baseline, 'the baseline')}."
        if len(rivals) > 1:
            yield "No other model scores better."
        return
    if choice != verdict.leader:
        yield (
            f"It {_gap(study, choice, verdict.leader)}, which is within the margin of "
            f"{significant(verdict.margin, 2)}, and it is simpler."
        )
    elif len(rivals) > 1:
        yield f"It {_gap(study, choice, rivals[1])}."
    if beaten := [name for name in table.having("worse", choice) if name in rivals]:
        yield f"It clearly beats {listing(map(study.label, beaten))}."
    for name in verdict.ruled_out:
        if name not in (*beaten, choice):
            winner = study.label(table.having("better", name)[0])
            yield f"{study.label(name)} is ruled out, as {winner} clearly beats it."
    if remaining := [name for name in rivals if name not in (*verdict.ruled_out, choice)]:
        yield f"The best could still be {listing(map(study.label, remaining), 'or')}."


def _gap(study: Findings, a: str, b: str, other: str = "") -> str:
    """To follow the first model's name. The interval is of the gap that is named."""
    lead, low, high = study.standings.lead(a, b)
    other = other or study.label(b)
    if abs(lead) < 1e-12:
        verb = f"ties with {other}"
    elif lead > 0:
        verb = f"leads {other} by {decimals(lead)}"
    else:
        verb, low, high = f"trails {other} by {decimals(-lead)}", -high, -low
    if np.isnan(low):
        return f"{verb} (too few rows to test)"
    return f"{verb} ({interval_name(study)} {exact_span(low, high)})"


def _performance(study: Findings, verdict: Verdict) -> Iterator[str]:
    """In amounts, counts and shares of rows, which need no statistics to repeat."""
    if verdict.recommended is None:
        return
    name, decision, positive = verdict.choice, study.spec.decision, study.data.positive
    sizes, top = np.bincount(study.data.truth), at_capacity(study, name)
    has_positives = (study.scored(name).truth == positive).any()
    if study.shown_part == "folds":
        where = f"On {rows_phrase(study)}"
    elif study.spec.compared_on == "folds":
        where = f"On {rows_phrase(study)}, which had no part in the choice"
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
    elif sizes.max() >= IMBALANCE * sizes.min() and has_positives:
        yield _recall(study, name, where)
    elif sizes.max() >= IMBALANCE * sizes.min() and positive is None:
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
        f"{where}, it finds {found:,} of the {positives:,} {positive_name(study)} rows "
        f"({percent(found / positives, 0)}; 95% interval {percent(scores['recall_low'], 0)} to "
        f"{percent(scores['recall_high'], 0)}), and raises {count(false_alarms, 'false alarm')} "
        f"among the other {len(study.scored(name)) - positives:,}."
    )


def _mean_recall(study: Findings, name: str, where: str) -> str:
    scores = study.scores[name][study.shown_part]
    classes = len(np.unique(study.scored(name).truth))
    return (
        f"{_or_folds(study, where)}, it finds {percent(scores['balanced_accuracy'], 0)} of a "
        f"class's rows, on average over the classes (95% interval "
        f"{percent(scores['balanced_accuracy_low'], 0)} to "
        f"{percent(scores['balanced_accuracy_high'], 0)}); always giving one answer would find "
        f"{percent(1 / classes, 0)}."
    )


def _accuracy(study: Findings, name: str, where: str) -> str:
    truth, scores = study.scored(name).truth, study.scores[name][study.shown_part]
    commonest = np.bincount(truth).argmax()
    return (
        f"{_or_folds(study, where)}, it is right {percent(scores['accuracy'], 0)} of the time (95% "
        f"interval {percent(scores['accuracy_low'], 0)} to {percent(scores['accuracy_high'], 0)}); "
        f"always saying {class_phrase(study, int(commonest))} would be right "
        f"{percent(np.mean(truth == commonest), 0)} of the time."
    )


def _or_folds(study: Findings, where: str) -> str:
    """For a score that is the mean over every fold, and not a count of one repeat's rows."""
    return "Across the folds" if study.shown_part == "folds" else where
