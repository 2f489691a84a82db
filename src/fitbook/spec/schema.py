"""The keys of a spec."""

import datetime
from pathlib import PurePath
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    SerializeAsAny,
    TypeAdapter,
    model_validator,
)

from fitbook.formats import Format
from fitbook.spec.base import Label, Settings, expecting, setting
from fitbook.spec.metrics import METRICS, Metric
from fitbook.spec.models import Baseline, Given, Model
from fitbook.spec.views import View

MOST_FOLDS_TO_REPEAT, MOST_ROWS_TO_REPEAT = 10, 10_000
GAP_PATTERN = r"^(\d{1,4}) ?([hdwmy])$"


class Read(Settings):
    """How to read the data file. Rarely needed."""

    encoding: str | None = setting(None, "Default: UTF-8, UTF-16 or Windows-1252.")
    separator: str | None = setting(
        None, 'Default: a comma, semicolon, tab, bar or `" "`.', min_length=1, max_length=1
    )
    decimal: Literal[".", ","] | None = setting(None, "The decimal mark. Default: from the file.")
    sheet: str | None = setting(None, "Default: the first visible sheet that has the target.")
    missing: list[Label] | None = setting(None, "Further values that mean missing.")
    names: list[str] | None = setting(None, "Column names, for a file with no header line.")
    header: bool = setting(True, "`false` numbers the columns of a file with no header: V1, V2.")
    scales: bool = setting(
        True,
        "Put low, medium, high and the like in their order. In a lesson, the default is false.",
    )

    @property
    def has_header(self) -> bool:
        return self.header and self.names is None


class FillValue(Settings):
    value: Label


class Column(Settings):
    """How to treat one column."""

    label: str | None = setting(None, "The name shown in the report.")
    type: Literal["number", "category", "date"] | None = setting(
        None, "Default: from the values. A date gives elapsed days, month and weekday."
    )
    format: str | None = setting(
        None, 'How its dates are written, such as `"%d/%m/%Y"`. Default: from the values.'
    )
    encoding: Literal["target"] | None = setting(
        None, "For a category of many levels: use each level's share of the classes."
    )
    levels: list[Label] | None = setting(None, "Every level of a category, in order.", min_length=1)
    gaps: list[Label] | None = setting(None, "Values that mean missing in this column alone.")
    reference: Label | None = setting(None, "The level that the others are compared with.")
    missing: Annotated[
        Literal["median", "mean", "most_common", "drop_rows", "own_category", "keep"]
        | FillValue
        | None,
        expecting(
            '"median", "mean", "most_common", "drop_rows", "own_category", "keep" or { value = 0 }'
        ),
    ] = setting(None, "What to do with gaps. Default: the training median or commonest level.")
    flag_missing: bool = setting(False, "Add a 0/1 column that marks the gaps.")

    @model_validator(mode="before")
    @classmethod
    def _marks_as_gaps(cls, table: Any) -> Any:
        """Under [read], `missing` lists marks. People write it so here too."""
        if (
            isinstance(table, dict)
            and isinstance(table.get("missing"), list)
            and "gaps" not in table
        ):
            return {"gaps" if key == "missing" else key: value for key, value in table.items()}
        return table

    @property
    def is_category(self) -> bool:
        """Whether a setting implies it."""
        return self.reference is not None or self.levels is not None

    @property
    def is_declared(self) -> bool:
        """Whether the spec says what kind of feature the column is."""
        return bool(self.type or self.encoding) or self.is_category


class Bins(Settings):
    """Turns a numeric target into classes."""

    cuts: list[float] = setting(..., "Rising cut points. A value at a cut goes up.", min_length=1)
    labels: list[Label] | None = setting(None, "One name more than there are cuts.")


def _date_as_text(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime.date) else value


def _one_message_for_folds(value: Any) -> Any:
    """Anything but a word gets the message for a number, which says to unquote "5"."""
    if value == "loo":
        return value
    if isinstance(value, str) and not value.isdigit():
        raise ValueError('should be a whole number or "loo"')
    return TypeAdapter(NonNegativeInt).validate_python(value, strict=True)


