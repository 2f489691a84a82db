"""Predicted probabilities against what happened."""

from collections.abc import Iterator

from fitbook.blocks import Block, Figure
from fitbook.charts.lines import calibration_panel
from fitbook.charts.theme import panel_width
from fitbook.evaluate.curves import calibration_bins
from fitbook.findings import Findings
from fitbook.scoring.metrics import score
from fitbook.spec.views import Calibration
from fitbook.views.common import by_model, positive_name, rows_phrase, with_probabilities
from fitbook.words import fixed


def show(study: Findings, view: Calibration) -> Iterator[Block]:
    names, lacking = with_probabilities(study, view)
    if names:
        tables = {name: calibration_bins(study.scored(name), view.bins) for name in names}
        size = panel_width(len(names), 4, 170)
        panels = [
            calibration_panel(
                tables[n],
                size,
                study.label(n),
                f"Brier score {fixed(score('brier', study.scored(n)))}",
            )
            for n in names
        ]
        event = "the predicted class" if study.data.positive is None else positive_name(study)
        caption = (
            f"The predicted probability of {event} against how often it was true, for groups of "
            f"{rows_phrase(study)}, with 95% intervals. Probabilities that can be taken at face "
            "value lie on the diagonal."
        )
        yield Figure("calibration", panels, by_model(tables), caption, "Calibration of each model.")
    yield from lacking
