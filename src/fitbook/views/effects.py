"""Partial dependence."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from fitbook.charts.effects import effects_by_feature, effects_by_model
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.association import most_telling
from fitbook.explain.effects import effect_rows, effect_values, partial_dependence
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Effects
from fitbook.views.shared.models import chosen, look_of
from fitbook.views.shared.phrases import positive_name, sentences
from fitbook.views.shared.tables import labelled
from fitbook.words import listing


def show(study: Findings, view: Effects) -> Iterator[Block]:
    names, data = chosen(study, view), study.data
    asked = data.find_features(view.features) if view.features else most_telling(study, names)[:4]
    drawn = [index for index in asked if len(effect_values(study, index))]
    if data.task != "binary":
        for index in drawn:
            table = _effects(study, names, index)
            chart = effects_by_model(labelled(study, table), look_of(study))
            yield _figure(study, chart, table)
    elif drawn:
        # Probabilities and scores cannot share an axis.
        for measure in ("probability", "score"):
            if alike := [name for name in names if _measure(study, name) == measure]:
                tables = [_effects(study, alike, index) for index in drawn]
                title = "Score"
                if measure == "probability":
                    title = f"Probability of {positive_name(study)}"
                panels = [labelled(study, table) for table in tables]
                chart = effects_by_feature(panels, title, look_of(study))
                yield _figure(study, chart, pd.concat(tables))
    for index in asked:
        if index not in drawn:
            yield Text(
                f"{data.features[index].label} is not drawn: this report is private, and no level "
                f"has {LEAST_PRIVATE_ROWS} training rows.",
                "note",
            )


def _measure(study: Findings, name: str) -> str:
    return "probability" if study.predictions[name].output == "probability" else "score"


def _effects(study: Findings, names: list[str], index: int) -> pd.DataFrame:
    data = study.data
    feature, values = data.features[index], effect_values(study, index)
    tables = []
    for name in names:
        means = partial_dependence(study, name, index)
        for k in range(len(data.labels)) if data.positive is None else [data.positive]:
            columns = {
                "model": name,
                "class": data.class_names[k],
                "value": list(map(feature.show, values)) if feature.levels else values,
                "mean": means[:, k],
                "measure": _measure(study, name),
                "feature": feature.label,
            }
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


def _figure(study: Findings, chart: Any, table: pd.DataFrame) -> Figure:
    features = list(table.feature.unique())
    varied = features[0] if len(features) == 1 else "one feature"
    caption = _caption(study, list(table.model.unique()), varied)
    return Figure("effects", chart, table, caption, f"The effect of {listing(features)}.")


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
