"""Decision regions."""

import functools
from collections.abc import Iterator

import numpy as np

from fitbook.charts import raster
from fitbook.charts.plane import Guide, Panel
from fitbook.charts.theme import INK
from fitbook.document import Block, Figure
from fitbook.explain.guides import ellipses, gap, margins
from fitbook.findings import Findings
from fitbook.scoring.scored import Scored
from fitbook.spec.views import Boundary
from fitbook.views.shared.maps import Maps, ModelMap, maps_of
from fitbook.views.shared.models import chosen, look_of
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.plane import NO_POINTS, canvas_for

HIGH_AGREEMENT = 0.9


def show(study: Findings, view: Boundary) -> Iterator[Block]:
    maps = maps_of(study, view, chosen(study, view))
    look, classes = look_of(study), np.array(study.data.class_names)
    panels = maps.panels(
        paint=lambda model, level: raster.regions(model.leads[level], look),
        score=_mistakes,
        guides=functools.partial(_guides, maps, view),
    )
    if view.overlay:
        points, borders = maps.models[0].points, {each.model: each.borders for each in panels}
        canvas = canvas_for(study, maps.plane)
        chart, live = canvas.overlaid(points.table if points else None, borders), None
    else:
        chart, live = maps.charts(panels)
    yield Figure(
        "boundary",
        chart,
        maps.tables(lambda model: classes[model.leads.argmax(axis=-1)], ["predicted"]),
        sentences(_caption(maps, view, panels), maps.warnings()),
        f"Decision regions of each model over {maps.over()}.",
        live,
        finding=_finding(maps),
        method=maps.method(),
        is_detail=maps.is_misleading(),
    )


def _guides(maps: Maps, view: Boundary, model: ModelMap, level: int) -> list[Guide]:
    has_gap = view.gap and model.points is not None  # Its edges would give rows away.
    lines = margins(model.fitted, maps.plane, level) if view.margins else []
    outlines = ellipses(maps.study.data, model.fitted, maps.plane) if view.ellipses else {}
    gaps = gap(maps.study.data, model.fitted, maps.plane) if has_gap else []
    colour_of = look_of(maps.study).class_colour_of
    return [
        *(Guide(line, INK, "dashed") for line in lines),
        *(Guide(line, colour_of(k), "solid") for k, line in outlines.items()),
        *(Guide(line, INK, "filled") for line in gaps),
    ]


def _caption(maps: Maps, view: Boundary, panels: list[Panel]) -> Iterator[str]:
    styles = [] if view.overlay else [guide.style for panel in panels for guide in panel.guides]
    has_support = any(each.points is not None and "is_support" in each.points for each in panels)
    if maps.study.spec.private:
        yield f"The class predicted at each place, and mistakes on {maps.rows()}. {NO_POINTS}"
    elif view.overlay:
        yield f"Each model's boundary. Points are {maps.rows()}."
    else:
        ringed = "an SVM's support vectors" if has_support else "mistakes"
        yield f"The class predicted at each place. Points are {maps.rows()}, with {ringed} ringed."
    if "dashed" in styles:
        yield "Dashed lines are the margins."
    elif view.margins:
        yield "Margins need an SVM of two classes, in a panel of its own."
    if "solid" in styles:
        yield "Each ellipse holds 95% of the normal distribution fitted to its class."
    elif view.ellipses:
        yield "Ellipses need LDA, QDA or naive Bayes in a panel of its own, and two linear axes."
    if "filled" in styles:
        yield "Every straight line that divides a model's training rows lies in the shaded gap."
    elif view.gap:
        yield "No gap is shaded: that needs two classes that a line divides, and points to show."


def _mistakes(scored: Scored) -> str:
    return f"{np.count_nonzero(~scored.right):,} of {len(scored):,} wrong"


def _finding(maps: Maps) -> str:
    """Said only of useful models, whose maps agree far more often than one colour would."""
    verdict = maps.study.verdict
    if (
        not (verdict and verdict.recommended)
        or maps.view.axes
        or maps.view.slider
        or maps.plane.x.weighted_sum
    ):
        return ""
    for model in maps.models:
        one_colour = np.bincount(model.scored.predicted).max() / len(model.scored)
        if model.agreement is None or model.agreement <= max(HIGH_AGREEMENT, (1 + one_colour) / 2):
            return ""
    return f"Most predictions can be read from {maps.over()}."
