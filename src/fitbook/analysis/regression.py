"""Coefficient and deviance tables, with classes under their labels."""

from typing import Any

from threadpoolctl import threadpool_limits

from fitbook.fitting.study import Study
from fitbook.models.base import DevianceStep, Summary


def summary(study: Study, name: str) -> Summary | None:
    return study.runs[name].final.fit.summary()


def coefficient_records(study: Study, name: str) -> list[dict[str, Any]]:
    found, order = study.once(summary, name), study.runs[name].final.order
    return [
        {"class": study.data.labels[order[each.of_class]]}
        | {key: value for key, value in vars(each).items() if key != "of_class"}
        for each in (found.coefficients if found else [])
    ]


def deviance_steps(study: Study, name: str, drop_one: bool) -> list[DevianceStep] | None:
    final, found = study.runs[name].final, study.once(summary, name)
    if not found or "residual_deviance" not in found.figures:
        return None
    with threadpool_limits(1, "blas"):  # As in the fit: the same digits, and no idle spinning.
        return final.fit.deviance(final.rows(study.job(name)), drop_one)
