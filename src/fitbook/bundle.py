"""The files of a report, or of each edition of a lesson."""

import contextlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fitbook.contents import Contents, gather, result_files
from fitbook.document import Figure
from fitbook.formats import file_name
from fitbook.lesson.editions import edition_of, open_models
from fitbook.pipeline import Stages
from fitbook.project import Project
from fitbook.render import escape
from fitbook.render.finding import find_quarto
from fitbook.render.painter import Painter
from fitbook.render.qmd import Front, Page, write_front
from fitbook.render.quarto import NotAccessibleError, Quarto, Render
from fitbook.words import listing

Files = dict[str, bytes]  # By their paths within a folder.


@dataclass(frozen=True)
class Edition:
    """A report, or a lesson's student edition or key. The student's has no results."""

    name: str
    for_students: bool = False
    is_key: bool = False

    def main_files(self, pages: Sequence[str]) -> list[str]:
        names = [file_name(self.name, form) for form in pages]
        return names if self.for_students else [*names, "results.json"]

    def page(self, contents: Contents) -> Page:
        page = contents.student if self.for_students else contents.whole
        assert page
        return page

    def front(self, project: Project, pages: Sequence[str], student: str = "") -> Front:
        lesson = project.lesson
        cited = lesson.cited_in(edition_of(lesson, self.for_students)) if lesson else None
        return write_front(
            project.spec,
            project.title,
            project.folder,
            pages,
            is_key=self.is_key,
            references=cited,
            student=student,
        )


def bundle(stages: Stages, editions: list[Edition], pages: list[str]) -> dict[Edition, Files]:
    """Every edition's files. The charts are drawn while the fitting goes on."""
    project, say = stages.project, stages.options.say
    has_notebook = "ipynb" in pages
    if has_notebook and not project.lesson:  # Such a notebook has no prose to render.
        pages = [form for form in pages if form != "ipynb"]
    if not pages:
        contents = _gathered(stages, None)
        more = notebook_of(stages, editions[0]) if has_notebook else {}
        return {edition: numbers_of(stages, contents) | more for edition in editions}
    quarto = project.lesson.pandoc.quarto if project.lesson else find_quarto(say)
    fronts = {edition: edition.front(project, pages) for edition in editions}
    with Painter(stages.cache, with_png=needs_png(project, pages)) as painter:
        contents = _gathered(stages, painter)
        files = {edition: figures_of(edition.page(contents), painter) for edition in editions}
    say(f"Rendering {listing([form.upper() for form in pages])}")
    bodies, made = {e: e.page(contents).body for e in editions}, dict[Edition, Files]()
    with contextlib.ExitStack() as stack:
        renders = {
            (edition, form): stack.enter_context(
                quarto.rendering(front.above(bodies[edition]), front.files | files[edition], form)
            )
            for edition, front in fronts.items()
            for form in pages
        }
        for edition in editions:
            made[edition] = {} if edition.for_students else numbers_of(stages, contents)
        for (edition, form), render in renders.items():
            made[edition][file_name(edition.name, form)], fronts[edition] = finished(
                render, quarto, fronts[edition], bodies[edition], files[edition], say
            )
    for edition, front in fronts.items():
        if has_notebook:
            made[edition] |= notebook_of(
                stages, edition, made[edition].get(f"{edition.name}.ipynb")
            )
        made[edition][f"{edition.name}.qmd"] = front.above(bodies[edition]).encode()
    return {edition: files[edition] | made[edition] | fronts[edition].files for edition in editions}


def needs_png(project: Project, pages: Sequence[str]) -> bool:
    return "docx" in pages or ("ipynb" in pages and project.lesson is not None)


def notebook_of(stages: Stages, edition: Edition, rendered: bytes | None = None) -> Files:
    """With its data. `rendered` is the notebook that Quarto made of a lesson."""
    from fitbook.notebook.cells import notebook_files

    title = stages.project.title + (": answer key" if edition.is_key else "")
    cells = json.loads(rendered)["cells"] if rendered else []
    study, lesson = stages.findings, stages.project.lesson
    models = list(study.runs)
    if lesson and edition.for_students:
        tuned = [name for name, run in study.runs.items() if run.chosen]
        shown = open_models(lesson, study.rivals, tuned) | {study.baseline}
        models = [name for name in models if name in shown]
    return notebook_files(study, edition.name, title, cells, models)


def finished(
    render: Render,
    quarto: Quarto,
    front: Front,
    body: str,
    figures: Files,
    say: Callable[[str], None],
) -> tuple[bytes, Front]:
    """The page, and the header that made it. A PDF that cannot be PDF/UA-1 is made plain."""
    try:
        return render.output(), front
    except NotAccessibleError as error:
        say(f"Warning: the PDF does not meet PDF/UA-1: {error}.")
    front = front.with_line('pdf-standard: "1.7"')
    with quarto.rendering(front.above(body), front.files | figures, "pdf") as plain:
        return plain.output(), front


def _gathered(stages: Stages, painter: Painter | None) -> Contents:
    contents = gather(stages, painter)
    for note in stages.results["notes"]:
        stages.options.say(f"Note: {note['message']}")
    return contents


def numbers_of(stages: Stages, contents: Contents) -> Files:
    tables = {f"tables/{name}.csv": each.data for name, each in contents.whole.exhibits.items()}
    return tables | result_files(stages)


def figures_of(page: Page, painter: Painter) -> Files:
    files = {copy: path.read_bytes() for copy, path in page.images.items()}
    for name, block in page.exhibits.items():
        if isinstance(block, Figure):
            drawing = painter.draw(block.chart).result()
            files[f"{page.folder}/{name}.json"] = escape.script(block.live or block.chart).encode()
            files[f"{page.folder}/{name}.svg"] = drawing.svg
            if drawing.png:
                files[f"{page.folder}/{name}.png"] = drawing.png
    return files
