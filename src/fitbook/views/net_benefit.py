"""Decision curves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.worth import net_benefit_chart
from fitbook.document import Block, Figure, Text
from fitbook.evaluate.curves import classes_drawn
from fitbook.evaluate.net_benefit import net_benefit_curve, threshold_grid, treat_all
from fitbook.evaluate.privacy import coarse_thresholds
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import NetBenefit
from fitbook.views.shared.models import look_of, with_probabilities
from fitbook.views.shared.phrases import positive_name, rows_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled


def show(study: Findings, view: NetBenefit) -> Iterator[Block]:
    held = study.scored(study.baseline)
    if held.positive is None:
        yield Text("Net benefit applies to two classes only.", "note")
        return
    if not classes_drawn(held):
        yield Text(f"There is no curve, as only one class is among {rows_phrase(study)}.", "note")
        return
    if study.spec.private and len(held) < 2 * LEAST_PRIVATE_ROWS:
        yield Text("There are too few rows for a curve in a private report.", "note")
        return
    names, lacking = with_probabilities(study, view)
    if names:
        yield _figure(study, names, float(np.mean(held.truth == held.positive)))
    yield from lacking


def _figure(study: Findings, names: list[str], prevalence: float) -> Figure:
    # The default of 0.5 is nobody's choice, and would squeeze a rare outcome into a corner.
    is_chosen = study.spec.decision.threshold != 0.5
    in_use = max(study.predictions[name].threshold or 0 for name in names) if is_chosen else 0
    thresholds = threshold_grid(prevalence, in_use)
    data = by_model({name: _curve(study, name, thresholds) for name in names})
    curves = labelled(study, data[["model", "threshold", "net_benefit"]])
    everyone = pd.DataFrame(
        {"threshold": thresholds, "net_benefit": treat_all(prevalence, thresholds)}
    )
    method = [
        "Net benefit is true positives for each row, less false positives weighted by the odds of "
        "the threshold (Vickers and Elkin, 2006). Values far below zero are drawn at the foot."
    ]
    if study.spec.private:
        method.append(
            f"As this report is private, the thresholds drawn are at least {LEAST_PRIVATE_ROWS} "
            "rows apart."
        )
    return Figure(
        "net-benefit",
        net_benefit_chart(curves, everyone, look_of(study)),
        data,
        f"The net benefit of flagging {positive_name(study)} among {rows_phrase(study)}. A model "
        "is worth using at the thresholds where it lies above both treating all and treating none.",
        "A curve for each model, of net benefit against the threshold.",
        method=sentences(method),
    )


def _curve(study: Findings, name: str, thresholds: Array) -> pd.DataFrame:
    if not study.spec.private:
        return net_benefit_curve(study.scored(name), thresholds)
    used = study.predictions[name].threshold or 0
    curve = net_benefit_curve(study.scored(name), np.union1d(thresholds, used))
    return coarse_thresholds(curve, used).loc[lambda kept: kept.threshold <= thresholds[-1]]
