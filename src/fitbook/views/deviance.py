"""The analysis of deviance."""

from collections.abc import Iterator

import pandas as pd

from fitbook.analysis.regression import deviance_steps
from fitbook.blocks import Block, Figure, Table
from fitbook.charts.rows import bars
from fitbook.fitting.study import Study
from fitbook.models.base import DevianceStep
from fitbook.spec.views import Deviance
from fitbook.views.common import able, first_rows
from fitbook.words import count, fixed, p_value, when

MOST_BARS = 20


def show(study: Study, view: Deviance) -> Iterator[Block]:
    lack = "deviance table, which needs an unpenalised, unweighted logistic regression"
    names, lacking = able(study, view, lambda name: study.once(deviance_steps, name, False), lack)
    for name in names:
        steps = study.once(deviance_steps, name, False) or []
        fitted = f"{study.label(name)} on {count(len(study.runs[name].train), 'training row')}"
        rows, rest = first_rows(
            [
                [
                    step.label,
                    fixed(step.df, 0),
                    fixed(step.deviance, 2),
                    f"{step.df_residual:,}",
                    fixed(step.residual_deviance, 2),
                    p_value(step.p),
                ]
                for step in steps
            ]
        )
        yield Table(
            "deviance",
            ["Term", "Df", "Deviance", "Residual df", "Residual deviance", "p"],
            rows,
            pd.DataFrame(map(vars, steps)),
            f"{fitted}, with terms added first to last and a chi-square test of each. A term gets "
            f"credit only for what those above it left, so the order matters.{rest}",
        )
        yield _figure(steps[1:], fitted)
        if view.drop_one:
            dropped = study.once(deviance_steps, name, True)
            yield _drop_one(dropped or [], fitted)
    yield from lacking


def _figure(steps: list[DevianceStep], fitted: str) -> Figure:
    largest = sorted(steps, key=lambda step: -(step.deviance or 0))[:MOST_BARS]
    shown = [step for step in steps if step in largest]
    drops = [step.deviance for step in shown]
    chart = bars(
        [step.label for step in shown],
        drops,
        [fixed(drop, 1) for drop in drops],
        "Drop in deviance",
        290,
        solid=[step.p is not None and step.p < 0.05 for step in shown],
    )
    caption = (
        f"{largest[0].label} removes the most deviance ({fitted}). Terms are in the order added, "
        "and dark bars have p < 0.05."
        + when(len(steps) > MOST_BARS, f" The {MOST_BARS} largest are shown.")
    )
    data = pd.DataFrame(map(vars, steps))[["term", "deviance", "p"]]
    return Figure("deviance", [chart], data, caption, "The drop in deviance from each term.")


def _drop_one(steps: list[DevianceStep], fitted: str) -> Table:
    rows, rest = first_rows(
        [
            [
                step.label,
                fixed(step.df, 0),
                fixed(step.residual_deviance, 2),
                fixed(step.aic, 2),
                fixed(step.deviance, 2),
                p_value(step.p),
            ]
            for step in steps
        ]
    )
    return Table(
        "drop-one",
        ["Term dropped", "Df", "Deviance", "AIC", "Rise in deviance", "p"],
        rows,
        pd.DataFrame(map(vars, steps)),
        f"{fitted}, with each term dropped from the full model in turn. Order does not matter "
        f"here. A term that is part of an interaction stays in.{rest}",
    )
