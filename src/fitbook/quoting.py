"""The value of each `{{ }}` in a lesson."""

from functools import partial
from typing import Any

from fitbook import cache
from fitbook.document import Table, Text
from fitbook.errors import InputError
from fitbook.lesson.expressions import FalseClaimError, Shown, evaluate
from fitbook.lesson.parse import Lesson
from fitbook.lesson.paths import Lookup
from fitbook.pipeline import Stages
from fitbook.spec.outline import Slot
from fitbook.spec.source import Source
from fitbook.spec.views import Prediction
from fitbook.words import quoted, suggest


class BrokenClaimError(InputError):
    """A lesson's only mistakes are claims that these results do not bear out."""


def lesson_numbers(stages: Stages, lesson: Lesson) -> dict[str, Shown]:
    """By their keys in the lesson's tree."""
    studies = {name: _quotable(each, lesson, name) for name, each in stages.studies.items()}
    results = _quotable(stages, lesson, None) | {"studies": studies}
    found, mistakes, are_claims = {}, [], True
    for key, mention in lesson.numbers.items():
        try:
            found[key] = evaluate(mention.text, results)
        except ValueError as error:
            mistakes.append(f"{mention.where}: {{{{ {mention.text} }}}} {error}")
            are_claims &= isinstance(error, FalseClaimError)
    if mistakes:
        raise (BrokenClaimError if are_claims else InputError)("\n".join(mistakes))
    return found


def _quotable(stages: Stages, lesson: Lesson, study: str | None) -> dict[str, Any]:
    views = {
        view.label: view
        for view in (slot.view for slot in lesson.slots)
        if isinstance(view, Prediction) and view.label and view.study == study
    }
    models = stages.project.spec.fitted_models
    rows = {name: Lookup(partial(_probabilities, stages, views, name)) for name in models}
    return stages.results | {"predictions": rows}


def _probabilities(
    stages: Stages, views: dict[str, Prediction], model: str, row: str
) -> dict[str, Any]:
    """By class, for a row's number or the label of a `prediction` view, whose numbers they are."""
    if row in views:
        view = Prediction(models=[model], row=views[row].row, given=views[row].given)
    elif row.isdecimal() and int(row):
        view = Prediction(models=[model], row=int(row))
    else:
        offer = suggest(row, views) if views else ""
        raise ValueError(
            f"needs a row's number or a prediction view's label, not {quoted(row)}. {offer}"
        )

    def compute() -> dict[str, Any]:
        try:
            stages.check_views([Slot(view, Source(""))])
        except InputError as error:
            raise FalseClaimError(f"has no value{error}") from None
        block = stages.blocks(view)[0]
        if isinstance(block, Text):
            raise ValueError(f"has no value. {block.text}")
        assert isinstance(block, Table)
        data, record = stages.dataset, block.data.astype(object).where(block.data.notna(), None)
        found = {"predicted": record.predicted[0]}
        for label, name in zip(data.labels, data.class_names, strict=True):
            found[label] = found[name] = record[f"p_{label}"][0]
        return found

    return stages.cache.fetch(cache.digest("quoted", stages.keys.view(view, False)), compute)
