"""From a project to its published folders."""

import contextlib
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from fitbook import cache
from fitbook.bundle import Edition, Files, bundle
from fitbook.errors import InputError
from fitbook.formats import FORMATS
from fitbook.pipeline import Stages
from fitbook.project import Project
from fitbook.publish.folder import Delivery, deliver, locked, refuse_to_lose
from fitbook.publish.manifest import Manifest, Origin, source_digest
from fitbook.render.quarto import WRITERS
from fitbook.words import suggest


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
    project = stages.project
    pages = pages_among(formats, project)
    editions = editions_of(name or project.name, bool(project.spec.lesson), pages, key)
    main = {edition: edition.main_files(pages) for edition in editions}
    publish(stages, out, main, lambda: bundle(stages, editions, pages), force)
    return [out / edition.name / name for edition, names in main.items() for name in names]


def publish(
    stages: Stages,
    out: Path,
    main: Mapping[Edition, list[str]],
    make: Callable[[], Mapping[Edition, Files]],
    force: bool,
    roster: Sequence[str] = (),
) -> None:
    """Give each edition a folder, unless they are all up to date. `main` has their main files."""
    say = stages.options.say
    folders = {edition: out / edition.name for edition in main}
    origins = {edition: origin_of(stages, folder, roster) for edition, folder in folders.items()}
    paths = [
        os.path.realpath(folders[edition] / name) for edition in main for name in main[edition]
    ]
    receipt = cache.digest(list(origins.values()), paths)
    if _is_current(stages.cache.get(receipt), list(folders.values())):
        say(f"{stages.project.name} is up to date.")
        return
    for edition, folder in folders.items():  # Before the fitting as well as after it.
        refuse_to_lose(folder, origins[edition], main[edition], force)
    files = make()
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


def origin_of(stages: Stages, folder: Path, roster: Sequence[str] = ()) -> Origin:
    inputs = cache.digest(_inputs_digest(stages), roster)
    return Origin(source=source_digest(stages.project.path, folder), inputs=inputs)


def pages_among(asked: Sequence[str], project: Project) -> list[str]:
    """The formats but JSON. The default is the spec's."""
    formats, spec = asked or project.spec.formats, project.spec
    if "ipynb" in formats and (spec.private or not spec.fitted_models):
        why = "private = true forbids" if spec.private else "predictions made elsewhere lack"
        raise InputError(f"{project.source.name}: a notebook needs the training rows, which {why}.")
    for form in formats:
        if form not in FORMATS:
            raise InputError(f'"{form}" is not a format. {suggest(form, FORMATS)}')
    return [form for form in WRITERS if form in formats]


def editions_of(name: str, is_lesson: bool, pages: list[str], key: bool) -> list[Edition]:
    if not is_lesson:
        return [Edition(name)]
    student, answers = Edition(name, for_students=True), Edition(f"{name}-key", is_key=True)
    if not pages:
        return [answers]
    return [student, answers] if key else [student]


def _inputs_digest(stages: Stages) -> str:
    project = stages.project
    texts = ("lesson", "logo", "bibliography")
    others = [path for key, path in project.files().items() if key[0] in texts]
    views = [] if project.spec.lesson else [slot.view for slot in project.slots]
    return cache.digest(
        [each.keys.study() for each in (stages, *stages.studies.values())],
        project.spec.as_given(),
        [(view.show, view.as_given()) for view in views],
        list(map(cache.file_digest, [*others, *_images(stages)])),
    )


def _images(stages: Stages) -> list[Path]:
    """A lesson's. They are remembered, so that one which has not changed need not be parsed."""
    project = stages.project
    if project.spec.lesson is None:
        return []
    path = project.files()["lesson",]
    key = cache.digest("images", str(path), cache.file_digest(path))
    images: list[Path] | None = stages.cache.get(key)
    if images is None or not all(map(Path.is_file, images)):
        assert project.lesson
        stages.cache.put(key, images := list(project.lesson.images))
    for image in images:
        project.watch(image)
    return images


def _is_current(manifests: list[Manifest] | None, folders: list[Path]) -> bool:
    return manifests is not None and all(
        manifest == Manifest.of(folder)
        and all(manifest.is_intact(folder, name) for name in manifest.files)
        for manifest, folder in zip(manifests, folders, strict=True)
    )
