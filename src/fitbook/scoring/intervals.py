"""95% intervals for one model's scores, and caret's two tests of a confusion matrix."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import bdtrc, betaincinv, chdtrc, expit, logit, ndtri, stdtrit

from fitbook.arrays import Array, ratio
from fitbook.scoring.metrics import by_rank, from_counts, ranks, row_values, score, scorer
from fitbook.scoring.scored import Scored
from fitbook.spec.metrics import METRICS

Z = float(ndtri(0.975))
FEW_FOR_DELONG = 30
JACKKNIFE_BLOCKS = 2000
NO_SPREAD = 1e-24  # A smaller variance is rounding error.


MEANS_OF_SHARES = ("balanced_accuracy", "recall", "specificity", "precision", "npv")


def score_interval(metric: str, scored: Scored, seed: int) -> tuple[float, float]:
    """The 95% interval of a score, allowing for any groups. Every page and file gets it here."""
    yes, estimate = scored.positive, score(metric, scored)
    if np.isnan(estimate):
        return np.nan, np.nan
    if metric == "accuracy":
        return share_interval(scored.right, scored.groups)
    if metric == "error":
        return share_interval(~scored.right, scored.groups)
    if yes is not None and metric in ("precision", "npv", "recall", "specificity"):
        classes = scored.predicted if metric in ("precision", "npv") else scored.truth
        counted = (classes == yes) == (metric in ("precision", "recall"))
        groups = None if scored.groups is None else scored.groups[counted]
        return share_interval(scored.right[counted], groups)
    if metric == "auc" and yes is not None:
        return auc_interval(scored, yes)
    variance, df = _variance(metric, scored, seed)
    if yes is None and metric in MEANS_OF_SHARES:
        variance = max(variance, _least_variance(metric, scored))
    if variance < NO_SPREAD:  # A few rows may all score alike, which does not make a score certain.
        return np.nan, np.nan
    reach = stdtrit(df, 0.975) * variance**0.5
    low, high = np.clip(estimate + np.array([-reach, reach]), *METRICS[metric].limits)
    return float(low), float(high)


def _least_variance(metric: str, scored: Scored) -> float:
    """Of a mean of the classes' shares, by Price and Bonett (2004).

    To the jackknife, a small class that is all right, or all wrong, would seem certain.
    """
    classes = scored.predicted if metric in ("precision", "npv") else scored.truth
    variances, present = [], np.unique(scored.truth)
    for k in present:
        counted = (classes == k) != (metric in ("specificity", "npv"))
        hits = ((scored.truth == k) == (scored.predicted == k))[counted].sum()
        rows = counted.sum() + 4 / len(present)
        share = (hits + 2 / len(present)) / rows
        variances.append(share * (1 - share) / rows)
    return float(np.sum(variances)) / len(present) ** 2


def _variance(metric: str, scored: Scored, seed: int) -> tuple[float, int]:
    """Of a score, with its degrees of freedom."""
    units = scarce_units(scored)
    if units < 2:
        return np.nan, 1
    if METRICS[metric].is_row_mean:
        values = row_values(metric, scored)
        if scored.groups is None:
            return float(values.var(ddof=1)) / len(values), units - 1
        return cluster_variance((values - values.mean()) / len(values), scored.groups), units - 1
    if metric == "auc":
        return _mean_auc_variance(scored), units - 1
    if METRICS[metric].needs == "class":
        return _jackknife_variance(metric, scored, seed), units - 1
    replicates = bootstrap(metric, {"": scored}, seed)[0][""]
    known = replicates[~np.isnan(replicates)]
    if len(known) < 2:
        return np.nan, 1
    return float(known.var(ddof=1)) * units / (units - 1), min(units, len(known)) - 1


def _jackknife_variance(metric: str, scored: Scored, seed: int) -> float:
    """Leaves out one row or group at a time or, if there are many, one random block of them."""
    codes, distinct = pd.factorize(scored.units)
    size, cells = min(len(distinct), JACKKNIFE_BLOCKS), scored.classes**2
    blocks = (np.random.default_rng(seed).permutation(len(distinct)) % size)[codes]
    counts = np.bincount(
        blocks * cells + scored.truth * scored.classes + scored.predicted, minlength=size * cells
    ).reshape(size, scored.classes, scored.classes)
    replicates = from_counts(metric, counts.sum(axis=0) - counts, scored, lenient=True)
    return float((size - 1) * replicates.var())


def _mean_auc_variance(scored: Scored) -> float:
    """DeLong's, from each row's influence on the AUC of every class against the rest."""
    classes, influences = np.unique(scored.truth), np.zeros(len(scored))
    for k in classes:
        for rows, placed in zip(
            (scored.truth == k, scored.truth != k), placements(scored, k), strict=True
        ):
            influences[rows] += (placed - placed.mean()) / len(placed) / len(classes)
    return cluster_variance(influences, scored.units)


def scarce_units(scored: Scored) -> int:
    """The rows, or groups, outside the largest class. The rest add little information."""
    scarce = scored.units[scored.truth != np.bincount(scored.truth).argmax()]
    return len(pd.unique(scarce if len(scarce) else scored.units))


def share_interval(
    hits: Array, groups: Array | None, weights: Array | None = None
) -> tuple[float, float]:
    """Clopper and Pearson's, on the effective number of rows (Korn and Graubard, 1998).

    With `weights`, a row may count in part.
    """
    weights = np.ones(len(hits)) if weights is None else weights
    rows = float(weights.sum())
    found = min(float((hits * weights).sum()), rows)
    if groups is None or not rows:
        return clopper_pearson(found, rows)
    share, counted = found / rows, weights > 0
    variance = cluster_variance((weights * (hits - share) / rows)[counted], groups[counted])
    size = clusters = min(len(np.unique(groups[counted])), rows)
    if variance > NO_SPREAD and clusters >= 2:
        allowance = (stdtrit(rows - 1, 0.975) / stdtrit(clusters - 1, 0.975)) ** 2
        size = min(share * (1 - share) / variance, rows) * allowance
    return clopper_pearson(share * size, size)


def cluster_variance(influences: Array, groups: Array) -> float:
    """The variance of an estimate to which each row adds its influence. NaN for one group."""
    totals = np.bincount(np.unique(groups, return_inverse=True)[1], influences)
    return float(ratio(totals @ totals * len(totals), len(totals) - 1))


def clopper_pearson(hits: float, size: float) -> tuple[float, float]:
    if not size:
        return np.nan, np.nan
    low = betaincinv(hits, size - hits + 1, 0.025) if hits else 0
    high = betaincinv(hits + 1, size - hits, 0.975) if hits < size else 1
    return float(low), float(high)


def table_tests(counts: Array, *, grouped: bool = False) -> dict[str, float]:
    """Whether accuracy beats the largest class's share, and whether the table is symmetric.

    Both tests need independent rows, so with groups their p-values are withheld.
    """
    size, hits = int(counts.sum()), int(np.trace(counts))
    largest = counts.sum(axis=1).max() / size
    if grouped:
        return {"no_information_rate": largest, "no_information_p": np.nan, "mcnemar_p": np.nan}
    upper = np.triu_indices(len(counts), 1)
    gaps, sums = np.abs(counts - counts.T)[upper], (counts + counts.T)[upper]
    corrected = gaps - (len(counts) == 2 and bool(gaps.any()))
    return {
        "no_information_rate": largest,
        "no_information_p": float(bdtrc(hits - 1, size, largest)) if hits else 1.0,
        "mcnemar_p": float(chdtrc(len(gaps), ratio(corrected**2, sums).sum())),
    }


def placements(scored: Scored, of_class: int) -> tuple[Array, Array]:
    """The share of other rows that each hit outranks, and of hits that outrank each other row."""
    rank, hit = ranks(scored, of_class)
    hits, others = (each[0] for each in by_rank(rank, hit, np.ones((1, len(rank)))))
    beaten = 1 - ratio(others.cumsum() - others / 2, others.sum())
    beaten_by = ratio(hits.cumsum() - hits / 2, hits.sum())
    return beaten[rank[hit]], beaten_by[rank[~hit]]


def delong_variance(hits: Array, others: Array) -> float:
    """From placements, or their paired differences (DeLong, DeLong and Clarke-Pearson, 1988)."""
    if min(len(hits), len(others)) < 2:
        return np.nan
    return float(hits.var(ddof=1) / len(hits) + others.var(ddof=1) / len(others))


def auc_interval(scored: Scored, of_class: int) -> tuple[float, float]:
    """DeLong's interval, or Obuchowski's (1997) with groups, on the logit scale.

    On the AUC's own scale, it is too short when one class has few rows.
    """
    hits, others = placements(scored, of_class)
    is_hit = scored.truth == of_class
    sizes = [len(pd.unique(scored.units[side])) for side in (is_hit, ~is_hit)]
    if min(sizes) < 2:
        return np.nan, np.nan
    auc = float(hits.mean())
    if auc in (0, 1):
        return _auc_score_interval(auc, *sizes)
    if scored.groups is None:
        reach = Z * delong_variance(hits, others) ** 0.5
    else:
        influences = np.append((hits - auc) / len(hits), (others - auc) / len(others))
        groups = np.append(scored.groups[is_hit], scored.groups[~is_hit])
        reach = stdtrit(min(sizes) - 1, 0.975) * cluster_variance(influences, groups) ** 0.5
    low, high = expit(logit(auc) + np.array([-reach, reach]) / (auc * (1 - auc)))
    if min(sizes) < FEW_FOR_DELONG:  # So few rows often show less spread than there is.
        least, most = _auc_score_interval(auc, *sizes)
        low, high = min(low, least), max(high, most)
    return float(low), float(high)


def _auc_score_interval(auc: float, hits: int, others: int) -> tuple[float, float]:
    """The AUCs whose Hanley and McNeil variance puts this one within reach (Newcombe, 2006)."""
    values, half = np.linspace(0, 1, 10_001), (hits + others) / 2 - 1
    shape = 1 + half * ((1 - values) / (2 - values) + values / (1 + values))
    variances = values * (1 - values) * shape / (hits * others)
    near = values[np.abs(values - auc) <= Z * variances**0.5 + 1e-4]
    return float(near.min()), float(near.max())


def bootstrap(metric: str, scored: dict[str, Scored], seed: int) -> tuple[dict[str, Array], int]:
    """Each model's scores on the same resamples, and the `scarce_units` that they rest on."""
    first = next(iter(scored.values()))
    scorers = {name: scorer(metric, each, lenient=True) for name, each in scored.items()}
    batches = [{n: each(w) for n, each in scorers.items()} for w in resamples(first.units, seed)]
    replicates = {name: np.concatenate([batch[name] for batch in batches]) for name in scored}
    return replicates, scarce_units(first)


def resamples(units: Array, seed: int) -> Iterator[Array]:
    """Bootstrap weightings of the rows, in batches. Rows that share a unit are drawn together."""
    rng, codes = np.random.default_rng(seed), np.unique(units, return_inverse=True)[1]
    size = codes.max() + 1
    draws, batch = (
        min(max(20_000_000 // len(units), 300), 2000),
        max(2_000_000 // len(units), 1),
    )
    for start in range(0, draws, batch):
        picks = rng.integers(size, size=(min(batch, draws - start), size))
        picks += size * np.arange(len(picks))[:, None]
        yield np.bincount(picks.ravel(), minlength=picks.size).reshape(-1, size)[:, codes] * 1.0
