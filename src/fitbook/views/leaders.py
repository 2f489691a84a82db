"""Which models to show where there is no room for them all."""

from collections.abc import Sequence

from fitbook.findings import Findings


def best_first(study: Findings, names: Sequence[str]) -> list[str]:
    """The verdict's choice, and then the others by their scores."""
    order = [study.verdict.choice, *study.standings.scores] if study.verdict else []
    return [name for name in dict.fromkeys([*order, *names]) if name in names]


def leading(study: Findings, names: Sequence[str], most: int) -> list[str]:
    """The best of the models, in the order given."""
    best = best_first(study, names)[:most]
    return [name for name in names if name in best]
