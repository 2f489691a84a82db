"""Choices and phrases that several views share."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from fitbook.charts.look import Look
from fitbook.charts.theme import MODEL_COLOURS
from fitbook.document import Block, Figure, Swatch, Table, Text
from fitbook.evaluate.study import Part
from fitbook.findings import Findings
from fitbook.spec.views import OfModels, View
from fitbook.words import count, listing, significant, when

Row = TypeVar("Row")
MOST_TABLE_ROWS = 40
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
    if unfitted := [study.label(n) for n in _asked(study, view) if n not in chosen(study, view)]:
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


def look_of(study: Findings) -> Look:
    """Models take their colours in the spec's order. If there are too many, the best get them."""
    rivals = [name for name in study.rivals if name != study.baseline]
    recommended = study.verdict and study.verdict.recommended
    ranked = [recommended, study.spec.compare.reference, *study.standings.scores, *rivals]
    coloured = [name for name in dict.fromkeys(ranked) if name in rivals][: len(MODEL_COLOURS)]
    return Look(
        models=tuple(study.label(name) for name in rivals if name in coloured),
        classes=study.data.class_names,
        target=study.data.target_label,
        recommended=study.label(recommended) if recommended else None,
        greys=tuple(study.label(name) for name in rivals if name not in coloured),
    )


def labelled(study: Findings, table: pd.DataFrame) -> pd.DataFrame:
    """A table for a chart, whose column `model` has labels in place of names."""
    return table.assign(model=table.model.map({n: study.label(n) for n in study.predictions}))


def _with_swatches(study: Findings, block: Block) -> Block:
    """A table of models gives each its colour."""
    if not isinstance(block, Table) or block.name in NOT_OF_MODELS:
        return block
    look, labels = look_of(study), map(study.label, study.predictions)
    return replace(block, swatches={each: Swatch(each, look.colour_of(each)) for each in labels})


def chosen(study: Findings, view: View) -> list[str]:
    """The models that the view is asked to show, and has what it needs for."""
    return [name for name in _asked(study, view) if view.needs != "fits" or name in study.runs]


def _asked(study: Findings, view: View) -> list[str]:
    named = view.models if isinstance(view, OfModels) else None
    return list(dict.fromkeys(named or study.rivals))


def able(
    study: Findings, view: OfModels, can: Callable[[str], object], lack: str
) -> tuple[list[str], list[Block]]:
    """The chosen models that the view applies to, and a line about the others."""
    names = [name for name in chosen(study, view) if can(name)]
    others = [study.label(name) for name in chosen(study, view) if name not in names]
    verb = "has" if len(others) == 1 else "have"
    return names, [Text(f"{listing(others)} {verb} no {lack}.", "note")] if others else []


def with_probabilities(study: Findings, view: OfModels) -> tuple[list[str], list[Block]]:
    return able(
        study, view, lambda name: study.predictions[name].output == "probability", "probabilities"
    )


def rows_phrase(study: Findings, part: Part | None = None) -> str:
    """Which rows a figure shows, to follow "on" or "for"."""
    part, data = part or study.shown_part, study.data
    if part == "test":
        return f"the {count(len(data.test), 'test row')}"
    if part == "train":
        return "the training rows"
    first = when(data.repeats > 1, " of the first repeat")
    return f"the {len(study.scored(study.baseline, part)):,} out-of-fold rows{first}"


def folds_phrase(study: Findings) -> str:
    split = study.spec.split
    folds = count(study.folds_per_repeat, "forward fold" if split.time else "fold")
    if study.data.repeats > 1:
        folds = f"{study.data.repeats} × {folds}"
    return (
        f"{folds} of the "
        f"{count(len(study.data.train), 'training row' if split.has_test else 'row')}"
    )


def verdict_rows(study: Findings) -> str:
    return folds_phrase(study) if study.spec.compared_on == "folds" else rows_phrase(study, "test")


def interval_name(study: Findings) -> str:
    """The intervals of differences are wider than 95% where more than three models compete."""
    return f"{significant(100 - 200 * study.standings.tail, 3)}% interval"


def class_phrase(study: Findings, of_class: int) -> str:
    """A class's name within a sentence."""
    return f"\u201c{study.data.class_names[of_class]}\u201d"


def positive_name(study: Findings) -> str:
    assert study.data.positive is not None
    return class_phrase(study, study.data.positive)


def positive_phrase(study: Findings) -> str:
    if study.data.positive is None:
        return "Each class is scored against the rest."
    return f"The positive class is {positive_name(study)}."


def by_model(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The models' tables as one, under a first column of their names."""
    return pd.concat(tables, names=["model", None]).reset_index(level=0)


def first_rows(rows: Sequence[Row], most: int = MOST_TABLE_ROWS) -> tuple[Sequence[Row], str]:
    """As many rows as a page can use, and a sentence if that is not all."""
    rest = f" The first {most} of {len(rows):,} rows are shown; the CSV file has them all."
    return rows[:most], rest * (len(rows) > most)


def sentences(*parts: str | Iterable[str]) -> str:
    def flat() -> Iterator[str]:
        for part in parts:
            yield from [part] if isinstance(part, str) else part

    return " ".join(part.strip() for part in flat() if part)
