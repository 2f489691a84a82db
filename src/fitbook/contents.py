"""A project's results, views and numbers, from the cache where possible."""

import json
from collections import Counter
from dataclasses import dataclass, replace

from fitbook.arrange import default_report, in_place, listed_report
from fitbook.document import Figure, Packed, Table
from fitbook.errors import InputError
from fitbook.lesson.editions import Filled
from fitbook.pipeline import Stages
from fitbook.quoting import lesson_numbers
from fitbook.render.painter import Painter
from fitbook.render.qmd import FIGURES, Page, name_blocks, report_page
from fitbook.spec.views import View


@dataclass(frozen=True)
class Contents:
    whole: Page
    student: Page | None = None


def gather(stages: Stages, painter: Painter | None, folder: str = FIGURES) -> Contents:
    """The painter starts on each chart as it is made. Without one, figures keep only their data."""
    slots, store = stages.project.slots, stages.cache
    keys = {slot: stages.of(slot.view.study).keys.view(slot.view, bool(painter)) for slot in slots}
    packed = {key: store.get(key) for key in keys.values()}
    if missing := [slot for slot in slots if packed[keys[slot]] is None]:
        if painter:
            painter.start()
        stages.check_views(missing)
        for slot in missing:
            _ = stages.of(slot.view.study).results
        stages.options.say("Drawing" if painter else "Tabulating")
    for slot in slots:
        if packed[keys[slot]] is None:
            packed[keys[slot]] = _packed(stages, slot.view, bool(painter))
            store.put(keys[slot], packed[keys[slot]])
        for block in packed[keys[slot]]:
            if painter and isinstance(block, Figure):
                painter.draw(block.chart)
    views = [(slot.view, packed[key]) for slot, key in keys.items()]
    if lesson := stages.project.lesson:
        numbers = {key: each.text for key, each in lesson_numbers(stages, lesson).items()}
        filled = Filled(lesson, [in_place(*each) for each in views], numbers, folder)
        return Contents(filled.page(False), filled.page(True))
    spec = stages.project.spec
    blocks = (listed_report if spec.view else default_report)(spec, views)
    for label, times in Counter(filter(None, name_blocks(blocks))).items():
        if times > 1:
            raise InputError(
                f"{stages.project.source.name}: more than one thing is labelled {label}."
            )
    return Contents(report_page(blocks))


def result_files(stages: Stages) -> dict[str, bytes]:
    def predictions() -> bytes:
        from fitbook.evaluate.rows import prediction_tables
        from fitbook.publish.tables import csv_bytes

        return csv_bytes(prediction_tables(stages.study))

    def splits() -> bytes:
        from fitbook.evaluate.rows import split_tables
        from fitbook.publish.tables import csv_bytes

        return csv_bytes(split_tables(stages.study))

    text = json.dumps(stages.results, indent=1, ensure_ascii=False, allow_nan=False)
    files = {"results.json": text.encode() + b"\n", "summary.md": stages.summary().encode()}
    if not stages.project.spec.private:
        key = stages.keys.study("predictions")
        files["tables/predictions.csv"] = stages.cache.fetch(key, predictions)
        if stages.project.spec.split.time and stages.project.spec.compared_on:
            files["tables/splits.csv"] = stages.cache.fetch(stages.keys.study("splits"), splits)
    return files


def _packed(stages: Stages, view: View, with_charts: bool) -> list[Packed]:
    from fitbook.charts.packing import vega_lite
    from fitbook.publish.tables import csv_bytes

    packed: list[Packed] = []
    for block in stages.of(view.study).blocks(view):
        if isinstance(block, Figure):
            live = vega_lite(block.live) if with_charts and block.live is not None else None
            block = replace(block, chart=vega_lite(block.chart) if with_charts else "", live=live)
        if isinstance(block, Figure | Table):
            block = replace(block, data=csv_bytes([block.data]))
        packed.append(block)
    return packed
