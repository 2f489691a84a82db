"""Scores within the levels of a column."""

from collections.abc import Iterator

from fitbook.charts.old_theme import panel_width
from fitbook.charts.panel import Axis, panel_figure
from fitbook.charts.rows import dots
from fitbook.document import Block, Text
from fitbook.evaluate.scores import common_metric
from fitbook.evaluate.subgroups import subgroup_scores
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import Subgroups
from fitbook.views.common import by_model, chosen, positive_phrase, rows_phrase, sentences
from fitbook.words import match, when


def show(study: Findings, view: Subgroups) -> Iterator[Block]:
    names, columns = chosen(study, view), study.data.columns
    column = columns[match(view.by, [each.name for each in columns]) or 0]
    metric = METRICS[common_metric(study, names)]
    tables = {name: subgroup_scores(study, name, column.cells, metric.name) for name in names}
    data, width = by_model(tables), panel_width(len(names), 3, 220, margin=120)
    if data.empty:
        yield Text(f"Every level of {column.name} has too few rows for a private report.", "note")
        return
    x = Axis.around(metric.label, [data.score, data.low, data.high])
    panels = [
        dots(
            [f"{r.level} ({r.rows:,})" for r in t.itertuples()],
            t.score,
            t.low,
            t.high,
            x,
            width,
            study.label(name),
            line_at=None,
        )
        for name, t in tables.items()
    ]
    caption = sentences(
        f"{metric.label} by {column.name} on {rows_phrase(study)}, with 95% intervals and the "
        "number of rows in brackets. Among many subgroups, some will differ by chance.",
        when(metric.averaged, positive_phrase(study)),
        "Levels with few rows are left out, as this report is private."
        if study.spec.private
        else "",
        when(data.score.isna().any(), "A row with no dot has an undefined score."),
    )
    yield panel_figure("subgroups", panels, data, caption, f"{metric.label} by {column.name}.")
