"""The analysis of deviance of a logistic regression, as R's anova and drop1."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from fitbook.arrays import Array
from fitbook.dataset.records import Dataset
from fitbook.explain.coefficients import has_too_few_complete_rows, tabled_fit
from fitbook.explain.names import product_names
from fitbook.fitting.fitted import Fitted
from fitbook.fitting.run import Run, has_classical_tests
from fitbook.fitting.threads import thread_pools
from fitbook.models.basis import orthogonal_basis
from fitbook.models.newton import Optimum, maximise
from fitbook.spec.models import Logistic

CHAINS = 2  # Of fits, side by side. It is fixed, so that threads change no digit.
PERFECT = 1e-6  # No further term can lower such a deviance by anything that is printed.


@dataclass(frozen=True)
class DevianceStep:
    term: str
    label: str
    df: int | None
    deviance: float | None
    df_residual: int
    residual_deviance: float
    aic: float
    p: float | None


@dataclass(frozen=True)
class _Submodel:
    names: tuple[str, str]
    rank: int
    deviance: float


def deviance_steps(
    data: Dataset, run: Run, *, drop_one: bool = False, threads: int = 1
) -> list[DevianceStep]:
    """The terms added in order, or each dropped from the full model. Empty for other models."""
    fitted = tabled_fit(run)
    if not isinstance(fitted.settings, Logistic) or not has_classical_tests(fitted):
        return []
    matrix, truth = fitted.training_rows(data)
    indicators = fitted.estimator.indicators(truth)
    # As in the fit: the same digits, and no idle spinning.
    with thread_pools().limit(limits=1, user_api="blas"):
        if drop_one:
            first, *others = _each_dropped(data, fitted, matrix, indicators)
            pairs = [(first, less) for less in others]
        else:
            first, *others = _added_in_order(data, fitted, matrix, indicators, threads)
            pairs = list(zip(others, [first, *others], strict=False))
    steps = [_step(first, indicators.shape)]
    for model, (larger, smaller) in zip(others, pairs, strict=True):
        df = (larger.rank - smaller.rank) * indicators.shape[1]
        gap = max(smaller.deviance - larger.deviance, 0) if df else 0
        holds = df and data.groups is None and not has_too_few_complete_rows(run)
        p = float(chdtrc(df, gap)) if holds else None
        steps.append(replace(_step(model, indicators.shape), df=df, deviance=gap, p=p))
    return steps


def _step(model: _Submodel, shape: tuple[int, int]) -> DevianceStep:
    rows, sides = shape
    df_residual, aic = (rows - model.rank) * sides, model.deviance + 2 * model.rank * sides
    return DevianceStep(*model.names, None, None, df_residual, model.deviance, aic, None)


def _added_in_order(
    data: Dataset, fitted: Fitted, matrix: Array, indicators: Array, threads: int
) -> list[_Submodel]:
    basis, ones = orthogonal_basis(matrix), np.ones(len(matrix))
    term_of = np.array([-1, *fitted.encoder.term_of_])[basis.kept]
    ranks = [int((term_of <= number).sum()) for number in range(-1, len(fitted.encoder.terms_))]

    def chain(widths: list[int]) -> dict[int, float]:
        """The deviance on so many of the columns. Each fit starts from the one before."""
        found = {}
        best: Optimum | None = None
        for width in widths:
            if best is None or best.deviance > PERFECT:
                start = None if best is None or best.separated else best.weights
                columns = basis.columns[:, :width]
                best = maximise(columns, indicators, ones, start, deviance_only=True)
            found[width] = best.deviance
        return found

    widths = sorted({*ranks} - {basis.rank})
    deviances = {basis.rank: fitted.estimator.deviance_}
    with ThreadPoolExecutor(threads) as pool:
        for found in pool.map(chain, [widths[first::CHAINS] for first in range(CHAINS)]):
            deviances |= found
    names = [("NULL", "Null model")]
    names += [product_names(data, fitted, term) for term in fitted.encoder.terms_]
    return [_Submodel(name, rank, deviances[rank]) for name, rank in zip(names, ranks, strict=True)]


def _each_dropped(
    data: Dataset, fitted: Fitted, matrix: Array, indicators: Array
) -> list[_Submodel]:
    """A term that is part of an interaction stays in."""
    terms, term_of = fitted.encoder.terms_, np.array(fitted.encoder.term_of_)
    full = _Submodel(("<none>", "Full model"), fitted.estimator.rank_, fitted.estimator.deviance_)
    models = [full]
    for number, term in enumerate(terms):
        if not any(set(term) < set(other) for other in terms):
            basis = orthogonal_basis(matrix[:, term_of != number])
            deviance = maximise(basis.columns, indicators, np.ones(len(matrix))).deviance
            models.append(_Submodel(product_names(data, fitted, term), basis.rank, deviance))
    return models
