"""Partial dependence."""

from collections.abc import Iterator

import pandas as pd

from fitbook.analysis.association import most_telling
from fitbook.analysis.effects import effect_rows, effect_values, partial_dependence
from fitbook.blocks import Block, Figure
from fitbook.charts.legends import class_entries, legend
from fitbook.charts.lines import Series, curves
from fitbook.charts.panel import Axis, panel, share_axis
from fitbook.charts.theme import INK, colour, panel_width, shape
from fitbook.fitting.study import Study
from fitbook.spec.views import Effects
from fitbook.views.common import chosen, feature_axis, positive_name, sentences
from fitbook.words import listing, when


def show(study: Study, view: Effects) -> Iterator[Block]:
    names, data = chosen(study, view), study.data
    classes = range(len(data.labels)) if data.positive is None else [data.positive]
    of = "each class" if data.positive is None else positive_name(study)
    y = share_axis(
        "Probability" if data.positive is None else f"P({data.class_names[data.positive]})",
        grid=True,
    )
    voters = [study.label(name) for name in names if not study.runs[name].train.are_probabilities]
    keys = when(data.positive is None, [legend(class_entries(data.target_label, data.class_names))])
    size = len(study.once(effect_rows))
    for place in data.places(view.features) if view.features else most_telling(study, names)[:4]:
        feature, values = data.features[place], effect_values(study, place)
        x = feature_axis(feature, Axis.around("", values).domain)
        panels, tables = [], []
        for name in names:
            means = partial_dependence(study, name, place)
            series = [
                Series(
                    data.class_names[k],
                    values,
                    means[:, k],
                    colour(k) if keys else INK,
                    "dotted" if feature.levels else "solid",
                    when(len(values) < 10, shape(k)),
                )
                for k in classes
            ]
            width = panel_width(len(names), 4, 240)
            panels.append(
                panel(curves(series, feature.levels), x, y, (width, 110), study.label(name))
            )
            shown = list(map(feature.show, values)) if feature.levels else values
            tables += [
                pd.DataFrame({"model": name, "class": s.name, "value": shown, "mean": s.y})
                for s in series
            ]
        caption = sentences(
            f"The mean probability of {of} when {feature.label} is set to each value in "
            f"{'a sample of' if size < len(data.train) else 'all'} {size:,} training rows. This "
            "describes the model, not cause and effect.",
            when(voters, f"For {listing(voters)}, it is the share of rows so predicted."),
        )
        yield Figure(
            "effects", panels, pd.concat(tables), caption, f"The effect of {feature.label}.", keys
        )
