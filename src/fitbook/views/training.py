"""A model's errors, and a perceptron's line, as training goes on."""

from collections.abc import Iterator

import pandas as pd

from fitbook.charts import maps
from fitbook.charts.legends import class_entries, legend
from fitbook.charts.lines import Series, curves
from fitbook.charts.old_theme import GREY, panel_width
from fitbook.charts.panel import Axis, panel, panel_figure
from fitbook.document import Block, Figure, Text
from fitbook.explain.learning import errors_by_step, staged_scores
from fitbook.explain.maps import borders, choose_plane, grid_rows
from fitbook.findings import Findings
from fitbook.fitting.fitted import Fitted
from fitbook.spec.models import AdaBoost, Perceptron
from fitbook.spec.views import Training
from fitbook.views import plane as shared
from fitbook.views.common import able, by_model, chosen, rows_phrase, sentences
from fitbook.words import count, listing, when


def show(study: Findings, view: Training) -> Iterator[Block]:
    found = {name: fitted for name in chosen(study, view) if (fitted := _staged(study, name))}
    lacking = able(study, view, found.get, "epochs or rounds to show")[1]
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
        return study.refits[name][0].fitted
    final = study.runs[name].final
    return final if isinstance(final.settings, AdaBoost) else None


def _step(fitted: Fitted) -> str:
    return "epoch" if isinstance(fitted.settings, Perceptron) else "round"


def _errors(study: Findings, found: dict[str, Fitted], tables: dict[str, pd.DataFrame]) -> Figure:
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
        x = Axis(_step(found[name]).capitalize(), (0, len(table)))
        panels.append(
            panel(curves(series), x, y, (panel_width(len(tables), 3, 320), 140), study.label(name))
        )
    steps = listing(sorted({_step(each) for each in found.values()}), "or")
    also = when(len(study.data.test), f", and of {rows_phrase(study, 'test')},")
    caption = (
        f"The share of its own training rows{also} that the model gets wrong after each {steps}."
    )
    keys = [legend([each.entry for each in series])]
    return panel_figure("training", panels, data, caption, f"Errors after each {steps}.", keys)


def _lines(
    study: Findings, name: str, final: Fitted, epochs: list[int], errors: pd.DataFrame
) -> Figure:
    data = study.data
    plane = choose_plane(study, [name], None, {})
    (x, y), (values, spread) = shared.plane_axes(study, plane), grid_rows(data.features, plane)
    at, width = (
        shared.place_points(study, plane, final.train, len(epochs)),
        panel_width(len(epochs), 4, 240),
    )
    points = maps.points(at.x, at.y, data.truth[final.train[at.which]], at.tips, at.dot_size(width))
    panels = []
    for epoch, scores in enumerate(staged_scores(final, values), 1):
        if epoch in epochs:
            leads = final.leads(scores)[spread]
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
    return panel_figure(
        "epochs",
        panels,
        errors[errors.step.isin(epochs)],
        caption,
        "The boundary after chosen epochs.",
        keys,
    )
