"""The contents of results.json."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from fitbook.arrays import known_mean
from fitbook.dataset.records import ColumnAccount, Dataset
from fitbook.dataset.sheet import Text
from fitbook.evaluate.fingerprint import fingerprints
from fitbook.evaluate.gains import at_capacity
from fitbook.evaluate.privacy import common_levels, hides_folds
from fitbook.evaluate.scores import fold_scores
from fitbook.evaluate.verdict import Verdict
from fitbook.evaluate.worth import total_costs
from fitbook.explain.coefficients import coefficient_records
from fitbook.explain.deviance import deviance_steps
from fitbook.explain.parameters import parameter_records
from fitbook.explain.trees import tree_of
from fitbook.findings import Findings
from fitbook.results_format import FORMAT
from fitbook.scoring.metrics import confusions
from fitbook.spec.models import has_threshold


def results(study: Findings) -> dict[str, Any]:
    """Plain data at full precision, with None for what is undefined or does not apply."""
    found: dict[str, Any] = _plain(
        {
            "format": FORMAT,
            "data": _data(study.data, study.spec.private),
            "settings": study.spec.substance(),
            "models": {name: _model(study, name) for name in study.predictions},
            "verdict": _verdict(study),
            "worth": _worth(study),
            "comparisons": [vars(each) for each in study.standings.comparisons],
            "notes": [{"code": n.code, "message": n.message} for n in study.notes],
            "provenance": study.provenance | {"held_out_rows": fingerprints(study.data)},
        }
    )
    return found


def _data(data: Dataset, private: bool) -> dict[str, Any]:
    return {
        "file": data.source,
        "target": data.target,
        "rows_read": data.rows_read,
        "rows_dropped": data.rows_read - len(data.truth),
        "rows_used": len(data.truth),
        "train_rows": len(data.train),
        "test_rows": len(data.test),
        "classes": dict(zip(data.labels, np.bincount(data.truth).tolist(), strict=True)),
        "positive": None if data.positive is None else data.labels[data.positive],
        "columns": [_column(column, private) for column in data.columns],
    }


def _column(column: ColumnAccount, private: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"name": column.name, "role": column.role, "missing": column.missing}
    if column.reason:
        return found | {"reason": column.reason}
    if isinstance(column.cells, Text):
        return found | {"levels": common_levels(column.cells) if private else column.cells.values}
    return found | {"mean": float(known_mean(column.cells))}


def _model(study: Findings, name: str) -> dict[str, Any]:
    predictions, run, labels = study.predictions[name], study.runs.get(name), study.data.labels
    counts = confusions(study.scored(name))[0].astype(int).tolist()
    found: dict[str, Any] = {
        "kind": study.spec.models[name].kind,
        "label": study.label(name),
        **{str(part): scores for part, scores in study.scores[name].items()},
        "confusion": {
            t: dict(zip(labels, row, strict=True)) for t, row in zip(labels, counts, strict=True)
        },
        "fit_seconds": run.final.seconds if run else None,
    }
    if predictions.folds and not hides_folds(study):
        found["fold_scores"] = fold_scores(study, name, study.spec.metric.name).tolist()
    if study.data.task == "binary" and has_threshold(predictions.output):
        found["threshold"] = predictions.threshold
    return found | _fit(study, name) if run else found


def _fit(study: Findings, name: str) -> dict[str, Any]:
    data, run, found = study.data, study.runs[name], dict[str, Any]()
    if run.chosen and run.chosen.settings:
        found["tuned"] = run.chosen.settings
    if summary := study.summaries.get(name):
        found |= {"coefficients": coefficient_records(data, summary), "fit": summary.figures}
    if steps := study.deviance.get(name):
        found["deviance"] = [vars(step) for step in steps]
    if steps and study.spec.lesson:  # A lesson may quote it.
        found["drop_one"] = [vars(step) for step in deviance_steps(data, run, drop_one=True)]
    if not study.spec.private and (learned := parameter_records(data, run.final)):
        found["parameters"] = learned
    if tree := tree_of(data, run.final):
        sizes = [int(leaf.counts.sum()) for leaf in tree.leaves()]
        found |= {"leaves": len(sizes), "first_split": tree.question or None}
        found["smallest_leaf"] = None if study.spec.private else min(sizes)
    return found


def _verdict(study: Findings) -> dict[str, Any] | None:
    table = study.standings
    if not table.scores:
        return None
    best = next(iter(table.scores))
    return {
        "metric": study.spec.metric.name,
        "on": study.spec.compared_on,
        "method": table.method,
        "best": best,
        "scores": table.scores,
        "too_close": table.having("too_close", best),
        "beat_baseline": table.having("better", study.baseline)
        if study.baseline in table.scores
        else [],
        **_decision(study.verdict),
    }


def _decision(verdict: Verdict | None) -> dict[str, Any]:
    if verdict is None:
        keys = ("recommended", "standing", "bound", "margin", "rows_needed", "sign_off")
        return dict.fromkeys(keys) | {"ruled_out": [], "bounds": {}}
    found = verdict.sign_off
    return {
        "recommended": verdict.recommended,
        "standing": verdict.standing,
        "ruled_out": verdict.ruled_out,
        "bound": verdict.bounds[verdict.choice],
        "bounds": verdict.bounds,
        "margin": verdict.margin,
        "rows_needed": verdict.rows_needed,
        "sign_off": found and vars(found) | {"outcome": found.outcome},
    }


def _worth(study: Findings) -> dict[str, Any] | None:
    decision, names = study.spec.decision, list(study.predictions)
    if not decision.costs and not decision.capacity:
        return None
    tops = {name: asdict(top) for name in names if (top := at_capacity(study, name))}
    return {
        "on": study.shown_part,
        "rows": len(study.scored(study.baseline)),
        "costs": asdict(total_costs(study, names)) if decision.costs else None,
        "capacity": tops or None,
    }


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
