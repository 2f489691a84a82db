"""A feature's values within each group of rows."""

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from fitbook.arrays import Array

STEPS = 128


def box(values: Array) -> tuple[dict[str, float], Array]:
    """Tukey's box and whiskers, and the distinct values beyond them."""
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75])
    is_inside = (values >= q1 - 1.5 * (q3 - q1)) & (values <= q3 + 1.5 * (q3 - q1))
    ends = {"low": values[is_inside].min(), "high": values[is_inside].max()}
    found = {"rows": len(values), "q1": q1, "median": median, "q3": q3} | ends
    return found, np.unique(values[~is_inside])


def density(values: Array, low: float, high: float) -> pd.DataFrame:
    """value, density. Gaussian kernels on a fine histogram, with R's default bandwidth."""
    counts, edges = np.histogram(values, STEPS, (low, high))
    step, (q1, q3) = edges[1] - edges[0], np.quantile(values, [0.25, 0.75])
    sd = values.std(ddof=1) if len(values) > 1 else 0
    bandwidth = 0.9 * (min(sd, (q3 - q1) / 1.34) or sd) * len(values) ** -0.2
    smooth = gaussian_filter1d(
        counts / len(values) / step, max(bandwidth / step, 1), mode="constant"
    )
    return pd.DataFrame({"value": edges[:-1] + step / 2, "density": smooth})


def shares(codes: Array, levels: tuple[str, ...]) -> pd.DataFrame:
    counts = np.bincount(codes.astype(int), minlength=len(levels))
    return pd.DataFrame({"level": levels, "rows": counts, "share": counts / len(codes)})
