"""A coefficient's resampled values, beside the standard error that the formula gives."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.bootstrap import bootstrap_chart
from fitbook.document import Block, Figure, Table, Text
from fitbook.errors import InputError
from fitbook.explain.coefficients import Coefficient
from fitbook.findings import Findings
from fitbook.spec.views import Bootstrap
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.tables import first_rows
from fitbook.words import count, match, quoted, significant, suggest, when


def show(study: Findings, view: Bootstrap) -> Iterator[Block]:
    lack = "bootstrap, which needs a plain logistic or linear regression of two classes"
    names, lacking = able(study, view, lambda name: study.refits[name], lack)
    for name in names:
        terms, draws = study.summaries[name].coefficients, np.array(study.refits[name])
        known = [each.term for each in terms]
        index = match(view.term, known) if view.term else min(1, len(terms) - 1)
        if index is None:
            offer = suggest(view.term or "", known)
            raise InputError(f"bootstrap: {quoted(view.term or '')} is no term of {name}. {offer}")
        if np.isfinite(terms[index].estimate) and _spread(draws[:, index]) > 0:
            yield _figure(study, name, terms[index], draws[:, index])
        else:
            yield Text(
                f"{study.label(name)} has no finite estimate for {terms[index].label}.", "note"
            )
        yield _table(study, name, terms, draws)
    yield from lacking


def _spread(values: Array) -> float:
    finite = values[np.isfinite(values)]
    return float(finite.std(ddof=1)) if len(finite) > 1 else np.nan


def _figure(study: Findings, name: str, term: Coefficient, values: Array) -> Figure:
    finite, label, error = values[np.isfinite(values)], study.label(name), term.std_error or np.nan
    units = "rows" if study.data.groups is None else "groups"
    caption = sentences(
        f"{label}: the coefficient of {term.label} in {count(len(values), 'resample')} of the "
        f"training {units}. Their standard deviation is {significant(_spread(finite), 3)}.",
        when(
            np.isfinite(error),
            f"The curve is the normal that the formula gives, with a standard error of "
            f"{significant(error, 3)}.",
        ),
        when(
            len(finite) < len(values),
            f"In {len(values) - len(finite):,}, it has no finite estimate.",
        ),
    )
    return Figure(
        "bootstrap",
        bootstrap_chart(finite, term.estimate, error, term.label, label, look_of(study)),
        pd.DataFrame({"resample": np.arange(len(values)) + 1, "estimate": values}),
        caption,
        f"A histogram of the coefficient of {term.label} over the resamples.",
    )


def _table(study: Findings, name: str, terms: list[Coefficient], draws: Array) -> Table:
    table = pd.DataFrame(
        {
            "term": t.label,
            "estimate": t.estimate,
            "formula": t.std_error,
            "bootstrap": _spread(each),
        }
        for t, each in zip(terms, draws.T, strict=True)
    )
    rows, rest = first_rows([[term, *map(significant, each)] for term, *each in table.to_numpy()])
    caption = f"{study.label(name)}: each coefficient's standard error, found in two ways.{rest}"
    header, spans = ["Term", "Estimate", "Formula", "Bootstrap"], [("", 2), ("Standard error", 2)]
    return Table("standard-errors", header, rows, table, caption, spans=spans)
