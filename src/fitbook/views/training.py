"""A model's errors, and a perceptron's line, as training goes on."""

from collections.abc import Iterator

import pandas as pd

from fitbook.analysis.learning import errors_by_step, stages
from fitbook.analysis.maps import borders, choose_plane, grid_rows
from fitbook.blocks import Block, Figure, Text
from fitbook.charts import maps
from fitbook.charts.legends import class_entries, legend
from fitbook.charts.lines import Series, curves
from fitbook.charts.panel import Axis, panel
from fitbook.charts.theme import GREY, panel_width
from fitbook.fitting.study import Study
from fitbook.models.base import Stages
from fitbook.spec.views import Training
from fitbook.views import plane as shared
from fitbook.views.common import able, by_model, rows_phrase, sentences
from fitbook.words import count, listing, when


def show(study: Study, view: Training) -> Iterator[Block]:
    names, lacking = able(study, view, lambda n: study.once(stages, n), "epochs or rounds to show")
    found = {name: steps for name in names if (steps := study.once(stages, name))}
    tables = {name: errors_by_step(study, name, steps) for name, steps in found.items()}
    for name, steps in found.items():
        if steps.step == "epoch" and (epochs := {e for e in view.epochs if e <= len(tables[name])}):
            yield _lines(study, name, steps, sorted(epochs), tables[name])
        if steps.step == "epoch" and max(view.epochs, default=0) > len(tables[name]):
            yield Text(
                f"{study.label(name)} stops after {count(len(tables[name]), 'epoch')}.", "note"
            )
    if tables:
        yield _errors(study, found, tables)
    yield from lacking


def _errors(study: Study, found: dict[str, Stages], tables: dict[str, pd.DataFrame]) -> Figure:
    data, panels = by_model(tables), []
    top = data.drop(columns=["model", "step"]).to_numpy().max()
    y = Axis(
        "Rows wrong",
        (-0.02 * top, 1.05 * top or 1),
        format=".0%" if top > 0.05 else ".1%",
        grid=True,
    )
    for name, table in tables.items():
        series = [Series("Training rows", table.step, table.training)]
        series += (
            [Series("Test rows", table.step, table.test, GREY, "dashed")] if "test" in table else []
        )
        x = Axis(found[name].step.capitalize(), (0, len(table)))
        panels.append(
            panel(curves(series), x, y, (panel_width(len(tables), 3, 320), 140), study.label(name))
        )
    steps = listing(sorted({each.step for each in found.values()}), "or")
    also = when(len(study.data.test), f", and of {rows_phrase(study, 'test')},")
    caption = (
        f"The share of its own training rows{also} that the model gets wrong after each {steps}."
    )
    keys = [legend([each.entry for each in series])]
    return Figure("training", panels, data, caption, f"Errors after each {steps}.", keys)


def _lines(
    study: Study, name: str, steps: Stages, epochs: list[int], errors: pd.DataFrame
) -> Figure:
    data, final = study.data, study.runs[name].final
    plane = choose_plane(study, [name], None, {})
    (x, y), (values, spread) = shared.plane_axes(study, plane), grid_rows(data, plane)
    at, width = (
        shared.place_points(study, plane, final.train, len(epochs)),
        panel_width(len(epochs), 4, 240),
    )
    points = maps.points(at.x, at.y, data.truth[final.train[at.which]], at.tips, at.dot_size(width))
    panels = []
    for epoch, scores in enumerate(steps.scores(final.preparer(values)), 1):
        if epoch in epochs:
            leads = final.leads(final.arranged(scores))[spread]
            layers = [maps.regions(leads, x, y), maps.border_lines(borders(plane, leads)), points]
            wrong = (
                f"{round(errors.training[epoch - 1] * len(final.train)):,} of "
                f"{len(final.train):,} wrong"
            )
            panels.append(
                panel(layers, x, y, (width, round(0.9 * width)), f"After epoch {epoch}", wrong)
            )
    caption = sentences(
        f"{study.label(name)}: the boundary as it learns, over its "
        f"{count(len(final.train), 'training row')}.",
        shared.NO_POINTS if study.spec.private else at.caveats(),
        shared.describe_slice(study, plane, [name]),
    )
    keys = [legend(class_entries(data.target_label, data.class_names))]
    return Figure(
        "epochs",
        panels,
        errors[errors.step.isin(epochs)],
        caption,
        "The boundary after chosen epochs.",
        keys,
    )
