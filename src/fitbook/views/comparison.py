"""Paired differences."""

import itertools
from collections.abc import Iterator

import pandas as pd

from fitbook.blocks import Block, Figure, Table, Text
from fitbook.charts.panel import Axis
from fitbook.charts.rows import dots
from fitbook.evaluate.comparison import METHODS
from fitbook.findings import Findings
from fitbook.spec.views import Comparison
from fitbook.views.common import verdict_rows
from fitbook.words import count, fixed, p_value, span, when

MOST_PAIRS = 15


def show(study: Findings, view: Comparison) -> Iterator[Block]:
    table, metric = study.standings, study.spec.metric
    names = [name for name in table.scores if not view.models or name in view.models]
    if len(names) < 2:
        yield Text("A comparison needs two models with scores on held-out rows.", "note")
        return
    pairs = [table.between(a, b) for a, b in itertools.combinations(names, 2)]
    data, best = pd.DataFrame(map(vars, pairs)), study.label(names[0])
    first = data[: len(names) - 1]
    x = Axis.around(
        f"{metric.label}: {best} minus the other",
        [0, *first.low, *first.high, *first.difference],
        grid=False,
    )
    clear = list(first.verdict != "too_close")
    others = [study.label(name) for name in first.b]
    yield Figure(
        "comparison",
        [dots(others, first.difference, first.low, first.high, x, 300, solid=clear)],
        first,
        f"{best} against each other model on {verdict_rows(study)}, with 95% intervals. A solid "
        "dot is a clear difference and a hollow one is too close to call."
        + when(metric.sign < 0, " Lower is better."),
        f"Differences in {metric.phrase} between {best} and the other models.",
    )

    shown = [
        p for p in pairs if len(pairs) <= MOST_PAIRS or {p.a, p.b} & {names[0], study.baseline}
    ]
    words = {"better": "A is better", "worse": "B is better", "too_close": "too close to call"}
    rows = [
        [
            study.label(p.a),
            study.label(p.b),
            fixed(p.difference, signed=True),
            span(p.low, p.high),
            p_value(p.p),
            p_value(p.p_adjusted),
            words[p.verdict],
        ]
        for p in shown
    ]
    yield Table(
        "comparison",
        ["A", "B", "A − B", "95% interval", "p", "Adjusted p", "Verdict"],
        rows,
        data,
        f"Differences in {metric.phrase} on {verdict_rows(study)}, by {METHODS[table.method]}. "
        f"Holm's adjustment allows for testing {count(len(table.comparisons), 'pair')}, and an "
        "adjusted p below 0.05 sets the verdict; the intervals are not adjusted."
        + when(len(shown) < len(pairs), " Pairs with the leader or the baseline are shown."),
        words=(0, 1, 6),
    )
