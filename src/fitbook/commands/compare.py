"""The spec that a table of predictions implies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from fitbook.errors import InputError, SpecError
from fitbook.project import Project, load_project
from fitbook.spec.source import Source
from fitbook.spec.views import Subgroups
from fitbook.words import match, quoted, suggest


@dataclass(frozen=True)
class Request:
    """The options of `fitbook compare`."""

    target: str
    id: str | None = None
    models: Sequence[str] = ()
    reference: str | None = None
    positive: str | None = None
    metric: str | None = None
    margin: float | None = None
    group: str | None = None
    by: Sequence[str] = ()
    values: Mapping[str, str] = field(default_factory=dict)  # By model, or under "" for any.
    for_class: Mapping[str, str] = field(default_factory=dict)
    private: bool = False


def comparison_project(data: Any, request: Request) -> Project:
    """`data` is a file's path or a DataFrame."""
    from fitbook.dataset.discover import discover_models

    is_file = isinstance(data, Path)
    if is_file and not data.is_file():
        raise InputError(f"{data}: there is no such file.")
    source = Source("compare")
    others = [name for name in (request.id, request.group, *request.by) if name]
    try:
        found = discover_models(data, request.target, others, request.models)
    except SpecError as error:
        raise source.refuse(error.problems) from None
    models: dict[str, dict[str, Any]] = {}
    for name, is_beyond_one in found.items():
        models[name] = {"kind": "predictions", "label": name}
        if is_beyond_one and "" in request.values:
            models[name]["values"] = request.values[""]
    for name, kind in request.values.items():
        if name:
            models[_model_named(name, models)]["values"] = kind
    for name, label in request.for_class.items():
        name = _model_named(name, models)
        models[name]["columns"] = {label: name}
    reference = request.reference and _model_named(request.reference, models)
    compare = {"metric": request.metric, "reference": reference, "margin": request.margin}
    tables = {
        "data": str(data) if is_file else None,
        "target": request.target,
        "id": request.id,
        "positive": request.positive,
        "private": request.private,
        "title": f"Predictions of {request.target}",
        "split": _given({"group": request.group}),
        "compare": _given(compare),
        "models": models,
    }
    project = load_project(_given(tables), None if is_file else data, name_in_errors=source.name)
    project = replace(project, extra_views=[Subgroups(by=by) for by in request.by])
    if not is_file:
        return project
    name = data.name.removesuffix(".gz").rsplit(".", 1)[0] or "report"
    return replace(project, name=name, path=data.resolve())


def _model_named(name: str, models: Mapping[str, Any]) -> str:
    index = match(name, list(models))
    if index is None:
        raise InputError(f"{quoted(name)} is not one of the models. {suggest(name, models)}")
    return list(models)[index]


def _given(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}
