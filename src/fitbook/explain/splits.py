"""Each feature's best first split."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.explain.names import input_names, level_names
from fitbook.fitting.study import FittedStudy
from fitbook.limits import LEAST_PRIVATE_ROWS
from fitbook.models.pipelines import make_imputer
from fitbook.models.recipe import Input
from fitbook.scoring.splits import answers_to, best_split
from fitbook.words import listing


def first_splits(study: FittedStudy) -> pd.DataFrame:
    """feature, branches, mistakes, error: each feature's best split of the training rows."""
    data, truth, found = study.data, study.data.truth[study.data.train], []
    indices, inputs = range(len(data.features)), []
    for index, feature in enumerate(data.features):
        inputs.append(Input(index, "category" if feature.levels else "number"))
        if feature.flag_missing:
            inputs.append(Input(index, "gap_flag"))
    filled = make_imputer(data, indices, keep_gaps=True).fit_transform(data.values[data.train])
    for given, column in zip(inputs, filled.T, strict=True):
        levels, label = level_names(data, given), input_names(data, given)[1]
        if split := best_split(column, truth, len(data.labels), bool(levels)):
            sides = split.branch(column)
            counts = [
                np.bincount(truth[sides == n], minlength=len(data.labels))
                for n in range(split.branches)
            ]
            branches = _describe(answers_to(split, levels), counts, study.spec.private)
            found.append((label, branches, split.mistakes, split.mistakes / len(truth)))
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
