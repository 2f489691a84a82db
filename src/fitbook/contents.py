"""An outline filled in: its results, views and numbers, from the cache where possible."""

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from fitbook.blocks import Block, Figure, Prose, Table
from fitbook.errors import InputError
from fitbook.lesson.numbers import fill
from fitbook.lesson.outline import Outline, Passage, Slot
from fitbook.pipeline import Stages
from fitbook.publish import escape
from fitbook.publish.painter import Painter, finished
from fitbook.spec.views import View


@dataclass(frozen=True)
class Contents:
    results: dict[str, Any]
    whole: list[Block]
    student: list[Block] | None


@contextmanager
def gathered(stages: Stages, pictures: bool) -> Iterator[Contents]:
    """The contents, whose pictures are drawn while the block runs.

    Without `pictures`, figures keep their tables and lose their panels.
    """
    outline, store = stages.project.outline, stages.cache
    keys = {
        slot: stages.of(slot.view.study).keys.view(slot.view, pictures) for slot in outline.slots
    }
    drawn = {key: store.get(key) for key in keys.values()}
    missing = {key: slot for slot, key in keys.items() if drawn[key] is None}
    with Painter() as painter:
        if missing:
            stages.check_views(list(missing.values()))
            if pictures:  # Not sooner: Quarto is starting on the other core.
                painter.start()
            for slot in missing.values():
                stages.of(slot.view.study).results()
            stages.options.say("Drawing" if pictures else "Tabulating")
        for key, slot in missing.items():
            drawn[key] = _start(stages, slot.view, painter if pictures else None)
        yield _filled(stages, {slot: drawn[key] for slot, key in keys.items()})
        for key in missing:
            store.put(key, [_finished(block) for block in drawn[key]])


def _filled(stages: Stages, views: dict[Slot, list[Block]]) -> Contents:
    outline, results = stages.project.outline, stages.results()
    others = {name: each.results() for name, each in stages.studies.items()}
    numbers = _numbers(outline, results | {"studies": others})

    def filled(items: Sequence[Slot | Passage | Block]) -> list[Block]:
        blocks: list[Block] = []
        for item in items:
            if isinstance(item, Slot):
                blocks += dressed(views[item], item.view)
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


def dressed(blocks: list[Block], view: View) -> list[Block]:
    """A view's blocks with the author's choice of them, caption and label."""
    if view.only:
        blocks = [
            b for b in blocks if not isinstance(b, Table if view.only == "figure" else Figure)
        ]
    for place, block in enumerate(blocks):
        if isinstance(block, Figure | Table):
            label = view.label and re.sub("^(fig|tbl)-", "", view.label)
            first = replace(block, caption=view.caption or block.caption, label=label)
            return [*blocks[:place], first, *blocks[place + 1 :]]
    return blocks


def _start(stages: Stages, view: View, painter: Painter | None) -> list[Block]:
    from fitbook.publish.tables import csv_bytes

    def drawing(panels: Sequence[Any]) -> list[Future[Any]]:
        return [painter.draw(panel.vega_lite()) for panel in panels] if painter else []

    blocks = []
    for block in stages.of(view.study).blocks(view):
        if isinstance(block, Figure):
            block = replace(block, panels=drawing(block.panels), legends=drawing(block.legends))
        blocks.append(
            replace(block, data=csv_bytes([block.data]))
            if isinstance(block, Figure | Table)
            else block
        )
    return blocks


def _finished(block: Block) -> Block:
    if not isinstance(block, Figure):
        return block
    panels, legends = (list(map(finished, part)) for part in (block.panels, block.legends))
    return replace(block, panels=panels, legends=legends)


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
