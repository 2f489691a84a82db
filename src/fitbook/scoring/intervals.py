"""95% intervals for one model's scores, and caret's two tests of a confusion matrix."""

from collections.abc import Iterator

import numpy as np
from scipy.special import bdtrc, betaincinv, chdtrc, ndtri

from fitbook.arrays import Array, ratio
from fitbook.scoring.metrics import by_rank, ranks
from fitbook.scoring.scored import Scored

Z = float(ndtri(0.975))


def clopper_pearson(hits: float, size: float) -> tuple[float, float]:
    if not size:
        return np.nan, np.nan
    low = betaincinv(hits, size - hits + 1, 0.025) if hits else 0
    high = betaincinv(hits + 1, size - hits, 0.975) if hits < size else 1
    return float(low), float(high)


def table_tests(counts: Array) -> dict[str, float]:
    """Whether accuracy beats the largest class's share, and whether the table is symmetric."""
    size, hits = int(counts.sum()), int(np.trace(counts))
    largest = counts.sum(axis=1).max() / size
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


def auc_interval(scored: Scored, of_class: int) -> tuple[float, float, float]:
    """The AUC of one class against the rest, and DeLong's interval."""
    hits, others = placements(scored, of_class)
    auc, reach = float(ratio(hits.sum(), len(hits))), Z * delong_variance(hits, others) ** 0.5
    return auc, float(np.maximum(auc - reach, 0)), float(np.minimum(auc + reach, 1))


def resamples(units: Array, seed: int) -> Iterator[Array]:
    """Bootstrap weightings of the rows, in batches. Rows that share a unit are drawn together."""
    rng, codes = np.random.default_rng(seed), np.unique(units, return_inverse=True)[1]
    size = codes.max() + 1
    draws, batch = min(max(20_000_000 // len(units), 300), 2000), max(2_000_000 // len(units), 1)
    for start in range(0, draws, batch):
        picks = rng.integers(size, size=(min(batch, draws - start), size))
        picks += size * np.arange(len(picks))[:, None]
        yield np.bincount(picks.ravel(), minlength=picks.size).reshape(-1, size)[:, codes] * 1.0
