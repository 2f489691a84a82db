"""Phrases that several views share."""

from collections.abc import Iterable, Iterator

import pandas as pd

from fitbook.evaluate.study import Part
from fitbook.findings import Findings
from fitbook.words import NOT_APPLICABLE, count, fixed, percent, significant, when


def rows_phrase(study: Findings, part: Part | None = None) -> str:
    """Which rows a figure shows, to follow "on" or "for"."""
    part, data = part or study.shown_part, study.data
    if part == "test":
        return f"the {count(len(data.test), 'test row')}"
    if part == "train":
        return "the training rows"
    first = when(data.repeats > 1, " of the first repeat")
    return f"the {len(study.scored(study.baseline, part)):,} out-of-fold rows{first}"


def folds_phrase(study: Findings) -> str:
    split = study.spec.split
    folds = count(study.folds_per_repeat, "forward fold" if split.time else "fold")
    if study.data.repeats > 1:
        folds = f"{study.data.repeats} × {folds}"
    return (
        f"{folds} of the "
        f"{count(len(study.data.train), 'training row' if split.has_test else 'row')}"
    )


def verdict_rows(study: Findings) -> str:
    return folds_phrase(study) if study.spec.compared_on == "folds" else rows_phrase(study, "test")


def interval_name(study: Findings) -> str:
    """The intervals of differences are wider than 95% where more than three models compete."""
    return f"{significant(100 - 200 * study.standings.tail, 3)}% interval"


def class_phrase(study: Findings, of_class: int) -> str:
    """A class's name within a sentence."""
    return f"\u201c{study.data.class_names[of_class]}\u201d"


def positive_name(study: Findings) -> str:
    assert study.data.positive is not None
    return class_phrase(study, study.data.positive)


def positive_phrase(study: Findings) -> str:
    if study.data.positive is None:
        return "Each class is scored against the rest."
    return f"The positive class is {positive_name(study)}."


def sentences(*parts: str | Iterable[str]) -> str:
    def flat() -> Iterator[str]:
        for part in parts:
            yield from [part] if isinstance(part, str) else part

    return " ".join(part.strip() for part in flat() if part)


def inner_folds_phrase(study: Findings, name: str) -> str:
    """Such as "5 folds". Few times or groups give fewer than the spec asks for."""
    folds = study.job(name).inner_folds(study.runs[name].final.train)
    return count(len(folds), "forward fold" if study.data.time else "fold")


def amount(value: float) -> str:
    """A total, in whole units once it is large."""
    return fixed(value, 0) if abs(value) >= 100 else significant(value, 3)


def amount_span(low: float, high: float) -> str:
    return NOT_APPLICABLE if pd.isna(low) else f"{amount(low)} to {amount(high)}"


def share_span(low: float, high: float) -> str:
    return NOT_APPLICABLE if pd.isna(low) else f"{percent(low, 0)} to {percent(high, 0)}"


def rows_found(found: float) -> str:
    """A count of rows, which ties can make a fraction."""
    return fixed(found, 0 if found.is_integer() else 1)
