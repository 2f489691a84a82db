"""Precision-recall curves."""

from fitbook.charts.ranking import PRECISION_RECALL
from fitbook.document import Block
from fitbook.findings import Findings
from fitbook.spec.views import PrecisionRecall
from fitbook.views.shared.ranking import ranking_blocks
from fitbook.words import fixed


def show(study: Findings, view: PrecisionRecall) -> list[Block]:
    measure = "AP" if study.data.task == "binary" else "mean AP"
    return ranking_blocks(
        study,
        view,
        PRECISION_RECALL,
        lambda scores: f"{measure} {fixed(scores['average_precision'])}",
        "AP is average precision, and the faint level line is guessing.",
    )
