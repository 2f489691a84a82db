"""ROC curves."""

from functools import partial

from fitbook.charts.ranking import ROC
from fitbook.document import Block
from fitbook.evaluate.comparison import compare_models
from fitbook.evaluate.scores import Scores
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import Roc
from fitbook.views.shared.ranking import ranking_blocks
from fitbook.words import fixed, span


def show(study: Findings, view: Roc) -> list[Block]:
    is_binary = study.data.task == "binary"
    has_intervals = is_binary and study.shown_part != "train"

    def score_text(scores: Scores) -> str:
        if has_intervals:
            return f"AUC {fixed(scores['auc'])} ({span(scores['auc_low'], scores['auc_high'], 2)})"
        return f"AUC {fixed(scores['auc'])}" if is_binary else f"mean AUC {fixed(scores['auc'])}"

    explanation = "The diagonal is guessing."
    if has_intervals:
        explanation += " Brackets hold 95% intervals."
    return ranking_blocks(study, view, ROC, score_text, explanation, partial(_finding, study))


def _finding(study: Findings, names: list[str]) -> str:
    """Names a model only if paired tests of the AUC put it above every other one drawn."""
    part = study.shown_part
    if part == "train" or len(names) < 2 or study.data.task != "binary":
        return ""
    best = max(names, key=lambda name: study.scores[name][part]["auc"] or 0)
    beaten = compare_models(study, METRICS["auc"], part, against=best)
    if best in beaten.scores and set(names) <= {best, *beaten.having("worse", best)}:
        return f"{study.label(best)} ranks the rows best."
    return ""
