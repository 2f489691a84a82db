"""The colour, dash and shape that each model and each class keeps throughout a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt

from fitbook.charts.text import title
from fitbook.charts.theme import (
    CLASS_COLOURS,
    DASHES,
    LEVEL_COLOURS,
    MODEL_COLOURS,
    OTHER_MODELS,
    SHAPES,
)


@dataclass(frozen=True)
class Look:
    """A chart's table names a model by its label, in a column `model`. The page relies on that."""

    models: tuple[str, ...]  # Those that have a colour. Any other is grey.
    classes: tuple[str, ...]
    target: str
    recommended: str | None = None
    greys: tuple[str, ...] = ()  # Their dashes and shapes tell them apart.

    def colour_of(self, model: str) -> str:
        return MODEL_COLOURS[self.models.index(model)] if model in self.models else OTHER_MODELS

    def class_colour_of(self, of_class: int) -> str:
        return CLASS_COLOURS[of_class % len(CLASS_COLOURS)]

    def model_colour(self, models: Sequence[str], *, legend: bool = True) -> alt.Color:
        scale = alt.Scale(domain=list(models), range=[self.colour_of(each) for each in models])
        return alt.Color("model:N", scale=scale, legend=_legend(None, models) if legend else None)

    def model_dash(self, models: Sequence[str], *, legend: bool = True) -> alt.StrokeDash:
        dashes = [DASHES[self._number(each) % len(DASHES)] for each in models]
        scale = alt.Scale(domain=list(models), range=dashes)
        return alt.StrokeDash(
            "model:N", scale=scale, legend=_legend(None, models) if legend else None
        )

    def model_shape(self, models: Sequence[str], *, legend: bool = True) -> alt.Shape:
        shapes = [SHAPES[self._number(each) % len(SHAPES)] for each in models]
        scale = alt.Scale(domain=list(models), range=shapes)
        return alt.Shape("model:N", scale=scale, legend=_legend(None, models) if legend else None)

    def class_colour(self, field: str) -> alt.Color:
        """For a column of class names."""
        colours = [self.class_colour_of(k) for k in range(len(self.classes))]
        scale = alt.Scale(domain=list(self.classes), range=colours)
        return alt.Color(f"{field}:N", scale=scale, legend=_legend(self.target, self.classes))

    def class_shape(self, field: str) -> alt.Shape:
        shapes = [SHAPES[k % len(SHAPES)] for k in range(len(self.classes))]
        scale = alt.Scale(domain=list(self.classes), range=shapes)
        return alt.Shape(f"{field}:N", scale=scale, legend=_legend(self.target, self.classes))

    def level_colour(self, field: str, levels: Sequence[str], heading: str) -> alt.Color:
        scale = alt.Scale(domain=list(levels), range=list(LEVEL_COLOURS))
        return alt.Color(f"{field}:N", scale=scale, legend=_legend(heading, levels))

    def level_dash(self, field: str, levels: Sequence[str], heading: str) -> alt.StrokeDash:
        scale = alt.Scale(domain=list(levels), range=list(DASHES))
        return alt.StrokeDash(f"{field}:N", scale=scale, legend=_legend(heading, levels))

    def _number(self, model: str) -> int:
        known = (*self.models, *self.greys)
        return known.index(model) if model in known else 0


def _legend(heading: str | None, entries: Sequence[str]) -> Any:
    """In as many columns as fit across the page."""
    columns = max(min(len(entries), 105 // (max(map(len, entries), default=0) + 7)), 1)
    return alt.Legend(title=heading and title(heading), columns=columns)
