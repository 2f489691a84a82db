"""The columns that a spec names, matched to the file's."""

from dataclasses import dataclass

from fitbook.errors import Key, Problem, SpecError
from fitbook.spec.models import Baseline, Regression
from fitbook.spec.schema import Column, Spec
from fitbook.spec.terms import Term, parse_terms
from fitbook.words import match, quoted, suggest


@dataclass(frozen=True)
class Requests:
    """Every name here is spelt as the file spells it."""

    target: str
    group: str | None
    settings: dict[str, Column]
    shared: list[str] | None  # The top-level features, if the spec lists them.
    own: dict[str, list[str]]  # Features by model, for those that choose their own.
    terms: dict[str, list[Term]]
    named_at: dict[str, Key]  # The key that first asks for each column as a feature.
    settings_at: dict[str, Key]

    def setting(self, name: str) -> Column:
        return self.settings.get(name, Column())


def match_requests(spec: Spec, names: list[str], source: str) -> Requests:
    """Raises `SpecError` with every name that the file does not have."""
    problems: list[Problem] = []
    named_at: dict[str, Key] = {}

    def find(name: str, key: Key) -> str | None:
        place = match(name, names) if name else None
        if place is None:
            message = f"is not a column of {source}. {suggest(name, names)}"
            problems.append(
                Problem(key, message if key[-1] == name else f"{quoted(name)} {message}")
            )
        return None if place is None else names[place]

    target = find(spec.target, ("target",))

    def features(wanted: list[str], key: Key) -> list[str]:
        found = list(dict.fromkeys(filter(None, (find(name, key) for name in wanted))))
        if target in found:
            problems.append(Problem(key, f"cannot include the target, {quoted(target or '')}."))
        for name in found:
            named_at.setdefault(name, key)
        return found

    shared = features(spec.features, ("features",)) if spec.features else None
    own: dict[str, list[str]] = {}
    terms = {}
    for name, model in spec.models.items():
        if isinstance(model, Baseline):
            own[name] = []
        elif isinstance(model, Regression) and model.terms:
            key = ("models", name, "terms")
            try:
                terms[name] = parse_terms(model.terms, names)
                own[name] = features([column for term in terms[name] for column, _ in term], key)
            except ValueError as error:
                problems.append(Problem(key, str(error)))
        elif model.features:
            own[name] = features(model.features, ("models", name, "features"))
    keys = {find(name, ("columns", name)) or "": name for name in spec.columns}
    group = find(spec.split.group, ("split", "group")) if spec.split.group else None
    if group and group == target:
        problems.append(Problem(("split", "group"), "cannot be the target."))
    if problems or target is None:
        raise SpecError(*problems)
    settings = {column: spec.columns[name] for column, name in keys.items()}
    settings_at: dict[str, Key] = {column: ("columns", name) for column, name in keys.items()}
    return Requests(target, group, settings, shared, own, terms, named_at, settings_at)
