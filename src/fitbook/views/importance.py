"""Permutation importance, and a forest's own measures."""

from collections.abc import Iterator

import pandas as pd

from fitbook.charts.old_theme import panel_width, text_width
from fitbook.charts.panel import Axis, Panel, panel_figure
from fitbook.charts.rows import dots
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.scores import common_metric
from fitbook.explain import importance
from fitbook.explain.forest import forest_importance
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import Importance
from fitbook.views.common import able, by_model, chosen, rows_phrase, sentences
from fitbook.words import count, when

MEASURES = {"accuracy": "Mean decrease in accuracy", "gini": "Mean decrease in Gini"}


def show(study: Findings, view: Importance) -> Iterator[Block]:
    names, lacking = able(study, view, lambda name: study.data.inputs[name], "features")
    if names and view.measures != "forest":
        yield _permutation(study, view, names)
    forests = (
        {}
        if view.measures == "permutation"
        else {
            name: found
            for name in chosen(study, view)
            if (found := forest_importance(study.data, study.runs[name].final))
        }
    )
    for name, tables in forests.items():
        panels = [
            _panel(
                table,
                view.top,
                Axis.around(MEASURES[measure], [0, *table.low, *table.high], grid=False),
                _width(study, 2),
                "",
            )
            for measure, table in tables.items()
        ]
        caption = sentences(
            f"{study.label(name)}'s own measures, from its "
            f"{count(len(study.runs[name].final.train), 'training row')}: "
            "the accuracy that a tree loses on its out-of-bag rows when a feature is shuffled, and "
            "the impurity that splits on the feature remove. Lines span two standard errors over "
            "the trees, and do not allow for the sampling of rows. The Gini measure favours "
            "features with many values, even if they are noise.",
            _cut(study, view),
        )
        data = by_model(tables).rename(columns={"model": "measure"})
        yield panel_figure(
            "forest-importance", panels, data, caption, "The forest's importance measures."
        )
    if view.measures == "forest" and not forests:
        yield Text("None of these models is a random forest.", "note")
    yield from lacking


def _permutation(study: Findings, view: Importance, names: list[str]) -> Figure:
    metric = METRICS[common_metric(study, names)]
    losses = {n: importance.permutation_losses(study, n, metric.name, view.repeats) for n in names}
    tables = {n: importance.permutation_importance(study, losses[n]) for n in names}
    data = by_model(tables)
    title = f"{'Fall' if metric.sign > 0 else 'Rise'} in {metric.phrase}"
    x = Axis.around(title, [0, *data["mean"], *data.low, *data.high], grid=False)
    rows = min(view.top, max(map(len, tables.values())))
    panels = [
        _panel(tables[n], view.top, x, _width(study, len(names)), study.label(n), rows)
        for n in names
    ]
    size = importance.rows_shuffled(study, view.repeats)
    sample = when(size < len(study.scored(names[0])), f"a sample of {size:,} of ")
    units = "rows" if study.data.groups is None else "groups"
    caption = sentences(
        _finding(study, list(losses.values())),
        f"Dots give the mean {title[0].lower()}{title[1:]} over {view.repeats} shuffles of one "
        f"feature, on {sample}{rows_phrase(study)}. Lines are 95% intervals for the sampling of "
        f"{units}. Features that carry the same information can each look unimportant.",
        _cut(study, view),
    )
    return panel_figure(
        "importance", panels, data, caption, "Permutation importance in each model."
    )


def _finding(study: Findings, models: list[importance.Losses]) -> str:
    if len({index for losses in models for index in losses.indices}) < 2:
        return ""
    if study.shown_part == "train":
        return "No rows were held out, so a feature can look important through overfitting alone."
    leader = importance.clear_leader(study, models)
    if leader is not None:
        label = study.data.features[leader].label
        if len(models) == 1:
            return f"{label} matters most."
        return f"{label} matters most, and comes first in every model."
    if len(models) == 1:
        return "No one feature is clearly ahead."
    return "No one feature is clearly ahead across these models."


def _panel(table: pd.DataFrame, top: int, x: Axis, width: int, title: str, rows: int = 0) -> Panel:
    table = table.sort_values("mean", ascending=False, kind="stable")[:top]
    return dots(
        list(table.feature), table["mean"], table.low, table.high, x, width, title, rows=rows
    )


def _width(study: Findings, panels: int) -> int:
    labels = min(max(text_width(feature.label) for feature in study.data.features), 150)
    across = 4 if labels < 56 else 3 if labels < 110 else 2
    return panel_width(panels, across, 220, margin=int(labels) + 30)


def _cut(study: Findings, view: Importance) -> str:
    features = len(study.data.features)
    return when(features > view.top, f"The top {view.top} of {features} features are shown.")
