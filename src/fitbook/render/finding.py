"""Finding Quarto, or fetching it."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from fitbook import cache
from fitbook.errors import FitbookError, InputError
from fitbook.render.quarto import LOG, Quarto, can_write, running

OLDEST, TAGS_PDF = (1, 7), (1, 9)
WANTED = "quarto >=1.9,<2"
BY_HAND = (
    "Install Quarto 1.7 or later from https://quarto.org/docs/get-started/ and put it on PATH or "
    "in QUARTO_PATH, or run `fitbook setup` when online. `--to json` needs no Quarto."
)
PROGRAMS = ("quarto.exe", "quarto.cmd") if os.name == "nt" else ("quarto",)


def find_quarto(say: Callable[[str], None]) -> Quarto:
    """The user's Quarto if it is recent enough, or else our own, installed if need be."""
    named, chosen = os.environ.get("QUARTO_PATH"), None
    # Not shutil.which: on Windows it looks in the working folder, whatever PATH says.
    folders = [Path(each) for each in os.get_exec_path() if Path(each).is_absolute()]
    if named:
        path = Path(named)
        on_path = [folder / named for folder in folders if path.name == named]
        chosen = _first([*on_path, path, *_programs([path, path / "bin"])])
        if not chosen:
            raise InputError(
                f"QUARTO_PATH is {named}, and there is no Quarto there. Correct or unset it."
            )
    own = Quarto(cache.home() / "quarto-1.9" / "bin" / "quarto")
    for found in filter(None, [chosen, _first(_programs(folders))]):
        quarto = Quarto(found.absolute())
        if (version := quarto.version()) >= OLDEST:
            return own if version < TAGS_PDF and found != chosen and _is_ready(own) else quarto
        say(f"Passing over {found}: fitbook needs Quarto {OLDEST[0]}.{OLDEST[1]} or later.")
    if not _is_ready(own):
        _fetch(own, say)
    return own


def _programs(folders: Iterable[Path]) -> list[Path]:
    return [folder / name for folder in folders for name in PROGRAMS]


def _first(paths: Iterable[Path]) -> Path | None:
    return next((p for p in paths if os.access(p, os.X_OK) and p.is_file()), None)


def _is_ready(own: Quarto) -> bool:
    return own.program.exists() and (own.program.parents[1] / "ready").exists()


def _fetch(own: Quarto, say: Callable[[str], None]) -> None:
    prefix = own.program.parents[1]
    if os.name == "nt":
        raise FitbookError(f"Quarto was not found. {BY_HAND}")
    from filelock import FileLock

    if not can_write(prefix.parent):
        raise FitbookError(
            f"Quarto was not found, and cannot be installed in {prefix.parent}. "
            f"Set FITBOOK_CACHE to a folder that can be written. {BY_HAND}"
        )
    with FileLock(prefix.with_name(f"{prefix.name}.lock")):
        if _is_ready(own):  # Another build has just done it.
            return
        say(
            f"Fetching Quarto, with pandoc and Typst (about 120 MB), from conda-forge into {prefix}"
        )
        shutil.rmtree(prefix, ignore_errors=True)
        prefix.mkdir()
        command = [sys.executable, "-P", "-m", "fitbook.render.install", WANTED, str(prefix)]
        with running(command, prefix.parent, dict(os.environ)) as process:
            process.wait()
        if process.returncode:
            reason = (prefix.parent / LOG).read_text("utf-8", "replace").strip()
            raise FitbookError(f"Quarto could not be fetched: {reason}\n{BY_HAND}")
        (prefix / "ready").touch()
