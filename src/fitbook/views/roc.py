"""ROC curves."""

from collections.abc import Iterator

from fitbook.blocks import Block
from fitbook.charts.lines import guide
from fitbook.evaluate.curves import roc_curve
from fitbook.findings import Findings
from fitbook.scoring.intervals import score_interval
from fitbook.scoring.metrics import score
from fitbook.scoring.scored import Scored
from fitbook.spec.views import Roc
from fitbook.views.ranking import ranking_figure
from fitbook.words import fixed, span, when


def show(study: Findings, view: Roc) -> Iterator[Block]:
    two = study.data.positive is not None

    def subtitle(scored: Scored) -> str:
        if not two:
            return f"mean AUC {fixed(score('auc', scored))}"
        low, high = score_interval("auc", scored, study.spec.seed)
        return f"AUC {fixed(score('auc', scored))} ({span(low, high, 2)})"

    method = "DeLong's" if study.data.groups is None else "a group-based"
    yield ranking_figure(
        study,
        view,
        roc_curve,
        lambda figures: (1 - figures["specificity"], figures["recall"]),
        ("False positive rate", "True positive rate"),
        subtitle,
        [guide([0, 1], [0, 1])],
        "The diagonal is guessing."
        + when(two, f" The area under the curve has {method} 95% interval."),
    )
