"""`fitbook list`, the reference page and the JSON Schema, all from the records that validate."""

import inspect
import json
from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import models_json_schema

from fitbook.commands.layout import aligned, piped
from fitbook.errors import InputError
from fitbook.spec.base import Settings
from fitbook.spec.metrics import METRICS
from fitbook.spec.models import KINDS, Model
from fitbook.spec.schema import Bins, Column, Compare, Decision, Read, Spec, Split
from fitbook.spec.toml import toml_value
from fitbook.spec.views import VIEWS, View
from fitbook.words import quoted, suggest

TABLES: dict[str, type[Settings]] = {
    "spec": Spec, "read": Read, "columns": Column, "bins": Bins, "split": Split,
    "decision": Decision, "compare": Compare,
}  # fmt: skip
Entry = tuple[str, str, list[list[str]]]  # A name, what it is, and its settings.


def listed(name: str | None, markdown: bool) -> str:
    sections: dict[str, list[Entry]] = {
        "Tables": [_entry(key, record) for key, record in TABLES.items()],
        "Model kinds": [
            _entry("every model", Model),
            *(_entry(k, r, Model) for k, r in KINDS.items()),
        ],
        "Metrics": [
            (m.name, f"{m.about} {m.better.capitalize()} is better.", []) for m in METRICS.values()
        ],
        "Views": [_entry("every view", View), *(_entry(k, r, View) for k, r in VIEWS.items())],
    }
    known = [entry[0] for entries in sections.values() for entry in entries]
    if name is not None and name not in known:
        raise InputError(f"Nothing is called {quoted(name)}. {suggest(name, known)}")
    parts = ["# Reference\n\nWritten by `make docs` from `fitbook list`."] if markdown else []
    for title, entries in sections.items():
        if entries := [entry for entry in entries if name in (None, entry[0])]:
            parts += (_markdown if markdown else _text)(title, entries)
    return "\n\n".join(parts)


def json_schema() -> str:
    records: list[type[Settings]] = [Spec, *KINDS.values(), *VIEWS.values()]
    definitions = models_json_schema([(record, "validation") for record in records])[1]["$defs"]

    def tagged(tag: str, choices: dict[str, Any]) -> dict[str, Any]:
        for name, record in choices.items():
            definitions[record.__name__]["properties"][tag] = {"const": name}
        return {"anyOf": [reference(record) | {"required": [tag]} for record in choices.values()]}

    def reference(record: type[Settings]) -> dict[str, Any]:
        return {"$ref": f"#/$defs/{record.__name__}"}

    schema, any_kind = definitions.pop("Spec"), tagged("kind", KINDS)
    by_name = {name: {"anyOf": [reference(record), any_kind]} for name, record in KINDS.items()}
    schema["properties"] |= {
        "models": {"type": "object", "properties": by_name, "additionalProperties": any_kind},
        "view": {"type": "array", "items": tagged("show", VIEWS)},
    }
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(header | schema | {"title": "fitbook spec", "$defs": definitions}, indent=1)


def _entry(name: str, record: type[Settings], base: type[Settings] = Settings) -> Entry:
    rows = []
    for key, field in record.model_fields.items():
        if key not in base.model_fields and field.description:
            unset = field.default in (None, {}, [])
            default = (
                "required" if field.is_required() else "" if unset else toml_value(field.default)
            )
            choices = (
                record.model_json_schema()["properties"][key]
                if "Literal" in str(field.annotation)
                else {}
            )
            options = [
                v
                for c in (choices, choices.get("items", {}), *choices.get("anyOf", ()))
                for v in c.get("enum", ())
            ]
            listing = (
                f" One of {', '.join(f'`{toml_value(v)}`' for v in options)}." if options else ""
            )
            rows.append([key, default, field.description + listing])
    return name, " ".join((inspect.getdoc(record) or "").split()), rows


def _text(title: str, entries: list[Entry]) -> Iterator[str]:
    yield title.upper()
    for name, about, rows in entries:
        yield f"{name}: {about}\n{aligned(rows, '    ')}".rstrip().replace("`", "")


def _markdown(title: str, entries: list[Entry]) -> Iterator[str]:
    yield f"## {title}"
    if title == "Metrics":
        yield piped([["Name", "Meaning"], *([f"`{name}`", about] for name, about, _ in entries)])
        return
    for name, about, rows in entries:
        yield f"### {name}\n\n{about}"
        if rows:
            cells = ([f"`{key}`", default and f"`{default}`", text] for key, default, text in rows)
            yield piped([["Key", "Default", "Meaning"], *cells])
