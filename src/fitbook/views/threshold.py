"""Precision, recall and cost against the threshold."""

from collections.abc import Iterator

from fitbook.charts.legends import legend
from fitbook.charts.lines import threshold_panel, threshold_series
from fitbook.charts.old_theme import panel_width
from fitbook.charts.panel import panel_figure
from fitbook.document import Block, Text
from fitbook.evaluate.curves import threshold_curve
from fitbook.evaluate.privacy import coarse_thresholds
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.metrics import perfect_score
from fitbook.spec.models import has_threshold
from fitbook.spec.views import Threshold
from fitbook.views.common import able, by_model, positive_phrase, rows_phrase, sentences
from fitbook.words import significant, when


def show(study: Findings, view: Threshold) -> Iterator[Block]:
    if study.data.positive is None:
        yield Text("A threshold applies to two classes only.", "note")
        return
    used = {n: p.threshold or 0 for n, p in study.predictions.items() if has_threshold(p.output)}
    names, lacking = able(study, view, lambda n: n in used, "threshold to move")
    if names:
        tables = {name: threshold_curve(study.scored(name), used[name]) for name in names}
        private, spacing = study.spec.private, ""
        if private:
            tables = {n: coarse_thresholds(tables[n], used[n]) for n in names}
            spacing = (
                "As this report is private, the thresholds drawn are at least "
                f"{LEAST_PRIVATE_ROWS} rows apart."
            )
        data, width = by_model(tables), panel_width(len(names), 3, 270)
        drawn, shift, top = tables, "", 0.0
        if "cost" in data:
            floor = 0.0
            if data.cost.min() < 0:  # The axis starts at zero.
                floor = perfect_score("cost", study.scored(names[0]))
                shift = (
                    "The cost drawn is the excess over that of perfect predictions, "
                    f"{significant(floor)} for each row."
                )
            drawn = {name: each.assign(cost=each.cost - floor) for name, each in tables.items()}
            top = 1.05 * (data.cost.max() - floor)
        panels = [
            threshold_panel(drawn[n], used[n], width, study.label(n), top, movable=not private)
            for n in names
        ]
        tuned = study.spec.decision.threshold == "tuned"
        caption = sentences(
            f"What each threshold would do to {rows_phrase(study)}.",
            positive_phrase(study),
            "The vertical line marks the threshold "
            f"{'tuned on the training rows' if tuned else 'in use'}.",
            when(
                tuned and study.shown_part == "folds",
                "Each fold tuned its own, so the counts here can differ from the confusion matrix.",
            ),
            "Picking a threshold from these curves would make the scores too hopeful.",
            shift,
            spacing,
        )
        keys = [legend([each.entry for each in threshold_series(data)])]
        yield panel_figure(
            "threshold", panels, data, caption, "Precision and recall by threshold.", keys
        )
    yield from lacking
