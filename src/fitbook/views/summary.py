"""The verdict, in words."""

from collections.abc import Iterator

import numpy as np

from fitbook.blocks import Block, Bullets, Text
from fitbook.evaluate.comparison import Standings
from fitbook.evaluate.notes import CAUTIONS
from fitbook.findings import Findings
from fitbook.scoring.metrics import score
from fitbook.spec.models import has_threshold
from fitbook.spec.views import Summary
from fitbook.views.common import class_phrase, positive_phrase, sentences, verdict_rows
from fitbook.words import count, decimals, listing, p_clause, span, when


def show(study: Findings, view: Summary) -> Iterator[Block]:
    table, metric = study.standings, study.spec.metric
    rivals = [name for name in table.scores if name != study.baseline]
    if study.spec.compared_on is None:
        why = "No rows are held out, so every score comes from rows that the models learned from."
        yield Text(why, "verdict", "No verdict is possible.")
    elif not rivals or study.baseline not in table.scores:
        why = f"No model has a defined {metric.phrase} to compare on {verdict_rows(study)}."
        yield Text(why, "verdict", "No verdict is possible.")
    else:
        body = sentences(_lead(study, table, rivals), _against_baseline(study, table, rivals))
        yield Text(body, "verdict", _headline(study, table, rivals))
    yield Text(sentences(_setting(study), _caveats(study, table)))
    if cautions := [note.message for note in study.notes if note.code in CAUTIONS]:
        yield Bullets(cautions)


def _headline(study: Findings, table: Standings, rivals: list[str]) -> str:
    close = [name for name in table.having("too_close", rivals[0]) if name != study.baseline]
    best = study.label(rivals[0])
    if not table.having("better", study.baseline):
        return "No model clearly beats the baseline."
    if close:
        return f"No clear winner, though {best} scores best."
    return f"{best} is the best model." if len(rivals) > 1 else f"{best} beats the baseline."


def _lead(study: Findings, table: Standings, rivals: list[str]) -> Iterator[str]:
    best, metric = rivals[0], study.spec.metric
    has = f"has the best {metric.phrase}," if len(rivals) > 1 else f"has {metric.phrase}"
    aside = when(
        next(iter(table.scores)) != best and len(rivals) > 1, " and leaving the baseline aside"
    )
    yield (
        f"On {verdict_rows(study)}{aside}, {study.label(best)} {has} "
        f"{decimals(table.scores[best])}."
    )
    if len(rivals) == 1:
        return
    yield f"It {_margin(study, table, best, rivals[1], study.label(rivals[1]))}."
    close = [name for name in table.having("too_close", best) if name != study.baseline]
    if beaten := [name for name in table.having("worse", best) if name != study.baseline]:
        yield f"It clearly beats {listing(map(study.label, beaten))}."
    if close:
        which = listing(map(study.label, close))
        yield f"It is too close to call against {which}, which does not make them equal."


def _margin(study: Findings, table: Standings, a: str, b: str, other: str) -> str:
    found = table.between(a, b)
    found = found if study.spec.metric.sign > 0 else found.flipped()
    verb = "leads" if found.difference > 0 else "trails"
    found = found if found.difference > 0 else found.flipped()  # The interval is of the gap named.
    verb = f"{verb} {other} by {decimals(found.difference)}"
    evidence = [] if np.isnan(found.low) else [f"95% interval {span(found.low, found.high)}"]
    evidence += [] if np.isnan(found.p) else [f"adjusted {p_clause(found.p_adjusted)}"]
    verb = f"ties with {other}" if abs(found.difference) < 1e-12 else verb
    return f"{verb} ({'; '.join(evidence) or 'too few rows to test'})"


def _against_baseline(study: Findings, table: Standings, rivals: list[str]) -> Iterator[str]:
    winners, base = table.having("better", study.baseline), study.baseline
    always = class_phrase(study, study.scored(base).predicted[0])
    guess = (
        f"always predicts {always}" if study.spec.compared_on == "test" else "ignores the features"
    )
    described = f"the baseline, which {guess} and scores {decimals(table.scores[base])}"
    if len(rivals) == 1 or not winners:
        subject = "It" if len(rivals) == 1 else study.label(rivals[0])
        yield f"{subject} {_margin(study, table, rivals[0], base, 'the baseline')}."
        yield f"The baseline {guess} and scores {decimals(table.scores[base])}."
    elif len(winners) == len(rivals):
        yield f"Every model beats {described}."
    else:
        verb = "beats" if len(winners) == 1 else "beat"
        yield f"Only {listing(map(study.label, winners))} clearly {verb} {described}."


def _setting(study: Findings) -> Iterator[str]:
    data = study.data
    names = [feature.label for feature in data.features]
    features = listing(names) if len(names) <= 7 else count(len(names), "feature")
    predict = f"The models predict {data.target_label} ({listing(data.class_names, 'or', 6)})"
    if not len(data.train):
        yield f"{predict}. They were made elsewhere, and all {len(data.test):,} rows test them."
    else:
        yield f"{predict} from {features}."
        yield from _split(study)
    if data.positive is not None:
        yield positive_phrase(study)
    elif study.spec.metric.averaged:
        yield (
            f"{study.spec.metric.label} is the unweighted mean over the classes, each "
            "against the rest."
        )
    decision = study.spec.decision
    if costs := decision.costs:
        yield (
            f"A false positive costs {costs.false_positive:g} and a false negative "
            f"{costs.false_negative:g}."
        )
    if decision.threshold == "tuned":
        yield "Each model's threshold is tuned on its training rows."
    elif decision.threshold != 0.5:
        models = [study.predictions[name] for name in study.rivals]
        used = {each.threshold for each in models if has_threshold(each.output)}
        if len(used) == 1:
            yield f"A row is called positive when its probability is above {used.pop():.3g}."
        elif used:
            yield "Each model's threshold follows from the costs and from its class weights."


def _split(study: Findings) -> Iterator[str]:
    data, rows = study.data, count(len(study.data.truth), "row")
    if data.time and len(data.test):
        start = data.time.show(data.time.values[data.test].min())
        yield (
            f"Of {rows}, {len(data.train):,} earlier ones train them, and the {len(data.test):,} "
            f"with {data.time.column} from {start} on test them."
        )
    elif len(data.test):
        yield (
            f"Of {rows}, {len(data.train):,} train them and {len(data.test):,} are held out to "
            "test them."
        )
    if data.grouping and not data.time:
        yield f"All {data.grouping} stay on one side of a split."
    if elsewhere := [study.label(name) for name in study.spec.given_models]:
        yield f"The predictions of {listing(elsewhere)} were made elsewhere."


def _caveats(study: Findings, table: Standings) -> Iterator[str]:
    metric, on = study.spec.metric, study.spec.compared_on
    if on is None:
        return
    if unranked := [study.label(name) for name in study.rivals if name not in table.scores]:
        yield f"With no {metric.phrase}, {listing(unranked)} cannot be ranked."
    if zeroed := [n for n in table.scores if np.isnan(score(metric.name, study.scored(n, on)))]:
        which = listing(map(study.label, zeroed))
        yield (
            f"Where {metric.phrase} is undefined because a class is never found ({which}), it "
            "counts as 0."
        )
