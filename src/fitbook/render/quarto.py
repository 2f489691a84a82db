"""Running Quarto."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from fitbook import cache
from fitbook.errors import FitbookError, naming
from fitbook.supervisor import is_supervised
from fitbook.words import listing

CONDA_VARIABLES = re.compile(
    "QUARTO_(DENO|DENO_DOM|PANDOC|ESBUILD|TYPST|DART_SASS|SHARE_PATH|CONDA_PREFIX)"
)
LOG = "output.log"
WRITERS = {
    "html": "fitbook-html",
    "pdf": "fitbook-typst",
    "docx": "fitbook-docx",
    "slides": "fitbook-revealjs",
    "ipynb": "fitbook-ipynb",
}
SUFFIXES = {"slides": "slides.html"}  # Where they are not the format's own name.


class NotAccessibleError(FitbookError):
    """Typst refuses to make a PDF/UA-1 of the document, though it could make a plain PDF."""


@dataclass(frozen=True)
class Quarto:
    program: Path

    def environment(self) -> dict[str, str]:
        variables = os.environ | {"NO_COLOR": "1"}
        prefix = self.program.resolve().parent.parent
        active = variables.get("QUARTO_CONDA_PREFIX")
        if active and not self.program.resolve().is_relative_to(Path(active).resolve()):
            # An active conda environment's variables would make this Quarto run that one's files.
            variables = {k: v for k, v in variables.items() if not CONDA_VARIABLES.fullmatch(k)}
        if (prefix / "conda-meta").is_dir() and (prefix / "share" / "quarto").is_dir():
            # What conda's activation script sets, but for its QUARTO_DENO_DOM, which is wrong.
            tools = {
                "DENO": "deno",
                "PANDOC": "pandoc",
                "ESBUILD": "esbuild",
                "TYPST": "typst",
                "DART_SASS": "sass",
            }
            paths = {f"QUARTO_{name}": prefix / "bin" / tool for name, tool in tools.items()}
            paths |= {
                "QUARTO_SHARE_PATH": prefix / "share" / "quarto",
                "QUARTO_CONDA_PREFIX": prefix,
            }
            library = "deno_dom.dylib" if sys.platform == "darwin" else "deno_dom.so"
            paths["QUARTO_DENO_DOM"] = prefix / "lib" / library
            variables |= {name: str(path) for name, path in paths.items()}
        return variables

    def version(self) -> tuple[int, ...]:
        try:
            run = subprocess.run(
                [self.program, "--version"],
                capture_output=True,
                text=True,
                env=self.environment(),
                check=False,
            )
        except OSError:
            return ()
        return tuple(map(int, re.findall(r"\d+", run.stdout)[:3]))

    def rendering(
        self, source: str, files: dict[str, bytes], form: str
    ) -> contextlib.AbstractContextManager["Render"]:
        """Start Quarto on a document, with the files that it needs."""
        return self._rendering(["report.qmd"], files | {"report.qmd": source.encode()}, form)

    def render_all(self, sources: list[str], files: dict[str, bytes], form: str) -> list[bytes]:
        """As one project, for which Quarto starts only once. Empty if any of them fails."""
        names = [f"report-{number}" for number in range(len(sources))]
        files = files | {f"{n}.qmd": each.encode() for n, each in zip(names, sources, strict=True)}
        files["_quarto.yml"] = b'project:\n  render: ["*.qmd"]\n'
        with self._rendering([], files, form) as render:
            if render.process.wait():
                return []
            return [
                (render.folder / f"{name}.{SUFFIXES.get(form, form)}").read_bytes()
                for name in names
            ]

    @contextlib.contextmanager
    def _rendering(
        self, inputs: list[str], files: dict[str, bytes], form: str
    ) -> Iterator["Render"]:
        """In a folder of its own, out of reach of any project around the report, whose scripts
        Quarto would run.
        """
        with tempfile.TemporaryDirectory(prefix="fitbook-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            _write(folder, files)
            command = [str(self.program), "render", *inputs, "--to", WRITERS[form]]
            variables = self.environment() | _scratch_variables(folder)
            with running(command, folder, variables) as process:
                yield Render(process, folder, form)


@dataclass(frozen=True)
class Render:
    process: subprocess.Popen[bytes]
    folder: Path
    form: str

    def output(self) -> bytes:
        if self.process.wait() < 0:
            raise FitbookError("Quarto was stopped, perhaps for lack of memory. Try again.")
        log, path = (
            (self.folder / LOG).read_text("utf-8", "replace"),
            self.folder / f"report.{SUFFIXES.get(self.form, self.form)}",
        )
        if self.process.returncode or not path.is_file():
            if reasons := re.findall(r"PDF/UA-1 error: (.*)", log):
                raise NotAccessibleError(listing(dict.fromkeys(reasons), most=4))
            raise _failure(log, self.form)
        return path.read_bytes()


def _scratch_variables(folder: Path) -> dict[str, str]:
    """Quarto leaves temporary files if it is killed, and fails if it cannot write in its home."""
    homes = {
        "XDG_CACHE_HOME": platformdirs.user_cache_path("quarto"),
        "XDG_DATA_HOME": platformdirs.user_data_path("quarto"),
    }
    unusable = [name for name, home in homes.items() if not can_write(home)]
    return dict.fromkeys(["TMPDIR", *unusable], str(folder))


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for path, content in files.items():
        with naming(folder / path):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)


def can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(2**20))  # A disk that is all but full is no use either.
    except OSError:
        return False
    return True


@contextlib.contextmanager
def running(
    command: list[str], folder: Path, variables: dict[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    """A process that does not outlive the block. It logs in `folder`.

    Its children end with it or, under a supervisor, when the command ends.
    """
    own_group = not is_supervised() and hasattr(os, "killpg")
    with (
        (folder / LOG).open("wb") as log,
        subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=own_group,
        ) as process,
    ):
        try:
            yield process
        finally:
            if own_group and process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()


def _failure(log: str, form: str) -> FitbookError:
    path = cache.home() / "logs" / f"quarto-{form}.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(log, "utf-8")
        where = f"\nIts log is at {path}"
    except OSError:
        where = ""
    words = log.partition("Stack trace:")[0].strip()
    start = re.search(r"(?im)^.*\berror\b", words)
    said = "\n".join(words[start.start() if start else 0 :].splitlines()[:25])
    return FitbookError(f"Quarto could not make the {form.upper()}. It said:\n{said}{where}")
