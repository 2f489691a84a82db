"""A tree's first split, and the sequence of trees that pruning gives."""

import numpy as np
import pandas as pd

from fitbook.analysis.learning import both_scores
from fitbook.arrays import known_mean
from fitbook.fitting.fitted import fit_once
from fitbook.fitting.prepare import learn_preparer
from fitbook.fitting.study import Study
from fitbook.fitting.tuning import folds_of
from fitbook.models.base import Node
from fitbook.models.error_splits import best_split
from fitbook.words import listing, when

MOST_TREES = 12


def first_splits(study: Study) -> pd.DataFrame:
    """feature, branches, mistakes, error: each feature's best split of the training rows."""
    from fitbook.models.error_tree import answers_to

    data, truth, found = study.data, study.data.truth[study.data.train], []
    preparer = learn_preparer(data, tuple(range(len(data.features))), data.train, keeps=True)
    for given, column in zip(preparer.inputs, preparer(data.values, data.train).T, strict=True):
        if split := best_split(column, truth, len(data.labels), bool(given.levels)):
            sides, classes = split.branch(column), len(data.labels)
            branches = [
                f"{answer} "
                f"({'/'.join(map(str, np.bincount(truth[sides == n], minlength=classes)))})"
                for n, answer in enumerate(answers_to(split, given))
            ]
            found.append(
                (
                    given.label,
                    listing(branches, most=5),
                    split.mistakes,
                    split.mistakes / len(truth),
                )
            )
    table = pd.DataFrame(found, columns=["feature", "branches", "mistakes", "error"])
    return table.sort_values("error", kind="stable")


def pruning_path(study: Study, name: str) -> pd.DataFrame:
    """For each tree that some λ leaves: prune, leaves, loss, and training and validation error."""
    job, final = study.job(name), study.runs[name].final
    whole = fit_once(job, final.settings.with_settings({"prune": 0.0}), final.train).fit.tree()
    assert whole is not None
    path = _best_subtrees(whole)
    kept = np.unique(np.geomspace(1, len(path), MOST_TREES * 2).round().astype(int) - 1)
    path = [path[n] for n in (range(len(path)) if len(path) <= MOST_TREES else kept)]
    folds = [(final.train, final.train), *folds_of(job, final.train, study.spec.split.inner_folds)]
    calls = [
        (final.settings.with_settings({"prune": prune}), final.threshold, train, held, "accuracy")
        for prune, _, _ in path
        for train, held in folds
    ]
    errors = 1 - np.array(study.workers.map(both_scores, job, calls, "pruning"))
    errors = errors.reshape(len(path), len(folds), 2)
    table = pd.DataFrame(path, columns=["prune", "leaves", "loss"])
    return table.assign(training=errors[:, 0, 0], validation=known_mean(errors[:, 1:, 1]))


def _best_subtrees(root: Node) -> list[tuple[float, int, float]]:
    """A λ, the leaves and the loss of each subtree that is best for some λ, smallest first."""
    nodes = [root]
    for node in nodes:
        nodes += node.children

    def best(price: float) -> tuple[int, float]:
        found: dict[int, tuple[int, float]] = {}
        for node in reversed(nodes):
            below = [found[id(child)] for child in node.children]
            leaves, loss = sum(n for n, _ in below), sum(each for _, each in below)
            worth = below and loss + price * (leaves - 1) < node.loss - 1e-12
            found[id(node)] = (leaves, loss) if worth else (1, node.loss)
        return found[id(root)]

    # The best subtrees are the corners of a convex curve. Between two known corners, the λ at
    # which they tie finds any that is missing.
    corners = dict([(1, root.loss), best(0)])
    waiting = when(len(corners) > 1, [(min(corners), max(corners))])
    while waiting and len(corners) < 60:
        few, many = waiting.pop(0)
        leaves, loss = best((corners[few] - corners[many]) / (many - few))
        if few < leaves < many:
            corners[leaves] = loss
            waiting += [(few, leaves), (leaves, many)]
    sizes = sorted(corners)
    ties = -np.diff([corners[size] for size in sizes]) / np.diff(sizes)
    # Each λ lies between the two at which its subtree starts and stops being best.
    bounds = np.concatenate([ties[:1] * 2, ties, [0]])
    prices = (bounds[:-1] + bounds[1:]) / 2 if len(ties) else [0.0]
    return [(float(price), *best(float(price))) for price in prices]
