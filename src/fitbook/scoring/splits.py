"""The split of one column that makes the fewest mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array
from fitbook.words import significant


@dataclass(frozen=True)
class Split:
    """A cut in a number, or one branch for each of a category's `levels`."""

    mistakes: int
    cut: float | None
    levels: Array | None
    gap_branch: int  # Where gaps go, and levels that this node never saw.
    learned_gaps: bool  # Otherwise the node had no gaps, and they follow its largest branch.
    slack: float = 0  # A value at the cut goes down, however its unit has rounded it.

    @property
    def branches(self) -> int:
        return 2 if self.levels is None else len(self.levels)

    def branch(self, column: Array) -> Array:
        if self.levels is None:
            return np.where(
                np.isnan(column), self.gap_branch, column > (self.cut or 0) + self.slack
            )
        indices = np.minimum(np.searchsorted(self.levels, column), len(self.levels) - 1)
        return np.where(self.levels[indices] == column, indices, self.gap_branch)


def best_split(column: Array, truth: Array, classes: int, is_category: bool) -> Split | None:
    """The best split, or None if the column has one value. Of equal cuts, the lowest wins."""
    known = ~np.isnan(column)
    values, codes = np.unique(column[known], return_inverse=True)
    if len(values) < 2:
        return None
    counts = np.bincount(codes * classes + truth[known], minlength=len(values) * classes)
    counts = counts.reshape(-1, classes)
    # Options by branches by classes. A category offers one option, a number one for each midpoint.
    below = counts.cumsum(axis=0)
    options = counts[None] if is_category else np.stack([below[:-1], below[-1] - below[:-1]], 1)
    right = options.max(axis=2)
    gained = (options + np.bincount(truth[~known], minlength=classes)).max(axis=2) - right
    totals = right.sum(axis=1) + gained.max(axis=1)
    best = int(totals.argmax())
    gap_branch = int(np.lexsort((-options[best].sum(axis=1), -gained[best]))[0])
    cut, slack = None, 0.0
    if not is_category:
        middle = values[best] / 2 + values[best + 1] / 2
        cut = float(middle if middle < values[best + 1] else values[best])
        slack = 1e-4 * float(values[best + 1] - values[best])
    mistakes = len(truth) - int(totals[best])
    levels = values if is_category else None
    return Split(mistakes, cut, levels, gap_branch, not known.all(), slack)


def answers_to(split: Split, levels: Sequence[str] | None) -> list[str]:
    """What leads down each branch, in the data's own names and units."""
    if split.levels is not None and levels:
        answers = [levels[int(code)] for code in split.levels]
    else:
        answers = [f"{sign} {significant(split.cut, 5)}" for sign in "≤>"]
    if split.learned_gaps:
        answers[split.gap_branch] += " or missing"
    return answers
