"""What a generative model or an SVM has learned, in the data's own names and units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.explain.names import input_names, level_names, weight_names
from fitbook.fitting.fitted import Fitted
from fitbook.spec.models import (
    LinearDiscriminant,
    NaiveBayes,
    QuadraticDiscriminant,
    SupportVectors,
)


@dataclass(frozen=True)
class Normals:
    """A normal distribution for each of the estimator's classes."""

    names: list[tuple[str, str]]  # Of the columns: R's name, and the label.
    features: list[int]  # The feature behind each.
    priors: Array
    means: Array  # By class and column.
    covariances: Array  # By class.

    @property
    def sds(self) -> Array:
        return np.asarray(np.sqrt(np.einsum("kii->ki", self.covariances)))


def normals_of(data: Dataset, fitted: Fitted) -> Normals | None:
    """None for another kind of model. Naive Bayes has them for its numbers alone."""
    if len(fitted.order) < 2:
        return None
    estimator, truth = fitted.estimator, data.truth[fitted.train]
    priors = np.bincount(truth, minlength=len(data.labels))[fitted.order] / len(truth)
    if isinstance(fitted.settings, NaiveBayes):
        inputs = [fitted.inputs[column] for column in estimator.normals_]
        both = np.array(list(estimator.normals_.values())).reshape(len(inputs), 2, len(priors))
        means, sds = both.transpose(1, 2, 0)
        covariances = np.array([np.diag(each**2) for each in sds])
        names = [input_names(data, each) for each in inputs]
        return Normals(names, [each.feature for each in inputs], priors, means, covariances)
    if not isinstance(fitted.settings, LinearDiscriminant | QuadraticDiscriminant):
        return None
    encoder, kept = fitted.encoder, estimator.kept_
    centre, spread, names = encoder.centre_[kept], encoder.spread_[kept], weight_names(data, fitted)
    scaled = np.array([np.linalg.inv(each @ each.T) for each in estimator.whitening_])
    return Normals(
        [names[column + 1] for column in kept],
        [fitted.inputs[encoder.columns_[column][0].column].feature for column in kept],
        priors,
        np.array(estimator.means_) * spread + centre,
        scaled * np.outer(spread, spread),
    )


def discriminants(normals: Normals) -> Array:
    """MASS::lda's `scaling`, by column and discriminant. Each rises from the first class."""
    sds = normals.sds[0]
    centred = (normals.means - normals.priors @ normals.means) / sds
    between = centred.T @ (centred * normals.priors[:, None])
    vectors = eigh(between, normals.covariances[0] / np.outer(sds, sds))[1]
    vectors = vectors[:, ::-1][:, : len(normals.priors) - 1]
    return np.asarray(vectors * np.where(centred[0] @ vectors > 0, -1, 1) / sds[:, None])


def level_shares(data: Dataset, fitted: Fitted) -> dict[tuple[str, str], Array]:
    """Naive Bayes' share of each class that has a level, by the level's name and label."""
    found = {}
    for column, logs in getattr(fitted.estimator, "log_shares_", {}).items():
        name, label = input_names(data, fitted.inputs[column])
        for level, each in zip(
            level_names(data, fitted.inputs[column]) or (), logs[:-1], strict=False
        ):
            found[name + level, f"{label}: {level}"] = np.exp(each)
    return found


def support_rows(fitted: Fitted) -> Array | None:
    """The positions of an SVM's support vectors in the data set."""
    if isinstance(fitted.settings, SupportVectors) and len(fitted.order) > 1:
        return np.asarray(fitted.train[fitted.estimator.support_])
    return None


def parameter_records(data: Dataset, fitted: Fitted) -> dict[str, Any]:
    """For results.json. Empty for a model that has none."""
    labels = [data.labels[k] for k in fitted.order]
    if (rows := support_rows(fitted)) is not None:
        counts = np.bincount(data.truth[rows], minlength=len(data.labels)).tolist()
        by_class = dict(zip(data.labels, counts, strict=True))
        return {"support_vectors": len(rows), "support_vectors_by_class": by_class}
    normals = normals_of(data, fitted)
    if normals is None:
        return {}

    def table(rows: list[str], columns: list[str], values: Any) -> dict[str, dict[str, float]]:
        pairs = zip(rows, values, strict=True)
        return {row: dict(zip(columns, map(float, each), strict=True)) for row, each in pairs}

    names, shares = [name for name, _ in normals.names], level_shares(data, fitted)
    found = {
        "priors": dict(zip(labels, normals.priors.tolist(), strict=True)),
        "means": table(labels, names, normals.means),
        "sds": table(labels, names, normals.sds),
    }
    if shares:
        found["shares"] = table(labels, [n for n, _ in shares], np.array(list(shares.values())).T)
    if isinstance(fitted.settings, LinearDiscriminant) and names:
        weights = discriminants(normals).T
        found["discriminants"] = table([f"LD{n + 1}" for n in range(len(weights))], names, weights)
    return found
