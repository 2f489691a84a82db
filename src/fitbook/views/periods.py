"""Scores and prevalence, period by period."""

from collections.abc import Iterator

import pandas as pd

from fitbook.charts.legends import Entry, legend
from fitbook.charts.old_theme import GREY, INK, panel_width
from fitbook.charts.panel import Axis, Panel, panel_figure
from fitbook.charts.periods import period_panel
from fitbook.document import Block, Text
from fitbook.evaluate.periods import period_scores, period_shares
from fitbook.evaluate.scores import common_metric
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import Periods
from fitbook.views.common import by_model, chosen, class_phrase, sentences
from fitbook.words import count


def show(study: Findings, view: Periods) -> Iterator[Block]:
    data = study.data
    if data.time is None:
        yield Text("There are no periods to show. Name a column as time under [split].", "note")
        return
    if not data.folds and not len(data.test):
        yield Text("No rows are held out, so there are no scores by period.", "note")
        return
    shares = period_shares(study)
    if shares.empty:
        yield Text("Every period has too few rows for a private report.", "note")
        return
    names = chosen(study, view)
    metric = METRICS[common_metric(study, names)]
    tables = {name: period_scores(study, name, metric.name) for name in names}
    scores = by_model(tables)
    periods, test_starts = list(shares.groupby("order").period.first()), _test_starts(shares)
    by_class = {
        f"Share of {class_phrase(study, data.labels.index(label))}": table
        for label, table in shares.groupby("class", sort=False)
    }

    def panels(titled: list[tuple[str, pd.DataFrame]], value: str, title: str) -> list[Panel]:
        whole = pd.concat([table for _, table in titled])
        y = Axis.around(title, [whole[value], whole.low, whole.high])
        width = panel_width(len(titled), 3, 290)
        return [
            period_panel(table, value, periods, test_starts, y, width, heading)
            for heading, table in titled
        ]

    keys = []
    if test_starts is not None:
        entries = [
            Entry("Forward folds", GREY, "diamond"),
            Entry("Test rows", INK, "circle"),
            Entry("The test rows start", GREY, "dashed"),
        ]
        keys.append(legend(entries))
    caption = [f"{metric.label} by {data.time.column}, with 95% intervals.", _rows(study, shares)]
    if scores.score.isna().any():
        caption.append("A period with no dot has an undefined score.")
    if study.spec.private:
        caption.append("Periods with few rows are left out, as this report is private.")
    yield panel_figure(
        "periods",
        panels([(study.label(name), tables[name]) for name in names], "score", metric.label),
        scores,
        sentences(caption),
        f"Each model's {metric.phrase} in each period.",
        keys,
    )
    yield panel_figure(
        "prevalence",
        panels(list(by_class.items()), "share", "Share of rows"),
        shares,
        "Prevalence in the same periods, with 95% intervals. When it moves, most scores move with "
        "it, even if a model ranks the rows as well as before.",
        "The share of each period's rows that are in a class.",
        keys,
    )


def _test_starts(table: pd.DataFrame) -> float | None:
    """Between two periods, or at one that has rows of both parts. None without both parts."""
    if table.part.nunique() < 2:
        return None
    last, first = table.order[table.part == "folds"].max(), table.order[table.part == "test"].min()
    return float(last + first) / 2


def _rows(study: Findings, table: pd.DataFrame) -> str:
    fewest, most = table.rows.min(), table.rows.max()
    size = count(most, "row") if fewest == most else f"{fewest:,} to {most:,} rows"
    if not (table.part == "folds").any():
        return f"Each dot stands for {size}, all of them test rows."
    folds = (
        f"Each dot stands for {size}. In a forward fold, a model learns only from the rows before "
        "it, so the early scores come from fewer training rows."
    )
    if study.spec.given_models:
        return f"{folds} A model made elsewhere has test rows only."
    return folds
