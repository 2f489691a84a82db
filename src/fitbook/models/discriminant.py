"""Classes as normal distributions, for LDA and QDA."""

from dataclasses import dataclass

import numpy as np

from fitbook.arrays import Array, softmax
from fitbook.errors import Note
from fitbook.models.base import Fit, Rows
from fitbook.models.basis import orthogonal_basis
from fitbook.models.encoding import Encoder, design
from fitbook.words import listing, when

LEAST_VARIANCE = 1e-4  # Of a standardised column, in a direction along which a class is constant.


@dataclass
class DiscriminantFit(Fit):
    encoder: Encoder
    kept: Array
    classes: list[tuple[Array, Array, float]]  # Each one's mean, whitening matrix and constant.

    def scores(self, values: Array) -> Array:
        matrix = self.encoder(values)[:, self.kept]
        logs = [
            c - (((matrix - mean) @ white) ** 2).sum(axis=1) / 2 for mean, white, c in self.classes
        ]
        return softmax(np.column_stack(logs))


def fit_normals(rows: Rows, *, pooled: bool, shrink: float = 0) -> Fit:
    """Covariances have R's unbiased divisors; scikit-learn's differ from release to release."""
    encoder = design(rows).scaled(rows.values, indicators=True)
    matrix = encoder(rows.values)
    kept = orthogonal_basis(matrix).kept[1:] - 1
    members = [matrix[rows.truth == k][:, kept] for k in range(rows.classes)]
    means = [each.mean(axis=0) for each in members]
    squares = [(each - mean).T @ (each - mean) for each, mean in zip(members, means, strict=True)]
    result, flat = DiscriminantFit(encoder, kept, []), []
    for name, each, mean, own in zip(rows.class_names, members, means, squares, strict=True):
        df = len(matrix) - rows.classes if pooled else len(each) - 1
        variances, axes = np.linalg.eigh((sum(squares) if pooled else own) / max(df, 1))
        variances = (1 - shrink) * variances + shrink
        flat += when((variances < 1e-10).any(), [name])
        variances = np.where(variances < 1e-10, LEAST_VARIANCE, variances)
        constant = np.log(len(each)) - np.log(variances).sum() / 2
        result.classes.append((mean, axes / np.sqrt(variances), constant))
    if flat:
        message = (
            f"some column, or mix of columns, is constant within {listing(flat)}. R would refuse; "
            "here it gets a tiny variance, which makes some probabilities extreme."
        )
        result.notes = (Note("singular-covariance", message),)
    return result
