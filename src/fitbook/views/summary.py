"""The verdict, in words."""

from collections.abc import Iterator

import numpy as np

from fitbook.document import Block, Bullets, Text
from fitbook.evaluate.comparison import Standings
from fitbook.evaluate.notes import CAUTIONS
from fitbook.findings import Findings
from fitbook.scoring.metrics import score
from fitbook.spec.models import has_threshold
from fitbook.spec.schema import Costs
from fitbook.spec.views import Summary
from fitbook.views.shared.decision import evidence, recommendation, sign_off
from fitbook.views.shared.performance import performance
from fitbook.views.shared.phrases import positive_phrase, sentences, verdict_rows
from fitbook.words import count, listing, quoted, significant


def show(study: Findings, view: Summary) -> Iterator[Block]:
    verdict, metric = study.verdict, study.spec.metric
    if study.spec.compared_on is None:
        why = (
            "No rows are held out, so every score comes from rows that the models learned from. "
            "To get a verdict, set folds = 5 under [split]."
        )
        yield Text(why, "verdict", "No verdict is possible.")
    elif verdict is None:
        why = f"No model has a defined {metric.phrase} to compare on {verdict_rows(study)}."
        yield Text(why, "verdict", "No verdict is possible.")
    else:
        if verdict.sign_off:
            yield sign_off(study, verdict, verdict.sign_off)
        yield recommendation(study, verdict)
    if cautions := [note.message for note in study.notes if note.code in CAUTIONS]:
        yield Bullets(cautions, are_cautions=True)
    if verdict and verdict.recommended:
        said = sentences(evidence(study, verdict), performance(study, verdict))
        if study.spec.decision.costs or study.spec.decision.capacity:  # The amounts are the answer.
            yield Text(sentences(performance(study, verdict)))
            said = sentences(evidence(study, verdict))
        yield Text(said, part="choice")
    yield Text(sentences(_setting(study), _caveats(study, study.standings)), "note")


def _setting(study: Findings) -> Iterator[str]:
    data = study.data
    names = [feature.label for feature in data.features]
    features = listing(names) if len(names) <= 7 else count(len(names), "feature")
    predict = f"The models predict “{data.target_label}” ({listing(data.class_names, 'or', 6)})"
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
    if decision.costs:
        yield from _costs(study, decision.costs)
    if decision.threshold == "tuned":
        yield "Each model's threshold is tuned on its training rows."
    elif decision.threshold != 0.5:
        models = [study.predictions[name] for name in study.rivals]
        used = {each.threshold for each in models if has_threshold(each.output)}
        if len(used) == 1:
            yield f"A row is called positive when its probability is above {used.pop():.3g}."
        elif used:
            yield "Each model's threshold follows from the costs and from its class weights."


def _costs(study: Findings, costs: Costs) -> Iterator[str]:
    clauses = []
    for key, value in costs:
        outcome = key.replace("_", " ")
        if isinstance(value, str):
            clauses.append(f"a {outcome} costs its row's {quoted(value)}")
        elif value < 0:
            clauses.append(f"a {outcome} gains {significant(-value, 6)}")
        elif value > 0 or key.startswith("false"):
            clauses.append(f"a {outcome} costs {significant(value, 6)}")
    yield f"A{listing(clauses).removeprefix('a')}."
    if costs.vary_by_row and study.spec.decision.threshold == "from_costs":
        rows = "training rows" if len(study.data.train) else "test rows"
        yield (
            f"The costs imply one threshold for every row, from their means over the {rows}. A "
            "row's own costs score the decision, but do not move its threshold."
        )


def _split(study: Findings) -> Iterator[str]:
    data, rows = study.data, count(len(study.data.truth), "row")
    if data.time and len(data.test):
        start = data.time.show(data.time.values[data.test].min())
        yield (
            f"Of {rows}, {len(data.train):,} earlier ones train them. The {len(data.test):,} "
            f"whose {data.time.column} is {start} or later test them."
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
    yield from (note.message for note in study.notes if note.code == "metric-chosen")
    if unranked := [study.label(name) for name in study.rivals if name not in table.scores]:
        yield f"With no {metric.phrase}, {listing(unranked)} cannot be ranked."
    if zeroed := [n for n in table.scores if np.isnan(score(metric.name, study.scored(n, on)))]:
        which = listing(map(study.label, zeroed))
        yield (
            f"Where {metric.phrase} is undefined because a class is never found ({which}), it "
            "counts as 0."
        )
