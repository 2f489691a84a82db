"""What a page is made of. All text here is plain, except in `Prose`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    """A paragraph. A `verdict` stands out, under its `headline`; a `note` is set small."""

    text: str
    style: Literal["body", "note", "verdict"] = "body"
    headline: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Prose:
    """A lesson's own Markdown."""

    markdown: str


@dataclass(frozen=True)
class Edge:
    """Where an exercise or an answer opens or closes. `lines` are for writing on."""

    kind: Literal["exercise", "answer"]
    opens: bool
    number: int = 0
    lines: int = 0


@dataclass(frozen=True)
class Margin:
    """Indents the blocks that follow, to keep them inside the author's list."""

    width: int


@dataclass(frozen=True)
class Picture:
    """A chart once it is drawn."""

    vega_lite: str
    svg: str
    width: float
    height: float


@dataclass(frozen=True)
class Figure:
    """A view gives `Panel`s and a DataFrame. Drawing turns them into `Picture`s and CSV bytes."""

    name: str
    panels: Sequence[Any]
    data: Any
    caption: str
    alt: str
    legends: Sequence[Any] = ()
    label: str | None = None  # The author's name for it.


@dataclass(frozen=True)
class Table:
    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    data: Any  # As for a figure.
    caption: str
    words: Sequence[int] = (0,)  # The columns that hold words. The rest are aligned right.
    spans: Sequence[tuple[str, int]] = ()  # Titles over runs of columns.
    strong: frozenset[tuple[int, int]] = field(default_factory=frozenset)
    is_supplement: bool = False  # To its view's figures, which `Report.table` then counts first.
    label: str | None = None


Block = Heading | Text | Bullets | Prose | Edge | Margin | Figure | Table
