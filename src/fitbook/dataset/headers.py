"""Which of a table's first rows name its columns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fitbook.dataset.numbers import NUMBER_GAP_MARKS, PLAIN
from fitbook.errors import InputError, Note, Problem, SpecError
from fitbook.words import loose, match, quoted, suggest

Row = Sequence[str]

SEARCH_ROWS = 200
NAME_THEM = (
    'Name its columns under [read], as names = ["...", "..."], or number them V1, V2 and so on '
    "with header = false. For `fitbook new`, pass --names A,B,C or --no-header."
)


class NoTargetError(SpecError):
    """The file has a header, and the target is not in it."""


@dataclass(frozen=True)
class Heading:
    names: list[str]
    more_rows: int = 0  # Under the first, that are not data either.

    def notes(self, source: str, first_row: int) -> tuple[Note, ...]:
        """`first_row` is the number of the first row of data."""
        rows = " and ".join(map(str, range(first_row - self.more_rows, first_row)))
        said = f"Read row{'s' * (self.more_rows > 1)} {rows} of {source} as more of its header."
        return (Note("header-rows", said),) if self.more_rows else ()


def is_header(cells: Row, target: str) -> bool:
    """A header has the target for a cell. A title that is only the target's name does not count."""
    names = [loose(cell) for cell in cells if cell.strip()]
    return len(names) > 1 and loose(target) in names


def is_replaced_header(cells: Row, names: Row, target: str) -> bool:
    """Whether a file that the spec gives `names` has a header after all."""
    shared = set(map(loose, cells)) & set(map(loose, names))
    return is_header(cells, target) and (len(shared) > 1 or not any(map(_is_number, cells)))


def numbered_names(width: int) -> list[str]:
    return [f"V{number}" for number in range(1, width + 1)]  # As in R.


def no_header(source: str, target: str, rows: Iterable[Row]) -> InputError:
    """The error for a target that none of these rows names."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    likely = max(filled, key=len, default=[])
    if not likely:
        return InputError(f"{source}: is empty.")
    if any(row and loose(row[0]) == loose(target) for row in filled):
        return InputError(
            f"{source}: has no column besides {quoted(target)}, so there is nothing to learn from."
        )
    below = [row for row in filled if len(row) == len(likely)][1:]
    if _is_like_data(likely, below):
        return _headless(source, likely)
    message = f"{quoted(target)} is not a column of {source}. {suggest(target, likely)}"
    return NoTargetError(Problem(("target",), message))


def heading_of(source: str, header: Row, below: Sequence[Row], target: str | None) -> Heading:
    """The columns' names, given some rows under the line that names the target."""
    header = [cell.strip() for cell in header]
    below = [[cell.strip() for cell in row] + [""] * (len(header) - len(row)) for row in below]
    column = match(target, header) if target else None
    is_class = column is not None and any(row[column] == header[column] for row in below[1:])
    if is_class and _is_like_data(header, below):
        raise _headless(source, header)
    for rows, row in enumerate(below[:2], 1):
        if any(cell.startswith('{"ImportId"') for cell in row):  # Qualtrics.
            return Heading(header, rows)
    if len(below) > 2 and _is_second_header(header, below[0], below[1:], column):
        return Heading(_joined(header, below[0]), 1)
    return Heading(header)


def _headless(source: str, first: Row) -> InputError:
    start = quoted(", ".join(first))
    return InputError(f"{source}: seems to have no header, as it starts with {start}. {NAME_THEM}")


def _is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in PLAIN.values())


def _is_like_data(first: Row, below: Sequence[Row]) -> bool:
    """Most of its cells are like those under them: numbers over numbers, or values that recur."""
    if list(first) in map(list, below) and not any(map(_is_number, first)):
        return False  # Several files joined, each with its header.
    if list(first) == [str(number) for number in range(len(first))]:
        return False  # As pandas numbers columns.
    columns = [{row[index] for row in below} for index in range(len(first))]
    alike = [
        cell in column or (_is_number(cell) and any(map(_is_number, column)))
        for cell, column in zip(first, columns, strict=True)
    ]
    return 2 * sum(alike) > len(first)


def _is_second_header(header: Row, second: Row, below: Sequence[Row], target: int | None) -> bool:
    """It has no class and no number, and has words over numbers or under a shared title."""
    own = [
        "" if b == a or b in NUMBER_GAP_MARKS else b for a, b in zip(header, second, strict=False)
    ]
    if any(map(_is_number, own)):
        return False
    if target is not None and own[target] and any(row[target] == own[target] for row in below):
        return False
    numeric = [
        index
        for index in range(len(header))
        if (known := [row[index] for row in below if row[index] not in NUMBER_GAP_MARKS])
        and all(map(_is_number, known))
    ]
    is_under_title = any(own[index] and not header[index] for index in range(1, len(header)))
    over_numbers = sum(bool(own[index]) for index in numeric)
    if over_numbers == len(numeric) > 1:
        return True
    if target is None:  # Among rows to score, a stray word is an error, and no header.
        return is_under_title
    return not own[target] and (is_under_title or over_numbers > 0)


def _joined(upper: Row, lower: Row) -> list[str]:
    """Under a title that spans several columns, the lower row has the names. Else it has units."""
    names, titles = list(upper), list(upper)
    for index in range(1, len(upper)):
        if not upper[index] and lower[index]:
            titles[index] = titles[index - 1]
            names[index], names[index - 1] = lower[index], lower[index - 1] or names[index - 1]
    return with_titles(names, titles)


def with_titles(names: Row, titles: Row) -> list[str]:
    """Names that repeat are told apart by the titles over them."""
    times = Counter(names)
    return [
        f"{title} {name}".strip() if name and times[name] > 1 and title != name else name
        for name, title in zip(names, titles, strict=True)
    ]
