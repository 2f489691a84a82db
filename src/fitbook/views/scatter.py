"""The training rows by class."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.analysis.maps import choose_plane, dividing_band
from fitbook.blocks import Block, Figure
from fitbook.charts import maps
from fitbook.charts.legends import class_entries, legend
from fitbook.charts.panel import panel
from fitbook.dataset.splits import stratified_sample
from fitbook.fitting.study import Study
from fitbook.spec.views import Scatter
from fitbook.views import plane as shared
from fitbook.views.common import sentences
from fitbook.words import count, when

SIZE = 330, 230


def show(study: Study, view: Scatter) -> Iterator[Block]:
    data, plane = study.data, choose_plane(study, study.rivals, view.axes, {})
    rows = data.train
    if view.sample:
        rows = rows[stratified_sample(data.truth[rows], view.sample, study.spec.seed)]
    at, (x, y) = shared.place_points(study, plane, rows, most=1000), shared.plane_axes(study, plane)
    rows, outline, shading = rows[at.which], None, ""
    truth = data.truth[rows]
    if view.shade == "gap":
        if len(data.labels) == len(np.unique(truth)) == 2:
            outline = dividing_band(np.column_stack([at.x, at.y]), truth == 1, plane)
        shading = "Every straight line that divides the classes lies in the shaded gap."
        shading = "No straight line divides these classes." if outline is None else shading
    elif view.shade:
        outline = np.array(view.shade)
    layers = [] if outline is None else [maps.shaded(outline)]
    layers.append(maps.points(at.x, at.y, truth, at.tips, at.dot_size(SIZE[0] + 100)))

    which = f"A sample of {view.sample:,} of the" if view.sample else "The"
    caption = sentences(
        f"{which} {count(len(data.train), 'training row')} by {x.title} and {y.title}.",
        when(x.names or y.names, "Points are spread at random within each level."),
        at.caveats(),
        shading,
    )
    table = pd.DataFrame({"row": data.rows[rows], "x": at.x, "y": at.y})
    table["truth"] = np.array(data.class_names)[truth]
    keys = [legend(class_entries(data.target_label, data.class_names))]
    alt = f"A scatter plot of {y.title} against {x.title}, by class."
    yield Figure("scatter", [panel(layers, x, y, SIZE)], table, caption, alt, keys)
