"""From a project to its published folders."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fitbook import cache
from fitbook.contents import Contents, gather, result_files
from fitbook.document import Block, Figure, Prose, Table
from fitbook.errors import InputError
from fitbook.formats import FORMATS
from fitbook.lesson.outline import LABELLED
from fitbook.pipeline import Stages
from fitbook.project import Project
from fitbook.publish.folder import Delivery, deliver, locked, refuse_to_lose
from fitbook.publish.manifest import Manifest, Origin, source_digest
from fitbook.render import escape
from fitbook.render.painter import Painter
from fitbook.render.qmd import Front, name_blocks, write_body, write_front
from fitbook.render.quarto import WRITERS, NotAccessibleError, Quarto, find_quarto
from fitbook.render.waiting import waiting
from fitbook.words import listing, suggest


@dataclass(frozen=True)
class Edition:
    """A report, or a lesson's student edition or key. The student's has no results."""

    name: str
    for_students: bool = False
    is_key: bool = False

    def main_files(self, pages: Sequence[str]) -> list[str]:
        names = [f"{self.name}.{form}" for form in pages]
        return names if self.for_students else [*names, "results.json"]

    def blocks(self, contents: Contents) -> Sequence[Block]:
        return (contents.student or []) if self.for_students else contents.whole


def build(
    stages: Stages,
    out: Path,
    formats: Sequence[str] = (),
    *,
    name: str | None = None,
    key: bool = False,
    force: bool = False,
) -> list[Path]:
    """Write the report under `out`. Returns the main files."""
    project, say = stages.project, stages.options.say
    pages = _pages(formats or project.spec.formats)
    editions = _editions(name or project.name, bool(project.spec.lesson), pages, key)
    folders = {edition: out / edition.name for edition in editions}
    origins = {edition: origin_of(stages, folder) for edition, folder in folders.items()}
    written = [
        folders[edition] / name for edition in editions for name in edition.main_files(pages)
    ]
    receipt = cache.digest(list(origins.values()), [os.path.realpath(path) for path in written])
    if _is_current(stages.cache.get(receipt), list(folders.values())):
        say(f"{project.name} is up to date.")
        return written
    for edition, folder in folders.items():  # Before the fitting as well as after it.
        refuse_to_lose(folder, origins[edition], edition.main_files(pages), force)
    files = _files(stages, editions, pages)
    with contextlib.ExitStack() as stack:
        deliveries = []
        for edition, folder in folders.items():
            stack.enter_context(locked(folder))
            old, origin = Manifest.of(folder), origins[edition]
            other_formats = old.names if old.inputs == origin.inputs else []
            deliveries.append(Delivery(folder, origin, files[edition], other_formats))
        for note in deliver(deliveries, force):
            say(f"Note: {note}")
        stages.cache.put(receipt, [Manifest.of(folder) for folder in folders.values()])
    stages.cache.trim()
    return written


def origin_of(stages: Stages, folder: Path) -> Origin:
    return Origin(source=source_digest(stages.project.path, folder), inputs=_inputs_digest(stages))


def _files(
    stages: Stages, editions: list[Edition], pages: list[str]
) -> dict[Edition, dict[str, bytes]]:
    """Every edition's files. Quarto, the drawing and the fitting all go on at once."""
    project, say = stages.project, stages.options.say
    if not pages:
        return {edition: _result_files(stages, _gathered(stages, None)) for edition in editions}
    quarto = find_quarto(say)
    fronts = {
        edition: write_front(project.spec, project.title, project.folder, edition.is_key, pages)
        for edition in editions
    }
    files: dict[Edition, dict[str, bytes]] = {}
    with contextlib.ExitStack() as stack:
        renders = {
            (edition, form): stack.enter_context(waiting(quarto, fronts[edition], form))
            for edition in editions
            for form in pages
        }
        painter = stack.enter_context(Painter(stages.cache, with_png="docx" in pages))
        contents = _gathered(stages, painter)
        for edition in editions:
            _check_labels(project, edition.blocks(contents), edition)
        say(f"Rendering {listing([form.upper() for form in pages])}")
        bodies = {e: write_body(e.blocks(contents), e.is_key) for e in editions}
        for edition in editions:
            files[edition] = _figures(project, edition.blocks(contents), painter)
            for form in pages:
                renders[edition, form].feed(bodies[edition], files[edition])
        for edition in editions:
            if not edition.for_students:
                files[edition] |= _result_files(stages, contents)
        for (edition, form), each in renders.items():
            try:
                page = each.render.output()
            except NotAccessibleError as error:
                say(f"Warning: {edition.name}.pdf does not meet PDF/UA-1: {error}.")
                fronts[edition] = fronts[edition].with_line('pdf-standard: "1.7"')
                page = _pdf(quarto, fronts[edition], bodies[edition], files[edition])
            files[edition][f"{edition.name}.{form}"] = page
    for edition, front in fronts.items():
        files[edition] |= front.files
        files[edition][f"{edition.name}.qmd"] = front.above(bodies[edition]).encode()
    return files


