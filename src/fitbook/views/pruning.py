"""A tree's error and cost against its size."""

from collections.abc import Iterator

import numpy as np

from fitbook.charts.legends import Entry, legend
from fitbook.charts.lines import Series, curves, ringed
from fitbook.charts.old_theme import GREY
from fitbook.charts.panel import Axis, panel, panel_figure
from fitbook.document import Block
from fitbook.explain.pruning import pruning_path
from fitbook.findings import Findings
from fitbook.spec.models import ErrorTree
from fitbook.spec.views import Pruning
from fitbook.views.common import able, sentences
from fitbook.views.inner_folds import inner_folds_phrase
from fitbook.words import count


def show(study: Findings, view: Pruning) -> Iterator[Block]:
    names, lacking = able(study, view, study.refits.get, "single tree to prune")
    for name in names:
        final = study.runs[name].final
        price = getattr(final.settings, "prune", 0.0)
        table = pruning_path(study.data, study.refits[name], price)
        loss = "error" if isinstance(final.settings, ErrorTree) else "impurity"
        table["cost"] = table.loss + price * table.leaves
        best, most = table.loc[table.cost.round(12).idxmin()], table.leaves.max()
        ticks = [t for t in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000) if t <= most]
        x = Axis("Leaves", (0.9, 1.1 * most), ticks=ticks, log=True)
        errors = [
            Series("Training", table.leaves, table.training, GREY, "dashed", "circle"),
            Series("Validation", table.leaves, table.validation, shape="circle"),
        ]
        cost = [
            *curves([Series("Cost", table.leaves, table.cost, dash="dotted", shape="circle")]),
            ringed(best.leaves, best.cost),
        ]
        panels = [
            panel(
                curves(errors),
                x,
                Axis.around("Error", np.append(table.training, table.validation)),
                (260, 150),
                "Error",
            ),
            panel(
                cost,
                x,
                Axis.around("Cost", table.cost),
                (260, 150),
                f"Cost: {loss} + {price:g} × leaves",
            ),
        ]
        caption = sentences(
            f"{study.label(name)}, pruned to each size that some λ would choose, on "
            f"{count(len(final.train), 'training row')}. Validation error is from "
            f"{inner_folds_phrase(study, name)} of them. At λ = {price:g}, the cheapest "
            f"tree drawn has {count(best.leaves, 'leaf', 'leaves')}."
        )
        keys = [legend([*(each.entry for each in errors), Entry("Cheapest", shape="ring")])]
        yield panel_figure(
            "pruning", panels, table, caption, "Error and cost against leaves.", keys
        )
    yield from lacking
