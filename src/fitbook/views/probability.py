"""Probability maps."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fitbook.charts import raster
from fitbook.charts.plane_keys import key, probability_fill, strength_fill
from fitbook.document import Block, Figure
from fitbook.findings import Findings
from fitbook.scoring.metrics import score
from fitbook.scoring.scored import Scored
from fitbook.spec.views import Probability
from fitbook.views.shared.maps import Maps, ModelMap, maps_of
from fitbook.views.shared.models import with_probabilities
from fitbook.views.shared.phrases import positive_name, sentences
from fitbook.views.shared.plane import NO_POINTS
from fitbook.words import fixed, percent

RARE = 0.15


def show(study: Findings, view: Probability) -> Iterator[Block]:
    names, lacking = with_probabilities(study, view)
    if view.slider:  # Only one model is refitted.
        names = [name for name in names if study.refits[name]]
    if names:
        maps, positive = maps_of(study, view, names), study.data.positive
        (chart, live), shown = _likeliest(maps) if positive is None else _positive(maps, positive)
        columns = [f"p_{label}" for label in study.data.labels]
        yield Figure(
            "probability",
            chart,
            maps.tables(lambda model: model.scores, columns),
            sentences(shown, maps.warnings()),
            f"Predicted probabilities of each model over {maps.over()}.",
            live,
            method=maps.method(),
            is_detail=maps.is_misleading(),
        )
    yield from lacking


def _positive(maps: Maps, positive: int) -> tuple[Any, str]:
    study, canvas = maps.study, maps.canvas()
    prevalence = float(np.mean(study.data.truth[study.data.train] == positive))
    # Around even odds, a rare class's map would be one colour.
    middle = prevalence if 0 < prevalence < RARE else 0.5
    fill = probability_fill(canvas.look, positive, middle)

    def paint(model: ModelMap, level: int) -> str:
        probability = model.scores[level, ..., positive]
        return raster.positive_class(probability, positive, middle, canvas.look)

    charts = maps.charts(maps.panels(paint, _log_loss), fill)
    shown = f"The probability of {positive_name(study)}, with a line at the threshold."
    if middle != 0.5:
        shown += f" White is its usual rate, {percent(prevalence)}."
    points = f"Points are {maps.rows()}, coloured by their own probability."
    return charts, sentences(shown, _if_drawn(maps, points))


def _likeliest(maps: Maps) -> tuple[Any, str]:
    canvas = maps.canvas()

    def paint(model: ModelMap, level: int) -> str:
        return raster.likeliest_class(model.scores[level], canvas.look)

    charts = maps.charts(maps.panels(paint, _log_loss), keys=[key(strength_fill(canvas.look))])
    shown = "The likeliest class, paler where the model is less sure."
    points = f"Points are {maps.rows()}, with mistakes ringed."
    return charts, sentences(shown, _if_drawn(maps, points))


def _if_drawn(maps: Maps, points: str) -> str:
    return NO_POINTS if maps.study.spec.private else points


def _log_loss(scored: Scored) -> str:
    return f"log loss {fixed(score('log_loss', scored, lenient=True))}"
