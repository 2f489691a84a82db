"""Coefficient and deviance tables, with classes under their labels."""

from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from fitbook.fitting.fitted import Fitted
from fitbook.fitting.study import Study
from fitbook.models.base import DevianceStep, Summary
from fitbook.words import count, listing


def tabled_fit(study: Study, name: str) -> Fitted:
    """The fit behind a model's tables: that to the complete rows, if there is one."""
    return study.runs[name].complete or study.runs[name].final


def summary(study: Study, name: str) -> Summary | None:
    found = tabled_fit(study, name).fit.summary()
    if found is None or not _too_few_complete(study, name):
        return found
    withheld = dict.fromkeys(("std_error", "statistic", "p", "low", "high"), np.nan)
    coefficients = [replace(each, **withheld) for each in found.coefficients]  # type: ignore[arg-type]
    figures = {key: np.nan if key == "p" else value for key, value in found.figures.items()}
    return Summary(found.scale, coefficients, figures)


def gap_sentence(study: Study, name: str) -> str:
    """What the gaps did to a regression's tests, or nothing if it has no gaps."""
    run, data = study.runs[name], study.data
    with_gaps = count(run.filled_rows, "training row")
    if run.complete:
        said = (
            f"As in R, its tables and tests leave out {with_gaps} with gaps; its predictions "
            "come from all the rows, with the gaps filled."
        )
    elif run.filled_rows:
        said = (
            f"Its tests are withheld: {with_gaps} had gaps filled, which would make them wrong, "
            "and too few rows are complete."
        )
    else:
        said = ""
    chosen = [
        data.features[place].label
        for place in data.inputs[name]
        if data.features[place].fill_is_chosen
        and np.isnan(data.values[:, place][run.final.train]).any()
    ]
    if chosen:
        said += (
            f" The filling of gaps in {listing(chosen)} matters: the tests treat filled values "
            "as measured, so a term that has no effect can look significant."
        )
    return said.strip()


def _too_few_complete(study: Study, name: str) -> bool:
    return bool(study.runs[name].filled_rows) and study.runs[name].complete is None


def coefficient_records(study: Study, name: str) -> list[dict[str, Any]]:
    found, order = study.once(summary, name), tabled_fit(study, name).order
    return [
        {"class": study.data.labels[order[each.of_class]]}
        | {key: value for key, value in vars(each).items() if key != "of_class"}
        for each in (found.coefficients if found else [])
    ]


def deviance_steps(study: Study, name: str, drop_one: bool) -> list[DevianceStep] | None:
    final, found = tabled_fit(study, name), study.once(summary, name)
    if not found or "residual_deviance" not in found.figures:
        return None
    with threadpool_limits(1, "blas"):  # As in the fit: the same digits, and no idle spinning.
        steps = final.fit.deviance(final.rows(study.job(name)), drop_one) or []
    if study.data.groups is not None or _too_few_complete(study, name):
        return [replace(step, p=None) for step in steps]  # The chi-square would not hold.
    return steps
