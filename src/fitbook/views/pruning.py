"""A tree's error and cost against its size."""

from collections.abc import Iterator

import numpy as np

from fitbook.analysis.pruning import pruning_path
from fitbook.blocks import Block, Figure
from fitbook.charts.legends import Entry, legend
from fitbook.charts.lines import Series, curves, ringed
from fitbook.charts.panel import Axis, panel
from fitbook.charts.theme import GREY
from fitbook.fitting.study import Study
from fitbook.spec.models import ErrorTree
from fitbook.spec.views import Pruning
from fitbook.views.common import able, sentences
from fitbook.words import count


def show(study: Study, view: Pruning) -> Iterator[Block]:
    names, lacking = able(
        study, view, lambda n: study.runs[n].final.fit.tree(), "single tree to prune"
    )
    for name in names:
        final, table = study.runs[name].final, pruning_path(study, name)
        price = getattr(final.settings, "prune", 0.0)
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
            f"{count(len(final.train), 'training row')}. Validation error is the mean of "
            f"{study.spec.split.inner_folds} folds of them. At λ = {price:g}, the cheapest tree "
            f"drawn has {count(best.leaves, 'leaf', 'leaves')}."
        )
        keys = [legend([*(each.entry for each in errors), Entry("Cheapest", shape="ring")])]
        yield Figure("pruning", panels, table, caption, "Error and cost against leaves.", keys)
    yield from lacking
