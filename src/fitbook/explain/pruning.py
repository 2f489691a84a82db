"""The sequence of trees that pruning gives (Breiman and others, 1984)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.explain.trees import tree_of
from fitbook.fitting.refits import Refit

MOST_TREES = 24


@dataclass(frozen=True)
class Grown:
    """A whole tree as arrays, level by level, so that pruning it needs no new fit."""

    levels: list[slice]
    parents: Array
    losses: Array
    mistakes: Array  # Each node's share of the scored rows that it would get wrong as a leaf.

    def pruned(self, price: float) -> tuple[int, float, float]:
        """The leaves, loss and error of the subtree with the least loss + price × leaves."""
        own = np.column_stack([np.ones(len(self.losses)), self.losses, self.mistakes])
        below = np.zeros_like(own)
        for level in reversed(self.levels):
            leaves, loss = below[level, 0], below[level, 1]
            worth = (leaves > 0) & (loss + price * (leaves - 1) < self.losses[level] - 1e-12)
            best = np.where(worth[:, None], below[level], own[level])
            np.add.at(below, self.parents[level], best)
        return int(best[0, 0]), float(best[0, 1]), float(best[0, 2])


def pruning_path(data: Dataset, unpruned: list[Refit], chosen: float) -> pd.DataFrame:
    """For each tree that some λ leaves: prune, leaves, loss, and training and validation error."""
    whole, *folds = (_grown(data, each) for each in unpruned)
    prices = _prices(whole)
    if len(prices) > MOST_TREES:
        prices = prices[np.unique(np.geomspace(1, len(prices), MOST_TREES).round().astype(int) - 1)]
    rows = [
        (price, *whole.pruned(price), np.mean([fold.pruned(price)[2] for fold in folds]))
        for price in [*prices, chosen]
    ]
    table = pd.DataFrame(rows, columns=["prune", "leaves", "loss", "training", "validation"])
    return table.drop_duplicates("leaves").sort_values("leaves", ignore_index=True)


def _grown(data: Dataset, refit: Refit) -> Grown:
    fitted, held = refit.fitted, refit.held_out
    assert fitted is not None
    root = tree_of(data, fitted)
    if root is None:  # The rows were all of one class.
        error = 1 - held.right.mean()
        return Grown([slice(0, 1)], np.zeros(1, dtype=int), np.zeros(1), np.array([error]))
    nodes, parents, levels = [root], [0], [slice(0, 1)]
    while below := [
        (c, n) for n, up in enumerate(nodes[levels[-1]], levels[-1].start) for c in up.children
    ]:
        levels.append(slice(len(nodes), len(nodes) + len(below)))
        nodes += [child for child, _ in below]
        parents += [parent for _, parent in below]
    indices = np.zeros(max(node.number for node in nodes) + 1, dtype=int)
    indices[[node.number for node in nodes]] = np.arange(len(nodes))
    reached = np.zeros((len(nodes), held.classes))
    leaves = fitted.estimator.apply(fitted.matrix(data.values[held.rows]))
    np.add.at(reached, (indices[leaves], held.truth), 1)
    for level in reversed(levels[1:]):
        np.add.at(reached, parents[level], reached[level].copy())
    counts = np.array([node.counts for node in nodes])
    said = fitted.decider.decide(
        fitted.decider.arranged(counts / counts.sum(axis=1, keepdims=True))
    )
    wrong = reached.sum(axis=1) - reached[np.arange(len(nodes)), said]
    return Grown(levels, np.array(parents), np.array([n.loss for n in nodes]), wrong / len(held))


def _prices(tree: Grown) -> Array:
    """A λ for each subtree that is best for some λ, from the smallest subtree up."""
    # The best subtrees are the corners of a convex curve. Between two known corners, the λ at
    # which they tie finds any that is missing.
    corners = dict([(1, float(tree.losses[0])), tree.pruned(0)[:2]])
    waiting = [(1, max(corners))] if len(corners) > 1 else []
    while waiting and len(corners) < 200:
        waiting.sort(key=lambda pair: pair[1] / pair[0])
        few, many = waiting.pop()
        leaves, loss, _ = tree.pruned((corners[few] - corners[many]) / (many - few))
        if few < leaves < many:
            corners[leaves] = loss
            waiting += [(few, leaves), (leaves, many)]
    sizes = sorted(corners)
    ties = -np.diff([corners[size] for size in sizes]) / np.diff(sizes)
    # Each λ lies between the two at which its subtree starts and stops being best.
    bounds = np.concatenate([ties[:1] * 2, ties, [0]])
    return np.asarray((bounds[:-1] + bounds[1:]) / 2)
