"""Decision regions."""

from collections.abc import Iterator

import numpy as np

from fitbook.charts import maps
from fitbook.charts.legends import Entry, class_entries, legend
from fitbook.charts.panel import panel, panel_figure
from fitbook.document import Block
from fitbook.explain.maps import borders, choose_plane, surface
from fitbook.findings import Findings
from fitbook.spec.views import Boundary
from fitbook.views import plane as shared
from fitbook.views.common import by_model, chosen, sentences


def show(study: Findings, view: Boundary) -> Iterator[Block]:
    names, classes = chosen(study, view), study.data.class_names
    plane = choose_plane(study, names, view.axes, view.hold)
    (x, y), size = shared.plane_axes(study, plane), shared.map_size(len(names))
    panels, tables = [], {}
    for name in names:
        final, scores = study.runs[name].final, surface(study, name, plane)
        flat = scores.reshape(-1, len(classes))
        said = final.decider.decide(flat)
        # The nudge settles exact ties as the model does.
        leads = (final.leads(flat) + 1e-12 * np.eye(len(classes))[said]).reshape(scores.shape)
        scored = shared.rows_on_map(study, view, name)
        at = shared.place_points(study, plane, scored.rows, len(names))
        drawn, dot = scored[at.which], at.dot_size(size[0])
        tips = [
            f"{tip}\nPredicted: {classes[k]}"
            for tip, k in zip(at.tips, drawn.predicted, strict=True)
        ]
        layers = [
            maps.regions(leads, x, y),
            maps.border_lines(borders(plane, leads)),
            maps.rings(at.x[~drawn.right], at.y[~drawn.right], dot),
            maps.points(at.x, at.y, drawn.truth, tips, dot),
        ]
        wrong = f"{np.count_nonzero(~scored.right):,} of {len(scored):,} wrong"
        panels.append(panel(layers, x, y, size, study.label(name), wrong))
        grid = np.array(classes)[said].reshape(scores.shape[:2])
        tables[name] = shared.grid_table(study, plane, grid, ["predicted"])
    entries, rows = (
        class_entries(study.data.target_label, classes),
        shared.points_phrase(study, view),
    )
    if study.spec.private:
        points = f"Mistakes are counted on {rows}. {shared.NO_POINTS}"
    else:
        points = f"The points are {rows}, with mistakes ringed."
        entries.append(Entry("mistake", shape="ring"))
    caption = sentences(
        "Each region has the colour of the class predicted there.",
        points,
        at.caveats(),
        shared.describe_slice(study, plane, names),
    )
    keys = [legend(entries)]
    alt = f"Decision regions of each model over {x.title} and {y.title}."
    yield panel_figure("boundary", panels, by_model(tables), caption, alt, keys)
