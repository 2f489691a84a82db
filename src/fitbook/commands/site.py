"""Student editions and an index page. Only finished pages are copied, so a key cannot be."""

import html
import re
import tempfile
from pathlib import Path
from urllib.parse import quote, unquote

from fitbook.build import build, origin_of
from fitbook.errors import InputError
from fitbook.pipeline import Stages
from fitbook.project import Project
from fitbook.publish.folder import Delivery, deliver, locked, refuse_to_lose
from fitbook.publish.manifest import MANIFEST, Handout, Manifest, Origin
from fitbook.render.assets import page_assets, theme_text
from fitbook.words import printable

SITE = Origin(source="site")
LINKS = {
    ".html": "Read online",
    ".pdf": "PDF",
    "-slides.html": "Slides",
    ".ipynb": "Notebook",
    "-data.csv": "Its data",
}
INDEX = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<header><h1 class="title">{title}</h1></header>
<main class="handouts">
{entries}
</main>
</body>
</html>
"""


def build_site(specs: list[Stages], out: Path, title: str | None, force: bool, prune: bool) -> Path:
    """Add these handouts to the site. Earlier ones stay, unless `prune` is set."""
    projects = [stages.project for stages in specs]
    _refuse_answers(projects, out)
    new = {stages.project.name: _handout(stages, out) for stages in specs}
    refuse_to_lose(out, SITE, ["index.html", *(f for name in new for f in _pages(name)[:2])], force)
    files = {".nojekyll": b""}
    with tempfile.TemporaryDirectory(prefix="fitbook-") as folder:
        for stages in specs:
            build(stages, Path(folder), _formats(stages.project))
            for name in _pages(stages.project.name):
                if (Path(folder) / name).is_file():
                    files[name] = (Path(folder) / name).read_bytes()
    first = projects[0].spec
    style = f"{page_assets()[0]}{theme_text('page.css')}:root {{ --accent: {first.accent}; }}"
    with locked(out):
        earlier = _earlier_handouts(out)
        for name in [] if force else sorted(new.keys() & earlier.keys()):
            if not new[name].may_replace(earlier[name]):
                raise InputError(
                    f"{out / name}: was built from another spec, or from this one in another "
                    "place. Rename the spec, or pass --force to replace it."
                )
        # Naming every handout is the way to put them in another order.
        handouts = new if prune or earlier.keys() <= new.keys() else earlier | new
        kept = [file for name in handouts if name not in new for file in _pages(name)]
        present = {*files, *(file for file in kept if (out / file).is_file())}
        files["index.html"] = INDEX.format(
            title=_escaped(title or first.course or "Handouts"),
            style=style,
            entries="\n".join(_entry(name, handout, present) for name, handout in handouts.items()),
        ).encode()
        for note in deliver([Delivery(out, SITE, files, kept, handouts)], force):
            specs[0].options.say(f"Note: {note}")
    return out / "index.html"


def _refuse_answers(projects: list[Project], out: Path) -> None:
    """Files that are not ours would stay, and be uploaded with the site."""
    lessons = [p.folder / p.spec.lesson for p in projects if p.spec.lesson]
    found = [
        *(path for path in lessons if path.resolve().is_relative_to(out.resolve())),
        *(path.parent for path in out.glob(f"*/**/{MANIFEST}")),
        *out.glob("results.json"),
        *(path for path in out.rglob("*md") if _is_lesson(path)),
    ]
    if found:
        raise InputError(
            f"{out}: holds {found[0]}, which may give answers away. Choose another --out."
        )


def _is_lesson(path: Path) -> bool:
    if path.suffix not in (".md", ".qmd") or not path.is_file():
        return False
    marks = rb"(?m)^[ \t>]*(:::+.*\b(answer|exercise)\b|```+ *\{view\})"
    return bool(re.search(marks, path.read_bytes().replace(b"\0", b"")))  # UTF-16 too.


def _pages(name: str) -> list[str]:
    """Those that a handout may have."""
    return [f"{name}/{name}{ending}" for ending in LINKS]


def _formats(project: Project) -> list[str]:
    """A notebook comes with its rows, so it is published only if the spec asks for one."""
    return ["html", "pdf", *(form for form in ("slides", "ipynb") if form in project.spec.formats)]


def _handout(stages: Stages, out: Path) -> Handout:
    project, origin = stages.project, origin_of(stages, out)
    spec = project.spec
    about = " · ".join(filter(None, [spec.subtitle, spec.author, spec.date]))
    return Handout(source=origin.source, inputs=origin.inputs, title=project.title, about=about)


def _earlier_handouts(out: Path) -> dict[str, Handout]:
    """Those whose pages are still there."""
    manifest = Manifest.of(out)
    handouts = manifest.handouts or _handouts_in_index(out / "index.html")
    return {
        name: handout
        for name, handout in handouts.items()
        if any(page in manifest.names and (out / page).is_file() for page in _pages(name))
    }


def _handouts_in_index(index: Path) -> dict[str, Handout]:
    """Version 0.1.0 recorded them nowhere else."""
    text = index.read_text("utf-8", "replace") if index.is_file() else ""
    entries = re.findall(r'<h2>([^<]*)</h2>(?:<p>([^<]*)</p>)?<p><a href="([^"/]+)/', text)
    return {
        unquote(name): Handout(title=html.unescape(title), about=html.unescape(about))
        for title, about, name in entries
    }


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def _entry(name: str, handout: Handout, present: set[str]) -> str:
    about = f"<p>{_escaped(handout.about)}</p>" if handout.about else ""
    links = [
        f'<a href="{quote(file)}"{"" if file.endswith(("html", "pdf")) else " download"}>{text}</a>'
        for file, text in zip(_pages(name), LINKS.values(), strict=True)
        if file in present
    ]
    return f"<h2>{_escaped(handout.title)}</h2>{about}<p>{' · '.join(links)}</p>"
