"""What identifies the code of the packages that a spec's classifiers are imported from."""

import ast
import hashlib
import sys
import uuid
from collections.abc import Iterable, Iterator
from importlib import machinery, metadata, util
from pathlib import Path

UNKNOWN = "edited since it was imported"
_when_imported: dict[str, str] = {}


def package_versions(packages: Iterable[str]) -> dict[str, str]:
    """The versions of the distributions that these top-level packages belong to."""
    names = sorted(packages)
    owners = metadata.packages_distributions() if names else {}
    return {each: metadata.version(each) for name in names for each in owners.get(name, [])}


def package_marks(packages: Iterable[str]) -> dict[str, str]:
    """A mark that changes with the code, for these packages and any that their source imports.

    An installed package is known by its version, and any other by its files. Nothing is imported.
    """
    marks: dict[str, str] = {}
    waiting = list(packages)
    owners = metadata.packages_distributions() if waiting else {}
    while waiting:
        name = waiting.pop()
        if name in marks or name in sys.stdlib_module_names or name == "fitbook":
            continue
        locations = _locations(name)
        if name in owners and all(
            location.parent.name in ("site-packages", "dist-packages") for location in locations
        ):
            marks[name] = " ".join(map(_release, sorted(set(owners[name]))))
        elif locations:
            files = _code_files(locations)
            marks[name] = _as_running(name, files)
            waiting += [each for content in files.values() for each in _imports(content)]
    return dict(sorted(marks.items()))


def _locations(name: str) -> list[Path]:
    try:
        spec = util.find_spec(name)
    except (ImportError, ValueError):  # Made in memory, with no file behind it.
        return []
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return [Path(each) for each in spec.submodule_search_locations]
    return [Path(spec.origin)] if spec.origin else []


def _release(name: str) -> str:
    distribution = metadata.distribution(name)
    if distribution.read_text("direct_url.json") is None:
        return distribution.version
    # Installed from a folder or a repository, where the code moves on and the version does not.
    hashes = [f.hash.value for f in distribution.files or [] if f.suffix == ".py" and f.hash]
    return (
        f"{distribution.version} {hashlib.sha256(repr(sorted(hashes)).encode()).hexdigest()[:12]}"
    )


def _code_files(locations: list[Path]) -> dict[str, bytes]:
    endings = (*machinery.SOURCE_SUFFIXES, *machinery.EXTENSION_SUFFIXES)
    return {
        path.relative_to(location.parent).as_posix(): path.read_bytes()
        for location in locations
        for path in (sorted(location.rglob("*")) if location.is_dir() else [location])
        if path.name.endswith(endings) and path.is_file()
    }


def _as_running(name: str, files: dict[str, bytes]) -> str:
    """A digest of the files, or a mark that matches nothing if they may not be what is running."""
    digests = [(path, hashlib.sha256(content).hexdigest()) for path, content in files.items()]
    digest = hashlib.sha256(repr(digests).encode()).hexdigest()[:16]
    if name not in sys.modules or name not in _when_imported:
        _when_imported[name] = digest
    return digest if digest == _when_imported[name] else f"{UNKNOWN} ({uuid.uuid4().hex[:8]})"


def _imports(source: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # Importing it will say what is wrong.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