class Split(Settings):
    """Which rows train and which test."""

    test: float = setting(0.2, "The share of each class held out. 0 for none.", ge=0, lt=1)
    test_last: int | None = setting(None, "Hold out this many rows from the end instead.", ge=1)
    test_file: str | None = setting(None, "Hold out the rows of this file instead.")
    test_sheet: str | None = setting(None, "Hold out this sheet, of `test_file` or else of `data`.")
    time: str | None = setting(
        None, "A column of dates or numbers. The latest rows test, and folds run forward."
    )
    test_from: Annotated[
        float | str | None, BeforeValidator(_date_as_text), expecting("a date or a number")
    ] = setting(None, "The time at which the test rows start. Default: the latest `test` share.")
    gap: Annotated[
        Annotated[float, Field(ge=0)] | Annotated[str, Field(pattern=GAP_PATTERN)] | None,
        expecting('a number, or a length of time such as "12h", "30d", "2w", "3m" or "1y"'),
    ] = setting(
        None, 'Time left out before held-out rows: `"12h"`, `"30d"`, `"2w"`, `"3m"` or a number.'
    )
    folds: Annotated[
        Annotated[int, Field(ge=0)] | Literal["loo"], BeforeValidator(_one_message_for_folds)
    ] = setting(5, 'Folds of the training rows. 0 for none; `"loo"` leaves out one at a time.')
    repeats: int | None = setting(
        None, "Times to draw the folds afresh. Default: 3 if they decide, up to 10,000 rows.", ge=1
    )
    group: Annotated[str | Literal[False] | None, expecting("a column's name, or false")] = setting(
        None,
        "A column whose groups never straddle a split, or `false`. Default: a repeated identifier.",
    )

    @property
    def is_picked(self) -> bool:
        """Whether the user chose the test rows, rather than leaving them to chance."""
        return bool(self.test_last or self.test_file or self.time)

    @property
    def test_source(self) -> str:
        """The name of the test rows' own file, or "" if they have none."""
        sheet = f' (sheet "{self.test_sheet}")' if self.test_sheet else ""
        return PurePath(self.test_file or "").name + sheet

    @property
    def has_test(self) -> bool:
        return bool(self.test_last or self.test_file or self.test)

    @property
    def inner_folds(self) -> int:
        """The folds that choose a setting or a threshold. Leave-one-out would cost too much."""
        return 10 if self.folds == "loo" else min(self.folds, 10) or 5


Cost = Annotated[float | str, expecting("a number or the name of a column")]
# Each mistake, and the outcome of being right about the same row.
MISTAKES = {"false_positive": "true_negative", "false_negative": "true_positive"}


class Costs(Settings):
    """Each is a number, or a column with a cost for each row. A benefit is a negative cost."""

    false_positive: Cost = setting(1.0, "The cost of flagging a negative row.")
    false_negative: Cost = setting(1.0, "The cost of missing a positive row.")
    true_positive: Cost = setting(0.0, "The cost of flagging a positive row.")
    true_negative: Cost = setting(0.0, "The cost of passing a negative row.")

    @property
    def vary_by_row(self) -> bool:
        return any(isinstance(value, str) for _, value in self)


class Decision(Settings):
    """How a probability becomes a class. For two classes."""

    costs: Costs | None = setting(
        None,
        "`{ false_positive = 5, false_negative = 1 }`, and `true_positive` and `true_negative`, "
        "which default to 0. Each is a number or a column.",
    )
    threshold: Annotated[
        Annotated[float, Field(gt=0, lt=1)] | Literal["from_costs", "tuned"],
        expecting('a number between 0 and 1, "from_costs" or "tuned"'),
    ] = setting(0.5, 'A row is positive above it. With costs, the default is `"from_costs"`.')
    capacity: int | None = setting(None, "How many of the held-out rows can be acted on.", ge=1)


class Compare(Settings):
    """What decides the verdict."""

    metric: str | None = setting(
        None,
        "It also guides tuning. Default: the cost, or else the Brier score. In a lesson, or if a "
        "model has no probabilities, accuracy.",
        json_schema_extra={"enum": list(METRICS)},
    )
    on: Literal["test", "folds"] | None = setting(
        None, "Default: the folds, unless you picked the test rows or this is a lesson."
    )
    reference: str | None = setting(None, "The model to beat. The report signs off against it.")
    margin: float | None = setting(
        None, "A difference too small to matter. Default: 2% of the baseline's loss.", ge=0
    )


def _listed_as_table(value: Any) -> Any:
    is_listed = isinstance(value, list) and all(isinstance(v, str | int | float) for v in value)
    return {each: each for each in value} if is_listed else value


