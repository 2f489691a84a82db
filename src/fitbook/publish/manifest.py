"""The record of what fitbook wrote in a folder. Anyone may have changed it, so it is checked."""

import hashlib
import os
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from fitbook import cache

MANIFEST = ".fitbook.json"


class Origin(BaseModel):
    """Where a report came from. Both fields are digests, as the record may be published."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    source: str = ""  # The spec. Version 0.1.0 did not record it.
    inputs: str = ""  # Everything that shapes the report.

    def may_replace(self, old: "Origin") -> bool:
        """A spec may replace its own report, and any spec may replace one that equals its own."""
        return old.source in ("", self.source) or old.inputs == self.inputs != ""


class Handout(Origin):
    """An entry in a site's index."""

    title: str
    about: str = ""


class Manifest(Origin):
    files: dict[str, str] = {}  # SHA-256, by path within the folder.
    # What builds that did not finish may have put in place.
    unfinished: dict[str, list[str]] = {}
    handouts: dict[str, Handout] = {}

    @classmethod
    def of(cls, folder: Path) -> Self:
        """The folder's manifest, less any name that leads out of it. Empty if it is unreadable."""
        path = folder / MANIFEST
        try:
            found = cls.model_validate_json(path.read_bytes()) if path.is_file() else cls()
        except (OSError, ValueError):
            return cls()
        files = {n: digest for n, digest in found.files.items() if _is_inside(folder, n)}
        unfinished = {n: each for n, each in found.unfinished.items() if _is_inside(folder, n)}
        return found.model_copy(update={"files": files, "unfinished": unfinished})

    @property
    def names(self) -> list[str]:
        return list(self.files | self.unfinished)

    def is_intact(self, folder: Path, name: str) -> bool:
        """Whether the file is there, just as fitbook wrote it."""
        path = folder / name
        return (
            path.is_file()
            and not path.is_symlink()
            and cache.file_digest(path) in (self.files.get(name), *self.unfinished.get(name, []))
        )


def source_digest(spec: Path | None, folder: Path) -> str:
    """Names a spec by the way to it from the output folder, so the two can move together."""
    if spec is None:
        return "python"
    try:
        way = Path(os.path.relpath(spec, os.path.realpath(folder)))
    except ValueError:  # On another drive.
        way = spec
    return hashlib.sha256(os.fsencode(way.as_posix())).hexdigest()


def _is_inside(folder: Path, name: str) -> bool:
    """Whether the name is a plain path within the folder, through no link."""
    path = Path(name)
    if "\0" in name or path.anchor or not path.parts or path.name.startswith(".fitbook"):
        return False
    if ".." in path.parts or any(len(part.encode()) > 255 for part in path.parts):
        return False
    return not any((folder / each).is_symlink() for each in path.parents[:-1])