def _pdf(quarto: Quarto, front: Front, body: str, figures: dict[str, bytes]) -> bytes:
    with quarto.rendering(front.above(body), front.files | figures, "pdf") as render:
        return render.output()


def _gathered(stages: Stages, painter: Painter | None) -> Contents:
    contents = gather(stages, painter)
    for note in contents.results["notes"]:
        stages.options.say(f"Note: {note['message']}")
    return contents


def _result_files(stages: Stages, contents: Contents) -> dict[str, bytes]:
    tables = {
        f"tables/{name}.csv": block.data
        for name, block in zip(name_blocks(contents.whole), contents.whole, strict=True)
        if isinstance(block, Figure | Table)
    }
    return tables | result_files(stages, contents.results)


def _figures(project: Project, blocks: Sequence[Block], painter: Painter) -> dict[str, bytes]:
    """Only those that these blocks show: an image may be an answer."""
    prose = _prose(blocks)
    images = project.outline.images
    files = {copy: path.read_bytes() for copy, path in images.items() if copy in prose}
    for name, block in zip(name_blocks(blocks), blocks, strict=True):
        if isinstance(block, Figure):
            drawing = painter.draw(block.chart).result()
            files[f"figures/{name}.json"] = escape.script(block.chart).encode()
            files[f"figures/{name}.svg"] = drawing.svg
            if drawing.png:
                files[f"figures/{name}.png"] = drawing.png
    return files


def _prose(blocks: Sequence[Block]) -> str:
    return "\n".join(block.markdown for block in blocks if isinstance(block, Prose))


def _pages(formats: Sequence[str]) -> list[str]:
    for form in formats:
        if form not in FORMATS:
            raise InputError(f'"{form}" is not a format. {suggest(form, FORMATS)}')
    return [form for form in WRITERS if form in formats]


def _editions(name: str, is_lesson: bool, pages: list[str], key: bool) -> list[Edition]:
    if not is_lesson:
        return [Edition(name)]
    student, answers = Edition(name, for_students=True), Edition(f"{name}-key", is_key=True)
    if not pages:
        return [answers]
    return [student, answers] if key else [student]


def _inputs_digest(stages: Stages) -> str:
    project = stages.project
    others = [path for key, path in project.files().items() if key[0] in ("logo", "bibliography")]
    outline = project.outline
    views = [view.show for view in project.spec.view]
    text = (
        [repr(each) for each in (outline.whole, outline.numbers)] if project.spec.lesson else views
    )
    return cache.digest(
        [each.keys.study() for each in (stages, *stages.studies.values())],
        project.spec.as_given(),
        [slot.view.as_given() for slot in outline.slots],
        text,
        list(map(cache.file_digest, others)),
    )


def _is_current(manifests: list[Manifest] | None, folders: list[Path]) -> bool:
    return manifests is not None and all(
        manifest == Manifest.of(folder)
        and all(manifest.is_intact(folder, name) for name in manifest.files)
        for manifest, folder in zip(manifests, folders, strict=True)
    )


def _check_labels(project: Project, blocks: Sequence[Block], edition: Edition) -> None:
    prose = _prose(blocks)
    labels = [
        *filter(None, name_blocks(blocks)),
        *re.findall(rf"\{{[^{{}}]*#((?:{LABELLED})-[\w-]+)", prose),
    ]
    mistakes = [
        f"{project.spec.lesson or project.source.name}: more than one thing is labelled {label}."
        for label, times in Counter(labels).items()
        if times > 1
    ]
    for mention in reversed(project.outline.references):
        label = mention.text[1].lower() + mention.text[2:]
        if label not in labels and re.search(rf"{mention.text}(?![\w-]*\w)", prose):
            where = " in the student edition" if edition.for_students else ""
            mistakes.append(
                f"{mention.where}: {mention.text} refers to nothing{where}. "
                f"{suggest(label, labels)}"
            )
    if mistakes:
        raise InputError("\n".join(mistakes))
