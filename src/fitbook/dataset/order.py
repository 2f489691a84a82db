"""The order of a category's levels, or of the classes."""

import re
from collections.abc import Sequence

from fitbook.dataset.sheet import Sheet, Text
from fitbook.dataset.spelling import find_level, plain_spelling, reordered
from fitbook.errors import Problem, SpecError
from fitbook.spec.schema import Column, Spec
from fitbook.words import listing, match, quoted

FEWEST_STEPS = 3
# Each runs from least to most. A bar joins the words for one step.
SCALES = [
    [step.split("|") for step in scale.split(", ")]
    for scale in (
        "none, very low|vlow, low, medium|med|mid|middle|moderate|average|normal, "
        "high, very high|vhigh",
        "very small|xs, small|s, medium|med|m, large|big|l, very large|xl",
        "none|absent, minimal, mild|minor, moderate, severe|major, very severe|critical",
        "very poor|very bad, poor|bad, fair|average|ok, good, very good, excellent",
        "never, rarely|seldom, occasionally, sometimes, often|frequently, "
        "usually|very often, always",
        "not at all, slightly|a little, somewhat, moderately, very|a lot, extremely",
        "monday|mon, tuesday|tue, wednesday|wed, thursday|thu, friday|fri, "
        "saturday|sat, sunday|sun",
        "january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug, "
        "september|sep, october|oct, november|nov, december|dec",
    )
]  # fmt: skip
OPPOSITES = (
    ("disagree", "agree"), ("dissatisfied", "satisfied"), ("unsatisfied", "satisfied"),
    ("unlikely", "likely"), ("unimportant", "important"), ("difficult", "easy"),
    ("unhappy", "happy"),
)  # fmt: skip
STRENGTHS = {
    "extremely": 5, "strongly": 4, "very": 4, "": 3, "moderately": 2, "somewhat": 2, "slightly": 1,
}  # fmt: skip
_NEUTRAL = re.compile(r"neutral|undecided|neither .* nor .*")
_OFF_THE_SCALE = re.compile(
    r"(don.?t|do not) know|not sure|not applicable|n/?a|other|unknown|refused|prefer not .*"
)


def in_order(name: str, cells: Text, sheet: Sheet, spec: Spec, setting: Column) -> Text:
    """The spec's order, or else the file's, or else a familiar scale's. `cells` is sorted."""
    if setting.levels:
        if (ordered := listed(cells, setting.levels)) is None:
            lacking = [quoted(v) for v in cells.values if find_level(v, setting.levels) is None]
            key = next(key for key in spec.columns if match(key, [name]) is not None)
            message = f"should list every level once, and lacks {listing(lacking) or 'none'}."
            raise SpecError(Problem(("columns", key, "levels"), message))
        return ordered
    if declared := sheet.orders.get(name):
        places = {level: place for place, level in enumerate(declared)}
        return reordered(cells, sorted(cells.values, key=lambda v: places.get(v, len(places))))
    if spec.read.scales and FEWEST_STEPS <= len(cells.values) <= 15:
        return reordered(cells, _on_a_scale(cells.values))
    return cells


def listed(cells: Text, levels: Sequence[str]) -> Text | None:
    """In the order of these levels, or None if they leave some out."""
    found = dict.fromkeys(find_level(level, cells.values) for level in levels)
    ordered = [cells.values[index] for index in found if index is not None]
    return reordered(cells, ordered) if len(ordered) == len(cells.values) else None


def _on_a_scale(levels: list[str]) -> list[str]:
    """As they are, unless all are steps of one scale. "Don't know" and the like go last."""
    words = {level: re.sub("[_-]", " ", plain_spelling(level)) for level in levels}
    steps = [level for level in levels if not _OFF_THE_SCALE.fullmatch(words[level])]
    scales = [{word: n for n, step in enumerate(scale) for word in step} for scale in SCALES]
    for against, towards in OPPOSITES:
        scales.append(
            {word: 0 for word in words.values() if _NEUTRAL.fullmatch(word)}
            | {f"{how} {against}".strip(): -size for how, size in STRENGTHS.items()}
            | {f"{how} {towards}".strip(): size for how, size in STRENGTHS.items()}
        )
    for scale in scales:
        if len(steps) >= FEWEST_STEPS and all(words[step] in scale for step in steps):
            return sorted(levels, key=lambda level: scale.get(words[level], 99))
    return levels
