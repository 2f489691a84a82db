"""ROC curves."""

from collections.abc import Iterator

from fitbook.charts.lines import guide
from fitbook.document import Block
from fitbook.evaluate.curves import roc_curve
from fitbook.evaluate.scores import Scores
from fitbook.findings import Findings
from fitbook.spec.views import Roc
from fitbook.views.ranking import ranking_figure
from fitbook.words import fixed, span


def show(study: Findings, view: Roc) -> Iterator[Block]:
    two = study.data.task == "binary"
    has_intervals = two and study.shown_part != "train"

    def subtitle(scores: Scores) -> str:
        if not two:
            return f"mean AUC {fixed(scores['auc'])}"
        ends = span(scores.get("auc_low"), scores.get("auc_high"), 2)
        return f"AUC {fixed(scores['auc'])}" + (f" ({ends})" if has_intervals else "")

    yield ranking_figure(
        study,
        view,
        roc_curve,
        lambda figures: (1 - figures["specificity"], figures["recall"]),
        ("False positive rate", "True positive rate"),
        subtitle,
        [guide([0, 1], [0, 1])],
        "The diagonal is guessing." + (" Brackets hold 95% intervals." if has_intervals else ""),
    )
