"""One table of scores for all the models."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.document import Block, Table
from fitbook.evaluate.scores import Scores as ScoresByMetric
from fitbook.evaluate.study import Part
from fitbook.explain.notes import SHRUNK
from fitbook.findings import Findings
from fitbook.spec.metrics import METRICS
from fitbook.spec.models import AdaBoost
from fitbook.spec.views import Scores
from fitbook.views.shared.phrases import folds_phrase, positive_phrase, rows_phrase, sentences
from fitbook.words import NOT_APPLICABLE, UNDEFINED, fixed, listing, span, when

USUAL = ("accuracy", "precision", "recall", "f1", "auc", "log_loss")
CLINICAL = {
    "auc": "AUC", "recall": "Sensitivity", "specificity": "Specificity", "precision": "PPV",
    "npv": "NPV",
}  # fmt: skip
TITLES = {"test": "Test", "train": "Training", "folds": "Folds"}


def show(study: Findings, view: Scores) -> Iterator[Block]:
    names, main, deciding = (
        view.models or list(study.predictions),
        study.shown_part,
        study.spec.metric.name,
    )
    metrics = list(dict.fromkeys(view.metrics or [deciding, *USUAL]))
    columns: list[tuple[Part, str]] = [(main, metric) for metric in metrics]
    columns += [
        (part, metrics[0]) for part in reversed(study.parts(study.baseline)) if part != main
    ]
    found = {(name, part): each for name in names for part, each in study.scores[name].items()}
    seconds = {name: run.final.seconds for name, run in study.runs.items()}
    header = ["Model", *(METRICS[metric].label for _, metric in columns)]
    rows = [
        [study.label(name), *(fixed(found.get((name, part), {}).get(m)) for part, m in columns)]
        for name in names
    ]
    strong = set()
    for column, metric in enumerate(metrics, 1):
        values = np.array([found[name, main][metric] for name in names], dtype=float)
        values = np.nan_to_num(values.round(3) * METRICS[metric].sign, nan=-np.inf)
        if len(names) > 1 and np.isfinite(values.max()):
            strong |= {(int(row), column) for row in np.flatnonzero(values == values.max())}
    spans = [
        ("", 1),
        (TITLES[main], len(metrics)),
        *((TITLES[p], 1) for p, _ in columns[len(metrics) :]),
    ]
    if seconds:
        header, spans = [*header, "Seconds"], [*spans, ("Fit", 1)]
        rows = [[*row, _seconds(seconds.get(name))] for name, row in zip(names, rows, strict=True)]

    data = pd.DataFrame(
        {"model": name, "part": part, **scores, "fit_seconds": seconds.get(name, np.nan)}
        for (name, part), scores in found.items()
    )
    caption = sentences(_caption(study, names, metrics, {cell for row in rows for cell in row[1:]}))
    has_intervals = main != "train" and not view.metrics and not study.spec.lesson
    yield Table(
        "scores",
        header,
        rows,
        data,
        caption,
        (0,),
        spans,
        frozenset(strong),
        is_detail=has_intervals,
    )
    if has_intervals:
        yield _with_intervals(study, [name for name in names if name != study.baseline] or names)


def _with_intervals(study: Findings, names: list[str]) -> Table:
    part, deciding = study.shown_part, study.spec.metric.name
    titles = {deciding: METRICS[deciding].label} | CLINICAL
    data = pd.DataFrame(
        {
            "model": name,
            "metric": metric,
            "score": scores[metric],
            "low": scores[f"{metric}_low"],
            "high": scores[f"{metric}_high"],
        }
        for name in names
        for scores in [study.scores[name][part]]
        for metric in titles
    )
    rows = [
        [study.label(name), *(_estimate(study.scores[name][part], metric) for metric in titles)]
        for name in names
    ]
    where = folds_phrase(study) if part == "folds" else rows_phrase(study)
    caption = [
        f"Scores on {where}, with 95% intervals. PPV and NPV are the shares of "
        "positive and negative predictions that are right."
    ]
    if study.data.positive is None:
        caption.append("The last five are means over the classes, each against the rest.")
    else:
        caption.append(positive_phrase(study))
    if any(cell[0].isdigit() and "\n" not in cell for row in rows for cell in row[1:]):
        caption.append("A score on which the rows do not vary has no interval.")
    if any(UNDEFINED in row for row in rows):
        caption.append("A score is undefined if a class is absent or never predicted.")
    return Table("score-intervals", ["Model", *titles.values()], rows, data, sentences(caption))


def _estimate(scores: ScoresByMetric, metric: str) -> str:
    ends = span(scores[f"{metric}_low"], scores[f"{metric}_high"])
    return fixed(scores[metric]) + ("" if ends == NOT_APPLICABLE else f"\n{ends}")


def _seconds(seconds: float | None) -> str:
    return "< 0.01" if seconds is not None and seconds < 0.01 else fixed(seconds, 2)


def _caption(
    study: Findings, names: list[str], metrics: list[str], cells: set[str]
) -> Iterator[str]:
    parts, sources = study.parts(study.baseline), []
    if "test" in parts:
        sources.append(rows_phrase(study, "test"))
    if "folds" in parts:
        sources.append(f"{folds_phrase(study)} (mean)")
    if "train" in parts:
        sources.append("the rows that each model learned from")
    yield f"Scores on {listing(sources)}."
    yield when(len(names) > 1, "The best is in bold, which is no test of a difference.")
    if study.data.positive is not None:
        yield positive_phrase(study)
    elif averaged := [METRICS[m].phrase for m in metrics if METRICS[m].averaged]:
        yield f"The unweighted mean over the classes is given for {listing(averaged)}."
    if lower := [METRICS[m].phrase for m in metrics if METRICS[m].sign < 0]:
        yield f"Lower is better for {listing(lower)}."
    if NOT_APPLICABLE in cells:
        yield "A dash marks a score that the model cannot give."
    if UNDEFINED in cells:
        yield "A score is undefined when a class is never predicted, never found or absent."
    if {"log_loss", "brier"} & set(metrics):
        for name in names:
            if (
                isinstance(study.spec.models[name], AdaBoost)
                and not study.spec.models[name].calibrate
            ):
                yield f"{study.label(name)}: {SHRUNK}"
