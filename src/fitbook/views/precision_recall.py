"""Precision-recall curves."""

from collections.abc import Iterator

from fitbook.charts.lines import guide
from fitbook.document import Block
from fitbook.evaluate.curves import precision_recall_curve
from fitbook.findings import Findings
from fitbook.spec.views import PrecisionRecall
from fitbook.views.ranking import ranking_figure
from fitbook.words import fixed, when


def show(study: Findings, view: PrecisionRecall) -> Iterator[Block]:
    two = study.data.positive is not None
    share = float((study.scored(study.baseline).truth == study.data.positive).mean())
    yield ranking_figure(
        study,
        view,
        precision_recall_curve,
        lambda figures: (figures["recall"], figures["precision"]),
        ("Recall", "Precision"),
        lambda scores: f"{'' if two else 'mean '}AP {fixed(scores['average_precision'])}",
        when(two, [guide([0, 1], [share, share])]),
        "AP is average precision." + when(two, " The dashed line is guessing."),
    )
