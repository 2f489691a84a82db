"""What a page is made of, in no particular format. All text is plain."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, Literal

from typing_extensions import TypeVar

# A view gives Altair charts and DataFrames. Packed, they are Vega-Lite JSON and CSV bytes, which
# a build from the cache can use without importing either library.
Chart = TypeVar("Chart", default=Any)
Data = TypeVar("Data", default=Any)


@dataclass(frozen=True)
class Heading:
    """A default report has parts, at level 1. Any other heading is at level 2."""

    text: str
    level: Literal[1, 2] = 2
    opens_appendix: bool = False


@dataclass(frozen=True)
class Highlight:
    """A figure that stands large beside the verdict, such as "83%" over "right"."""

    value: str
    label: str


@dataclass(frozen=True)
class Text:
    """A paragraph. A `verdict` stands out, under its `headline`; a `note` is set small."""

    text: str
    style: Literal["body", "note", "verdict"] = "body"
    headline: str = ""
    highlights: Sequence[Highlight] = ()
    highlights_source: str = ""  # The rows that they come from.
    part: str | None = None  # The part of a default report that it closes, if not its view's.


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    are_cautions: bool = False


@dataclass(frozen=True)
class Code:
    """Python. It is runnable if it is about the data that the report's notebook holds."""

    title: str
    source: str
    is_runnable: bool = True


@dataclass(frozen=True)
class Swatch:
    """A model's colour, set before its label."""

    model: str
    colour: str


@dataclass(frozen=True)
class Interval:
    """Drawn in a table's cell. Each position is a share of the drawing's width."""

    colour: str
    zero: float
    margin: float  # Half the width of the band around zero.
    low: float
    middle: float
    high: float
    is_clear: bool


@dataclass(frozen=True)
class Exhibit:
    """What figures and tables share. `arrange` finds a place for the finding and the method."""

    name: str
    _: KW_ONLY
    finding: str = ""  # One sentence that the numbers support. It may become the heading.
    method: str = ""  # How it was made. A default report moves this to its appendix,
    is_detail: bool = False  # and with it any whole exhibit that few readers need.
    label: str | None = None  # The author's name for it.


@dataclass(frozen=True)
class Figure(Exhibit, Generic[Chart, Data]):
    chart: Chart
    data: Data
    caption: str
    alt: str
    live: Chart | None = None  # Takes the chart's place on a screen.


@dataclass(frozen=True)
class Table(Exhibit, Generic[Data]):
    """A line break in a header or a cell starts a second, quieter line."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    data: Data
    caption: str
    words: Sequence[int] = (0,)  # The columns that hold words. The rest are aligned right.
    spans: Sequence[tuple[str, int]] = ()  # Titles over runs of columns.
    strong: frozenset[tuple[int, int]] = field(default_factory=frozenset)
    swatches: Mapping[str, Swatch] = field(default_factory=dict)  # For any cell with this text.
    intervals: Mapping[tuple[int, int], Interval] = field(default_factory=dict)  # Before the text.
    is_supplement: bool = False  # To its view's figures, which `Report.table` then counts first.


Block = Heading | Text | Bullets | Code | Figure | Table
Packed = Heading | Text | Bullets | Code | Figure[str, bytes] | Table[bytes]
