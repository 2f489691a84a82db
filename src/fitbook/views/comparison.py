"""The leaderboard, and the paired differences behind it."""

import itertools
from collections.abc import Iterator

import pandas as pd

from fitbook.charts.leads import leads_chart
from fitbook.document import Block, Figure, Table, Text
from fitbook.evaluate.comparison import METHODS
from fitbook.evaluate.verdict import Verdict
from fitbook.findings import Findings
from fitbook.spec.views import Comparison
from fitbook.views.common import interval_name, labelled, look_of, sentences, verdict_rows
from fitbook.views.decision import SIGN_OFF_WORDS
from fitbook.words import NOT_APPLICABLE, decimals, exact_span, fixed, p_value, significant

MOST_PAIRS = 15
DOT_WORDS = {"better": "clearly better", "worse": "clearly worse", "too_close": "too close to call"}
PAIR_WORDS = {"better": "A is better", "worse": "B is better", "too_close": "too close to call"}


def show(study: Findings, view: Comparison) -> Iterator[Block]:
    table, verdict = study.standings, study.verdict
    names = [name for name in table.scores if not view.models or name in view.models]
    if len(names) < 2 or verdict is None:
        yield Text("A comparison needs two models with scores on held-out rows.", "note")
        return
    if verdict.sign_off and verdict.sign_off.reference in names:
        yield _against(study, verdict.sign_off.reference, names, verdict.margin, is_reference=True)
    else:
        anchor = verdict.choice if verdict.choice in names else names[0]
        yield _against(study, anchor, names, verdict.margin, is_reference=False)
    yield _pairs(study, verdict, names)
    if not view.models:
        yield leaderboard(study, verdict)


def leaderboard(study: Findings, verdict: Verdict) -> Table:
    table, metric = study.standings, study.spec.metric
    data = pd.DataFrame(
        {
            "model": name,
            metric.name: score,
            "bound": verdict.bounds.get(name),
            "standing": _standing(study, verdict, name),
        }
        for name, score in table.scores.items()
    )
    header = ["Model", metric.label, "At most behind the best", "Standing"]
    rows = [
        [study.label(name), fixed(score), _bound(verdict, name), standing]
        for (name, score), standing in zip(table.scores.items(), data.standing, strict=True)
    ]
    if found := verdict.sign_off:
        header.append(f"Against {study.label(found.reference)}")
        data["sign_off"] = data.model.map(found.outcomes)
        for row, name in zip(rows, table.scores, strict=True):
            row.append(SIGN_OFF_WORDS.get(found.outcomes.get(name, ""), NOT_APPLICABLE))
    direction = "Lower" if metric.sign < 0 else "Higher"
    caption = (
        f"{metric.label} on {verdict_rows(study)}. {direction} is better. A model is ruled out "
        "when another clearly beats it."
    )
    strong = frozenset((row, 3) for row, text in enumerate(data.standing) if text == "recommended")
    words = (0, *range(3, len(header)))
    return Table("leaderboard", header, rows, data, caption, words, strong=strong)


def _bound(verdict: Verdict, name: str) -> str:
    return decimals(verdict.bounds[name]) if name in verdict.bounds else NOT_APPLICABLE


def _standing(study: Findings, verdict: Verdict, name: str) -> str:
    if name == study.baseline:
        return "the baseline"
    if name == verdict.recommended:
        return "recommended"
    if name in verdict.ruled_out:
        return "ruled out"
    return "could be the best" if verdict.recommended else "not ruled out"


def _against(
    study: Findings, anchor: str, names: list[str], margin: float, *, is_reference: bool
) -> Figure:
    """Each other model's lead over one, so that to the right is better whatever the metric."""
    table, label = study.standings, study.label(anchor)
    others = [name for name in names if name != anchor]
    if len(others) > 1 and study.verdict and study.verdict.recommended:
        # Far behind, the baseline would squeeze the gaps that matter.
        others = [name for name in others if name != study.baseline]
    data = pd.DataFrame(
        [(name, *table.lead(name, anchor), table.between(name, anchor).verdict) for name in others],
        columns=["model", "lead", "low", "high", "verdict"],
    )
    drawn = labelled(study, data).assign(verdict=data.verdict.map(DOT_WORDS))
    chart = leads_chart(
        drawn, margin, f"How much better than {label}, in {table.metric.phrase}", look_of(study)
    )
    caption = (
        f"Each model against {label}, with its {interval_name(study)}. A solid dot is a clear "
        f"difference. The band is the margin of {significant(margin, 2)}"
    )
    if is_reference:
        caption += ": a model is no worse if its line stops short of the band's left edge."
    else:
        caption += ", within which a difference does not matter."
    alt = f"Differences in {table.metric.phrase} between each model and {label}."
    return Figure("comparison", chart, data, caption, alt, finding=_finding(study))


def _finding(study: Findings) -> str:
    verdict = study.verdict
    if verdict is None or verdict.recommended is None:
        return "No model is shown to beat the baseline."
    remaining = [name for name in verdict.bounds if name not in verdict.ruled_out]
    if len(verdict.bounds) == 1:
        return f"{study.label(verdict.choice)} clearly beats the baseline."
    if len(remaining) == 1:
        return f"Every model but {study.label(remaining[0])} is ruled out."
    if not verdict.ruled_out:
        return "No model is ruled out."
    return f"{len(remaining)} of the {len(verdict.bounds)} models could be the best."


def _pairs(study: Findings, verdict: Verdict, names: list[str]) -> Table:
    table = study.standings
    pairs = [table.between(a, b) for a, b in itertools.combinations(names, 2)]
    central = {verdict.choice, study.baseline, study.spec.compare.reference}
    shown = [each for each in pairs if len(pairs) <= MOST_PAIRS or {each.a, each.b} & central]
    rows = [
        [
            study.label(each.a),
            study.label(each.b),
            ("+" if each.difference > 0 else "") + decimals(each.difference),
            exact_span(each.low, each.high),
            p_value(each.p_adjusted),
            PAIR_WORDS[each.verdict],
        ]
        for each in shown
    ]
    caption = sentences(
        f"Differences in {table.metric.phrase} on {verdict_rows(study)}, by "
        f"{METHODS[table.method]}. Intervals and p-values allow for the number of models, and a "
        "difference is clear exactly when its interval misses zero.",
        "Lower is better." if table.metric.sign < 0 else "",
        "Only the main pairs are shown." if len(shown) < len(pairs) else "",
    )
    header = ["A", "B", "A − B", interval_name(study), "Adjusted p", "Verdict"]
    data = pd.DataFrame(map(vars, pairs))
    return Table("comparison", header, rows, data, caption, (0, 1, 5), is_detail=True)
