"""Student editions and an index page. Only finished pages are copied, so a key cannot be."""

import tempfile
from pathlib import Path
from urllib.parse import quote

from fitbook import cache
from fitbook.build import build
from fitbook.errors import InputError
from fitbook.project import Project
from fitbook.publish import escape
from fitbook.publish.assets import page_assets, theme_text
from fitbook.publish.folder import MANIFEST, refuse_to_lose, replace_folder
from fitbook.words import when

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
<body><main>
<header><h1 class="title">{title}</h1></header>
{entries}
</main></body>
</html>
"""


def build_site(projects: list[Project], out: Path, title: str | None, force: bool) -> Path:
    # Files that are not ours would stay, and be uploaded with the site.
    if reports := [path.parent for path in out.glob(f"*/**/{MANIFEST}")] + list(
        out.glob("results.json")
    ):
        raise InputError(
            f"{out}: holds {reports[0]}, which may give answers away. Choose another --out."
        )
    if not force:
        refuse_to_lose(out, ["index.html"])
    files = {".nojekyll": b""}
    with tempfile.TemporaryDirectory(prefix="fitbook-") as folder:
        for project in projects:
            for path in build(project, Path(folder), ("html", "pdf"))[:2]:
                files[f"{project.name}/{path.name}"] = path.read_bytes()
    first = projects[0].spec
    files["index.html"] = INDEX.format(
        title=escape.html(title or first.course or "Handouts"),
        style=f"{page_assets()[0]}{theme_text('page.css')}:root {{ --accent: {first.accent}; }}",
        entries="\n".join(map(_entry, projects)),
    ).encode()
    replace_folder(out, files, cache.digest(sorted(files)), force)
    return out / "index.html"


def _entry(project: Project) -> str:
    link, spec = quote(f"{project.name}/{project.name}"), project.spec
    about = escape.html(" · ".join(filter(None, [spec.subtitle, spec.author, spec.date])))
    return (
        f"<h2>{escape.html(project.title)}</h2>{when(about, f'<p>{about}</p>')}"
        f'<p><a href="{link}.html">Read online</a> · <a href="{link}.pdf">PDF</a></p>'
    )
