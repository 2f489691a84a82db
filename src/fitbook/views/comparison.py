"""The paired differences behind the leaderboard."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from fitbook.charts.leads import leads_chart
from fitbook.document import Block, Figure, Table, Text
from fitbook.evaluate.comparison import METHODS
from fitbook.evaluate.verdict import Verdict
from fitbook.findings import Findings
from fitbook.spec.views import Comparison
from fitbook.views.shared.leaderboard import anchor_and_others, leaderboard
from fitbook.views.shared.models import look_of
from fitbook.views.shared.phrases import interval_name, sentences, verdict_rows
from fitbook.views.shared.tables import labelled
from fitbook.words import decimals, exact_span, p_value, significant

MOST_PAIRS = 15
DOT_WORDS = {"better": "clearly better", "worse": "clearly worse", "too_close": "too close to call"}
PAIR_WORDS = {"better": "A is better", "worse": "B is better", "too_close": "too close to call"}


def show(study: Findings, view: Comparison) -> Iterator[Block]:
    table, verdict = study.standings, study.verdict
    names = [name for name in table.scores if not view.models or name in view.models]
    if len(names) < 2 or verdict is None:
        yield Text("A comparison needs two models with scores on held-out rows.", "note")
        return
    figure = _against(study, verdict, names)
    if view.models:
        yield replace(figure, finding=_finding(study))
        yield _pairs(study, verdict, names)
    else:
        yield replace(figure, alt=sentences(figure.alt, _finding(study)), is_detail=True)
        yield _pairs(study, verdict, names)
        yield replace(leaderboard(study, verdict), finding=_finding(study))


def _against(study: Findings, verdict: Verdict, names: list[str]) -> Figure:
    """Each other model's lead over one, so that to the right is better whatever the metric."""
    anchor, others = anchor_and_others(study, verdict, names)
    table, label, margin = study.standings, study.label(anchor), verdict.margin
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
    if anchor == study.spec.compare.reference:
        caption += ": a model is no worse if its line stops short of the band's left edge."
    else:
        caption += ", within which a difference does not matter."
    alt = f"Differences in {table.metric.phrase} between each model and {label}."
    return Figure("comparison", chart, data, caption, alt)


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
