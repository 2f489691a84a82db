"""What the boundaries and the probability maps share: their models, panels, numbers and words."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.charts.plane import Canvas, Guide, Panel
from fitbook.charts.slider import MAP_WIDTH, slider_chart
from fitbook.dataset.resamples import stratified_sample
from fitbook.evaluate.study import Part, remembered
from fitbook.explain.maps import Plane, borders, leads_of, predict, surface
from fitbook.explain.parameters import support_rows
from fitbook.explain.planes import best_plane, named_plane
from fitbook.findings import Findings
from fitbook.fitting.fitted import Fitted
from fitbook.scoring.scored import Scored
from fitbook.spec.toml import toml_value
from fitbook.spec.views import Map
from fitbook.views.shared.models import chosen, look_of
from fitbook.views.shared.phrases import rows_phrase, sentences
from fitbook.views.shared.plane import (
    Points,
    canvas_for,
    columns_for,
    describe_jitter,
    describe_plane,
    hidden_features,
    place_points,
)
from fitbook.words import listing, percent

MOST_MODELS = 6
POINTS_IN_A_PANEL, POINTS_IN_A_FIGURE = 400, 1200
AGREEMENT_ROWS = 2000
LOW_AGREEMENT = 0.75
MISLEADING_AGREEMENT = 0.5


@dataclass(frozen=True)
class ModelMap:
    name: str
    scores: Array  # By panel, grid row, grid column and class,
    leads: Array  # and likewise.
    borders: list[list[Array]]  # By panel.
    scored: Scored  # The rows on the map.
    panel_of: Array  # Each one's panel, or NaN.
    agreement: float | None  # None if the plane shows all that the model uses.
    points: Points | None  # None in a private report.
    fitted: Fitted
    value: str = ""  # Of the slider's setting.
    errors: tuple[float, ...] = ()  # Along a slider, on the training rows and any test rows.


@dataclass(frozen=True)
class Maps:
    study: Findings
    view: Map
    plane: Plane
    part: Part
    models: list[ModelMap]
    left_out: list[str]

    def canvas(self) -> Canvas:
        panels = len(self.models) * self.plane.panels
        columns = columns_for(panels)
        if self._has_a_column_each():
            columns = len(self.models)
        elif self.plane.split:
            columns = min(panels, 4 // self.plane.panels * self.plane.panels)
        return canvas_for(self.study, self.plane, panels, columns)

    def panels(
        self,
        paint: Callable[[ModelMap, int], str],
        score: Callable[[Scored], str],
        guides: Callable[[ModelMap, int], list[Guide]] = lambda model, level: [],
    ) -> list[Panel]:
        """`paint` gives a panel's picture, and `score` words for its rows."""
        cells = [(model, level) for model in self.models for level in range(self.plane.panels)]
        if self._has_a_column_each():
            cells.sort(key=lambda cell: cell[1])
        look, panels = look_of(self.study), []
        for model, level in cells:
            label = self.study.label(model.name)
            panels.append(
                Panel(
                    model=label,
                    title=f"{self.setting} = {model.value}" if model.value else label,
                    colour=look.colour_of(label),
                    facts=self._facts(model, level, score),
                    picture=paint(model, level),
                    borders=model.borders[level],
                    points=self._points(model, level),
                    guides=guides(model, level),
                )
            )
        return panels

    @property
    def setting(self) -> str:
        """The one that the slider turns."""
        return "".join(self.view.slider)

    def charts(
        self, panels: list[Panel], fill: Any = None, keys: Sequence[Any] = ()
    ) -> tuple[Any, Any]:
        """The panels, and for a screen the slider, if there is one."""
        chart = self.canvas().maps(panels, fill, keys)
        if not self.view.slider:
            return chart, None
        canvas = replace(canvas_for(self.study, self.plane), widest=MAP_WIDTH)
        errors = pd.DataFrame(
            {"model": self.study.label(each.name), "value": each.value}
            | dict(zip(("training", "test"), each.errors, strict=False))
            for each in self.models
        )
        draw = functools.partial(canvas.one_at_a_time, panels, fill=fill, keys=keys)
        return chart, slider_chart(draw, errors, self.setting, canvas.look)

    def tables(self, values: Callable[[ModelMap], Array], columns: list[str]) -> pd.DataFrame:
        tables = [self._table(each, values(each), columns) for each in self.models]
        for model, table in zip(self.models, tables, strict=True):
            table.insert(0, "model", model.name)
            if model.value:
                table["setting"] = model.value
                table[["training_error", "test_error"][: len(model.errors)]] = model.errors
        return pd.concat(tables)

    def _table(self, model: ModelMap, values: Array, columns: list[str]) -> pd.DataFrame:
        """Every third line of the grid, with what the model gives there."""
        plane, mesh = self.plane, self.plane.mesh()[:, ::3, ::3]
        table = pd.DataFrame(values[:, ::3, ::3].reshape(-1, len(columns)), columns=columns)
        for n, (name, axis) in reversed(
            list(enumerate(zip(("x", "y", "panel"), plane.axes, strict=False)))
        ):
            if not axis.is_class:
                table.insert(0, name, axis.named(mesh[..., n].ravel()))
        if model.agreement is not None:
            table["agreement"] = model.agreement
        return table.drop_duplicates()

    def warnings(self) -> Iterator[str]:
        """What a reader must know before trusting the colours."""
        study, agreements = self.study, self.agreements()
        if self.view.slider:
            yield f"{study.label(self.models[0].name)} is refitted at each value of {self.setting}."
        if agreements:
            low, high = percent(min(agreements), 0), percent(max(agreements), 0)
            share = low if low == high else f"{low} to {high}"
            yield f"The map agrees with {share} of the rows\u2019 own predictions."
        if agreements and np.mean(agreements) < LOW_AGREEMENT:
            if self.view.axes or self.view.hold:
                yield "This slice is a poor guide to them."
            else:
                yield "No flat map that was tried shows them well."
        if blank := [
            f"{self.setting} = {each.value}" if each.value else study.label(each.name)
            for each in self.models
            if _is_blank(each)
        ]:
            yield f"This plane has no boundary for {listing(blank)}."
        if self.left_out:
            yield f"The {len(self.models)} leading models are shown."

    def agreements(self) -> list[float]:
        return [each.agreement for each in self.models if each.agreement is not None]

    def is_misleading(self) -> bool:
        """Wrong about most predictions, and so not for the main part of a report."""
        return bool(self.agreements() and np.mean(self.agreements()) < MISLEADING_AGREEMENT)

    def method(self) -> str:
        study, names = self.study, list(dict.fromkeys(each.name for each in self.models))
        parts = list(describe_plane(study, self.plane, names))
        if self.agreements() and not self.view.axes:
            parts.insert(0, "The axes were chosen by agreement on the training rows.")
        if self.agreements():
            parts.append(
                "Agreement is the share of rows whose own prediction, made from all their "
                "values, is the class that the map shows under them."
            )
        if self.plane.split or self.part == "folds":
            parts.append(
                f"A panel's score is for those of {rows_phrase(study, self.part)} that belong to "
                "it, drawn or not."
            )
        if self.left_out:
            parts.append(f"Not shown: {listing(map(study.label, self.left_out))}.")
        points = self.models[0].points
        return sentences(
            parts, describe_jitter(study, self.plane), points.caveats() if points else ""
        )

    def rows(self) -> str:
        """The rows that the points are, or that a private report scores."""
        points, rows = self.models[0].points, rows_phrase(self.study, self.part)
        if points and (points.is_sample or points.unplaced):
            return f"{len(points.which):,} of {rows}"
        return rows

    def over(self) -> str:
        """The axes, to follow "over"."""
        return listing(axis.title for axis in self.plane.axes if not axis.is_class)

    def _has_a_column_each(self) -> bool:
        return self.plane.split is not None and len(self.models) in (3, 4)

    def _facts(self, model: ModelMap, level: int, score: Callable[[Scored], str]) -> list[str]:
        if model.errors:
            pairs = zip(("training", "test"), model.errors, strict=False)
            return [f"{part} error {percent(error)}" for part, error in pairs]
        split, scored = self.plane.split, model.scored[model.panel_of == level]
        if split is None:
            if model.agreement is None:
                return [score(scored)]
            return [score(scored), f"agreement {percent(model.agreement, 0)}"]
        lines = [f"{split.title}: {split.levels[level]}"]
        # In a private report, a panel's few rows could be told from their score.
        if len(scored) and not self.study.spec.private:
            lines.append(score(scored))
        return lines

    def _points(self, model: ModelMap, level: int) -> pd.DataFrame | None:
        if model.points is None:
            return None
        data, drawn = self.study.data, model.scored[model.points.which]
        table = model.points.table.assign(
            model=self.study.label(model.name),
            predicted=np.array(data.class_names)[drawn.predicted],
        )
        if (
            getattr(self.view, "margins", False)
            and (support := support_rows(model.fitted)) is not None
        ):
            table["is_support"] = np.isin(drawn.rows, support)
        if drawn.are_probabilities:
            of_class = drawn.predicted if data.positive is None else data.positive
            table["probability"] = drawn.scores[np.arange(len(drawn)), of_class].round(4)
        return table[model.panel_of[model.points.which] == level]


