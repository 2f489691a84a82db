"""Each feature's best first split."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.fitting.prepare import learn_preparer
from fitbook.fitting.study import Study
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.models.error_splits import answers_to, best_split
from fitbook.words import listing


def first_splits(study: Study) -> pd.DataFrame:
    """feature, branches, mistakes, error: each feature's best split of the training rows."""
    data, truth, found = study.data, study.data.truth[study.data.train], []
    preparer = learn_preparer(data, tuple(range(len(data.features))), data.train, keeps=True)
    for given, column in zip(preparer.inputs, preparer(data.values, data.train).T, strict=True):
        if split := best_split(column, truth, len(data.labels), bool(given.levels)):
            sides = split.branch(column)
            counts = [
                np.bincount(truth[sides == n], minlength=len(data.labels))
                for n in range(split.branches)
            ]
            branches = _describe(answers_to(split, given), counts, study.spec.private)
            found.append((given.label, branches, split.mistakes, split.mistakes / len(truth)))
    table = pd.DataFrame(found, columns=["feature", "branches", "mistakes", "error"])
    return table.sort_values("error", kind="stable")


def _describe(answers: list[str], counts: list[Array], private: bool) -> str:
    """Each branch with its rows by class or, in a private report, with its size."""
    if not private:
        sizes = ["/".join(map(str, each)) for each in counts]
    elif min(each.sum() for each in counts) < LEAST_PRIVATE_ROWS:
        return "withheld"
    else:
        sizes = [f"{each.sum():,}" for each in counts]
    return listing((f"{a} ({size})" for a, size in zip(answers, sizes, strict=True)), most=5)
