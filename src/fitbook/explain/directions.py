"""Two directions, by name, that sum up many standardised columns."""

import numpy as np
from scipy import linalg

from fitbook.arrays import Array

RIDGE = 0.01  # Keeps the problem solvable when columns repeat each other.


def components(scaled: Array) -> dict[str, Array]:
    first, second = linalg.eigh(np.cov(scaled, rowvar=False))[1].T[::-1][:2]
    return {"First component": first, "Second component": second}


def discriminants(scaled: Array, truth: Array) -> dict[str, Array]:
    """Fisher's. Two classes have only one, which is paired with the main component of the rest."""
    means = np.zeros_like(scaled)
    for k in np.unique(truth):
        means[truth == k] = scaled[truth == k].mean(axis=0)
    within = np.cov(scaled - means, rowvar=False) + RIDGE * np.eye(scaled.shape[1])
    first, second = linalg.eigh(np.cov(means, rowvar=False), within)[1].T[::-1][:2]
    if len(np.unique(truth)) > 2:
        return {"First discriminant": first, "Second discriminant": second}
    score = scaled @ first
    explained = np.outer(first, score @ scaled / (score @ score or 1))
    rest = components(scaled - scaled @ explained)["First component"]
    return {"Discriminant": first, "Main other component": rest - explained @ rest}
