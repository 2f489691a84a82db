"""Gains and lift by decile."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.lines import Series, curves, guide
from fitbook.charts.old_theme import panel_width
from fitbook.charts.panel import Axis, Panel, panel, panel_figure
from fitbook.document import Block, Figure, Table, Text
from fitbook.evaluate.curves import classes_drawn
from fitbook.evaluate.gains import DECILES, gains_table
from fitbook.evaluate.privacy import coarsely_ranked
from fitbook.findings import Findings
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.spec.views import Gains
from fitbook.views.common import able, by_model, positive_name, rows_phrase, sentences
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
    size = panel_width(len(tables), 4, 170)
    panels = [_panel(table, size, study.label(name)) for name, table in tables.items()]
    caption = sentences(
        f"The share of the {positive_name(study)} rows found among {rows_phrase(study)}, working "
        "down from the highest score. The diagonal is picking at random. Rows with the same score "
        "share their places equally."
    )
    if study.spec.private:
        caption += (
            f" As this report is private, scores are tied in runs of at least {LEAST_PRIVATE_ROWS} "
            "rows."
        )
    return panel_figure(
        "gains", panels, by_model(tables), caption, "Cumulative gains of each model."
    )


def _panel(table: pd.DataFrame, size: int, title: str) -> Panel:
    taken, found = np.append(0, table.decile / DECILES), np.append(0, table.share_found)
    layers = [guide([0, 1], [0, 1]), *curves([Series("Found", taken, found, shape="circle")])]
    x = Axis("Rows acted on", (-0.02, 1.02), ticks=(0, 0.5, 1), format=".0%")
    y = Axis("Positives found", x.domain, ticks=x.ticks, format=x.format, grid=True)
    subtitle = f"{percent(table.share_found[0], 0)} in the top tenth"
    return panel(layers, x, y, (size, size), title, subtitle)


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
    return Table("lift", header, rows, by_model(tables), caption, spans=spans)
