"""How often each test calls one of two equally good models better: `python bench/false_wins.py`."""

import numpy as np

from fitbook.dataset.resamples import fold_numbers
from fitbook.scoring import paired
from fitbook.scoring.intervals import bootstrap
from fitbook.scoring.metrics import score
from fitbook.scoring.scored import Scored

TESTS = (
    "McNemar",
    "DeLong",
    "bootstrap f1",
    "bootstrap log_loss",
    "group bootstrap",
    "corrected t",
)
BOOTSTRAPPED = (
    "balanced_accuracy",
    "kappa",
    "mcc",
    "precision",
    "recall",
    "average_precision",
    "brier",
    "cost",
)


def twin_features(rng, rows, groups=None):
    """Classes, a third of them positive, and two correlated features that are equally telling."""
    truth = (rng.random(rows) < 1 / 3).astype(int)
    noise = rng.normal(size=(rows, 2))
    if groups is not None:  # Each feature suits some groups better than others.
        noise = 0.7 * noise + 0.7 * rng.normal(size=(rows, 2))[groups] * (2 * truth[:, None] - 1)
    return truth, 1.5 * truth[:, None] + 0.6 * rng.normal(size=(rows, 1)) + 0.8 * noise


def as_model(truth, feature, groups):
    chance = 1 / (1 + np.exp(1.8 - 1.5 * feature))
    scores = np.column_stack([1 - chance, chance])
    return Scored(np.arange(len(truth)), truth, (chance > 0.5) * 1, scores, True, 1, (1, 3), groups)


def fold_gaps(truth, features, seed):
    """Differences in accuracy between nearest-mean rules, refitted in 3 × 5 folds."""
    for repeat in range(3):
        folds = fold_numbers(truth, None, 5, seed, repeat)
        for held in (folds == fold for fold in range(5)):
            cut = sum(features[~held & (truth == k)].mean(axis=0) for k in (0, 1)) / 2
            yield np.subtract(*((features[held] > cut) == truth[held, None]).mean(axis=0))


def p_value(test, rows, seed):
    groups = np.arange(rows) // 5 if test == "group bootstrap" else None
    truth, features = twin_features(np.random.default_rng(seed), rows, groups)
    a, b = (as_model(truth, feature, groups) for feature in features.T)
    if test == "McNemar":
        return paired.mcnemar(a, b).p
    if test == "DeLong":
        return paired.delong(a, b, 1).p
    if test == "corrected t":
        return paired.corrected_t(np.array(list(fold_gaps(truth, features, seed))), 1 / 4).p
    metric = test.split()[1] if groups is None else "accuracy"
    replicates, units = bootstrap(metric, {"a": a, "b": b}, seed)
    gap = score(metric, a, lenient=True) - score(metric, b, lenient=True)
    return paired.bootstrap_t(gap, replicates["a"] - replicates["b"], units).p


def false_win_rate(test, rows, runs):
    return np.mean([p_value(test, rows, seed) < 0.05 for seed in range(runs)])


if __name__ == "__main__":
    print("| Test | 40 rows | 200 rows |\n|---|--:|--:|")
    for test in (*TESTS, *(f"bootstrap {metric}" for metric in BOOTSTRAPPED)):
        rates = (f"{false_win_rate(test, rows, 5000):.1%}" for rows in (40, 200))
        print(f"| {test} | {' | '.join(rates)} |", flush=True)
