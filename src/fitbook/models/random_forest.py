"""scikit-learn's forest, with the two importance measures of R's randomForest."""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from fitbook.arrays import Array
from fitbook.models.base import Fit, Rows
from fitbook.models.encoding import one_hot
from fitbook.models.wrapped import Wrapped
from fitbook.spec.models import RandomForest

MOST_OUT_OF_BAG_ROWS = 1000
ROWS_WORTH_THREADS = 3000


class ForestFit(Wrapped):
    def own_importance(self, training: Callable[[], Rows]) -> dict[str, dict[int, Array]]:
        """Breiman's (2001) measures. Each tree's out-of-bag rows are shuffled, column by column."""
        rows = training()
        matrix, rng = self.encoder(rows.values).astype(np.float32), np.random.default_rng(rows.seed)
        sources = np.array([rows.inputs[parts[0].place].source for parts in self.encoder.columns])
        places = {int(source): np.flatnonzero(sources == source) for source in np.unique(sources)}
        trees = [each.tree_ for each in self.estimator.estimators_]
        accuracy = {source: np.full(len(trees), np.nan) for source in places}
        for number, (tree, bag) in enumerate(
            zip(trees, self.estimator.estimators_samples_, strict=True)
        ):
            unseen = np.flatnonzero(np.bincount(bag, minlength=len(matrix)) == 0)
            unseen = rng.permutation(unseen)[:MOST_OUT_OF_BAG_ROWS]
            if not len(unseen):
                continue
            held, truth = np.ascontiguousarray(matrix[unseen]), rows.truth[unseen]
            votes = tree.value[:, 0].argmax(axis=1)
            right = np.count_nonzero(votes[tree.apply(held)] == truth)
            for source, columns in places.items():
                original = held[:, columns]
                held[:, columns] = original[rng.permutation(len(held))]
                still = np.count_nonzero(votes[tree.apply(held)] == truth)
                accuracy[source][number] = (right - still) / len(held)
                held[:, columns] = original
        gini = np.array([tree.compute_feature_importances(normalize=False) for tree in trees])
        gini *= len(matrix)
        return {
            "accuracy": accuracy,
            "gini": {s: gini[:, c].sum(axis=1) for s, c in places.items()},
        }


def fit(settings: RandomForest, rows: Rows) -> Fit:
    encoder = one_hot(rows)
    estimator = RandomForestClassifier(
        n_estimators=settings.trees,
        max_depth=settings.max_depth,
        min_samples_leaf=settings.min_leaf,
        max_features=min(settings.split_features or 0, len(encoder.columns)) or "sqrt",
        random_state=rows.seed,
        n_jobs=rows.threads if len(rows.truth) > ROWS_WORTH_THREADS else 1,
    )
    result = ForestFit(encoder, estimator).learn(rows)
    estimator.n_jobs = 1  # Threads would add up the votes in no fixed order.
    return result
