"""How much each source column matters to a model."""

import numpy as np
import pandas as pd

from fitbook.arrays import Array, known_mean
from fitbook.dataset.splits import stratified_sample
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.study import Study
from fitbook.scoring.metrics import applies, scorer
from fitbook.scoring.scored import Scored
from fitbook.spec.metrics import METRICS

MOST_ROWS = 2000
PREDICTIONS = 200_000  # With many features, fewer rows keep the work near this.
STACK_CELLS = 4_000_000


def importance_metric(study: Study, models: list[str]) -> str:
    """The deciding metric, unless some model lacks it."""
    metric = study.spec.metric.name
    return metric if all(applies(metric, study.scored(name)) for name in models) else "accuracy"


def rows_shuffled(study: Study, repeats: int) -> int:
    budget = max(PREDICTIONS // (repeats * len(study.data.features)), 200)
    return min(budget, MOST_ROWS, len(study.scored(study.baseline)))


def permutation_importance(study: Study, name: str, metric: str, repeats: int) -> pd.DataFrame:
    """feature, mean, low, high: the score lost by shuffling a column, over the repeats."""
    scorers = study.scorers(name)
    size = -(-rows_shuffled(study, repeats) // len(scorers))
    changes = [
        _changes(study, name, fitted, held[stratified_sample(held.truth, size, 0)], metric, repeats)
        for fitted, held in scorers
    ]
    change = -METRICS[metric].sign * known_mean(np.array(changes), axis=0)
    return _table(
        study,
        list(study.data.inputs[name]),
        change.mean(axis=1),
        change.min(axis=1),
        change.max(axis=1),
    )


def forest_importance(study: Study, name: str) -> dict[str, pd.DataFrame]:
    """By measure: feature, mean, low, high. The range is two standard errors over the trees."""
    final, tables = study.runs[name].final, {}
    for measure, by_source in (
        final.fit.own_importance(lambda: final.rows(study.job(name))) or {}
    ).items():
        trees = np.array(list(by_source.values()))
        mean = known_mean(trees)
        reach = 2 * np.sqrt(known_mean((trees - mean[:, None]) ** 2) / trees.shape[1])
        tables[measure] = _table(study, list(by_source), mean, mean - reach, mean + reach)
    return tables


def _changes(
    study: Study, name: str, fitted: Fitted, held: Scored, metric: str, repeats: int
) -> Array:
    """By feature and repeat, the shuffled score less the true one."""
    values, size, rng = (
        study.data.values[held.rows],
        len(held),
        np.random.default_rng(study.spec.seed),
    )
    shuffles = np.concatenate([rng.permutation(size) for _ in range(repeats)])
    places, step = study.data.inputs[name], max(STACK_CELLS // (repeats * values.size), 1)
    each_repeat = np.kron(np.eye(repeats), np.ones(size))
    before = scorer(metric, held, lenient=True)(np.ones((1, size)))[0]
    found = []
    for start in range(0, len(places), step):  # One prediction serves many shuffled copies.
        batch = places[start : start + step]
        stacked = np.tile(values, (len(batch), repeats, 1))
        for copy, place in zip(stacked, batch, strict=True):
            copy[:, place] = values[shuffles, place]
        rows = np.tile(held.rows, len(batch) * repeats)
        scored = fitted.scored(study.job(name), rows, stacked.reshape(len(rows), -1))
        for part in np.arange(len(rows)).reshape(len(batch), -1):
            found.append(scorer(metric, scored[part], lenient=True)(each_repeat))
    return np.asarray(np.array(found).reshape(len(places), repeats) - before)


def _table(study: Study, places: list[int], mean: Array, low: Array, high: Array) -> pd.DataFrame:
    labels = [study.data.features[place].label for place in places]
    return pd.DataFrame({"feature": labels, "mean": mean, "low": low, "high": high})
