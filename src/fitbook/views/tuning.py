"""Training and validation scores along each tuned setting."""

from collections.abc import Iterator

import pandas as pd

from fitbook.arrays import known_mean
from fitbook.charts.validation import tuning_chart
from fitbook.document import Block, Figure
from fitbook.findings import Findings
from fitbook.fitting.tuning import Trial
from fitbook.scoring.paired import corrected_t
from fitbook.spec.views import Tuning
from fitbook.views.shared.models import able, look_of
from fitbook.views.shared.phrases import inner_folds_phrase, sentences
from fitbook.views.shared.tables import labelled
from fitbook.words import count, listing, significant


def show(study: Findings, view: Tuning) -> Iterator[Block]:
    names, lacking = able(study, view, lambda n: study.spec.models[n].tune, "settings to tune")
    pairs = [(name, setting) for name in names for setting in study.spec.models[name].tune]
    if pairs:
        yield _figure(study, pairs)
    yield from lacking


def _figure(study: Findings, pairs: list[tuple[str, str]]) -> Figure:
    tables, metric = [_along(study, *pair) for pair in pairs], study.spec.metric
    data = pd.concat(tables)
    caption = [
        f"Mean {metric.phrase} in {inner_folds_phrase(study, pairs[0][0])} of the "
        f"{count(len(study.data.train), 'training row')}. The ring marks the value chosen."
    ]
    edges = [
        f"{setting} = {table.value[table.chosen.argmax()]} for {study.label(name)}"
        for (name, setting), table in zip(pairs, tables, strict=True)
        if _may_improve_beyond(study, name, setting)
    ]
    if edges:
        caption.append(
            f"At the edge of the values tried, so a wider range may do better: {listing(edges)}."
        )
    method = ["A tie goes to the simpler model."]
    if len(pairs) > data.model.nunique():
        method.append("Other tuned settings stay at their chosen values.")
    return Figure(
        "tuning",
        tuning_chart(labelled(study, data), metric.label, look_of(study)),
        data,
        sentences(caption),
        "A panel for each tuned setting, of training and validation scores against its values.",
        method=sentences(method, _nesting(study)),
    )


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
    values = [trial.settings[setting] for trial in trials]
    labels = [significant(value) if type(value) is float else str(value) for value in values]
    if len(set(labels)) < len(labels):
        labels = list(map(str, values))
    return pd.DataFrame(
        {
            "model": name,
            "setting": setting,
            "value": label,
            "training": float(known_mean(trial.training)),
            "validation": float(known_mean(trial.validation)),
            "chosen": trial.settings == chosen.settings,
        }
        for trial, label in zip(trials, labels, strict=True)
    )
