"""What a generative model or an SVM has learned."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.document import Block, Table, Text
from fitbook.explain.parameters import (
    Normals,
    discriminants,
    level_shares,
    normals_of,
    support_rows,
)
from fitbook.findings import Findings
from fitbook.spec.models import LinearDiscriminant
from fitbook.spec.views import Parameters
from fitbook.views.shared.models import able
from fitbook.views.shared.phrases import sentences
from fitbook.views.shared.tables import first_rows
from fitbook.words import count, fixed, percent, significant


def show(study: Findings, view: Parameters) -> Iterator[Block]:
    if study.spec.private:
        yield Text("A private report has no parameters. Use characteristics.", "note")
        return
    finals = {name: run.final for name, run in study.runs.items()}
    names, lacking = able(
        study,
        view,
        lambda n: support_rows(finals[n]) is not None or normals_of(study.data, finals[n]),
        "priors, means or support vectors",
    )
    for name in names:
        if (rows := support_rows(finals[name])) is not None:
            yield _support(study, name, rows)
        elif normals := normals_of(study.data, finals[name]):
            yield _normals(study, name, normals)
            if isinstance(finals[name].settings, LinearDiscriminant) and normals.names:
                yield _discriminants(study, name, normals)
    yield from lacking


def _normals(study: Findings, name: str, normals: Normals) -> Table:
    data, final = study.data, study.runs[name].final
    lines = [("Prior", "", normals.priors)]
    for column, (_, label) in enumerate(normals.names):
        lines += [("Mean", label, normals.means[:, column]), ("SD", label, normals.sds[:, column])]
    lines += [("Share", label, each) for (_, label), each in level_shares(data, final).items()]
    order = np.argsort(final.order)
    classes = [data.class_names[k] for k in final.order[order]]
    rows, rest = first_rows(
        [
            [
                term,
                what,
                *(
                    fixed(v) if what in ("Prior", "Share") else significant(v)
                    for v in values[order]
                ),
            ]
            for what, term, values in lines
        ]
    )
    table = pd.DataFrame(
        {"term": term, "parameter": what.lower(), "class": of_class, "value": value}
        for what, term, values in lines
        for of_class, value in zip(classes, values[order], strict=True)
    )
    caption = [f"{study.label(name)}, from {count(len(final.train), 'training row')}."]
    if isinstance(final.settings, LinearDiscriminant):
        caption.append(
            "The classes share one standard deviation (SD), which is pooled within them."
        )
    else:
        caption.append("Each class has its own standard deviation (SD).")
    header = ["Feature", "Parameter", *classes]
    return Table("parameters", header, rows, table, sentences(caption, rest), (0, 1))


def _discriminants(study: Findings, name: str, normals: Normals) -> Table:
    weights = discriminants(normals)
    table = pd.DataFrame(weights, columns=[f"LD{n + 1}" for n in range(weights.shape[1])])
    table.insert(0, "term", [label for _, label in normals.names])
    rows, rest = first_rows([[term, *map(significant, each)] for term, *each in table.to_numpy()])
    caption = (
        f"{study.label(name)}: the weighted sums that part the classes best. Each has a standard "
        "deviation of 1 within a class, and its sign is arbitrary."
    )
    return Table("discriminants", ["Feature", *table.columns[1:]], rows, table, caption + rest)


def _support(study: Findings, name: str, support: Array) -> Table:
    data, train = study.data, study.runs[name].final.train
    rows, vectors = (
        np.bincount(data.truth[each], minlength=len(data.labels)) for each in (train, support)
    )
    table = pd.DataFrame({"class": data.class_names, "rows": rows, "support_vectors": vectors})
    cells = [[of_class, f"{size:,}", f"{used:,}"] for of_class, size, used in table.to_numpy()]
    caption = (
        f"{study.label(name)} rests on {count(len(support), 'support vector')}, "
        f"{percent(len(support) / len(train), 0)} of its training rows: those on or inside the "
        "margin. Removing any other row would not change the fit."
    )
    return Table(
        "support-vectors", ["Class", "Training rows", "Support vectors"], cells, table, caption
    )
