"""Fitted probabilities along one number."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.fitted import fitted_chart
from fitbook.document import Block, Figure, Text
from fitbook.explain.axes import feature_axis
from fitbook.explain.maps import Plane
from fitbook.explain.planes import PlaneFitter, even_sample
from fitbook.findings import Findings
from fitbook.spec.models import has_threshold
from fitbook.spec.views import Curve
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import positive_name, sentences
from fitbook.views.shared.plane import NO_POINTS, hidden_features
from fitbook.views.shared.tables import labelled
from fitbook.words import count, listing

STEPS, MOST_TICKS, MOST_CLASSES = 161, 1000, 6


def show(study: Findings, view: Curve) -> Iterator[Block]:
    data = study.data
    names, lacking = able(
        study, view, lambda name: has_threshold(study.predictions[name].output), "probabilities"
    )
    fitter = PlaneFitter(study, names or study.rivals, view.hold)
    along = data.find_features(view.axes) if view.axes else fitter.numbers
    if not along or len(data.labels) > MOST_CLASSES:
        yield Text(
            f"A curve needs a number as a feature, and at most {MOST_CLASSES} classes.", "note"
        )
    elif names:
        by = data.find_features([view.by] if view.by else [])
        plane = fitter.plane([feature_axis(study, index) for index in (along[0], *by)])
        yield _figure(study, names, plane)
    yield from lacking


def _figure(study: Findings, names: list[str], plane: Plane) -> Figure:
    data, train = study.data, study.data.train
    classes = list(range(len(data.labels))) if data.positive is None else [data.positive]
    curves, x = _curves(study, names, plane, classes), data.values[train, plane.x.feature]
    ticks = rates = None
    if not study.spec.private:
        rows = train[(x >= plane.x.domain[0]) & (x <= plane.x.domain[1])]
        drawn = rows[even_sample(data.truth[rows], MOST_TICKS, study.spec.seed)]
        truth = np.array(data.class_names)[data.truth[drawn]]
        ticks = pd.DataFrame({"x": data.values[drawn, plane.x.feature], "truth": truth})
        rates = None if plane.y.is_class else _rates(study, plane, classes)
    of = "each class" if data.positive is None else positive_name(study)
    caption = [f"The fitted probability of {of} along {plane.x.title}."]
    if ticks is None:
        caption.append(NO_POINTS)
    elif len(ticks) < len(train):
        caption.append(f"Ticks at 0 and 1 are {len(ticks):,} of the {len(train):,} training rows.")
    else:
        caption.append(f"Ticks at 0 and 1 are the {count(len(train), 'training row')}.")
    if rates is not None:
        caption.append(f"Flat lines are each level's overall rate, whatever its {plane.x.title}.")
    if beyond := list(curves.model[(curves.probability < 0) | (curves.probability > 1)].unique()):
        names_beyond = listing(map(study.label, beyond))
        caption.append(f"Values beyond 0 to 1, from {names_beyond}, cannot be probabilities.")
    by = "" if plane.y.is_class else plane.y.title
    return Figure(
        "curve",
        fitted_chart(labelled(study, curves), ticks, rates, plane.x, by, look_of(study)),
        curves,
        sentences(caption),
        f"Each model's probability of {of} against {plane.x.title}.",
        method=sentences(_others(study, plane, names)),
    )


def _curves(study: Findings, names: list[str], plane: Plane, classes: list[int]) -> pd.DataFrame:
    """model, class, level, x and probability. Each curve stays within its rows' range."""
    data, tables = study.data, []
    x = data.values[data.train, plane.x.feature]
    low, high = (
        plane.x.domain
        if study.spec.private
        else np.clip([np.nanmin(x), np.nanmax(x)], *plane.x.domain)
    )
    steps = np.linspace(low, high, STEPS)
    for name in names:
        for code, level in enumerate([""] if plane.y.is_class else plane.y.levels):
            rows = plane.rows_at(np.column_stack([steps, np.full(STEPS, code)]))
            scores = study.runs[name].final.scores(rows)
            for k in classes:
                keys = {"model": name, "class": data.class_names[k], "level": level}
                tables.append(pd.DataFrame(keys | {"x": steps, "probability": scores[:, k]}))
    return pd.concat(tables, ignore_index=True)


def _rates(study: Findings, plane: Plane, classes: list[int]) -> pd.DataFrame:
    data = study.data
    codes, truth = data.values[data.train, plane.y.feature], data.truth[data.train]
    return pd.DataFrame(
        {
            "class": data.class_names[k],
            "level": level,
            "probability": np.mean(truth[codes == n] == k),
        }
        for n, level in enumerate(plane.y.levels)
        if (codes == n).any()
        for k in classes
    )


def _others(study: Findings, plane: Plane, names: list[str]) -> Iterator[str]:
    features, hidden = study.data.features, hidden_features(study, plane, names)
    if followers := [features[index].label for index in hidden if index in plane.followers]:
        yield f"Least squares on the training rows sets {listing(followers, most=6)}."
    if held := [index for index in hidden if index not in plane.followers]:
        values = (f"{features[n].label} = {features[n].show(plane.held[n])}" for n in held)
        yield f"The curves hold {listing(values, most=8)}."
