"""The figures of caret's confusionMatrix."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from fitbook.document import Block, Table
from fitbook.findings import Findings
from fitbook.scoring.intervals import score_interval, table_tests
from fitbook.scoring.metrics import class_figures, confusions, score
from fitbook.spec.views import ClassScores
from fitbook.views.shared.models import chosen, leading
from fitbook.views.shared.phrases import positive_phrase, rows_phrase, sentences
from fitbook.words import UNDEFINED, count, fixed, p_value, span, when

HEADER = {
    "sensitivity": "Sensitivity\n(recall)",
    "specificity": "Specificity",
    "precision": "Precision\n(PPV)",
    "negative_predictive_value": "NPV",
    "f1": "F1",
    "prevalence": "Prevalence",
    "detection_rate": "Detection\nrate",
    "detection_prevalence": "Detection\nprevalence",
    "balanced_accuracy": "Balanced\naccuracy",
}
MOST_ROWS = 40


def show(study: Findings, view: ClassScores) -> Iterator[Block]:
    names, data = chosen(study, view), study.data
    classes = range(len(data.labels)) if data.positive is None else [data.positive]
    grouped = data.groups is not None
    by_class: list[dict[str, Any]] = []
    overall: list[dict[str, Any]] = []
    for name in names:
        scored = study.scored(name)
        counts = confusions(scored)
        figures = class_figures(counts)
        by_class += [
            {"model": name, "class": data.class_names[k]} | {f: v[0, k] for f, v in figures.items()}
            for k in classes
        ]
        low, high = score_interval("accuracy", scored, study.spec.seed)
        overall.append(
            {"model": name, "accuracy": scored.right.mean(), "low": low, "high": high}
            | {"kappa": score("kappa", scored), **table_tests(counts[0], grouped=grouped)}
        )

    yield _by_class(study, pd.DataFrame(by_class))

    rows = [
        [
            study.label(each["model"]),
            fixed(each["accuracy"]),
            span(each["low"], each["high"]),
            fixed(each["kappa"]),
            fixed(each["no_information_rate"]),
            "withheld" if grouped else p_value(each["no_information_p"]),
            "withheld" if grouped else p_value(each["mcnemar_p"]),
        ]
        for each in overall
    ]
    caption = sentences(
        f"Overall scores on {rows_phrase(study)}. The no-information rate "
        "(NIR) is the largest class's share. McNemar's p tests whether one model's mistakes lean "
        "one way; it does not compare models.",
        when(
            any(row[-1] == UNDEFINED for row in rows),
            "It is undefined when some pair of classes is never confused.",
        ),
        when(
            data.groups is not None,
            "The intervals allow for the groups. The two tests cannot, and are withheld.",
        ),
    )
    header = ["Model", "Accuracy", "95% interval", "Kappa", "NIR", "p, above NIR", "McNemar p"]
    yield Table("overall-scores", header, rows, pd.DataFrame(overall), caption)


def _by_class(study: Findings, table: pd.DataFrame) -> Table:
    names, classes = list(table.model.unique()), table["class"].nunique()
    shown = leading(study, names, max(MOST_ROWS // classes, 1))
    rows = []
    for name in shown:
        own = table[table.model == name]
        cells = [[fixed(value) for value in row] for row in own[list(HEADER)].to_numpy()]
        if study.data.positive is None:
            # With a column for the model and another for the class, it would not fit a page.
            rows.append([study.label(name), *[""] * len(HEADER)])
            rows += [[of_class, *row] for of_class, row in zip(own["class"], cells, strict=True)]
        else:
            rows.append([study.label(name), *cells[0]])
    caption = [
        f"Scores by class on {rows_phrase(study)}.",
        positive_phrase(study),
        "PPV and NPV are the positive and negative predictive values.",
    ]
    if any(UNDEFINED in row for row in rows):
        caption.append("A ratio is undefined when it has no rows to count.")
    if len(shown) < len(names):
        leaders = count(len(shown), "leading model")
        caption.append(f"This shows {leaders} of {len(names)}; the CSV file has them all.")
    header = ["Model and class" if study.data.positive is None else "Model", *HEADER.values()]
    strong = frozenset((number, 0) for number, row in enumerate(rows) if not row[1])
    return Table("class-scores", header, rows, table, sentences(caption), strong=strong)
