"""Each feature's best first split."""

import numpy as np
import pandas as pd

from fitbook.fitting.prepare import learn_preparer
from fitbook.fitting.study import Study
from fitbook.models.error_splits import answers_to, best_split
from fitbook.words import listing


def first_splits(study: Study) -> pd.DataFrame:
    """feature, branches, mistakes, error: each feature's best split of the training rows."""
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
