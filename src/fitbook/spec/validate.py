"""Tables to records, collecting every mistake on the way."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from fitbook.errors import Key, Problem, SpecError
from fitbook.spec import rules
from fitbook.spec.base import Settings
from fitbook.spec.models import KINDS, Baseline, Imported, Model
from fitbook.spec.schema import Column, Compare, Decision, Read, Spec, Split
from fitbook.spec.source import Source
from fitbook.spec.toml import leaves, toml_value
from fitbook.spec.views import VIEWS, View
from fitbook.words import quoted, suggest

Record = TypeVar("Record", bound=Settings)
HOMES: dict[str, type[Settings]] = {
    "read": Read, "split": Split, "decision": Decision, "compare": Compare
}  # fmt: skip
EXPECTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false, without quotes",
    "list_type": "a list in square brackets",
    "dict_type": "a table",
    "model_type": "a table",
}


def validate_spec(tables: dict[str, Any], *, for_lesson: bool = False) -> Spec:
    """The spec, with a baseline added if it has none. Raises `SpecError` with every mistake."""
    problems = list(_control_characters(tables))
    tables = _implied_by_costs(tables)
    if isinstance(split := tables.get("split"), dict) and "test_sheet" in split:
        tables = tables | {"split": {"test_file": tables.get("data")} | split}
    given = tables.get("models")
    if not isinstance(given, dict) or not given:
        problems.append(Problem(("models",), "needs a model. Add a line such as [models.logistic]"))
        given = {}
    models = {name: _model(name, table, problems) for name, table in given.items()}
    if not any(isinstance(model, Baseline) for model in models.values()):
        if models.get("baseline"):
            problems.append(Problem(("models", "baseline"), "is the baseline's name. Rename it."))
        models["baseline"] = Baseline()

    listed = tables.get("view", [])
    if not isinstance(listed, list):
        problems.append(Problem(("view",), "needs double brackets: [[view]]"))
        listed = []
    views = [
        _view(each, ("view", n), {None: list(models)}, problems) for n, each in enumerate(listed)
    ]

    sound = {
        "models": {name: model for name, model in models.items() if model},
        "view": [view for view in views if view],
    }
    spec = _record(Spec, tables | sound, (), problems)
    if spec is None:  # Check what is sound against the rules too, so that one run shows all.
        broken = {problem.key[0] for problem in problems if problem.key}
        rest = {key: value for key, value in tables.items() if key not in broken}
        partial = _record(Spec, {"data": "", "target": ""} | rest | sound, (), [])
        found = rules.check(partial) if partial else ()
        # What a setting needs may be in a table that was set aside.
        lacking = bool(broken & {"split", "decision", "lesson"})
        problems.extend(p for p in found if not (lacking and p.message.startswith("need")))
    else:
        problems.extend(rules.check(spec))
    if problems or spec is None:
        raise SpecError(*problems)
    return _as_for_students(spec) if for_lesson or spec.lesson else spec


def _as_for_students(spec: Spec) -> Spec:
    """A lesson defaults to accuracy on the test rows, which a student can check by hand."""
    on = spec.compare.on or ("test" if spec.split.has_test else None)
    compare = spec.compare.model_copy(
        update={"metric": spec.compare.metric or "accuracy", "on": on}
    )
    split = spec.split.model_copy(update={"repeats": spec.split.repeats or 1})
    # Another order would change the reference level, and with it the coefficients that it quotes.
    scales = spec.read.scales and "scales" in spec.read.model_fields_set
    read = spec.read.model_copy(update={"scales": scales})
    return spec.model_copy(update={"compare": compare, "split": split, "read": read})


def _implied_by_costs(tables: dict[str, Any]) -> dict[str, Any]:
    """Costs decide the verdict and set the threshold, unless the spec says otherwise."""
    decision, compare = tables.get("decision"), tables.get("compare", {})
    if not isinstance(decision, dict) or not isinstance(compare, dict):
        return tables
    if decision.get("costs") is None:
        return tables
    return tables | {
        "decision": {"threshold": "from_costs"} | decision,
        "compare": {"metric": "cost"} | compare,
    }


def read_view(table: dict[str, Any], source: Source, models: rules.ModelNames) -> View:
    """A view that stands alone, as in a lesson. Raises `InputError` with its mistakes."""
    problems = list(_control_characters(table))
    view = _view(table, (), models, problems)
    if view is None or problems:
        raise source.refuse(problems)
    return view


def _view(table: Any, key: Key, models: rules.ModelNames, problems: list[Problem]) -> View | None:
    """One view, or None after adding its mistakes to `problems`."""
    show = table.get("show") if isinstance(table, dict) else None
    if not isinstance(show, str) or show not in VIEWS:
        state = "is missing" if show is None else f"{quoted(str(show))} is not a view"
        problems.append(Problem((*key, "show"), f"{state}. {suggest(str(show or ''), VIEWS)}"))
        return None
    view = _record(VIEWS[show], {k: v for k, v in table.items() if k != "show"}, key, problems)
    if view:
        problems.extend(rules.check_view(view, key, models))
    return view


def _model(name: str, table: Any, problems: list[Problem]) -> Model | None:
    key = ("models", name)
    if not isinstance(table, dict):
        problems.append(Problem(key, _misplaced(name) or f"should be a table: [models.{name}]"))
        return None
    kind = table.get("kind", name)
    if not isinstance(kind, str) or kind not in KINDS:
        own = "" if "kind" in table else ' To use a name of your own, add kind = "...".'
        message = f"{quoted(str(kind))} is not a kind of model. {suggest(str(kind), KINDS)}{own}"
        problems.append(Problem((*key, "kind"), message))
        return None
    model = _record(KINDS[kind], {k: v for k, v in table.items() if k != "kind"}, key, problems)
    if model:
        problems.extend(_tuning(model, (*key, "tune")))
    return model


def _tuning(model: Model, key: Key) -> Iterator[Problem]:
    fixed = {*Model.model_fields, "terms"}
    tunable = [name for name in type(model).model_fields if name not in fixed]
    for name, values in model.tune.items():
        if name not in tunable and not isinstance(model, Imported):
            yield Problem((*key, name), f"cannot be tuned. {suggest(name, tunable)}")
            continue
        if name in model.model_fields_set:
            yield Problem((*key, name), f"would override {name}, which is also set. Keep one.")
        if not values:
            yield Problem((*key, name), "needs at least one value.")
        for value in values:
            try:
                model.with_settings({name: value})
            except ValidationError as error:
                yield Problem((*key, name), _explain(type(model), error.errors()[0]))


def _record(record: type[Record], table: Any, key: Key, problems: list[Problem]) -> Record | None:
    try:
        return record.model_validate(table)
    except ValidationError as error:
        for detail in error.errors():
            # pydantic adds the name of a union's member to the key; the user wrote no such thing.
            location = tuple(
                part for part in detail["loc"] if "[" not in str(part)[1:] or key == ()
            )
            problems.append(Problem((*key, *location), _explain(record, detail)))
        return None


def _explain(record: type[Settings], detail: ErrorDetails) -> str:
    kind, location, value = detail["type"], detail["loc"], detail["input"]
    if kind == "extra_forbidden":
        return _unknown_key(record, location, value)
    if kind == "missing":
        return f"is missing. Add a line: {location[-1]} = ..."
    if kind == "literal_error":
        choices = re.findall(r"'(.*?)'", detail["ctx"]["expected"])
        return f"cannot be {_shown(value)}. {suggest(str(value), choices)}"
    if kind == "string_pattern_mismatch":
        form = 'a colour such as "#1f4e79"' if location[-1] == "accent" else "letters, digits and -"
        return f"should be {form}, not {_shown(value)}."
    if kind in ("too_short", "too_long"):
        bound = detail["ctx"].get("min_length") or detail["ctx"]["max_length"]
        return f"should list at {'least' if kind == 'too_short' else 'most'} {bound}."
    if (
        kind == "model_type"
        and location[0] == "columns"
        and (home := _misplaced(str(location[-1])))
    ):
        return home
    wanted = re.sub(r"^(Input|String|Value error,) ", "", detail["msg"])
    wanted = f"should be {EXPECTED[kind]}" if kind in EXPECTED else wanted
    mend = ""
    if kind == "list_type":
        mend = f" Write [{_shown(value)}]."
    elif kind in ("int_type", "float_type") and re.fullmatch(r"[\d.]+", str(value)):
        mend = " Remove the quotes." if isinstance(value, str) else ""
    return f"{wanted}, not {_shown(value)}.{mend}"


def _unknown_key(record: type[Settings], location: Key, value: Any) -> str:
    for part in location[:-1]:
        if field := record.model_fields.get(str(part)):
            inner = (field.annotation, *get_args(field.annotation))
            record = next(t for t in inner if isinstance(t, type) and issubclass(t, Settings))
    name = str(location[-1])
    if record is Column and isinstance(value, dict):
        whole = toml_value(f"{location[-2]}.{name}")
        return f"reads as a table inside a table. A name with a dot needs quotes: {whole} = ..."
    owner = getattr(record, "kind", None) or getattr(record, "show", None)
    known = f"is not a setting{f' of {quoted(owner)}' if owner else ''}."
    return _misplaced(name) or f"{known} {suggest(name, record.model_fields)}"


def _misplaced(name: str) -> str | None:
    """Where a key belongs, if it is a real one under the wrong table."""
    if name in Spec.model_fields:
        return f"belongs at the top of the spec. Move {name} above the first [table]."
    homes = [table for table, record in HOMES.items() if name in record.model_fields]
    return f"belongs under [{homes[0]}]. Move it there." if homes else None


def _shown(value: Any) -> str:
    return toml_value(value) if isinstance(value, str | int | float) else "this"


def _control_characters(tables: dict[str, Any]) -> Iterator[Problem]:
    for key, value in leaves(tables):
        if not isinstance(value, str) or key[0] == "read":
            continue
        path = key[-1] in ("data", "test_file", "file", "lesson", "logo", "bibliography")
        prose = key[-1] in ("title", "subtitle", "label", "author", "course")
        pattern = r"[\x00-\x1f]" if path or prose else r"[\x08\x0c]"
        if found := re.search(pattern, value):
            escape = toml_value(found[0]).strip('"')
            yield Problem(
                key,
                f"holds a control character, because TOML reads {escape} inside double quotes as "
                "one. Put the text in single quotes.",
            )
