"""Choices and phrases that several views share."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from fitbook.blocks import Block, Figure, Text
from fitbook.charts.panel import Axis
from fitbook.dataset.records import Feature
from fitbook.fitting.study import Part, Study
from fitbook.spec.views import OfModels, View
from fitbook.words import count, listing, when

Row = TypeVar("Row")
MOST_TABLE_ROWS = 40


def blocks_of(study: Study, view: View) -> list[Block]:
    blocks = list(importlib.import_module(f"fitbook.views.{view.show}").show(study, view))
    match blocks:
        case [*rest, Figure() as figure, Text(style="note") as note]:
            # In the caption, a closing note cannot be stranded on the next page.
            return [*rest, replace(figure, caption=sentences(figure.caption, note.text))]
    return blocks


def chosen(study: Study, view: OfModels) -> list[str]:
    return list(dict.fromkeys(view.models or study.rivals))


def able(
    study: Study, view: OfModels, can: Callable[[str], object], lack: str
) -> tuple[list[str], list[Block]]:
    """The chosen models that the view applies to, and a line about the others."""
    names = [name for name in chosen(study, view) if can(name)]
    others = [study.label(name) for name in chosen(study, view) if name not in names]
    verb = "has" if len(others) == 1 else "have"
    return names, [Text(f"{listing(others)} {verb} no {lack}.", "note")] if others else []


def with_probabilities(study: Study, view: OfModels) -> tuple[list[str], list[Block]]:
    return able(study, view, lambda name: study.runs[name].train.are_probabilities, "probabilities")


def rows_phrase(study: Study, part: Part | None = None) -> str:
    """Which rows a figure shows, to follow "on" or "for"."""
    part, data = part or study.shown_part, study.data
    if part == "test":
        return f"the {count(len(data.test), 'test row')}"
    if part == "train":
        return "the training rows"
    first = when(study.spec.split.repeats > 1, " of the first repeat")
    return f"the {len(data.train):,} out-of-fold rows{first}"


def folds_phrase(study: Study) -> str:
    split = study.spec.split
    folds = (
        f"{split.folds} folds" if split.repeats == 1 else f"{split.repeats} × {split.folds} folds"
    )
    return (
        f"{folds} of the "
        f"{count(len(study.data.train), 'training row' if split.has_test else 'row')}"
    )


def verdict_rows(study: Study) -> str:
    return folds_phrase(study) if study.spec.compared_on == "folds" else rows_phrase(study, "test")


def class_phrase(study: Study, of_class: int) -> str:
    """A class's name within a sentence."""
    return f"\u201c{study.data.class_names[of_class]}\u201d"


def positive_name(study: Study) -> str:
    assert study.data.positive is not None
    return class_phrase(study, study.data.positive)


def positive_phrase(study: Study) -> str:
    if study.data.positive is None:
        return "Each class is scored against the rest."
    return f"The positive class is {positive_name(study)}."


def feature_axis(feature: Feature, extent: tuple[float, float]) -> Axis:
    return Axis.of(feature.label, feature.levels) if feature.levels else Axis(feature.label, extent)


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
