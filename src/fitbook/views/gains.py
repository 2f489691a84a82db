"""Gains and lift by decile."""

from collections.abc import Iterator

import pandas as pd

from fitbook.charts.worth import gains_chart
from fitbook.document import Block, Figure, Table, Text
from fitbook.evaluate.curves import classes_drawn
from fitbook.evaluate.gains import DECILES, gains_table
from fitbook.evaluate.privacy import coarsely_ranked
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Gains
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import positive_name, rows_phrase, sentences
from fitbook.views.shared.tables import by_model, labelled
from fitbook.words import fixed, percent

MODELS_IN_A_TABLE = 4


def show(study: Findings, view: Gains) -> Iterator[Block]:
    positive, held = study.data.positive, study.scored(study.baseline)
    if positive is None:
        yield Text("Gains and lift apply to two classes only.", "note")
        return
    if not classes_drawn(held):
        yield Text(f"There are no gains, as only one class is among {rows_phrase(study)}.", "note")
        return
    if study.spec.private and len(held) < DECILES * LEAST_PRIVATE_ROWS:
        yield Text("There are too few rows for deciles in a private report.", "note")
        return
    names, lacking = able(study, view, lambda n: study.predictions[n].output != "label", "ranking")
    tables = {}
    for name in names:
        scored = study.scored(name)
        tables[name] = gains_table(
            coarsely_ranked(scored, positive) if study.spec.private else scored
        )
    if names:
        yield _figure(study, tables)
    for start in range(0, len(names), MODELS_IN_A_TABLE):
        yield _table(study, {n: tables[n] for n in names[start : start + MODELS_IN_A_TABLE]})
    yield from lacking


def _figure(study: Findings, tables: dict[str, pd.DataFrame]) -> Figure:
    data = by_model(tables)
    drawn = data[["model", "share_found"]].assign(share_taken=data.decile / DECILES)
    scores = {
        study.label(name): f"{percent(table.share_found[0], 0)} in the top tenth"
        for name, table in tables.items()
    }
    method = ["Rows with the same score share their places equally."]
    if study.spec.private:
        method.append(
            f"As this report is private, scores are tied in runs of at least {LEAST_PRIVATE_ROWS} "
            "rows."
        )
    return Figure(
        "gains",
        gains_chart(labelled(study, drawn), scores, look_of(study)),
        data,
        f"The share of the {positive_name(study)} rows found among {rows_phrase(study)}, working "
        "down from the highest score. The diagonal is picking at random.",
        "A curve for each model, of the positives found against the rows acted on.",
        method=sentences(method),
    )


def _table(study: Findings, tables: dict[str, pd.DataFrame]) -> Table:
    rows = [[str(decile)] for decile in range(1, DECILES + 1)]
    for table in tables.values():
        for row, lift, found in zip(rows, table.lift, table.share_found, strict=True):
            row += [fixed(lift, 2), percent(found, 0)]
    caption = (
        f"Each tenth of {rows_phrase(study)}, from the highest scores down. Lift is its rate of "
        f"{positive_name(study)} rows over the rate in all the rows. Found is the share of them "
        "in this decile and those above it."
    )
    header = ["Decile", *["Lift", "Found"] * len(tables)]
    spans = [("", 1), *((study.label(name), 2) for name in tables)]
    return Table("lift", header, rows, by_model(tables), caption, spans=spans, is_detail=True)
