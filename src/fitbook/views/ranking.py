"""What the ROC and precision-recall views share: a curve for each model and class."""

from collections.abc import Callable

import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.legends import class_entries, legend
from fitbook.charts.lines import Series, curves, ringed
from fitbook.charts.old_theme import INK, colour, panel_width, shape
from fitbook.charts.panel import Layer, marks, panel, panel_figure, share_axis
from fitbook.document import Block, Text
from fitbook.evaluate.curves import classes_drawn
from fitbook.evaluate.privacy import coarsely_ranked
from fitbook.evaluate.scores import Scores
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.scoring.metrics import class_figures, confusions
from fitbook.scoring.scored import Scored
from fitbook.spec.views import OfModels
from fitbook.views.common import able, positive_phrase, rows_phrase, sentences


def ranking_figure(
    study: Findings,
    view: OfModels,
    curve: Callable[[Scored, int], tuple[Array, Array]],
    operating_point: Callable[[dict[str, Array]], tuple[Array, Array]],
    titles: tuple[str, str],
    subtitle: Callable[[Scores], str],
    chance: list[Layer],
    explanation: str,
) -> Block:
    classes = study.data.class_names
    names, lacking = able(study, view, lambda n: study.predictions[n].output != "label", "ranking")
    if not names:
        return lacking[0]
    drawn, two = classes_drawn(study.scored(names[0])), study.data.positive is not None
    if not drawn:
        return Text(
            f"There is no curve, because only one class is among {rows_phrase(study)}.", "note"
        )
    if study.spec.private:
        if len(study.scored(names[0])) < 2 * LEAST_PRIVATE_ROWS:
            return Text("There are too few rows for a curve in a private report.", "note")
        explanation += (
            f" As this report is private, each step of a curve is at least {LEAST_PRIVATE_ROWS} "
            "rows. The scores are those of the exact curves."
        )
    size, panels, tables = panel_width(len(names), 4, 170), [], []
    for name in names:
        scored = study.scored(name)
        series = []
        for k in drawn:
            ranked = coarsely_ranked(scored, k) if study.spec.private else scored
            series.append(Series(classes[k], *curve(ranked, k), INK if two else colour(k)))
        x, y = (each[0, drawn] for each in operating_point(class_figures(confusions(scored))))
        looks = {"fill": [colour(k) for k in drawn], "shape": [shape(k) for k in drawn]}
        used = (
            ringed(x, y)
            if two
            else marks("point", {"x": x, "y": y} | looks, filled=True, size=45, opacity=1)
        )
        layers = [*chance, *curves(series), used]
        panels.append(
            panel(
                layers,
                share_axis(titles[0]),
                share_axis(titles[1]),
                (size, size),
                study.label(name),
                subtitle(study.scores[name][study.shown_part]),
            )
        )
        tables += [
            pd.DataFrame({"model": name, "class": s.name, titles[0]: s.x, titles[1]: s.y})
            for s in series
        ]
    caption = sentences(
        f"{titles[1]} against {titles[0].lower()} on {rows_phrase(study)}, as the threshold moves.",
        positive_phrase(study),
        f"{'The ring' if two else 'A symbol'} marks the predictions that were scored.",
        explanation,
        "A panel's score is the mean over the folds." if study.shown_part == "folds" else "",
        (note.text for note in lacking if isinstance(note, Text)),
    )
    keys = [] if two else [legend(class_entries(study.data.target_label, classes))]
    return panel_figure(
        view.show.replace("_", "-"),
        panels,
        pd.concat(tables),
        caption,
        f"{view.heading} of each model.",
        keys,
    )