def maps_of(study: Findings, view: Map, names: list[str]) -> Maps:
    """The plane suits all the view's models, so that both kinds of map have the same one."""
    judges, shown = _leading(study, view, chosen(study, view)), _leading(study, view, names)
    if view.slider:
        judges = shown = names = [name for name, refits in study.refits.items() if refits]
    is_one_panel = bool(view.slider) or getattr(view, "overlay", False)
    if view.axes:
        plane = named_plane(study, sorted({*judges, *shown}), view, view.hold)
    else:
        most_panels = 1 if is_one_panel else 4 if len(judges) <= 2 else 2  # For each model.
        if {*shown} - {*judges}:
            judges = shown
        plane = best_plane(study, tuple(judges), tuple(view.hold.items()), most_panels)
    part: Part = "train" if view.shows_training_rows else study.shown_part
    if view.slider:
        part = part if len(study.data.test) else "train"
        return Maps(study, view, plane, part, _along_slider(study, view, plane, shown[0], part), [])
    most = min(POINTS_IN_A_PANEL, POINTS_IN_A_FIGURE // len(shown))
    models = [_final_map(study, plane, name, part, most) for name in shown]
    return Maps(study, view, plane, part, models, [name for name in names if name not in shown])


def _along_slider(
    study: Findings, view: Map, plane: Plane, name: str, part: Part
) -> list[ModelMap]:
    (values,), models = view.slider.values(), []
    most = min(POINTS_IN_A_PANEL, 2 * POINTS_IN_A_FIGURE // len(values))
    for value, refit in zip(values, study.refits[name], strict=True):
        scored = refit.train if part == "train" else refit.held_out
        parts = [refit.train, refit.held_out] if len(study.data.test) else [refit.train]
        errors = tuple(float(np.mean(~each.right)) for each in parts)
        model = _model_map(study, plane, refit.fitted, scored, most)
        shown = value if isinstance(value, str) else toml_value(value)
        models.append(replace(model, value=shown, errors=errors))
    return models


def _leading(study: Findings, view: Map, names: list[str]) -> list[str]:
    """All that were asked for by name, or else as many of the best as have a colour."""
    if view.models:
        return names
    coloured, ranking = look_of(study).models, [*study.standings.scores, *names]
    best = sorted(names, key=lambda name: (study.label(name) not in coloured, ranking.index(name)))
    return [name for name in names if name in best[:MOST_MODELS]]


@remembered  # The boundaries and the probability maps ask for the same.
def _final_map(study: Findings, plane: Plane, name: str, part: Part, most: int) -> ModelMap:
    return _model_map(study, plane, study.runs[name].final, study.scored(name, part), most)


def _model_map(study: Findings, plane: Plane, final: Fitted, scored: Scored, most: int) -> ModelMap:
    name = final.name
    positions = plane.within(plane.positions(study.data, scored.rows))
    placed = np.flatnonzero(~np.isnan(positions).any(axis=1))
    agreement = None
    if len(placed) and hidden_features(study, plane, [name]):
        placed = placed[stratified_sample(scored.truth[placed], AGREEMENT_ROWS, 0)]
        under = predict(final, plane.rows_at(positions[placed]))
        agreement = float(np.mean(under == scored.predicted[placed]))
    scores = surface(final, plane)
    leads = leads_of(final, scores)
    return ModelMap(
        name,
        scores,
        leads,
        [borders(plane, each) for each in leads],
        scored,
        positions[:, 2] if plane.split else np.zeros(len(scored)),
        agreement,
        None if study.spec.private else place_points(study, plane, scored.rows, most),
        final,
    )


def _is_blank(model: ModelMap) -> bool:
    return len(np.unique(model.leads.argmax(axis=-1))) == 1
