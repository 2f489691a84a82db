"""Who gets a variant: a count, or the names in a class list."""

import csv
import hashlib
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from fitbook import limits
from fitbook.decoding import read_text
from fitbook.errors import InputError
from fitbook.words import listing, loose, printable, quoted

# Headers without case or spaces, in order of preference. A pair is joined.
NAME_COLUMNS = (
    ("name",), ("student",), ("studentname",), ("fullname",), ("firstname", "lastname"),
    ("firstname", "surname"), ("id",), ("studentid",), ("username",), ("email",),
)  # fmt: skip
ID_COLUMNS = ("id", "studentid", "idnumber", "username", "email", "emailaddress")  # For namesakes.
NOT_STUDENTS = ("Points Possible", "Student, Test")  # Rows that Canvas adds.
LONGEST_FOLDER = 50
_RESERVED = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d|tables|figures|theme")


@dataclass(frozen=True)
class Student:
    name: str  # It fixes the draw, whoever else is on the roster.
    folder: str


def read_roster(given: str) -> list[Student]:
    if re.fullmatch(r"-?[0-9]{1,9}", given):
        _check_count(int(given), "--variants")
        return [Student(f"Variant {n}", f"{n:02}") for n in range(1, int(given) + 1)]
    names = _names(Path(given))
    _check_count(len(names), given)
    if twice := [n for n, times in Counter(map(str.casefold, names)).items() if times > 1]:
        raise InputError(
            f"{given}: has {listing(map(quoted, twice))} more than once. Add an id column."
        )
    folders = Counter(_folder(name).casefold() for name in names)
    return [Student(n, _folder(n, is_shared=folders[_folder(n).casefold()] > 1)) for n in names]


def _check_count(students: int, source: str) -> None:
    if not 1 <= students <= limits.VARIANTS:
        raise InputError(f"{source}: gives {students:,} variants. Give 1 to {limits.VARIANTS:,}.")


def _names(path: Path) -> list[str]:
    """From the column that its header names, or from a plain list with a name on each line."""
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise InputError(f"--variants takes a count, or a CSV file of names, not {path}.")
    lines = read_text(path).strip().split("\n")
    for separator in ",;\t":
        header, *rows = (row or [""] for row in csv.reader(lines, delimiter=separator))
        titles = [loose(title).replace("-", "") for title in header]
        if wanted := next((each for each in NAME_COLUMNS if set(each) <= set(titles)), None):
            if len(header) == 1:  # "Surname, name" may lack its quotes.
                return _plain_list(lines[1:])
            columns = [titles.index(title) for title in wanted]
            ids = [titles.index(title) for title in ID_COLUMNS if title in titles][:1]
            people = [(_cells(row, columns), _cells(row, ids)) for row in rows]
            times = Counter(name for name, _ in people)
            return [
                f"{name} ({own})" if times[name] > 1 and own else name
                for name, own in people
                if name and name not in NOT_STUDENTS
            ]
    names = _plain_list(lines)
    if len(re.findall("[,;\t]", lines[0])) > 1 or re.search("[;\t]", lines[0]):
        raise InputError(f'{path}: needs a column headed "name", or one name on each line.')
    return names


def _cells(row: list[str], columns: list[int]) -> str:
    return _tidy(" ".join(row[k] for k in columns if k < len(row)))


def _plain_list(lines: list[str]) -> list[str]:
    return [name for name in (_tidy(",".join(row)) for row in csv.reader(lines)) if name]


def _tidy(name: str) -> str:
    return printable(" ".join(unicodedata.normalize("NFC", name).split()))


def _folder(name: str, is_shared: bool = False) -> str:
    """Letters, digits and hyphens, which are safe on every system and in every shell."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name)
    folder = "-".join(kept[:LONGEST_FOLDER].split())
    if is_shared or not folder or _RESERVED.fullmatch(folder):
        return f"{folder or 'student'}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    return folder
