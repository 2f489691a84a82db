"""The verdict's own sentences: what to use, and why."""

from collections.abc import Iterator

import numpy as np

from fitbook.document import Text
from fitbook.evaluate.verdict import SignOff, Verdict
from fitbook.findings import Findings
from fitbook.views.shared.performance import highlights
from fitbook.views.shared.phrases import interval_name, sentences, verdict_rows
from fitbook.words import decimals, exact_span, listing, significant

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
    if verdict.recommended is None:
        return Text(sentences(evidence(study, verdict)), "verdict", "None is shown to be useful.")
    said = sentences(_standing(study, verdict), _rivals(study, verdict))
    headline = f"Use {study.label(verdict.choice)}."
    return Text(said, "verdict", headline, *highlights(study, verdict.choice))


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


def _standing(study: Findings, verdict: Verdict) -> str:
    metric, bound = study.spec.metric.phrase, significant(verdict.bounds[verdict.choice], 2)
    if verdict.standing == "best":
        claim = "is the best" if len(verdict.bounds) > 1 else "beats the baseline"
        return f"It {claim} in {metric}."
    if verdict.standing == "close_enough":
        simpler = "" if verdict.choice == verdict.leader else ", and it is simpler than the leader"
        return f"Nothing is better by more than {bound} in {metric}{simpler}."
    if np.isinf(verdict.bounds[verdict.choice]):
        return "It is the best bet, though there are too few rows to say by how much."
    said = f"It is the best bet, though another could be better by up to {bound} in {metric}."
    if verdict.rows_needed is None:
        return said
    rows = "test rows" if study.spec.compared_on == "test" else "rows"
    if study.spec.compared_on == "folds" and len(study.data.test):
        rows = "training rows"
    return f"{said} About {verdict.rows_needed:,} {rows} would tell."


def evidence(study: Findings, verdict: Verdict) -> Iterator[str]:
    """The scores behind the verdict."""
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


def _rivals(study: Findings, verdict: Verdict) -> Iterator[str]:
    table, choice, rivals = study.standings, verdict.choice, list(verdict.bounds)
    if beaten := [name for name in table.having("worse", choice) if name in rivals]:
        yield f"It clearly beats {listing(map(study.label, beaten))}."
    for name in verdict.ruled_out:
        if name not in (*beaten, choice):
            winner = study.label(table.having("better", name)[0])
            yield f"{winner} clearly beats {study.label(name)}, which rules that out."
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
