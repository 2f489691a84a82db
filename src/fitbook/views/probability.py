"""Probability maps."""

from collections.abc import Iterator

import numpy as np

from fitbook.charts import maps
from fitbook.charts.legends import class_entries, legend, ramp
from fitbook.charts.old_theme import GREY, INK, tint
from fitbook.charts.panel import Panel, panel, panel_figure
from fitbook.document import Block, Figure
from fitbook.explain.maps import borders, choose_plane, surface
from fitbook.findings import Findings
from fitbook.spec.views import Probability
from fitbook.views import plane as shared
from fitbook.views.common import by_model, positive_name, sentences, with_probabilities
from fitbook.words import fixed


def show(study: Findings, view: Probability) -> Iterator[Block]:
    names, lacking = with_probabilities(study, view)
    if names:
        yield _figure(study, view, names)
    yield from lacking


def _figure(study: Findings, view: Probability, names: list[str]) -> Figure:
    classes, positive = study.data.class_names, study.data.positive
    plane = choose_plane(study, names, view.axes, view.hold)
    (x, y), size = shared.plane_axes(study, plane), shared.map_size(len(names))
    panels, tables = [], {}
    for name in names:
        probabilities = surface(study, name, plane)
        leads = study.runs[name].final.leads(probabilities.reshape(-1, len(classes)))
        scored = shared.rows_on_map(study, view, name)
        at = shared.place_points(study, plane, scored.rows, len(names))
        drawn = scored[at.which]
        of = drawn.predicted if positive is None else [positive] * len(drawn)
        tips = [
            f"{tip}\nP({classes[k]}) = {fixed(row[k])}"
            for tip, k, row in zip(at.tips, of, drawn.scores, strict=True)
        ]
        layers = [
            maps.probability_field(probabilities, positive, x, y),
            maps.border_lines(borders(plane, leads.reshape(probabilities.shape))),
            maps.points(at.x, at.y, drawn.truth, tips, at.dot_size(size[0]), drawn.scores),
        ]
        loss = f"log loss {fixed(study.scores[name][shared.part_on_map(study, view)]['log_loss'])}"
        panels.append(panel(layers, x, y, size, study.label(name), loss))
        tables[name] = shared.grid_table(
            study, plane, probabilities, [f"p_{c}" for c in study.data.labels]
        )
    if positive is None:
        shown = "The likeliest class, in a stronger colour the likelier it is."
    else:
        shown = (
            f"The probability of {positive_name(study)}, with a line wherever it crosses the "
            "threshold."
        )
    rows = shared.points_phrase(study, view)
    if study.spec.private:
        points = f"Log loss is on {rows}. {shared.NO_POINTS}"
    else:
        points = (
            f"The points are {rows}: shape gives the true class and colour the point's own "
            "predicted probability."
        )
    caption = sentences(
        shown,
        points,
        at.caveats(),
        shared.describe_slice(study, plane, names),
    )
    alt = f"Predicted probabilities of each model over {x.title} and {y.title}."
    return panel_figure("probability", panels, by_model(tables), caption, alt, _legends(study))


def _legends(study: Findings) -> list[Panel]:
    data, steps = study.data, np.linspace(0, 1, 26)
    if data.positive is None:
        key = ramp("Its probability", tint(GREY, 0.04 + 0.96 * steps), low=1 / len(data.labels))
        return [legend(class_entries(data.target_label, data.class_names)), key]
    probabilities = np.column_stack([1 - steps, steps] if data.positive else [steps, 1 - steps])
    key = ramp(f"P({data.class_names[data.positive]})", maps.probability_colours(probabilities))
    if study.spec.private:
        return [key]
    return [legend(class_entries("Truth", data.class_names, INK)), key]
