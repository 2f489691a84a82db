"""Precision, recall and cost against the threshold."""

from collections.abc import Iterator

from fitbook.analysis.curves import threshold_curve
from fitbook.analysis.privacy import coarse_thresholds
from fitbook.blocks import Block, Figure, Text
from fitbook.charts.legends import legend
from fitbook.charts.lines import threshold_panel, threshold_series
from fitbook.charts.theme import panel_width
from fitbook.fitting.study import Study
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Threshold
from fitbook.views.common import able, by_model, positive_phrase, rows_phrase, sentences
from fitbook.words import when


def show(study: Study, view: Threshold) -> Iterator[Block]:
    if study.data.positive is None:
        yield Text("A threshold applies to two classes only.", "note")
        return
    finals = {name: run.final for name, run in study.runs.items()}
    names, lacking = able(
        study, view, lambda n: finals[n].fit.output != "margin", "threshold to move"
    )
    if names:
        tables = {
            name: threshold_curve(study.scored(name), finals[name].threshold) for name in names
        }
        private, spacing = study.spec.private, ""
        if private:
            tables = {n: coarse_thresholds(tables[n], finals[n].threshold) for n in names}
            spacing = (
                "As this report is private, the thresholds drawn are at least "
                f"{LEAST_PRIVATE_ROWS} rows apart."
            )
        data, width = by_model(tables), panel_width(len(names), 3, 270)
        top = 1.05 * data.cost.max() if "cost" in data else 0
        panels = [
            threshold_panel(
                tables[n], finals[n].threshold, width, study.label(n), top, movable=not private
            )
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
            spacing,
        )
        keys = [legend([each.entry for each in threshold_series(data)])]
        yield Figure("threshold", panels, data, caption, "Precision and recall by threshold.", keys)
    yield from lacking
