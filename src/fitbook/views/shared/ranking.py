"""What the ROC and precision-recall views share: a curve for each model and class."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from fitbook.charts.ranking import ROC, Plane, ranking_chart
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.curves import classes_drawn, coarse_ranking_curve, mean_curve, ranking_curve
from fitbook.evaluate.scores import Scores
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.metrics import class_figures, confusions
from fitbook.spec.views import OfModels
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import positive_name, rows_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled
from fitbook.words import significant

MOST_PANELS = 6
CELLS = 1000  # Across a plot.
MEAN = "Mean"
COLUMNS = {
    "False positive rate": "false_positive_rate",
    "True positive rate": "recall",
    "Recall": "recall",
    "Precision": "precision",
}


def ranking_blocks(
    study: Findings,
    view: OfModels,
    plane: Plane,
    score_text: Callable[[Scores], str],
    explanation: str,
    finding: Callable[[list[str]], str] | None = None,
) -> list[Block]:
    names, lacking = able(study, view, lambda n: study.predictions[n].output != "label", "ranking")
    if not names:
        return lacking
    held = study.scored(names[0])
    classes = classes_drawn(held)
    if not classes:
        said = f"There is no curve, because only one class is among {rows_phrase(study)}."
        return [Text(said, "note")]
    if study.spec.private and len(held) < 2 * LEAST_PRIVATE_ROWS:
        return [Text("There are too few rows for a curve in a private report.", "note")]
    data = by_model({name: _curves(study, name, classes, plane) for name in names})
    in_use = by_model({name: _in_use(study, name, classes, plane) for name in names})
    shares = {study.data.class_names[k]: float(np.mean(held.truth == k)) for k in classes}
    if len(classes) > MOST_PANELS:
        drawn = _means(data, plane)
        shares = {MEAN: float(np.mean(list(shares.values())))}
    else:
        drawn = _thinned(data, plane)
        texts = [significant(t) if t < np.inf else "flags no row" for t in drawn.threshold]
        drawn = drawn.assign(threshold=texts)
    chart = ranking_chart(
        plane,
        labelled(study, drawn),
        labelled(study, in_use),
        {each: (0, 1) if plane == ROC else (share, share) for each, share in shares.items()},
        {study.label(name): score_text(study.scores[name][study.shown_part]) for name in names},
        look_of(study),
    )
    figure = Figure(
        view.show.replace("_", "-"),
        chart,
        data,
        sentences(_caption(study, len(classes)), explanation),
        f"A curve for each model, of {plane.y.lower()} against {plane.x.lower()}.",
        finding=finding(names) if finding else "",
        method=sentences(_method(study)),
    )
    return [figure, *lacking]


def _curves(study: Findings, name: str, classes: list[int], plane: Plane) -> pd.DataFrame:
    curve_of = coarse_ranking_curve if study.spec.private else ranking_curve
    scored, tables = study.scored(name), []
    for k in classes:
        curve = curve_of(scored, k)
        columns = {each: curve[COLUMNS[each]] for each in (plane.x, plane.y)}
        table = {"class": study.data.class_names[k], **columns, "threshold": curve.threshold}
        tables.append(pd.DataFrame(table).dropna())
    return pd.concat(tables)


def _thinned(data: pd.DataFrame, plane: Plane) -> pd.DataFrame:
    """A point for each fraction of a pixel that a curve travels."""
    cells = (data[[plane.x, plane.y]].to_numpy() * CELLS).astype(int)
    is_new = np.diff(cells, axis=0, prepend=-1).any(axis=1)
    return data[is_new | np.roll(is_new, -1)]


def _in_use(study: Findings, name: str, classes: list[int], plane: Plane) -> pd.DataFrame:
    """Where the predictions that were scored lie, for each class."""
    figures = class_figures(confusions(study.scored(name)))
    figures["false_positive_rate"] = 1 - figures["specificity"]
    columns = {each: figures[COLUMNS[each]][0, classes] for each in (plane.x, plane.y)}
    return pd.DataFrame({"class": [study.data.class_names[k] for k in classes]} | columns).dropna()


def _means(data: pd.DataFrame, plane: Plane) -> pd.DataFrame:
    tables = {}
    for name, own in data.groupby("model", sort=False):
        curves = [(c[plane.x].to_numpy(), c[plane.y].to_numpy()) for _, c in own.groupby("class")]
        x, y = mean_curve(curves, steps=plane.steps)
        tables[name] = pd.DataFrame({"class": MEAN, plane.x: x, plane.y: y})
    return by_model(tables)


def _caption(study: Findings, classes: int) -> str:
    rows = rows_phrase(study)
    if classes > MOST_PANELS:
        return f"The mean of {classes} curves, each for one class against the rest, on {rows}."
    found = "each class" if study.data.positive is None else positive_name(study)
    return (
        f"Finding {found} among {rows}, as the threshold moves. Symbols mark the predictions made."
    )


def _method(study: Findings) -> Iterator[str]:
    if study.data.positive is None:
        yield "Each class is scored against the rest, and the legend gives the mean of the classes."
    if study.shown_part == "folds":
        yield "The legend's scores are means over the folds."
    if study.spec.private:
        yield (
            f"As this report is private, each step of a curve is at least {LEAST_PRIVATE_ROWS} "
            "rows. The scores are those of the exact curves."
        )
