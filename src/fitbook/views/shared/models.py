"""Which models a view shows, and in what colours."""

from collections.abc import Callable, Sequence

from fitbook.charts.look import Look
from fitbook.charts.theme import MODEL_COLOURS
from fitbook.document import Block, Text
from fitbook.findings import Findings
from fitbook.spec.views import OfModels, View
from fitbook.words import listing


def look_of(study: Findings) -> Look:
    """Models take their colours in the spec's order. If there are too many, the best get them."""
    rivals = [name for name in study.rivals if name != study.baseline]
    recommended = study.verdict and study.verdict.recommended
    ranked = [recommended, study.spec.compare.reference, *study.standings.scores, *rivals]
    coloured = [name for name in dict.fromkeys(ranked) if name in rivals][: len(MODEL_COLOURS)]
    return Look(
        models=tuple(study.label(name) for name in rivals if name in coloured),
        classes=study.data.class_names,
        target=study.data.target_label,
        recommended=study.label(recommended) if recommended else None,
        greys=tuple(study.label(name) for name in rivals if name not in coloured),
    )


def chosen(study: Findings, view: View) -> list[str]:
    """The models that the view is asked to show, and has what it needs for."""
    return [name for name in asked(study, view) if view.needs != "fits" or name in study.runs]


def asked(study: Findings, view: View) -> list[str]:
    named = view.models if isinstance(view, OfModels) else None
    return list(dict.fromkeys(named or study.rivals))


def able(
    study: Findings, view: OfModels, can: Callable[[str], object], lack: str
) -> tuple[list[str], list[Block]]:
    """The chosen models that the view applies to, and a line about the others."""
    names = [name for name in chosen(study, view) if can(name)]
    others = [study.label(name) for name in chosen(study, view) if name not in names]
    verb = "has" if len(others) == 1 else "have"
    return names, [Text(f"{listing(others)} {verb} no {lack}.", "note")] if others else []


def with_probabilities(study: Findings, view: OfModels) -> tuple[list[str], list[Block]]:
    return able(
        study, view, lambda name: study.predictions[name].output == "probability", "probabilities"
    )


def best_first(study: Findings, names: Sequence[str]) -> list[str]:
    """The verdict's choice, and then the others by their scores."""
    order = [study.verdict.choice, *study.standings.scores] if study.verdict else []
    return [name for name in dict.fromkeys([*order, *names]) if name in names]


def leading(study: Findings, names: Sequence[str], most: int) -> list[str]:
    """The best of the models, in the order given."""
    best = best_first(study, names)[:most]
    return [name for name in names if name in best]
