"""What changed between two results.json files."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fitbook.commands.gates import ROUNDING, Results
from fitbook.commands.layout import aligned, code_span, piped
from fitbook.errors import InputError
from fitbook.results_format import FORMAT, flipped
from fitbook.spec.metrics import METRICS
from fitbook.spec.toml import dotted, leaves, toml_value
from fitbook.words import NOT_APPLICABLE, listing, significant

Changes = dict[str, list[list[str]]]


def read_results(path: Path) -> Results:
    path = path / "results.json" if path.is_dir() else path
    try:
        results: Results = json.loads(path.read_bytes())
        if results["format"] > FORMAT:
            raise InputError(f"{path}: was written by a newer fitbook. Upgrade to read it.")
        changes(results, results)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path}: is not a results.json written by fitbook.") from None
    return results


def changes(old: Results, new: Results) -> Changes:
    """By section, a row for each thing that differs: what, old, new and the change."""
    sections = {
        "Verdict": _verdicts,
        "Scores": _scores,
        "Data": _data,
        "Settings": _settings,
        "Notes": _notes,
    }
    found = {title: list(_differences(facts(old), facts(new))) for title, facts in sections.items()}
    # One line says that a model came or went, and its settings would only repeat that.
    lone = tuple(f"{name}: " for name in old["models"].keys() ^ new["models"].keys())
    found["Settings"] = [row for row in found["Settings"] if not row[0].startswith(lone)]
    return {title: rows for title, rows in found.items() if rows}


def shown(found: Changes, markdown: bool) -> str:
    parts = []
    for title, rows in found.items():
        header = [title, "Old", "New", "Change"]
        if markdown:
            parts.append(piped([header, *([code_span(cell) for cell in row] for row in rows)]))
        else:
            parts.append(aligned([header, *([f"  {row[0]}", *row[1:]] for row in rows)]))
    return "\n\n".join(parts) or "Nothing changed."


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[list[str]]:
    for name in old | new:
        was, now = old.get(name), new.get(name)
        if type(was) in (int, float) and type(now) in (int, float):
            if abs(change := new[name] - old[name]) > ROUNDING * abs(old[name]):
                yield [
                    name,
                    _shown(was),
                    _shown(now),
                    ("+" if change > 0 else "") + significant(change, 3),
                ]
        elif was != now:
            yield [name, _shown(was), _shown(now), ""]


def _shown(value: Any) -> str:
    if value is None:
        return NOT_APPLICABLE
    if isinstance(value, float):
        return significant(value)
    return value if isinstance(value, str) else toml_value(value)


def _verdicts(results: Results) -> dict[str, Any]:
    verdict = results["verdict"] or {}
    found = {
        "recommended": verdict.get("recommended"),
        "standing": verdict.get("standing"),
        "sign-off": (verdict.get("sign_off") or {}).get("outcome"),
        "best": verdict.get("best"),
        "beat the baseline": listing(sorted(verdict.get("beat_baseline", ()))) or "none",
    }
    for each in results["comparisons"]:
        pair = each if each["a"] < each["b"] else flipped(each)
        found[f"{pair['a']} against {pair['b']}"] = pair["verdict"].replace("_", " ")
    return found


def _scores(results: Results) -> dict[str, Any]:
    return {
        f"{name}: {part} {metric.phrase}": model[part].get(metric.name)
        for name, model in results["models"].items()
        for part in [part for part in ("test", "folds") if part in model] or ["train"]
        for metric in METRICS.values()
        if metric.name
        in (
            results["settings"]["compare"]["metric"],
            "accuracy",
            "precision",
            "recall",
            "auc",
            "log_loss",
            "brier",
        )
    }


def _data(results: Results) -> dict[str, Any]:
    data = results["data"]
    found = {
        key.replace("_", " "): value[:12]
        for key, value in results["provenance"].items()
        if key.endswith("sha256")
    }
    found |= {
        key.replace("_", " "): data[key]
        for key in ("rows_read", "rows_used", "train_rows", "test_rows", "positive")
    }
    found |= {f"rows of {label}": rows for label, rows in data["classes"].items()}
    for column in data["columns"]:
        found |= {
            f"{key} of {column['name']}": column.get(key)
            for key in ("role", "missing", "mean", "levels")
        }
    return found


def _settings(results: Results) -> dict[str, Any]:
    settings = dict(results["settings"])
    found = {f"model {name}": model["kind"] for name, model in results["models"].items()}
    for name, model in settings.pop("models").items():
        learned = {key: results["models"][name].get(key) for key in ("tuned", "threshold")}
        found |= {
            f"{name}: {key}": None if value == {} else value
            for key, value in (model | learned).items()
            if key != "kind"
        }
    found["features"] = settings.pop("features")
    found |= {dotted(key): value for key, value in leaves(settings) if value != {}}
    return found | {
        f"version of {name}": number for name, number in results["provenance"]["versions"].items()
    }


def _notes(results: Results) -> dict[str, Any]:
    codes = [note["code"] for note in results["notes"]]
    return {code: codes.count(code) for code in codes}
