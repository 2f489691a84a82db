"""Logistic regression. One fit gives both the predictions and R's tables."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, stdtr, stdtrit

from fitbook.arrays import Array, softmax
from fitbook.errors import Note
from fitbook.models.base import Coefficient, DevianceStep, Fit, Rows, Summary
from fitbook.models.basis import (
    Basis,
    aliasing_notes,
    cluster_errors,
    linear_scores,
    orthogonal_basis,
    spread_out,
)
from fitbook.models.encoding import Encoder, design
from fitbook.models.newton import Optimum, maximise
from fitbook.spec.models import Logistic
from fitbook.words import listing, when

# Under separation, a standard error is this many times that of a well-determined coefficient.
RUNAWAY = 200


@dataclass
class LogisticFit(Fit):
    encoder: Encoder
    reference: int
    weights: Array  # The intercept and the columns, by the classes but the reference.
    errors: Array | None = None  # None where classical inference does not hold.
    figures: dict[str, float] | None = None
    separated: Array | None = None  # Which weights have no finite estimate.
    df: float = np.inf  # Of the Wald tests: finite with groups.

    def scores(self, values: Array) -> Array:
        logits = linear_scores(self.weights, self.encoder(values))
        return softmax(np.insert(logits, self.reference, 0, axis=1))

    def summary(self) -> Summary:
        found = []
        for side in range(self.weights.shape[1]):
            of_class = side + (side >= self.reference)
            for place, names in enumerate(self.encoder.column_names()):
                estimate, tests = self.weights[place, side], list[float]()
                separated = self.separated is not None and self.separated[place, side] == 1
                estimate = np.nan if separated else estimate
                if self.errors is not None:
                    error = self.errors[place, side]
                    z, reach = estimate / error, stdtrit(self.df, 0.975) * error
                    p = 2 * stdtr(self.df, -abs(z))
                    tests = [error, z, p, estimate - reach, estimate + reach]
                found.append(Coefficient(*names, of_class, estimate, bool(separated), *tests))
        return Summary("log_odds", found, self.figures or {})

    def deviance(self, rows: Rows, drop_one: bool) -> list[DevianceStep] | None:
        if self.figures is None:
            return None
        matrix, hits = self.encoder(rows.values), _hits(rows)
        size, sides = hits.shape
        term_of, ones = np.array([-1, *self.encoder.term_of]), np.ones(size)

        def step(
            names: tuple[str, str], rank: int, left: float, df: int | None, gap: float
        ) -> DevianceStep:
            gap = max(gap, 0) if df else 0
            return DevianceStep(
                *names, df, None if df is None else gap, (size - rank) * sides, left,
                aic=left + 2 * rank * sides, p=float(chdtrc(df, gap)) if df else None,
            )  # fmt: skip

        basis, terms = orthogonal_basis(matrix), self.encoder.terms
        if drop_one:
            full = self.figures["residual_deviance"]
            steps = [step(("<none>", "Full model"), basis.rank, full, None, 0)]
            for number, term in enumerate(terms):
                if not any(set(term) < set(other) for other in terms):
                    less = orthogonal_basis(matrix[:, term_of[1:] != number])
                    left, df = maximise(less.columns, hits, ones).deviance, basis.rank - less.rank
                    steps.append(
                        step(self.encoder.names(term), less.rank, left, df * sides, left - full)
                    )
            return steps

        best = maximise(basis.columns[:, :1], hits, ones)
        steps = [step(("NULL", "Null model"), 1, best.deviance, None, 0)]
        for number, term in enumerate(terms):
            before, rank = best, int((term_of[basis.kept] <= number).sum())
            if df := (rank - len(before.weights)) * sides:
                start = None if before.separated else before.weights
                best = maximise(basis.columns[:, :rank], hits, ones, start, deviance_only=True)
            steps.append(
                step(
                    self.encoder.names(term),
                    rank,
                    best.deviance,
                    df,
                    before.deviance - best.deviance,
                )
            )
        return steps


def fit(settings: Logistic, rows: Rows) -> Fit:
    encoder = design(rows)
    if settings.penalty != "none":
        return _penalised(settings, rows, encoder)
    basis, hits = orthogonal_basis(encoder(rows.values)), _hits(rows)
    best = maximise(
        basis.columns, hits, np.ones(len(hits)) if rows.weights is None else rows.weights
    )
    weights = spread_out(basis.to_units @ best.weights, basis, encoder)
    errors, runaway = _standard_errors(best, basis)
    result = LogisticFit(encoder, rows.reference, weights)
    result.converged = best.converged or best.separated
    result.notes = aliasing_notes(basis, encoder)
    if runaway.any():
        result.notes += (_separation_note(rows, encoder, basis.kept[runaway.any(axis=1)]),)
    result.separated = spread_out(runaway, basis, encoder)
    if rows.weights is None:
        if rows.groups is not None:
            chances = np.delete(result.scores(rows.values), rows.reference, axis=1)
            bread = np.linalg.inv(best.information)
            errors, result.df = cluster_errors(basis, hits - chances, bread, rows.groups)
        result.errors = spread_out(np.where(runaway, np.nan, errors), basis, encoder)
        result.figures = _figures(rows, best.deviance, basis.rank)
    return result


def _hits(rows: Rows) -> Array:
    others = np.delete(np.arange(rows.classes), rows.reference)
    return np.asarray(rows.truth[:, None] == others, dtype=float)


def _standard_errors(best: Optimum, basis: Basis) -> tuple[Array, Array]:
    """The standard errors, and which coefficients have no finite estimate."""
    covariance, rank = np.linalg.inv(best.information), basis.rank
    blocks = [covariance[n : n + rank, n : n + rank] for n in range(0, len(covariance), rank)]
    variances = [((basis.to_units @ block) * basis.to_units).sum(axis=1) for block in blocks]
    errors = np.sqrt(np.abs(variances)).T
    unweighted = np.linalg.norm(basis.to_units, axis=1) / len(basis.columns) ** 0.5
    return errors, (errors > RUNAWAY * unweighted[:, None]) & best.separated


def _figures(rows: Rows, deviance: float, rank: int) -> dict[str, float]:
    counts, size, sides = np.bincount(rows.truth), len(rows.truth), rows.classes - 1
    null = -2 * float(counts @ np.log(counts / size))
    return {
        "null_deviance": null,
        "df_null": (size - 1) * sides,
        "residual_deviance": deviance,
        "df_residual": (size - rank) * sides,
        "aic": deviance + 2 * rank * sides,
        "bic": deviance + np.log(size) * rank * sides,
        "mcfadden_r2": 1 - deviance / null,
    }


def _separation_note(rows: Rows, encoder: Encoder, runaway: Array) -> Note:
    places = dict.fromkeys(part.place for n in runaway if n for part in encoder.columns[n - 1])
    alone = []
    for place in places:
        given, values = rows.inputs[place], rows.values[:, place]
        if given.levels:
            alone += [
                f"{given.label} = {level}"
                for code, level in given.levels.items()
                if len(np.unique(rows.truth[values == code])) < rows.classes
            ]
        else:
            ranges = [
                (v.min(), v.max()) for v in (values[rows.truth == k] for k in range(rows.classes))
            ]
            apart = min(high for _, high in ranges) <= max(low for low, _ in ranges)
            alone += when(apart, [given.label])
    cause = listing(alone) or f"the combination of {listing(rows.inputs[p].label for p in places)}"
    return Note(
        "separation",
        f"in the training rows, classes are perfectly separated by {cause}. The predictions stand, "
        "but some coefficients have no finite estimate, and are withheld.",
    )


def _penalised(settings: Logistic, rows: Rows, encoder: Encoder) -> Fit:
    """glmnet's objective: mean loss + strength × (half the squares, or the absolute values)."""
    from sklearn.linear_model import LogisticRegression

    scaled, lasso = encoder.scaled(rows.values, indicators=True), settings.penalty == "lasso"
    total = len(rows.truth) if rows.weights is None else rows.weights.sum()
    estimator = LogisticRegression(
        C=1 / (total * settings.strength),
        l1_ratio=float(lasso),
        solver="saga" if lasso else "newton-cholesky",
        tol=1e-6 if lasso else 1e-8,
        max_iter=5000,
        random_state=rows.seed,
    ).fit(scaled(rows.values), rows.truth, sample_weight=rows.weights)
    weights = scaled.unscaled(np.vstack([estimator.intercept_, estimator.coef_.T]))
    if rows.classes > 2:
        weights = np.delete(weights - weights[:, [rows.reference]], rows.reference, axis=1)
    result = LogisticFit(encoder, rows.reference, weights)
    result.converged = estimator.n_iter_.max() < estimator.max_iter
    return result
