"""What can go wrong, and what is worth saying when nothing did."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Key = tuple[str | int, ...]


class FitbookError(Exception):
    """A failure that its message explains, so it needs no traceback."""

    exit_code = 1


class InputError(FitbookError):
    """A mistake in the spec, the data, the lesson or the call."""

    exit_code = 2


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which file could not be written. The system's error for a full disk does not."""
    try:
        yield
    except OSError as error:
        said = f"{path}: cannot be written: {error.strerror or error}."
        if getattr(error, "winerror", None) in (5, 32):  # Access is denied, or it is in use.
            said += " If it is open in another program, close it and try again."
        raise FitbookError(said) from error


@dataclass(frozen=True)
class Problem:
    """A mistake at one key of a spec. The message reads on from the key's name."""

    key: Key
    message: str
    addition: str = ""  # Lines of TOML that would mend it.


class SpecError(InputError):
    """Mistakes whose keys are known, but not yet their file and lines."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems


@dataclass(frozen=True)
class Note:
    """Something a reader of the report should know. Programs can rely on the code."""

    code: str
    message: str
    without_values: str = ""  # For a private report, if the message gives a row or its value.
