"""Inputs as a matrix of numbers: indicators for levels, powers, products and scaling."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from fitbook.arrays import Array
from fitbook.models.base import Input, Rows


@dataclass(frozen=True)
class Part:
    """An input raised to a power, or the indicator of one of its levels."""

    place: int
    power: int = 1
    level: int | None = None


@dataclass(frozen=True)
class Encoder:
    """Each encoded column is a product of parts. Each term is a run of encoded columns."""

    inputs: tuple[Input, ...]
    columns: tuple[tuple[Part, ...], ...]
    terms: tuple[tuple[Part, ...], ...]
    term_of: tuple[int, ...]
    centre: Array | None = None
    spread: Array | None = None
    is_single: bool = False  # Rounding to single precision makes ties fall alike in any unit.

    def __call__(self, values: Array) -> Array:
        matrix = np.empty((len(values), len(self.columns)), order="F")
        for place, (first, *others) in enumerate(self.columns):
            matrix[:, place] = _evaluate(first, values)
            for part in others:
                matrix[:, place] *= _evaluate(part, values)
        if self.centre is not None and self.spread is not None:
            matrix -= self.centre
            matrix /= self.spread
        if self.is_single:
            matrix[:] = np.clip(matrix, -1e30, 1e30, out=matrix).astype(np.float32)
        return matrix

    def scaled(self, values: Array, *, indicators: bool = False) -> "Encoder":
        """This encoder, standardising the numbers (and maybe the indicators) as in `values`."""
        matrix = self(values)
        chosen = [indicators or any(p.level is None for p in parts) for parts in self.columns]
        spread = np.where(np.array(chosen) & (np.ptp(matrix, axis=0) > 0), matrix.std(axis=0), 1)
        return replace(self, centre=np.where(chosen, matrix.mean(axis=0), 0), spread=spread)

    def gridded(self, values: Array) -> "Encoder":
        """This encoder, measuring each number from its middle value in steps of its usual gap.

        scikit-learn's trees work in single precision and ignore gaps under 1e-7, so they would
        not see a column in a small unit or with a large offset.
        """
        matrix = self(values[:: max(len(values) // 10_000, 1)])
        centre, spread = np.zeros(len(self.columns)), np.ones(len(self.columns))
        for index, column in enumerate(matrix.T):
            distinct = np.unique(column[~np.isnan(column)])
            if self.columns[index][0].level is None and len(distinct) > 1:
                centre[index] = distinct[len(distinct) // 2]
                spread[index] = max(np.median(np.diff(distinct)), np.ptp(distinct) * 1e-12)
        return replace(self, centre=centre, spread=spread, is_single=True)

    def in_units(self, column: int, value: float) -> float:
        """A value of an encoded column, in the data's own units."""
        if self.centre is None or self.spread is None:
            return value
        return float(value * self.spread[column] + self.centre[column])

    def unscaled(self, weights: Array) -> Array:
        """Weights in the data's own units. The first row is the intercept."""
        if self.centre is None or self.spread is None:
            return weights
        slopes = weights[1:] / self.spread[:, None]
        return np.vstack([weights[0] - self.centre @ slopes, slopes])

    def names(self, parts: tuple[Part, ...]) -> tuple[str, str]:
        """R's name for a column or a term, and the one that readers see."""
        names, labels = [], []
        for part in parts:
            given = self.inputs[part.place]
            if part.level is not None and given.levels:
                names.append(given.name + given.levels[part.level])
                labels.append(f"{given.label}: {given.levels[part.level]}")
            else:
                names.append(given.name + (f"^{part.power}" if part.power > 1 else ""))
                labels.append(given.label + " ²³⁴⁵⁶⁷⁸⁹"[part.power - 1].strip())
        return ":".join(names), " × ".join(labels)

    def column_names(self) -> list[tuple[str, str]]:
        return [("(Intercept)", "(Intercept)"), *map(self.names, self.columns)]


def one_hot(rows: Rows, *, scale: bool = False) -> Encoder:
    """An indicator for every level, but just one for a category of two."""
    terms: list[tuple[Part, ...]] = [(Part(place),) for place in range(len(rows.inputs))]
    encoder = _expand(rows.inputs, terms, contrasts=False)
    return encoder.scaled(rows.values) if scale else encoder


def design(rows: Rows) -> Encoder:
    """R's model matrix with treatment contrasts, less its intercept."""
    places = {each.name: n for n, each in enumerate(rows.inputs) if not each.is_flag}
    terms: list[tuple[Part, ...]] = [(Part(place),) for place in range(len(rows.inputs))]
    if rows.terms:
        flags = [term for term in terms if rows.inputs[term[0].place].is_flag]
        given = [tuple(Part(places[name], power) for name, power in term) for term in rows.terms]
        terms = sorted(given + flags, key=len)
    return _expand(rows.inputs, terms, contrasts=True)


def _expand(inputs: tuple[Input, ...], terms: list[tuple[Part, ...]], contrasts: bool) -> Encoder:
    columns, term_of = [], []
    for number, term in enumerate(terms):
        choices = []
        for part in term:
            levels = list(inputs[part.place].levels or ())
            rest = set(term) - {part}
            # R drops the first level only when the model already holds the rest of the term.
            covered = not rest or any(rest <= set(earlier) for earlier in terms[:number])
            if len(levels) > 1 and (covered if contrasts else len(levels) == 2):
                levels = levels[1:]
            choices.append([replace(part, level=level) for level in levels] or [part])
        for parts in itertools.product(*reversed(choices)):  # The first factor varies fastest.
            columns.append(parts[::-1])
            term_of.append(number)
    return Encoder(inputs, tuple(columns), tuple(terms), tuple(term_of))


def _evaluate(part: Part, values: Array) -> Array:
    column = values[:, part.place]
    if part.level is not None:
        return np.where(np.isnan(column), np.nan, column == part.level)
    return column if part.power == 1 else column**part.power
