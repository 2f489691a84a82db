"""Putting files in an output folder. What fitbook did not write is never moved or removed."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from fitbook.errors import InputError, naming
from fitbook.publish.manifest import MANIFEST, Handout, Manifest, Origin
from fitbook.supervisor import uninterrupted
from fitbook.words import listing

LOCK = ".fitbook.lock"
STAGED = ".fitbook-new-"


@dataclass(frozen=True)
class Delivery:
    """What a folder is to get. fitbook's other files there go, but for those in `kept`."""

    folder: Path
    origin: Origin
    files: Mapping[str, bytes]
    kept: Collection[str] = ()
    handouts: dict[str, Handout] = field(default_factory=dict)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other builds out of it, whoever runs them."""
    from filelock import FileLock

    lock = FileLock(folder / LOCK, mode=0o666)
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def refuse_to_lose(folder: Path, origin: Origin, names: Collection[str], force: bool) -> None:
    """Raise if writing these files would replace anything but this spec's own earlier ones."""
    for path in sorted({folder / each for name in names for each in Path(name).parents}):
        if (path != folder and path.is_symlink()) or (path.exists() and not path.is_dir()):
            raise InputError(
                f"{path}: is a file or a link, where fitbook needs a folder. "
                "Move it, or choose another --out."
            )
    for path in (folder / name for name in (*names, MANIFEST)):
        if path.is_dir() and not path.is_symlink():
            raise InputError(
                f"{path}: is a folder, where fitbook needs a file. "
                "Move it, or choose another --out."
            )
    if force:
        return
    old = Manifest.of(folder)
    if not origin.may_replace(old):
        raise InputError(
            f"{folder}: holds what was built from another spec, or from this one in another place. "
            "Choose another --out, or pass --force to replace it."
        )
    present = [name for name in names if os.path.lexists(folder / name)]
    if risked := [name for name in present if not old.is_intact(folder, name)]:
        raise InputError(
            f"{folder}: {listing(sorted(risked))} would be lost: edited since the last build, or "
            "not written by fitbook. "
            "Move your work elsewhere, choose another --out, or pass --force."
        )


def deliver(deliveries: list[Delivery], force: bool) -> list[str]:
    """Write to folders that are `locked`. Returns a note for each edited file that is left over.

    No folder changes until every file for all of them is on disk.
    """
    for each in deliveries:
        refuse_to_lose(each.folder, each.origin, each.files, force)
    with uninterrupted(), contextlib.ExitStack() as stack:
        plans = [stack.enter_context(_staged(each)) for each in deliveries]
        for plan in plans:
            plan.carry_out()
    return [
        f"{path} is out of date. It has been edited, so it stays."
        for plan in plans
        for path in plan.left_over
    ]


@dataclass(frozen=True)
class _Plan:
    first: tuple[Path, Path]  # A manifest that owns both the old files and the new.
    stale: list[Path]
    renames: list[tuple[Path, Path]]  # The last is the final manifest's.
    left_over: list[Path]

    def carry_out(self) -> None:
        _rename(*self.first)
        for path in self.stale:
            path.unlink(missing_ok=True)
        for staged, path in self.renames:
            _rename(staged, path)
        top = self.first[1].parent
        parents = {each for path in self.stale for each in path.parents if top in each.parents}
        for folder in sorted(parents, reverse=True):
            with contextlib.suppress(OSError):  # Unless it is empty.
                folder.rmdir()


@contextlib.contextmanager
def _staged(delivery: Delivery) -> Iterator[_Plan]:
    """Each file waits beside its place, so that its rename crosses no mount point."""
    folder, old = delivery.folder, Manifest.of(delivery.folder)
    digests = {name: hashlib.sha256(each).hexdigest() for name, each in delivery.files.items()}
    others = [name for name in old.names if name not in digests and (folder / name).is_file()]
    dropped = [name for name in others if name not in delivery.kept]
    stale = [name for name in dropped if old.is_intact(folder, name)]
    kept = [name for name in others if name in delivery.kept]
    during, after = _manifests(delivery, old, digests, kept)
    contents = [(MANIFEST, during), *delivery.files.items(), (MANIFEST, after)]
    subfolders = {(folder / name).parent for name in (MANIFEST, *digests, *old.names)}
    _unstage(subfolders)  # What a killed build left.
    try:
        first, *renames = (
            _stage(folder / name, content, number)
            for number, (name, content) in enumerate(contents)
        )
        left_over = [folder / name for name in dropped if name not in stale]
        yield _Plan(first, [folder / name for name in stale], renames, left_over)
    finally:
        _unstage(subfolders)


def _manifests(
    delivery: Delivery, old: Manifest, digests: dict[str, str], kept: list[str]
) -> tuple[bytes, bytes]:
    """The manifest while the files are being renamed, and the one for afterwards."""
    origin = delivery.origin
    during = Manifest(
        source=origin.source,
        inputs=old.inputs if old.inputs == origin.inputs else "",
        files=old.files,
        unfinished=old.unfinished
        | {name: [*old.unfinished.get(name, []), digest] for name, digest in digests.items()},
        handouts=old.handouts | delivery.handouts,
    )
    after = Manifest(
        source=origin.source,
        inputs=origin.inputs,
        files={name: old.files[name] for name in kept if name in old.files} | digests,
        unfinished={name: old.unfinished[name] for name in kept if name in old.unfinished},
        handouts=delivery.handouts,
    )
    return (
        during.model_dump_json(indent=1).encode(),
        after.model_dump_json(indent=1, exclude_defaults=True).encode(),
    )


def _stage(path: Path, content: bytes, number: int) -> tuple[Path, Path]:
    staged = path.with_name(f"{STAGED}{number}")
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with staged.open("xb") as file:
            if path.is_file() and not path.is_symlink():
                with contextlib.suppress(OSError):  # Some file systems have no modes.
                    shutil.copymode(path, staged)
            file.write(content)
    return staged, path


def _rename(staged: Path, path: Path) -> None:
    with naming(path):
        staged.replace(path)


def _unstage(folders: Collection[Path]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):
            for path in list(folder.glob(f"{STAGED}*")):
                path.unlink()
