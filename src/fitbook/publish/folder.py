"""Replacing a report's folder whole, without losing a file that fitbook did not write."""

import contextlib
import ctypes
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from fitbook import cache
from fitbook.errors import InputError
from fitbook.words import listing, when

MANIFEST = ".fitbook.json"


@dataclass(frozen=True)
class Manifest:
    """What fitbook wrote in a folder, and a digest of the inputs that it came from."""

    inputs: str = ""
    files: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def of(folder: Path) -> "Manifest":
        try:
            found = json.loads((folder / MANIFEST).read_bytes())
            return Manifest(found["inputs"], dict(found["files"]))
        except (OSError, ValueError, TypeError, KeyError):
            return Manifest()

    def is_intact(self, folder: Path, name: str) -> bool:
        path = folder / name
        return (
            path.is_file()
            and not path.is_symlink()
            and cache.file_digest(path) == self.files.get(name)
        )


def refuse_to_lose(folder: Path, names: Collection[str]) -> None:
    """Raise if a file that is about to be replaced or removed is not as fitbook left it."""
    old, present = Manifest.of(folder), set(_files(folder))
    risked = present & {*names, *old.files, *(name.partition("/")[0] for name in names)}
    if risked := {name for name in risked if not old.is_intact(folder, name)}:
        raise InputError(
            f"{folder}: {listing(sorted(risked))} would be lost: edited since the last build, or "
            "not written by fitbook. "
            "Move your work elsewhere, choose another --out, or pass --force."
        )


def replace_folder(folder: Path, files: dict[str, bytes], inputs: str, force: bool) -> Manifest:
    """Other formats made from the same inputs stay. Anything else that fitbook wrote goes."""
    from filelock import FileLock

    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or Path.cwd().is_relative_to(folder)):
        raise InputError(f"{folder}: is a file or holds the working folder. Choose another --out.")
    new, old = (folder.with_name(f".{folder.name}.fitbook-{end}") for end in ("new", "old"))
    lock = cache.home() / "locks" / hashlib.sha256(bytes(folder)).hexdigest()[:2]
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        if old.is_dir() and not folder.exists():  # A kill came between the two renames of `_swap`.
            old.rename(folder)
        if not force:
            refuse_to_lose(folder, files)
        before, digests = Manifest.of(folder), dict[str, str]()
        try:
            _remove(new, old)
            for name, content in files.items():
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(content)
                digests[name] = hashlib.sha256(content).hexdigest()
            for name in _files(folder):
                ours = name in before.files
                if (new / name).exists() or name == MANIFEST or (ours and before.inputs != inputs):
                    continue
                _carry(folder / name, new / name)
                digests |= {name: before.files[name]} if ours else {}
            manifest = Manifest(inputs, digests)
            (new / MANIFEST).write_text(json.dumps(vars(manifest), indent=1), "utf-8")
            _swap(new, folder, old)
        finally:
            _remove(new, *when(folder.exists(), [old]))
    return manifest


def _files(folder: Path) -> Iterator[str]:
    """Files, links and empty folders, by their paths within the folder."""
    for root, folders, names in os.walk(folder):
        bare = [
            n for n in folders if Path(root, n).is_symlink() or not any(Path(root, n).iterdir())
        ]
        yield from (Path(root, name).relative_to(folder).as_posix() for name in names + bare)


def _carry(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir() and not source.is_symlink():
        target.mkdir()
        return
    try:
        os.link(source, target, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(source, target, follow_symlinks=False)


def _swap(new: Path, folder: Path, old: Path) -> None:
    """In one step where the system can, so that no moment lacks a whole report."""
    if folder.exists():
        shutil.copymode(folder, new)
        with contextlib.suppress(AttributeError):
            here, exchange = -100, 2  # AT_FDCWD and RENAME_EXCHANGE.
            if sys.platform == "linux" and not ctypes.CDLL(None).renameat2(
                here, bytes(new), here, bytes(folder), exchange
            ):
                return
        folder.rename(old)
    try:
        new.rename(folder)
    finally:
        if not folder.exists() and old.exists():
            old.rename(folder)


def _remove(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
