"""Scores and prevalence, period by period."""

from collections.abc import Iterator

import pandas as pd

from fitbook.charts.over_time import period_scores_chart, prevalence_chart
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.periods import period_scores, period_shares
from fitbook.evaluate.scores import common_metric
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import Periods
from fitbook.views.shared.models import chosen, look_of
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.tables import by_model, labelled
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
    scores = by_model({name: period_scores(study, name, metric.name) for name in names})
    look = look_of(study)
    caption = [f"{metric.label} by {data.time.column}, with 95% intervals.", _size(shares)]
    if scores.score.isna().any():
        caption.append("A period with no dot has an undefined score.")
    yield Figure(
        "periods",
        period_scores_chart(labelled(study, scores), shares, metric.label, look),
        scores,
        sentences(caption),
        f"Each model's {metric.phrase} in each period.",
        method=sentences(_method(study, shares)),
    )
    class_names = dict(zip(data.labels, data.class_names, strict=True))
    yield Figure(
        "prevalence",
        prevalence_chart(
            shares.assign(**{"class": shares["class"].map(class_names)}), shares, look
        ),
        shares,
        "Prevalence in the same periods, with 95% intervals. When it moves, most scores move with "
        "it, even if a model ranks the rows as well as before.",
        "The share of each period's rows that are in a class.",
    )


def _size(table: pd.DataFrame) -> str:
    fewest, most = table.rows.min(), table.rows.max()
    size = count(most, "row") if fewest == most else f"{fewest:,} to {most:,} rows"
    if not (table.part == "folds").any():
        return f"Each dot stands for {size}, all of them test rows."
    return f"Each dot stands for {size}."


def _method(study: Findings, table: pd.DataFrame) -> Iterator[str]:
    if (table.part == "folds").any():
        yield (
            "In a forward fold, a model learns only from the rows before it, so the early scores "
            "come from fewer training rows."
        )
        if study.spec.given_models:
            yield "A model made elsewhere has test rows only."
    if study.spec.private:
        yield "Periods with few rows are left out, as this report is private."
