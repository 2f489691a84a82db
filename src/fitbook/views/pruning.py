"""A tree's error and cost against its size."""

from collections.abc import Iterator

from fitbook.charts.validation import pruning_chart
from fitbook.document import Block, Figure
from fitbook.explain.pruning import pruning_path
from fitbook.findings import Findings
from fitbook.spec.models import ErrorTree
from fitbook.spec.views import Pruning
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import inner_folds_phrase
from fitbook.words import count


def show(study: Findings, view: Pruning) -> Iterator[Block]:
    names, lacking = able(study, view, study.refits.get, "single tree to prune")
    for name in names:
        final = study.runs[name].final
        price = getattr(final.settings, "prune", 0.0)
        table = pruning_path(study.data, study.refits[name], price)
        loss = "error" if isinstance(final.settings, ErrorTree) else "impurity"
        table["cost"] = table.loss + price * table.leaves
        drawn = table.assign(model=study.label(name))
        cheapest = drawn.loc[[table.cost.round(12).idxmin()]]
        yield Figure(
            "pruning",
            pruning_chart(drawn, cheapest, f"{loss} + {price:g} × leaves", look_of(study)),
            table,
            f"{study.label(name)}, pruned to each size that some λ would choose, on "
            f"{count(len(final.train), 'training row')}. At λ = {price:g}, the cheapest tree "
            f"drawn has {count(cheapest.leaves.iloc[0], 'leaf', 'leaves')}, and is ringed.",
            "Training and validation error, and cost, against the number of leaves.",
            method=f"Validation is in {inner_folds_phrase(study, name)} of the training rows.",
        )
    yield from lacking
