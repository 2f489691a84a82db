"""An outline filled in: its results, views and numbers, from the cache where possible."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fitbook.arrange import default_report, in_place, listed_report
from fitbook.document import Block, Figure, Packed, Prose, Table
from fitbook.errors import InputError
from fitbook.lesson.numbers import fill
from fitbook.lesson.outline import Outline, Passage, Slot
from fitbook.pipeline import Stages
from fitbook.render import escape
from fitbook.render.painter import Painter
from fitbook.spec.views import View


@dataclass(frozen=True)
class Contents:
    results: dict[str, Any]
    whole: list[Packed]
    student: list[Packed] | None


def gather(stages: Stages, painter: Painter | None) -> Contents:
    """The painter starts on each chart as it is made. Without one, figures keep only their data."""
    slots, store = stages.project.outline.slots, stages.cache
    keys = {slot: stages.of(slot.view.study).keys.view(slot.view, bool(painter)) for slot in slots}
    packed = {key: store.get(key) for key in keys.values()}
    if missing := [slot for slot in slots if packed[keys[slot]] is None]:
        stages.check_views(missing)
        if painter:  # Not sooner: Quarto is starting on the other core.
            painter.start()
        for slot in missing:
            stages.of(slot.view.study).results()
        stages.options.say("Drawing" if painter else "Tabulating")
    for slot in slots:
        if packed[keys[slot]] is None:
            packed[keys[slot]] = _packed(stages, slot.view, bool(painter))
            store.put(keys[slot], packed[keys[slot]])
        for block in packed[keys[slot]]:
            if painter and isinstance(block, Figure):
                painter.draw(block.chart)
    return _filled(stages, {slot: packed[key] for slot, key in keys.items()})


def _filled(stages: Stages, views: dict[Slot, list[Block]]) -> Contents:
    outline, results = stages.project.outline, stages.results()
    if stages.project.spec.lesson is None:
        arranged = listed_report if stages.project.spec.view else default_report
        shown = [(slot.view, blocks) for slot, blocks in views.items()]
        return Contents(results, arranged(stages.project.spec, shown), None)
    others = {name: each.results() for name, each in stages.studies.items()}
    numbers = _numbers(outline, results | {"studies": others})

    def filled(items: Sequence[Slot | Passage | Block]) -> list[Block]:
        blocks: list[Block] = []
        for item in items:
            if isinstance(item, Slot):
                blocks += in_place(item.view, views[item])
            elif isinstance(item, Passage):
                blocks.append(
                    Prose(re.sub("\ue000\\d+\ue001", lambda m: numbers[m[0]], item.markdown))
                )
            else:
                blocks.append(item)
        return blocks

    return Contents(
        results, filled(outline.whole), None if outline.student is None else filled(outline.student)
    )


def result_files(stages: Stages, results: dict[str, Any]) -> dict[str, bytes]:
    def predictions() -> bytes:
        from fitbook.evaluate.rows import prediction_tables
        from fitbook.publish.tables import csv_bytes

        return csv_bytes(prediction_tables(stages.study))

    def splits() -> bytes:
        from fitbook.evaluate.rows import split_tables
        from fitbook.publish.tables import csv_bytes

        return csv_bytes(split_tables(stages.study))

    text = json.dumps(results, indent=1, ensure_ascii=False, allow_nan=False)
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
            block = replace(block, chart=vega_lite(block.chart) if with_charts else "")
        if isinstance(block, Figure | Table):
            block = replace(block, data=csv_bytes([block.data]))
        packed.append(block)
    return packed


def _numbers(outline: Outline, results: dict[str, Any]) -> dict[str, str]:
    found, mistakes = {}, []
    for mark, mention in reversed(outline.numbers.items()):
        try:
            text = fill(mention.text, results)
            found[mark] = escape.maths(text) if mention.in_maths else escape.markdown(text)
        except ValueError as error:
            mistakes.append(f"{mention.where}: {{{{ {mention.text} }}}} {error}")
    if mistakes:
        raise InputError("\n".join(mistakes))
    return found
