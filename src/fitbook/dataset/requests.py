"""The columns that a spec names, matched to the file's."""

from collections.abc import Iterator
from dataclasses import dataclass

from fitbook.dataset.dates import is_date_format
from fitbook.errors import Key, Problem, SpecError
from fitbook.spec.models import Baseline, Given, Regression
from fitbook.spec.schema import Column, Spec
from fitbook.spec.terms import Term, parse_terms
from fitbook.words import match, quoted, suggest


@dataclass(frozen=True)
class Requests:
    """Every name here is spelt as the file spells it."""

    target: str
    id: str | None
    time: str | None
    group: str | None
    settings: dict[str, Column]
    shared: list[str] | None  # The top-level features, if the spec lists them.
    own: dict[str, list[str]]  # Features by model, for those that choose their own.
    terms: dict[str, list[Term]]
    named_at: dict[str, Key]  # The key that first asks for each column as a feature.
    settings_at: dict[str, Key]
    predictions: frozenset[str] = frozenset()  # The columns of models made elsewhere.

    def setting(self, name: str) -> Column:
        return self.settings.get(name, Column())

    def takes_every_column(self, spec: Spec) -> bool:
        """Whether some model takes the usable columns, and does not name its own."""
        if not spec.fitted_models:
            return False
        return self.shared is None and (len(self.own) < len(spec.models) or not self.named_at)

    def columns(self, spec: Spec) -> set[str | None] | None:
        """Those that the spec uses, or None if it may use any."""
        if self.takes_every_column(spec) or spec.given_models or spec.decision.costs:
            return None
        return {self.target, self.id, self.time, self.group, *self.named_at, *self.settings}


def match_requests(spec: Spec, names: list[str], source: str) -> Requests:
    """Raises `SpecError` with every name that the file does not have."""
    problems: list[Problem] = []
    named_at: dict[str, Key] = {}

    def find(name: str, key: Key) -> str | None:
        index = match(name, names) if name else None
        if index is None:
            message = f"is not a column of {source}. {suggest(name, names)}"
            problems.append(
                Problem(key, message if key[-1] == name else f"{quoted(name)} {message}")
            )
        return None if index is None else names[index]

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
        if isinstance(model, Baseline | Given):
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
    time = find(spec.split.time, ("split", "time")) if spec.split.time is not None else None
    if time and time == target:
        problems.append(Problem(("split", "time"), "cannot be the target."))
    id_column = find(spec.id, ("id",)) if spec.id is not None else None
    if id_column and id_column == target:
        problems.append(Problem(("id",), "cannot be the target."))
    if id_column and id_column == group:
        message = "cannot be the group too: an id names one row, and a group several. Keep one."
        problems.append(Problem(("id",), message))
    if id_column in named_at:
        message = f"cannot include the id, {quoted(id_column)}, which is never a feature."
        problems.append(Problem(named_at[id_column], message))
    for name, setting in spec.columns.items():
        problems += _conflicts(setting, ("columns", name))
    if problems or target is None:
        raise SpecError(*problems)
    settings = {column: spec.columns[name] for column, name in keys.items()}
    settings_at: dict[str, Key] = {column: ("columns", name) for column, name in keys.items()}
    return Requests(
        target, id_column, time, group, settings, shared, own, terms, named_at, settings_at
    )


def _conflicts(setting: Column, key: Key) -> Iterator[Problem]:
    if setting.encoding and setting.type in ("number", "date"):
        yield Problem(
            (*key, "encoding"), f"is for categories, not for a {setting.type}. Remove it."
        )
    if setting.levels and setting.type in ("number", "date"):
        yield Problem((*key, "levels"), f"is for categories, not for a {setting.type}. Remove it.")
    if setting.format is not None and setting.type in ("number", "category"):
        yield Problem((*key, "format"), f"is for dates, not for a {setting.type}. Remove it.")
    elif setting.format is not None and not is_date_format(setting.format):
        message = 'should give the year in strftime codes, as "%d/%m/%Y" and "%b %y" do.'
        yield Problem((*key, "format"), message)
