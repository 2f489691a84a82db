"""Precision, recall and cost against the threshold."""

from collections.abc import Iterator

from fitbook.charts.threshold import threshold_chart
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.curves import threshold_curve
from fitbook.evaluate.privacy import coarse_thresholds
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.metrics import perfect_score
from fitbook.spec.models import has_threshold
from fitbook.spec.views import Threshold
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import positive_name, rows_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled
from fitbook.words import significant


def show(study: Findings, view: Threshold) -> Iterator[Block]:
    if study.data.positive is None:
        yield Text("A threshold applies to two classes only.", "note")
        return
    names, lacking = able(
        study, view, lambda n: has_threshold(study.predictions[n].output), "threshold to move"
    )
    if names:
        yield _figure(study, names)
    yield from lacking


def _figure(study: Findings, names: list[str]) -> Figure:
    used = {name: study.predictions[name].threshold or 0 for name in names}
    tables = {name: threshold_curve(study.scored(name), used[name]) for name in names}
    is_tuned = study.spec.decision.threshold == "tuned"
    caption = [
        f"What each threshold for {positive_name(study)} would do to {rows_phrase(study)}. The "
        "counts are for the vertical line. The triangle marks the threshold "
        f"{'tuned on the training rows' if is_tuned else 'in use'}."
    ]
    method = ["Picking a threshold from these curves would make the scores too hopeful."]
    if is_tuned and study.shown_part == "folds":
        method.append(
            "Each fold tuned its own, so the counts here can differ from the confusion matrix."
        )
    if study.spec.private:
        tables = {name: coarse_thresholds(tables[name], used[name]) for name in names}
        method.append(
            "As this report is private, the thresholds drawn are at least "
            f"{LEAST_PRIVATE_ROWS} rows apart."
        )
    data = by_model(tables)
    drawn = labelled(study, data)
    if "cost" in data and data.cost.min() < 0:  # The axis starts at zero.
        floor = perfect_score("cost", study.scored(names[0]))
        drawn = drawn.assign(cost=drawn.cost - floor)
        caption.append(
            "The cost drawn is the excess over that of perfect predictions, "
            f"{significant(floor)} for each row."
        )
    in_use = {study.label(name): used[name] for name in names}
    return Figure(
        "threshold",
        threshold_chart(drawn, in_use, look_of(study), sliders=not study.spec.private),
        data,
        sentences(caption),
        "A panel for each model, of precision and recall against the threshold.",
        method=sentences(method),
    )
