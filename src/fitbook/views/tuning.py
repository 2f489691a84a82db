"""Training and validation scores along each tuned setting."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.arrays import known_mean
from fitbook.charts.legends import Entry, legend
from fitbook.charts.lines import Series, curves, ringed
from fitbook.charts.old_theme import GREY, panel_width
from fitbook.charts.panel import Axis, panel, panel_figure
from fitbook.document import Block
from fitbook.findings import Findings
from fitbook.fitting.tuning import Trial
from fitbook.scoring.paired import corrected_t
from fitbook.spec.views import Tuning
from fitbook.views.common import able, sentences
from fitbook.views.inner_folds import inner_folds_phrase
from fitbook.words import count, listing, significant, when


def show(study: Findings, view: Tuning) -> Iterator[Block]:
    names, lacking = able(study, view, lambda n: study.spec.models[n].tune, "settings to tune")
    pairs = [(name, setting) for name in names for setting in study.spec.models[name].tune]
    if pairs:
        tables = [_along(study, *pair) for pair in pairs]
        data, metric = pd.concat(tables), study.spec.metric
        y, width = (
            Axis.around(metric.label, [data.training, data.validation]),
            panel_width(len(pairs), 3, 250),
        )
        panels, edges = [], []
        for (name, setting), table in zip(pairs, tables, strict=True):
            indices, best = np.arange(len(table)), int(table.chosen.argmax())
            series = [
                Series("Training", indices, table.training, GREY, "dashed", "circle"),
                Series("Validation", indices, table.validation, shape="circle"),
            ]
            layers = [*curves(series, list(table.value)), ringed(best, table.validation[best])]
            picked = f"{setting} = {table.value[best]}"
            x = Axis.of(setting, list(table.value))
            panels.append(panel(layers, x, y, (width, 130), study.label(name), f"chosen: {picked}"))
            if _may_improve_beyond(study, name, setting):
                edges.append(f"{picked} for {study.label(name)}")
        caption = sentences(
            f"Mean {metric.phrase} in {inner_folds_phrase(study, names[0])} of the "
            f"{count(len(study.data.train), 'training row')}. A tie goes to the simpler model.",
            when(len(pairs) > len(names), "Other tuned settings stay at their chosen values."),
            _nesting(study),
            when(
                edges,
                "At the edge of the values tried, so a wider range may do better: "
                f"{listing(edges)}.",
            ),
        )
        keys = [legend([*(each.entry for each in series), Entry("Chosen", shape="ring")])]
        yield panel_figure(
            "tuning", panels, data, caption, "Scores along each tuned setting.", keys
        )
    yield from lacking


def _nesting(study: Findings) -> str:
    data, spec = study.data, study.spec
    if not data.folds:
        return ""
    nested = "Every cross-validated score in this report repeats the search within its own fold."
    # Of forward folds, the first has the least to learn from.
    if data.time and not data.inner_folds(data.folds[0].train, spec.split.inner_folds, spec.seed):
        return f"{nested} A fold with too few earlier times to search takes the simplest settings."
    return nested


def _trials(study: Findings, name: str, setting: str) -> list[Trial]:
    """The trials that differ from the chosen one in this setting alone, in order if numeric."""
    run = study.runs[name]
    assert run.chosen is not None
    best = run.chosen.settings
    trials = [t for t in run.trials if t.settings | {setting: best[setting]} == best]
    if _is_numeric(trials, setting):
        trials.sort(key=lambda trial: trial.settings[setting])
    return trials


def _is_numeric(trials: list[Trial], setting: str) -> bool:
    return all(type(trial.settings[setting]) in (int, float) for trial in trials)


def _may_improve_beyond(study: Findings, name: str, setting: str) -> bool:
    """Whether the score climbs to one end of the values tried, and the setting can go further."""
    trials, chosen = _trials(study, name, setting), study.runs[name].chosen
    assert chosen is not None
    if len(trials) < 2 or len(chosen.validation) < 2 or not _is_numeric(trials, setting):
        return False
    if trials[-1].settings == chosen.settings:
        trials, bound = trials[::-1], "le"
    elif trials[0].settings == chosen.settings:
        bound = "ge"
    else:
        return False
    field = type(study.spec.models[name]).model_fields.get(setting)
    limits = [getattr(rule, bound, None) for rule in field.metadata] if field else []
    if chosen.settings[setting] in limits:
        return False
    edge, beside, far = (study.spec.metric.sign * trials[n].validation for n in (0, 1, -1))
    climb = corrected_t(edge - far, 1 / (len(edge) - 1))
    return bool(known_mean(edge - beside) > 1e-12 and climb.low > 0)


def _along(study: Findings, name: str, setting: str) -> pd.DataFrame:
    trials, chosen = _trials(study, name, setting), study.runs[name].chosen
    assert chosen is not None
    return pd.DataFrame(
        {
            "model": name,
            "setting": setting,
            "value": significant(value) if type(value) is float else str(value),
            "training": float(known_mean(trial.training)),
            "validation": float(known_mean(trial.validation)),
            "chosen": trial.settings == chosen.settings,
        }
        for trial in trials
        for value in [trial.settings[setting]]
    )
