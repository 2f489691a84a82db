"""Results turned into an exit status: `--require`, and `diff --fail-below`."""

from typing import Any

from fitbook.errors import InputError
from fitbook.results_format import SIGN_OFFS
from fitbook.spec.metrics import METRICS
from fitbook.words import fixed

Results = dict[str, Any]
ROUNDING = 1e-9


def unmet(name: str, results: Results, required: str) -> list[str]:
    """A sentence if no challenger is shown to be "better", or "no-worse", than the reference."""
    found = (results["verdict"] or {}).get("sign_off")
    if not found:
        return [f"{name}: has no sign-off, because the models have no score in common."]
    if SIGN_OFFS.index(found["outcome"]) <= SIGN_OFFS.index(required.replace("-", "_")):
        return []
    return [
        f"{name}: --require {required} is not met. Against {found['reference']}, the best "
        f"challenger is {found['challenger']}: {found['outcome'].replace('_', ' ')}."
    ]


def drops(old: Results, new: Results, margin: float) -> list[str]:
    """Each model, and the best of them, whose score on the old deciding metric fell too far."""
    if not old["verdict"]:
        raise InputError(
            "--fail-below needs scores on held-out rows, and the old results have none."
        )
    metric, part = METRICS[old["verdict"]["metric"]], old["verdict"]["on"]
    if not margin < 0.5 and metric.sign > 0:
        raise InputError("--fail-below takes the largest drop to allow, such as 0.01, not a score.")
    _refuse_other_rows(old, new, part)

    def scores(results: Results) -> dict[str, float | None]:
        found = {
            n: m.get(part, {}).get(metric.name)
            for n, m in results["models"].items()
            if m["kind"] != "baseline"
        }
        known = [value for value in found.values() if value is not None]
        return found | {"The best model": max(known, key=lambda v: v * metric.sign, default=None)}

    before, after = scores(old), scores(new)
    return [
        f"{name}: {part} {metric.phrase} went from {fixed(was, 4)} to {fixed(now, 4)}."
        for name, was in before.items()
        if was is not None and name in after
        if (now := after[name]) is None or (was - now) * metric.sign > margin + ROUNDING
    ]


def _refuse_other_rows(old: Results, new: Results, part: str) -> None:
    rows = "test rows" if part == "test" else "rows in the folds"
    if not _are_same_rows(old, new, part):
        raise InputError(
            f"--fail-below cannot compare these scores, because the {rows} differ. Score both on "
            "the same rows: name a fixed [split] test_file, or put both models in one spec with "
            "[compare] reference."
        )
    if part == "test" and _has_seen_test_rows(new) and not _has_seen_test_rows(old):
        raise InputError(
            "--fail-below cannot trust the new scores, because the test rows are among the "
            "training rows. Remove them from the data file."
        )


def _are_same_rows(old: Results, new: Results, part: str) -> bool:
    marks = [each["provenance"].get("held_out_rows") for each in (old, new)]
    if None in marks:  # Version 0.1.0 kept no marks.
        return _origin(old, part) == _origin(new, part)
    before, after = (each.get(part) for each in marks)
    if before is None or after is None or before["rows"] != after["rows"]:
        return False
    shared = before["columns"].keys() & after["columns"].keys()
    if before["id"] and before["id"] == after["id"]:
        shared = {before["id"]}
    if not shared:
        return bool(before["target"] == after["target"])
    # A column may have been recoded. Other rows would change nearly every one.
    agreeing = [name for name in shared if before["columns"][name] == after["columns"][name]]
    return 2 * len(agreeing) > len(shared)


def _origin(results: Results, part: str) -> list[Any]:
    known, split = results["provenance"], results["settings"]["split"]
    size = results["data"]["test_rows" if part == "test" else "train_rows"]
    if part == "test" and "test_file_sha256" in known:
        return [size, known["test_file_sha256"]]
    return [size, known["data_sha256"], known["seed"], split["test_last"], split.get("time")]


def _has_seen_test_rows(results: Results) -> bool:
    known = results["provenance"]
    is_noted = any(note["code"] == "duplicate-rows" for note in results["notes"])
    return is_noted or known["data_sha256"] == known.get("test_file_sha256")
