"""A model's errors, and a perceptron's line, as training goes on."""

from collections.abc import Iterator

import altair as alt
import pandas as pd

from fitbook.charts import raster
from fitbook.charts.plane import Panel
from fitbook.charts.theme import INK, grid_shape
from fitbook.charts.training import error_curves
from fitbook.document import Block, Figure, Text
from fitbook.explain.learning import errors_by_step, staged_scores
from fitbook.explain.maps import borders, leads_of
from fitbook.explain.planes import best_plane
from fitbook.findings import Findings
from fitbook.fitting.fitted import Fitted
from fitbook.spec.models import AdaBoost, GradientBoosting, Perceptron, RandomForest
from fitbook.spec.views import Training
from fitbook.views.shared.models import able, chosen, look_of
from fitbook.views.shared.phrases import rows_phrase, sentences
from fitbook.views.shared.plane import (
    NO_POINTS,
    canvas_for,
    columns_for,
    describe_plane,
    place_points,
)
from fitbook.views.shared.tables import by_model
from fitbook.words import count, listing, when

POINTS_IN_A_ROW, POINTS_IN_A_FIGURE = 1200, 3600


def show(study: Findings, view: Training) -> Iterator[Block]:
    found = {name: fitted for name in chosen(study, view) if (fitted := _staged(study, name))}
    lacking = able(study, view, found.get, "epochs, rounds or trees to show")[1]
    tables = {name: errors_by_step(study.data, fitted) for name, fitted in found.items()}
    for name, fitted in found.items():
        if _step(fitted) == "epoch" and (
            epochs := {e for e in view.epochs if e <= len(tables[name])}
        ):
            yield _lines(study, name, fitted, sorted(epochs), tables[name])
        if _step(fitted) == "epoch" and max(view.epochs, default=0) > len(tables[name]):
            yield Text(
                f"{study.label(name)} stops after {count(len(tables[name]), 'epoch')}.", "note"
            )
    if tables:
        yield _errors(study, found, tables)
    yield from lacking


def _staged(study: Findings, name: str) -> Fitted | None:
    """A fit that remembers its steps."""
    if study.refits[name]:
        fitted: Fitted = study.refits[name][0].fitted
        return fitted
    final = study.runs[name].final
    is_staged = isinstance(final.settings, AdaBoost | GradientBoosting | RandomForest)
    return final if is_staged and len(final.order) > 1 else None


def _step(fitted: Fitted) -> str:
    if isinstance(fitted.settings, RandomForest):
        return "tree"
    return "epoch" if isinstance(fitted.settings, Perceptron) else "round"


def _errors(study: Findings, found: dict[str, Fitted], tables: dict[str, pd.DataFrame]) -> Figure:
    data, look = by_model(tables), look_of(study)
    top = float(data.drop(columns=["model", "step"]).max(axis=None))
    columns, width = grid_shape(len(tables), 3, margin=70, widest=640)
    panels = [
        error_curves(
            table, study.label(name), _step(found[name]).capitalize(), top, width, look,
            f"training_step_{number}",
        )
        for number, (name, table) in enumerate(tables.items())
    ]  # fmt: skip
    steps = listing(sorted({_step(each) for each in found.values()}), "or")
    rows = "its own training rows"
    if len(study.data.test):
        rows = f"its own training rows, and of {rows_phrase(study, 'test')},"
    return Figure(
        "training",
        panels[0]
        if len(panels) == 1
        else alt.concat(*panels, columns=columns).resolve_scale(strokeDash="independent"),
        data,
        sentences(
            f"The share of {rows} that the model gets wrong after each {steps}.",
            when(
                "out_of_bag" in data,
                "Out of bag, a row is scored by the trees that did not draw it.",
            ),
        ),
        f"Errors after each {steps}.",
    )


def _lines(
    study: Findings, name: str, final: Fitted, epochs: list[int], errors: pd.DataFrame
) -> Figure:
    plane, label, rows = best_plane(study, (name,), (), 1), study.label(name), len(final.train)
    columns = 4 if len(epochs) == 4 else columns_for(len(epochs))
    canvas = canvas_for(study, plane, len(epochs), columns)
    drawn, caveats = None, NO_POINTS
    if not study.spec.private:
        most = min(POINTS_IN_A_ROW // columns, POINTS_IN_A_FIGURE // len(epochs))
        points = place_points(study, plane, final.train, most)
        drawn, caveats = points.table.assign(model=label), sentences(points.caveats())
    values, spread = plane.grid_rows
    panels = []
    for epoch, scores in enumerate(staged_scores(final, values), 1):
        if epoch in epochs:
            leads = leads_of(final.uncalibrated, scores[spread[0]])
            picture, lines = raster.regions(leads, canvas.look), borders(plane, leads)
            wrong = f"{round(errors.training[epoch - 1] * rows):,} of {rows:,} wrong"
            panels.append(Panel(label, f"After epoch {epoch}", INK, [wrong], picture, lines, drawn))
    return Figure(
        "epochs",
        canvas.maps(panels),
        errors[errors.step.isin(epochs)],
        sentences(
            f"{label}: the boundary as it learns, over its {count(rows, 'training row')}.", caveats
        ),
        "The boundary after chosen epochs.",
        method=sentences(describe_plane(study, plane, [name])),
    )
