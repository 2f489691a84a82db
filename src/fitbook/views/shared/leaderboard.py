"""The models in order, each with its standing and its lead over the one to beat."""

import numpy as np
import pandas as pd

from fitbook.document import Interval, Table
from fitbook.evaluate.verdict import Verdict
from fitbook.findings import Findings
from fitbook.views.shared.decision import SIGN_OFF_WORDS
from fitbook.views.shared.models import look_of
from fitbook.views.shared.phrases import interval_name, sentences, verdict_rows
from fitbook.words import NOT_APPLICABLE, exact_span, fixed, percent, significant

STANDING, LEAD = 1, 3  # Columns.


def leaderboard(study: Findings, verdict: Verdict) -> Table:
    table, metric = study.standings, study.spec.metric
    names = list(table.scores)
    anchor, others = anchor_and_others(study, verdict, names)
    data = pd.DataFrame(
        {
            "model": name,
            metric.name: score,
            "bound": verdict.bounds.get(name),
            "standing": _standing(study, verdict, name),
        }
        for name, score in table.scores.items()
    )
    columns = {
        "Model": [study.label(name) for name in names],
        "Standing": [_with_reason(study, verdict, name, anchor) for name in names],
        metric.label: [fixed(score) for score in table.scores.values()],
        f"Lead over {study.label(anchor)}": [
            NOT_APPLICABLE if name == anchor else exact_span(*table.lead(name, anchor)[1:])
            for name in names
        ],
    }
    if found := verdict.sign_off:
        data["sign_off"] = data.model.map(found.outcomes)
        columns["Sign-off"] = [
            SIGN_OFF_WORDS.get(found.outcomes.get(name, ""), NOT_APPLICABLE) for name in names
        ]
    words = [0, STANDING, *range(LEAD + 1, len(columns))]
    columns |= _familiar_scores(study, names)
    intervals = _intervals(study, anchor, others, verdict.margin)
    return Table(
        "leaderboard",
        list(columns),
        list(zip(*columns.values(), strict=True)),
        data,
        _caption(study, verdict),
        words,
        strong=frozenset((row, STANDING) for row in data.index[data.standing == "recommended"]),
        intervals={(names.index(name), LEAD): each for name, each in intervals.items()},
    )


def anchor_and_others(study: Findings, verdict: Verdict, names: list[str]) -> tuple[str, list[str]]:
    """The model to beat, and those whose leads over it are drawn."""
    anchor = next(n for n in (study.spec.compare.reference, verdict.choice, *names) if n in names)
    assert anchor is not None
    others = [name for name in names if name != anchor]
    if len(others) > 1 and verdict.recommended:
        # Far behind, the baseline would squeeze the gaps that matter.
        others = [name for name in others if name != study.baseline]
    return anchor, others


def _standing(study: Findings, verdict: Verdict, name: str) -> str:
    if name == study.baseline:
        return "the baseline"
    if name == verdict.recommended:
        return "recommended"
    if name in verdict.ruled_out:
        return "ruled out"
    return "could be the best" if verdict.recommended else "not ruled out"


def _with_reason(study: Findings, verdict: Verdict, name: str, anchor: str) -> str:
    """Where the drawn lead does not show why a model is ruled out, the cell says."""
    standing, winners = _standing(study, verdict, name), study.standings.having("better", name)
    if standing == "ruled out" and anchor not in winners:
        return f"{standing} by {study.label(winners[0])}"
    return standing


def _familiar_scores(study: Findings, names: list[str]) -> dict[str, list[str]]:
    assert study.spec.compared_on
    scores = [study.scores[name][study.spec.compared_on] for name in names]
    columns = {}
    if study.spec.metric.name not in ("accuracy", "error"):
        columns["Accuracy"] = [percent(each["accuracy"]) for each in scores]
    if study.spec.metric.name != "auc" and any(each["auc"] for each in scores):
        columns["AUC"] = [fixed(each["auc"]) for each in scores]
    return columns


def _intervals(
    study: Findings, anchor: str, others: list[str], margin: float
) -> dict[str, Interval]:
    """On one scale, which holds them all and the margin."""
    leads = {anchor: np.zeros(3)} | {n: np.array(study.standings.lead(n, anchor)) for n in others}
    leads = {name: each for name, each in leads.items() if np.isfinite(each).all()}
    ends = np.concatenate([[-margin, margin], *leads.values()])
    start, width, look = ends.min(), np.ptp(ends) or 1, look_of(study)
    intervals = {}
    for name, lead in leads.items():
        middle, low, high = (lead - start) / width
        is_clear = name == anchor or study.standings.between(name, anchor).verdict != "too_close"
        colour = look.colour_of(study.label(name))
        intervals[name] = Interval(
            colour, -start / width, margin / width, low, middle, high, is_clear
        )
    return intervals


def _caption(study: Findings, verdict: Verdict) -> str:
    metric = study.spec.metric
    meaning = metric.about[0].lower() + metric.about[1:-1].partition(", from `")[0]
    return sentences(
        f"On {verdict_rows(study)}.",
        f"{metric.label} ({meaning}) decides, and {metric.better} is better.",
        f"Leads are {interval_name(study)}s: wholly below zero, a model is clearly worse.",
        f"A lead under {significant(verdict.margin, 2)} does not matter." if verdict.margin else "",
    )
