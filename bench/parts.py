"""Every model kind and view, through the Python interface, on tables of four shapes."""

import tempfile
import time

from tables import SHAPES, table

import fitbook
from fitbook.spec.models import KINDS
from fitbook.spec.views import VIEWS

OWN = {"sklearn": {"estimator": "sklearn.linear_model.RidgeClassifier"}}
# Their cost grows faster than the rows, so on the tall table they get a sample.
SAMPLED = ("knn", "svm", "random_forest")
VIEWED = {"logistic": {}, "perceptron": {"epochs": 20}, "tree": {"tune": {"max_depth": [3, 6]}}}
NEEDS = {"bootstrap": {"resamples": 20}, "subgroups": {"by": "x3"}}


def seconds(work, *arguments, **keywords):
    started = time.perf_counter()
    work(*arguments, **keywords)
    return f"{time.perf_counter() - started:.2f}"


def fit(frame, models, folds=0):
    spec = {"target": "y", "split": {"folds": folds}, "models": models}
    return fitbook.fit(spec, frame, cache=False)


def fit_kind(frame, kind):
    sample = {"sample": 10_000} if kind in SAMPLED else {}
    fit(frame, {kind: OWN.get(kind, {}) | sample})


if __name__ == "__main__":
    frames = [table(*shape, seed=2) for shape in SHAPES.values()]
    print(f"| Seconds | {' | '.join(SHAPES)} |\n|---|{'--:|' * len(SHAPES)}")
    for kind in (each for each in KINDS if each != "predictions"):
        fit_kind(frames[0], kind)  # Imports are not what is being timed.
        print(
            f"| `{kind}` | {' | '.join(seconds(fit_kind, each, kind) for each in frames)} |",
            flush=True,
        )
    reports = [fit(frame, VIEWED, folds=3) for frame in frames]
    for show in VIEWS:
        times = [seconds(report._blocks, show, NEEDS.get(show, {})) for report in reports]
        print(f"| `{show}` view | {' | '.join(times)} |", flush=True)
    with tempfile.TemporaryDirectory() as out:
        times = [seconds(report.write, out, "html,pdf") for report in reports]
    print(f"| `write` | {' | '.join(times)} |")
