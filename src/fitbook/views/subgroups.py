"""Scores within the levels of a column."""

from collections.abc import Iterator

from fitbook.charts.dots import dot_chart, most_rows
from fitbook.charts.text import isolated, wrapped
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.scores import common_metric
from fitbook.evaluate.subgroups import subgroup_scores
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import Subgroups
from fitbook.views.shared.models import chosen, look_of
from fitbook.views.shared.phrases import positive_phrase, rows_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled
from fitbook.words import count, match


def show(study: Findings, view: Subgroups) -> Iterator[Block]:
    names, columns = chosen(study, view), study.data.columns
    column = columns[match(view.by, [each.name for each in columns]) or 0]
    metric = METRICS[common_metric(study, names)]
    tables = {name: subgroup_scores(study, name, column.cells, metric.name) for name in names}
    data = by_model(tables)
    if data.empty:
        yield Text(f"Every level of {column.name} has too few rows for a private report.", "note")
        return
    sizes = data.groupby("level", sort=False).rows.max()
    levels = sizes.nlargest(most_rows(sizes.index, len(names))).index
    dots = labelled(study, data[data.level.isin(levels)]).rename(columns={"score": "value"})
    dots["row"] = [
        f"{isolated(each.level)} ({count(each.rows, 'row')})" for each in dots.itertuples()
    ]
    chart = dot_chart(dots, look_of(study), column.name, metric.label, reference=None)
    chart = chart.properties(title=wrapped(f"By {column.name}", 60))
    caption = [
        f"{metric.label} by {column.name} on {rows_phrase(study)}, with 95% intervals. Among many "
        "subgroups, some will differ by chance."
    ]
    if metric.averaged:
        caption.append(positive_phrase(study))
    if len(levels) < len(sizes):
        caption.append(f"The largest {len(levels)} of {len(sizes):,} subgroups are shown.")
    if study.spec.private:
        caption.append("Levels with few rows are left out, as this report is private.")
    if dots.value.isna().any():
        caption.append("Where a dot is missing, the score is undefined.")
    alt = f"Each model's {metric.phrase} by {column.name}, with its interval."
    yield Figure("subgroups", chart, data, sentences(caption), alt)
