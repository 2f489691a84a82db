"""Scores against the number of training rows."""

from collections.abc import Iterator

from fitbook.charts.legends import legend
from fitbook.charts.lines import Series, curves
from fitbook.charts.old_theme import GREY, panel_width
from fitbook.charts.panel import Axis, panel, panel_figure
from fitbook.document import Block
from fitbook.evaluate.scores import common_metric
from fitbook.explain.learning import learning_curve
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.views import LearningCurve
from fitbook.views.common import by_model, chosen
from fitbook.views.inner_folds import inner_folds_phrase


def show(study: Findings, view: LearningCurve) -> Iterator[Block]:
    names = chosen(study, view)
    metric = METRICS[common_metric(study, names)]
    tables = {name: learning_curve(study.refits[name], metric.name) for name in names}
    data, panels = by_model(tables), []
    x = Axis("Training rows", (0, 1.05 * data.rows.max()))
    y = Axis.around(metric.label, [data.training, data.validation])
    for name, table in tables.items():
        series = [
            Series("Training", table.rows, table.training, GREY, "dashed", "circle"),
            Series("Validation", table.rows, table.validation, shape="circle"),
        ]
        panels.append(
            panel(curves(series), x, y, (panel_width(len(names), 4, 240), 120), study.label(name))
        )
    caption = (
        f"Mean {metric.phrase} in {inner_folds_phrase(study, names[0])} of the training rows, as "
        "each model is given more of them. Its settings stay as chosen for the final fit. A "
        "validation curve that is still improving at the right says that more rows would help."
    )
    if study.data.time:
        caption += (
            f" The curves stop at {data.rows.max():,} rows, which is all that the first fold has, "
            f"and the final fit has {len(study.runs[names[0]].final.train):,}."
        )
    keys = [legend([each.entry for each in series])]
    yield panel_figure(
        "learning-curve", panels, data, caption, "Each model's learning curve.", keys
    )
