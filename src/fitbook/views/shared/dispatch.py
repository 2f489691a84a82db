"""From a view's record to its blocks, with what every view gets."""

import importlib
from dataclasses import replace

from fitbook.document import Block, Figure, Swatch, Table, Text
from fitbook.findings import Findings
from fitbook.spec.views import OfModels, View
from fitbook.views.shared.models import asked, chosen, look_of
from fitbook.views.shared.phrases import sentences
from fitbook.words import listing

# Tables in which a cell may read like a model's label, and be a feature or a class.
NOT_OF_MODELS = (
    "classes",
    "columns",
    "characteristics",
    "coefficients",
    "deviance",
    "drop-one",
    "parameters",
)


def blocks_of(study: Findings, view: View) -> list[Block]:
    if view.needs == "features" and not len(study.data.train):
        return [Text("This view needs features, and these models were made elsewhere.", "note")]
    blocks: list[Block] = []
    if chosen(study, view):
        blocks += importlib.import_module(f"fitbook.views.{view.show}").show(study, view)
    if unfitted := [study.label(n) for n in asked(study, view) if n not in chosen(study, view)]:
        said = (
            f"This view needs the model itself, and has only predictions for {listing(unfitted)}."
        )
        blocks.append(Text(said, "note"))
    blocks = [_with_swatches(study, block) for block in blocks]
    match blocks:
        case [*rest, Figure() as figure, Text(style="note") as note]:
            # In the caption, a closing note cannot be stranded on the next page.
            blocks = [*rest, replace(figure, caption=sentences(figure.caption, note.text))]
    if isinstance(view, OfModels) and view.code and view.show != "code":
        blocks += importlib.import_module("fitbook.views.code").show(study, view)
    return blocks


def _with_swatches(study: Findings, block: Block) -> Block:
    """A table of models gives each its colour."""
    if not isinstance(block, Table) or block.name in NOT_OF_MODELS:
        return block
    look, labels = look_of(study), map(study.label, study.predictions)
    return replace(block, swatches={each: Swatch(each, look.colour_of(each)) for each in labels})
