"""Partial dependence."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.legends import class_entries, legend
from fitbook.charts.lines import Series, curves
from fitbook.charts.old_theme import INK, colour, panel_width, shape
from fitbook.charts.panel import Axis, panel, panel_figure, share_axis
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.association import most_telling
from fitbook.explain.effects import effect_rows, effect_values, partial_dependence
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Effects
from fitbook.views.common import chosen, feature_axis, positive_name, sentences
from fitbook.words import listing


def show(study: Findings, view: Effects) -> Iterator[Block]:
    names, data = chosen(study, view), study.data
    for index in data.places(view.features) if view.features else most_telling(study, names)[:4]:
        if len(effect_values(study, index)):
            yield _figure(study, names, index)
        else:
            yield Text(
                f"{data.features[index].label} is not drawn: this report is private, and no level "
                f"has {LEAST_PRIVATE_ROWS} training rows.",
                "note",
            )


def _figure(study: Findings, names: list[str], index: int) -> Figure:
    data = study.data
    feature, values = study.data.features[index], effect_values(study, index)
    classes = list(range(len(data.labels))) if data.positive is None else [data.positive]
    x = feature_axis(feature, Axis.around("", values).domain)
    shown = list(map(feature.show, values)) if feature.levels else values
    width, panels, tables = panel_width(len(names), 4, 240), [], []
    for name in names:
        means = partial_dependence(study, name, index)
        series = [
            Series(
                data.class_names[k],
                values,
                means[:, k],
                colour(k) if data.positive is None else INK,
                "dotted" if feature.levels else "solid",
                shape(k) if len(values) < 10 else "",
            )
            for k in classes
        ]
        y = _axis(study, name, means[:, classes])
        panels.append(panel(curves(series, feature.levels), x, y, (width, 110), study.label(name)))
        measure = "probability" if study.predictions[name].output == "probability" else "score"
        tables += [
            pd.DataFrame(
                {"model": name, "class": s.name, "value": shown, "mean": s.y, "measure": measure}
            )
            for s in series
        ]
    keys = []
    if data.positive is None:
        keys.append(legend(class_entries(data.target_label, data.class_names)))
    caption, alt = _caption(study, names, feature.label), f"The effect of {feature.label}."
    return panel_figure("effects", panels, pd.concat(tables), caption, alt, keys)


def _axis(study: Findings, name: str, means: Array) -> Axis:
    data, output = study.data, study.predictions[name].output
    if output == "probability":
        title = "Probability" if data.positive is None else f"P({data.class_names[data.positive]})"
        return share_axis(title, grid=True)
    # A score that is cut near one half is drawn on the probabilities' scale, or more if it strays.
    ends = [0, 1] if output == "share" else [0]
    return Axis.around("Score", np.append(means, ends))


def _caption(study: Findings, names: list[str], label: str) -> str:
    data, size = study.data, len(effect_rows(study))
    of = "each class" if data.positive is None else positive_name(study)
    others = [
        study.label(name) for name in names if study.predictions[name].output != "probability"
    ]
    measure = "score for" if len(others) == len(names) else "probability of"
    parts = [
        f"The mean {measure} {of} when {label} is set to each value in "
        f"{'a sample of' if size < len(data.train) else 'all'} {size:,} training rows. This "
        "describes the model, not cause and effect."
    ]
    if others:
        parts.append(
            f"The curve for {listing(others)} is the model's own score, such as a fitted value or "
            "a margin, and is not a probability."
        )
    return sentences(parts)
