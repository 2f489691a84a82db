"""Decision regions."""

from collections.abc import Iterator

import numpy as np

from fitbook.charts import raster
from fitbook.document import Block, Figure
from fitbook.findings import Findings
from fitbook.scoring.scored import Scored
from fitbook.spec.views import Boundary
from fitbook.views.common import by_model, chosen, sentences
from fitbook.views.maps import Maps, maps_of
from fitbook.views.plane import NO_POINTS

HIGH_AGREEMENT = 0.9


def show(study: Findings, view: Boundary) -> Iterator[Block]:
    maps = maps_of(study, view, chosen(study, view))
    canvas, classes = maps.canvas(), np.array(study.data.class_names)
    panels = maps.panels(
        paint=lambda model, level: raster.regions(model.leads[level], canvas.look), score=_mistakes
    )
    tables = {
        model.name: maps.table(model, classes[model.leads.argmax(axis=-1)], ["predicted"])
        for model in maps.models
    }
    rows = maps.rows()
    if study.spec.private:
        shown = f"The class predicted at each place, and mistakes on {rows}. {NO_POINTS}"
    else:
        shown = f"The class predicted at each place. Points are {rows}, with mistakes ringed."
    yield Figure(
        "boundary",
        canvas.maps(panels),
        by_model(tables),
        sentences(shown, maps.warnings()),
        f"Decision regions of each model over {maps.over()}.",
        finding=_finding(maps),
        method=maps.method(),
        is_detail=maps.is_misleading(),
    )


def _mistakes(scored: Scored) -> str:
    return f"{np.count_nonzero(~scored.right):,} of {len(scored):,} wrong"


def _finding(maps: Maps) -> str:
    """Said only of useful models, whose maps agree far more often than one colour would."""
    verdict = maps.study.verdict
    if not (verdict and verdict.recommended) or maps.view.axes or maps.plane.x.weighted_sum:
        return ""
    for model in maps.models:
        one_colour = np.bincount(model.scored.predicted).max() / len(model.scored)
        if model.agreement is None or model.agreement <= max(HIGH_AGREEMENT, (1 + one_colour) / 2):
            return ""
    return f"Most predictions can be read from {maps.over()}."
