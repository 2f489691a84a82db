"""Finding, installing and running Quarto."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from fitbook import cache
from fitbook.errors import FitbookError, InputError, naming
from fitbook.supervisor import is_supervised
from fitbook.words import listing

OLDEST = (1, 9)
WANTED = "quarto >=1.9,<2"
BY_HAND = (
    "Install Quarto 1.9 or later from https://quarto.org/docs/get-started/ and put it on PATH or "
    "in QUARTO_PATH, or run `fitbook setup` when online. `--to json` needs no Quarto."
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
            with _running(command, folder, variables) as process:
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
    unusable = [name for name, home in homes.items() if not _can_write(home)]
    return dict.fromkeys(["TMPDIR", *unusable], str(folder))


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for path, content in files.items():
        with naming(folder / path):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)


def find_quarto(say: Callable[[str], None]) -> Quarto:
    """The user's Quarto if it is recent enough, or else our own, installed if need be."""
    named = os.environ.get("QUARTO_PATH")
    chosen = named and (
        shutil.which(named) or shutil.which("quarto", path=os.pathsep.join([named, f"{named}/bin"]))
    )
    if named and not chosen:
        raise InputError(
            f"QUARTO_PATH is {named}, and there is no Quarto there. Correct or unset it."
        )
    for found in filter(None, [chosen, shutil.which("quarto")]):
        quarto = Quarto(Path(found).absolute())
        if quarto.version() >= OLDEST:
            return quarto
        say(f"Passing over {found}: fitbook needs Quarto {OLDEST[0]}.{OLDEST[1]} or later.")
    return _own_quarto(say)


def _own_quarto(say: Callable[[str], None]) -> Quarto:
    prefix = cache.home() / "quarto-1.9"
    quarto, ready = Quarto(prefix / "bin" / "quarto"), prefix / "ready"
    if ready.exists() and quarto.program.exists():
        return quarto
    if os.name == "nt":
        raise FitbookError(f"Quarto was not found. {BY_HAND}")
    from filelock import FileLock

    if not _can_write(prefix.parent):
        raise FitbookError(
            f"Quarto was not found, and cannot be installed in {prefix.parent}. "
            f"Set FITBOOK_CACHE to a folder that can be written. {BY_HAND}"
        )
    with FileLock(prefix.with_name(f"{prefix.name}.lock")):
        if not (ready.exists() and quarto.program.exists()):  # Or another build has just done it.
            say(
                "Fetching Quarto, with pandoc and Typst (about 120 MB), from conda-forge "
                f"into {prefix}"
            )
            shutil.rmtree(prefix, ignore_errors=True)
            command = [sys.executable, "-P", "-m", "fitbook.render.install", WANTED, str(prefix)]
            with _running(command, prefix.parent, dict(os.environ)) as process:
                process.wait()
            if process.returncode:
                reason = (prefix.parent / LOG).read_text("utf-8", "replace").strip()
                raise FitbookError(f"Quarto could not be fetched: {reason}\n{BY_HAND}")
            ready.touch()
    return quarto


def _can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(2**20))  # A disk that is all but full is no use either.
    except OSError:
        return False
    return True


@contextlib.contextmanager
def _running(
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
