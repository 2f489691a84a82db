"""Confusion heatmaps."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.confusion import Layout, confusion_chart, layout_of
from fitbook.document import Block, Figure
from fitbook.findings import Findings
from fitbook.scoring.metrics import confusions
from fitbook.scoring.thresholds import classes_at
from fitbook.spec.views import Confusion
from fitbook.views.shared.models import best_first, chosen, look_of
from fitbook.views.shared.phrases import class_phrase, positive_phrase, rows_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled
from fitbook.words import count, significant

MAIN_HEIGHT, PAGE_HEIGHT = 640, 900


def show(study: Findings, view: Confusion) -> Iterator[Block]:
    counts = {name: confusions(study.scored(name))[0].astype(int) for name in chosen(study, view)}
    classes, largest = study.data.class_names, max(each.max() for each in counts.values())
    cells = _cells(classes, counts)
    groups = _groups(study, list(counts), layout_of(classes, len(counts), largest))
    layout = layout_of(classes, max(map(len, groups)), largest)
    for number, names in enumerate(groups):
        subtitles = {study.label(name): _subtitle(study, name, counts[name]) for name in names}
        chart = confusion_chart(labelled(study, cells), look_of(study), layout, subtitles)
        caption = [_reading(study, layout), _commonest_mistake(study, [counts[n] for n in names])]
        alt = "A heatmap of true against predicted class for each model."
        if number:
            own = cells[cells.model.isin(names)]
            yield Figure("confusion-others", chart, own, sentences(caption), alt, is_detail=True)
            continue
        if len(groups) > 1:
            leaders = "one is" if len(names) == 1 else f"{len(names)} are"
            caption.append(f"Of {len(counts)} models, the leading {leaders} shown here.")
        finding = _finding(study, counts)
        yield Figure(
            "confusion", chart, cells, sentences(caption), alt, finding=finding, method=_rule(study)
        )


def _cells(classes: tuple[str, ...], counts: dict[str, Array]) -> pd.DataFrame:
    """model, truth, predicted, rows, share. A share is of the rows of the true class."""
    pairs = pd.MultiIndex.from_product([classes, classes], names=["truth", "predicted"])
    cells = by_model(
        {
            name: pairs.to_frame(index=False).assign(rows=each.ravel())
            for name, each in counts.items()
        }
    ).reset_index(drop=True)
    return cells.assign(share=cells.rows / cells.groupby(["model", "truth"]).rows.transform("sum"))


def _groups(study: Findings, names: list[str], layout: Layout) -> list[list[str]]:
    """The models of each figure: all in one, or else the contenders and then a page at a time."""
    size = layout.columns * max(PAGE_HEIGHT // layout.panel_height, 1)
    pair = min(2, size)  # Two that one page cannot hold would be printed too small to read.
    if len(names) <= max(layout.columns * (MAIN_HEIGHT // layout.panel_height), pair):
        return [names]
    ranked, leaders = best_first(study, names), max(layout.columns, pair)
    return [ranked[:leaders], *(ranked[n : n + size] for n in range(leaders, len(ranked), size))]


def _mistakes(counts: Array) -> int:
    return int(counts.sum() - np.trace(counts))


def _subtitle(study: Findings, name: str, counts: Array) -> list[str]:
    mistakes = count(_mistakes(counts), "mistake")
    return [mistakes] if study.data.positive is None else [mistakes, _threshold(study, name)]


def _threshold(study: Findings, name: str) -> str:
    scored, threshold = study.scored(name), study.predictions[name].threshold
    if threshold is None or scored.positive is None or scored.output == "label":
        return "no threshold"
    if (classes_at(scored.scores, scored.positive, threshold) == scored.predicted).all():
        kind = "threshold" if scored.are_probabilities else "score threshold"
        return f"{kind} {significant(threshold, 3)}"
    return "threshold by fold" if study.shown_part == "folds" else "its own classes"


def _finding(study: Findings, counts: dict[str, Array]) -> str:
    mistakes, rows = sorted(map(_mistakes, counts.values())), rows_phrase(study)
    if len(counts) == 1:
        return f"{study.label(next(iter(counts)))} makes {count(mistakes[0], 'mistake')} on {rows}."
    if mistakes[0] == mistakes[-1]:
        return f"Each model makes {count(mistakes[0], 'mistake')} on {rows}."
    return f"The models make {mistakes[0]:,} to {mistakes[-1]:,} mistakes on {rows}."


def _reading(study: Findings, layout: Layout) -> str:
    rows = rows_phrase(study)
    if layout.has_shares:
        return f"Counts of {rows}, and shares of each true class. The diagonal is right."
    if layout.has_counts:
        return f"Counts of {rows}, shaded by share of the true class. The diagonal is right."
    return f"Shades give shares of each true class in {rows}; the CSV file has the counts."


def _rule(study: Findings) -> str:
    if study.data.positive is None:
        return ""
    return f"{positive_phrase(study)} A row is called positive when it scores above the threshold."


def _commonest_mistake(study: Findings, matrices: list[Array]) -> str:
    """A sentence if the same mistake outnumbers every other in each panel."""
    found = set()
    for counts in matrices:
        wrong = counts - np.diag(np.diag(counts))
        found |= {(int(truth), int(said)) for truth, said in np.argwhere(wrong == wrong.max())}
    if len(found) > 1:
        return ""
    truth, said = (class_phrase(study, k) for k in found.pop())
    return f"The commonest mistake is to call {truth} rows {said}."
