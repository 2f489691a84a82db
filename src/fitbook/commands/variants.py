"""A lesson for each student, with their own seed, sample of the rows and key."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fitbook import limits
from fitbook.build import editions_of, pages_among, publish
from fitbook.bundle import Edition, Files, figures_of, finished, needs_png, notebook_of, numbers_of
from fitbook.commands.roster import Student
from fitbook.contents import Contents, gather
from fitbook.errors import InputError
from fitbook.formats import file_name
from fitbook.lesson.exercises import answers_in, exercises_in
from fitbook.lesson.parse import Lesson
from fitbook.pipeline import Stages
from fitbook.progress import with_progress
from fitbook.publish.tables import csv_bytes
from fitbook.quoting import BrokenClaimError, lesson_numbers
from fitbook.render.painter import Painter
from fitbook.render.quarto import Quarto
from fitbook.words import count

ANSWERS = "answers.csv"
COLUMNS = ["student", "variant", "seed", "exercise", "part", "expression", "answer", "value"]
SAMPLE = 0.8  # Unless the spec has its own.
BATCH = 10  # Documents for one start of Quarto.


@dataclass(frozen=True)
class Variant:
    student: Student
    stages: Stages
    contents: Contents


def build_variants(
    stages: Stages, students: list[Student], out: Path, formats: Sequence[str], force: bool
) -> list[Path]:
    """Returns the folders, and the table of answers."""
    project = stages.project
    if project.lesson is None:
        raise InputError(
            f'{project.source.name}: --variants needs a lesson. Add lesson = "FILE.md" to the spec.'
        )
    lesson, pages = project.lesson, pages_among(formats, project)
    editions = editions_of(project.name, is_lesson=True, pages=pages, key=True)
    main = {
        edition: [
            f"{each.folder}/{name}" for each in students for name in edition.main_files(pages)
        ]
        for edition in editions
    }
    main[editions[-1]].append(ANSWERS)
    roster = [each.name for each in students]
    publish(
        stages, out, main, lambda: _files(stages, lesson, students, editions, pages), force, roster
    )
    return [*(out / edition.name for edition in editions), out / editions[-1].name / ANSWERS]


def _files(
    stages: Stages,
    lesson: Lesson,
    students: list[Student],
    editions: list[Edition],
    pages: list[str],
) -> dict[Edition, Files]:
    """Quarto renders each batch while the next is fitted and drawn."""
    files: dict[Edition, Files] = {edition: {} for edition in editions}
    key, answers, renders = files[editions[-1]], list[list[Any]](), []
    stages.check_views(lesson.slots)
    numbered = with_progress(enumerate(students, 1), len(students), "variants", stages.options.say)
    pool = ThreadPoolExecutor(stages.options.jobs or os.cpu_count())
    try:
        with Painter(stages.cache, with_png=needs_png(stages.project, pages)) as painter:
            for _ in range(0, len(students), BATCH):
                batch = []
                for number, student in itertools.islice(numbered, BATCH):
                    drawn = _draw(stages, lesson, student)
                    contents = gather(drawn, painter if pages else None, f"figures/{number}")
                    batch.append(Variant(student, drawn, contents))
                    answers += _answers(lesson, student, drawn)
                    numbers = numbers_of(drawn, contents)
                    key |= {f"{student.folder}/{name}": each for name, each in numbers.items()}
                for edition in editions if pages else ():
                    figures: Files = {}
                    for variant in batch:
                        figures |= figures_of(edition.page(variant.contents), painter)
                    for form in pages:
                        task = (lesson.pandoc.quarto, stages, batch, edition, figures, form)
                        renders.append((edition, pool.submit(_rendered, *task)))
        for edition, render in renders:
            files[edition] |= render.result()
    finally:
        pool.shutdown(cancel_futures=True)
    key[ANSWERS] = csv_bytes([pd.DataFrame(answers, columns=COLUMNS)])
    return files


def _draw(stages: Stages, lesson: Lesson, student: Student) -> Stages:
    """The first of the student's draws that bears out every claim."""
    spec, failure = stages.project.spec, None
    for attempt in range(limits.DRAWS):
        digest = hashlib.sha256(json.dumps([spec.seed, student.name, attempt]).encode())
        changes = {"seed": int.from_bytes(digest.digest()[:4]), "sample": spec.sample or SAMPLE}
        drawn = stages.with_settings(changes)
        try:
            drawn.check_views(lesson.slots)
        except InputError as error:  # The whole data passed, so this sample lacks a row or a level.
            failure = error
            continue
        try:
            lesson_numbers(drawn, lesson)
        except BrokenClaimError as error:
            failure = error
        else:
            return drawn
    raise InputError(
        f"None of {count(limits.DRAWS, 'draw')} for {student.name} bears out the lesson. Loosen "
        f"the claim, or raise sample in the spec. In the last:\n{failure}"
    )


def _answers(lesson: Lesson, student: Student, stages: Stages) -> Iterator[list[Any]]:
    numbers = lesson_numbers(stages, lesson)
    who = [student.name, student.folder, stages.project.spec.seed]
    for number, exercise in enumerate(exercises_in(lesson.blocks), 1):
        for part, block in answers_in(exercise["c"][1]):
            for key in dict.fromkeys(lesson.text.keys.findall(json.dumps(block))):
                shown = numbers[key]
                value = shown.value if isinstance(shown.value, int | float) else None
                text = shown.text.replace("−", "-")
                yield [*who, number, part, lesson.numbers[key].text, text, value]


def _rendered(
    quarto: Quarto,
    stages: Stages,
    batch: list[Variant],
    edition: Edition,
    figures: Files,
    form: str,
) -> Files:
    fronts = [edition.front(stages.project, [form], each.student.name) for each in batch]
    bodies = [edition.page(each.contents).body for each in batch]
    sources = [front.above(body) for front, body in zip(fronts, bodies, strict=True)]
    pages = quarto.render_all(sources, fronts[0].files | figures, form)
    if not pages:  # One at a time, the fault is named or worked around.
        for front, body in zip(fronts, bodies, strict=True):
            with quarto.rendering(front.above(body), front.files | figures, form) as render:
                pages.append(finished(render, quarto, front, body, figures, stages.options.say)[0])
    files: Files = {}
    for variant, page in zip(batch, pages, strict=True):
        own = {file_name(edition.name, form): page}
        if form == "ipynb":
            own = notebook_of(variant.stages, edition, page)
        files |= {f"{variant.student.folder}/{name}": each for name, each in own.items()}
    return files
