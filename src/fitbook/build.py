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
from fitbook.document import Block, Prose
from fitbook.errors import InputError
from fitbook.lesson.outline import LABELLED
from fitbook.pipeline import Stages
from fitbook.project import Project
from fitbook.publish.folder import Delivery, deliver, locked, refuse_to_lose
from fitbook.publish.manifest import Manifest, Origin, source_digest
from fitbook.publish.page import stand_alone
from fitbook.publish.painter import Painter
from fitbook.publish.qmd import (
    Document,
    Front,
    name_blocks,
    table_files,
    write_document,
    write_front,
)
from fitbook.publish.quarto import find_quarto
from fitbook.words import suggest, when

FORMATS = ("html", "pdf", "json")


@dataclass(frozen=True)
class Edition:
    """A report, or a lesson's student edition or key. The student's has no results."""

    name: str
    for_students: bool = False
    is_key: bool = False

    def main_files(self, pages: Sequence[str]) -> list[str]:
        return [f"{self.name}.{form}" for form in pages] + when(
            not self.for_students, ["results.json"]
        )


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
    project, spec, say = stages.project, stages.project.spec, stages.options.say
    fronts = {
        e: write_front(spec, project.title, project.folder, e.is_key) for e in editions if pages
    }
    files: dict[Edition, dict[str, bytes]] = {edition: {} for edition in editions}
    with contextlib.ExitStack() as stack:
        quarto = find_quarto(say) if pages else None
        renders = [
            (edition, stack.enter_context(quarto.rendering(front.header, front.theme, form)))
            for edition, front in fronts.items()
            for form in pages
            if quarto
        ]
        painter = stack.enter_context(Painter())
        contents = gather(stages, painter.draw if pages else None)
        for note in contents.results["notes"]:
            say(f"Note: {note['message']}")
        documents = {
            e: _document(project, contents, e, front, painter) for e, front in fronts.items()
        }
        if pages:
            say(f"Rendering {' and '.join(form.upper() for form in pages)}")
        for edition, render in renders:
            render.feed(documents[edition].body)
        for edition in (each for each in editions if not each.for_students):
            files[edition] |= table_files(contents.whole) | result_files(stages, contents.results)
        for edition, render in renders:
            render.release(documents[edition].sources)
        for edition, render in renders:
            document, output = documents[edition], render.output()
            files[edition] |= document.sources | {
                f"{edition.name}.qmd": document.markdown.encode(),
                f"{edition.name}.{render.form}": output
                if render.form == "pdf"
                else stand_alone(output.decode(), document),
            }
    return files


def _pages(formats: Sequence[str]) -> list[str]:
    for form in formats:
        if form not in FORMATS:
            raise InputError(f'"{form}" is not a format. {suggest(form, FORMATS)}')
    return [form for form in ("html", "pdf") if form in formats]


def _editions(name: str, is_lesson: bool, pages: list[str], key: bool) -> list[Edition]:
    if not is_lesson:
        return [Edition(name)]
    student, answers = (
        Edition(name, for_students=True),
        Edition(f"{name}-key", is_key=True),
    )
    return when(pages, [student]) + when(key or not pages, [answers])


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


def _document(
    project: Project, contents: Contents, edition: Edition, front: Front, painter: Painter
) -> Document:
    blocks = (contents.student or []) if edition.for_students else contents.whole
    prose = "\n".join(block.markdown for block in blocks if isinstance(block, Prose))
    _check_labels(project, blocks, prose, edition)
    # Only those that this edition shows: an image may be an answer.
    images = {copy: p.read_bytes() for copy, p in project.outline.images.items() if copy in prose}
    return write_document(front, blocks, images, edition.is_key, painter)


def _check_labels(project: Project, blocks: list[Block], prose: str, edition: Edition) -> None:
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
            where = when(edition.for_students, " in the student edition")
            mistakes.append(
                f"{mention.where}: {mention.text} refers to nothing{where}. "
                f"{suggest(label, labels)}"
            )
    if mistakes:
        raise InputError("\n".join(mistakes))
