"""Scores against the number of training rows."""

from collections.abc import Iterator

from fitbook.charts.validation import learning_chart
from fitbook.document import Block, Figure
from fitbook.evaluate.scores import common_metric
from fitbook.explain.learning import learning_curve
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import LearningCurve
from fitbook.views.shared.models import chosen, look_of
from fitbook.views.shared.phrases import inner_folds_phrase
from fitbook.views.shared.tables import by_model, labelled


def show(study: Findings, view: LearningCurve) -> Iterator[Block]:
    names = chosen(study, view)
    metric = METRICS[common_metric(study, names)]
    data = by_model({name: learning_curve(study.refits[name], metric.name) for name in names})
    method = "Each model's settings stay as chosen for the final fit."
    if study.data.time:
        method += (
            f" The curves stop at {data.rows.max():,} rows, which is all that the first fold has, "
            f"and the final fit has {len(study.runs[names[0]].final.train):,}."
        )
    yield Figure(
        "learning-curve",
        learning_chart(labelled(study, data), metric.label, look_of(study)),
        data,
        f"Mean {metric.phrase} in {inner_folds_phrase(study, names[0])} of the training rows, as "
        "each model is given more of them. A validation curve that is still improving at the "
        "right says that more rows would help.",
        "A panel for each model, of its training and validation scores against its training rows.",
        method=method,
    )
