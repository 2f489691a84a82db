"""Permutation importance, and a forest's own measures."""

from collections.abc import Iterator

import altair as alt
import pandas as pd

from fitbook.charts.dots import dot_chart, most_rows
from fitbook.charts.theme import PAGE_WIDTH
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.scores import common_metric
from fitbook.explain import importance
from fitbook.explain.forest import forest_importance
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import Importance
from fitbook.views.shared.models import able, chosen, look_of
from fitbook.views.shared.phrases import rows_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled
from fitbook.words import count

MEASURES = {"accuracy": "Mean decrease in accuracy", "gini": "Mean decrease in Gini"}


def show(study: Findings, view: Importance) -> Iterator[Block]:
    names, lacking = able(study, view, lambda name: study.data.inputs[name], "features")
    if names and view.measures != "forest":
        yield _permutation(study, view, names)
    if view.measures != "permutation":
        found = {n: forest_importance(study.data, study.runs[n].final) for n in chosen(study, view)}
        yield from (_forest(study, view, n, tables) for n, tables in found.items() if tables)
        if view.measures == "forest" and not any(found.values()):
            yield Text("None of these models is a random forest.", "note")
    yield from lacking


def _permutation(study: Findings, view: Importance, names: list[str]) -> Figure:
    metric = METRICS[common_metric(study, names)]
    repeats = view.repeats or importance.default_repeats(study)
    losses = {n: importance.permutation_losses(study, n, metric.name, repeats) for n in names}
    data = by_model({n: importance.permutation_importance(study, losses[n]) for n in names})
    top = min(view.top, most_rows(data.feature, len(names)))
    change = "Fall" if metric.sign > 0 else "Rise"
    chart = dot_chart(
        _leading(labelled(study, data), top),
        look_of(study),
        "Feature",
        f"{change} in {metric.phrase} when the feature is shuffled",
    )
    rows, size = rows_phrase(study), importance.rows_shuffled(study)
    if size < len(study.scored(names[0])):
        rows = f"a sample of {size:,} of {rows}"
    caption = [f"Permutation importance on {rows}, with 95% intervals."]
    if study.shown_part == "train":
        caption.append(
            "No rows were held out, so a feature can look important through overfitting alone."
        )
    else:
        caption.append("Features that carry the same information can each look unimportant.")
    units = "rows" if study.data.groups is None else "groups"
    return Figure(
        "importance",
        chart,
        data,
        sentences(caption, _cut(data, top)),
        "A row for each feature, with each model's permutation importance and its interval.",
        finding=_finding(study, list(losses.values())),
        method=f"A dot is the mean {change.lower()} in {metric.phrase} over "
        f"{count(repeats, 'shuffle')} of one feature, and its interval allows for the sampling of "
        f"{units}. Features are in the order of their mean over the models.",
    )


def _forest(
    study: Findings, view: Importance, name: str, tables: dict[str, pd.DataFrame]
) -> Figure:
    panels = [
        dot_chart(
            _leading(table.assign(model=study.label(name)), view.top),
            look_of(study),
            "Feature",
            MEASURES[measure],
            interval_title="Two standard errors",
            width=PAGE_WIDTH // 2 - 10,
        )
        for measure, table in tables.items()
    ]
    data = by_model(tables).rename(columns={"model": "measure"})
    rows = count(len(study.runs[name].final.train), "training row")
    caption = (
        f"{study.label(name)}'s own measures, from its {rows}. The Gini measure favours features "
        "with many values, even if they are noise."
    )
    return Figure(
        "forest-importance",
        alt.concat(*panels, columns=2),
        data,
        sentences(caption, _cut(data, view.top)),
        "The features ranked by each of the forest's two measures of importance.",
        method="The decrease in accuracy is on each tree's out-of-bag rows, when a feature is "
        "shuffled. That in Gini is the impurity that its splits remove. Lines span two "
        "standard errors over the trees, and do not allow for the sampling of rows.",
        is_detail=view.measures == "all",
    )


def _leading(table: pd.DataFrame, top: int) -> pd.DataFrame:
    """The features with the most importance over all the models, in order, as the chart's rows."""
    totals = table.groupby("feature", sort=False)["mean"].sum()
    leaders = totals.sort_values(ascending=False, kind="stable").index[:top]
    rows = table.set_index("feature").loc[leaders].reset_index()
    return rows.rename(columns={"feature": "row", "mean": "value"})


def _finding(study: Findings, models: list[importance.Losses]) -> str:
    if len({index for losses in models for index in losses.indices}) < 2:
        return ""
    if study.shown_part == "train":
        return ""
    leader = importance.clear_leader(study, models)
    if leader is not None:
        label = study.data.features[leader].label
        if len(models) == 1:
            return f"{label} matters most."
        return f"{label} matters most, and comes first in every model."
    if len(models) == 1:
        return "No one feature is clearly ahead."
    return "No one feature is clearly ahead across these models."


def _cut(data: pd.DataFrame, top: int) -> str:
    features = data.feature.nunique()
    return f"The top {top} of {features:,} features are shown." if features > top else ""
