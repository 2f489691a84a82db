"""Finished work, kept in the user's own cache folder and never beside a spec."""

import contextlib
import functools
import hashlib
import json
import os
import pickle
import platform
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

Value = TypeVar("Value")
MOST_BYTES = 2 * 1024**3
REPORTED = ("fitbook", "numpy", "pandas", "scipy", "scikit-learn", "altair")
UNREPORTED = (
    "vl-convert-python",
    "pyarrow",
    "pillow",
    "contourpy",
    "python-calamine",
    "pyreadstat",
    "charset-normalizer",
)


def home() -> Path:
    return Path(
        os.environ.get("FITBOOK_CACHE") or platformdirs.user_cache_dir("fitbook")
    ).absolute()


def versions(packages: tuple[str, ...] = REPORTED) -> dict[str, str]:
    return {name: _version(name) for name in packages} | {"Python": platform.python_version()}


def digest(*parts: Any) -> str:
    """A key for these plain values. It changes with fitbook's code and its libraries' versions."""
    return hashlib.sha256(json.dumps([_code(), parts], default=repr).encode()).hexdigest()


def parts_of(path: Path) -> list[Path]:
    """The files that hold one table: those in a folder, or a SAS file and its catalog of labels."""
    if path.is_dir():
        return sorted(each for each in path.rglob("[!._]*") if each.is_file())
    catalogs = (path.with_name("formats.sas7bcat"), path.with_suffix(".sas7bcat"))
    return [path, *(c for c in catalogs if path.suffix.lower() == ".sas7bdat" and c.is_file())]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def table_digest(path: Path) -> str:
    parts = parts_of(path)
    if parts == [path]:
        return file_digest(path)
    named = [(part.relative_to(path.parent).parts[1:], file_digest(part)) for part in parts]
    return hashlib.sha256(json.dumps(named).encode()).hexdigest()


def write_whole(path: Path, *parts: bytes) -> None:
    """Readers see all of the file or none, and a failure leaves nothing."""
    handle, name = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines(parts)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


@functools.cache
def source_digest() -> str:
    """fitbook's own code. A version number does not change between commits."""
    source, root = hashlib.sha256(), Path(__file__).parent
    for path in sorted(root.rglob("*.*"), key=Path.as_posix):
        if path.suffix in (".py", ".typ", ".css", ".js", ".html", ".lua", ".yml", ".xml", ".scss"):
            source.update(path.read_bytes())
    return source.hexdigest()


@dataclass(frozen=True)
class Cache:
    """Entries are written whole and checked when read, so builds may share them and be killed."""

    folder: Path | None  # None keeps nothing.
    most_bytes: int = MOST_BYTES

    @staticmethod
    def of_user(enabled: bool = True) -> "Cache":
        return Cache(home() / "work" if enabled else None)

    def fetch(self, key: str, compute: Callable[[], Value]) -> Value:
        value: Value | None = self.get(key)
        if value is None:
            self.put(key, value := compute())
        return value

    def get(self, key: str) -> Any:
        """The value, or None if it is absent or damaged."""
        if self.folder is None:
            return None
        try:
            content = memoryview((self.folder / key).read_bytes())
            if content[:4] != _checksum(key, content[4:]):
                return None
            with contextlib.suppress(OSError):  # A read-only cache still serves.
                os.utime(self.folder / key)
            return pickle.loads(content[4:])
        except (OSError, pickle.UnpicklingError, EOFError, ImportError, AttributeError):
            return None

    def put(self, key: str, value: Any) -> None:
        """A full or read-only disk only costs speed."""
        if self.folder is None:
            return
        with contextlib.suppress(OSError, pickle.PicklingError):
            content = pickle.dumps(value, protocol=5)
            if len(content) <= self.most_bytes // 4:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_whole(self.folder / key, _checksum(key, content), content)

    def trim(self) -> None:
        """Remove the entries longest unused, until the rest fit."""
        if self.folder is None:
            return
        with contextlib.suppress(OSError):
            entries = [(entry.stat(), entry.path) for entry in os.scandir(self.folder)]
            total = 0
            for count, (status, path) in enumerate(sorted(entries, key=lambda e: -e[0].st_mtime)):
                total += status.st_size
                if total > self.most_bytes or count >= 5000:
                    Path(path).unlink(missing_ok=True)


def _checksum(key: str, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(4)


@functools.cache
def _version(package: str) -> str:
    return metadata.version(package)


@functools.cache
def _code() -> str:
    return f"{source_digest()} {versions(REPORTED + UNREPORTED)}"