class Spec(Settings):
    """The top of a spec. These keys go above the first table."""

    data: str = setting(
        ..., "CSV, Excel, Parquet, Stata, SPSS, SAS or ARFF. Paths are relative to the spec."
    )
    target: Label = setting(..., "The column to predict.")
    id: str | None = setting(None, "A column that names each row. It is never a feature.")
    features: list[str] | None = setting(None, "Default: every usable column.", min_length=1)
    classes: Annotated[
        dict[Label, Label],
        BeforeValidator(_listed_as_table, json_schema_input_type=dict[str, Label] | list[Label]),
    ] = setting(
        {},
        "Names to show, or a list. Labels given one name are merged. Naming all sets their order.",
    )
    positive: Label | None = setting(None, "Default: 1, true or yes, or else the rarer class.")
    seed: int = setting(0, "Fixes every random choice.", ge=0, lt=2**32)
    sample: float | None = setting(
        None,
        "Use this share of each class's rows. Default: all, or 0.8 with `--variants`.",
        gt=0,
        le=1,
    )
    private: bool = setting(False, "Write no mark, tooltip, table or file that shows a single row.")
    formats: list[Format] = setting(["html"], "What `fitbook build` writes.", min_length=1)
    title: Label | None = setting(None, "Default: from the target.")
    subtitle: Label | None = setting(None, "Shown under the title.")
    author: Label | None = setting(None, "Shown under the title.")
    course: Label | None = setting(None, "Shown above the title and in the page footer.")
    date: Label | None = setting(None, "Shown as written.")
    paper: Literal["a4", "letter"] = setting("a4", "The PDF's paper size.")
    logo: str | None = setting(None, "A PNG, JPEG or SVG file, shown beside the title.")
    accent: str = setting("#1f4e79", "The colour of headings.", pattern=r"^#[0-9a-fA-F]{6}$")
    explain: bool = setting(False, "Add a paragraph on each model and on reading each figure.")
    code: bool = setting(False, "End with each model's few lines of scikit-learn.")
    lesson: str | None = setting(None, "A Markdown file to use as the body.")
    studies: dict[str, str] = setting(
        {}, "Other specs that the lesson may show and quote, by name."
    )
    bibliography: str | None = setting(None, "A BibTeX or CSL JSON file for the lesson.")

    read: Read = Field(default_factory=Read)
    bins: Bins | None = None
    columns: dict[str, Column] = Field(default_factory=dict)
    split: Split = Field(default_factory=Split)
    decision: Decision = Field(default_factory=Decision)
    compare: Compare = Field(default_factory=Compare)
    models: dict[str, SerializeAsAny[Model]]
    view: list[SerializeAsAny[View]] = Field(default_factory=list)

    @property
    def metric(self) -> Metric:
        """Only once `fitting.defaults` has settled it."""
        assert self.compare.metric is not None
        return METRICS[self.compare.metric]

    @property
    def given_models(self) -> dict[str, Given]:
        """Those that were made elsewhere."""
        return {name: model for name, model in self.models.items() if isinstance(model, Given)}

    @property
    def fitted_models(self) -> list[str]:
        """Those that fitbook fits. With none, there are no training rows, even for a baseline."""
        own = [name for name in self.models if name not in self.given_models]
        is_idle = self.given_models and all(isinstance(self.models[n], Baseline) for n in own)
        return [] if is_idle else own

    @property
    def compared_on(self) -> Literal["test", "folds"] | None:
        """The rows behind the verdict, or None when nothing is held out."""
        split = self.split
        if self.compare.on:
            return self.compare.on
        if split.has_test and (split.is_picked or self.given_models or not split.folds):
            return "test"
        return "folds" if split.folds else None

    def gap_marks(self) -> dict[str, list[str]]:
        return {name: column.gaps for name, column in self.columns.items() if column.gaps}

    def repeats(self, training_rows: int = 0) -> int:
        """How often the folds are drawn. More draws steady a choice between models on few rows."""
        split = self.split
        if split.repeats:
            return split.repeats
        are_few = split.folds != "loo" and split.folds <= MOST_FOLDS_TO_REPEAT and not split.time
        is_small = training_rows <= MOST_ROWS_TO_REPEAT
        return 3 if self.compared_on == "folds" and are_few and is_small else 1

    def model_label(self, name: str) -> str:
        """No two models have the same."""
        label = self._plain_label(name)
        is_shared = sum(self._plain_label(other) == label for other in self.models) > 1
        return f"{label} ({name})" if is_shared else label

    def _plain_label(self, name: str) -> str:
        model = self.models[name]
        if model.label:
            return model.label
        return model.title if name == model.kind else name[:1].upper() + name[1:].replace("_", " ")

    def substance(self) -> dict[str, Any]:
        """The settings that can change a number, without those that only dress the pages."""
        dress = {"formats", "title", "subtitle", "author", "course", "date", "paper", "logo",
                 "accent", "explain", "code", "lesson", "studies", "bibliography",
                 "view"}  # fmt: skip
        settings = self.model_dump(mode="json", exclude=dress)
        for name, model in self.models.items():
            settings["models"][name] = {"kind": model.kind} | settings["models"][name]
        # A whole path would show the author's folders to every reader.
        models = list(settings["models"].values())
        params = [model.get("params", {}) for model in models]
        for table in (settings, settings["split"], *models, *params):
            for key, value in table.items():
                if key != "target" and isinstance(value, str) and PurePath(value).is_absolute():
                    table[key] = PurePath(value).name
        return settings
