"""How the verdict behaves where the truth is known: `python bench/false_wins.py [RUNS]`.

Each model sees its own noisy copy of three normal columns z, and the log odds are
-0.7 + z · (1.7, 1.2, 0.8). The noise has sd 0.5, or 0.1 for a model that is 3.9 points of
accuracy better. Every run goes through the product's own reading, fitting and rule.
"""

import itertools
import sys
from dataclasses import dataclass, field

import joblib
import numpy as np
import pandas as pd
from scipy.special import expit, softmax

import fitbook
from fitbook.evaluate.comparison import standings
from fitbook.evaluate.study import Study
from fitbook.evaluate.verdict import decide
from fitbook.pipeline import Options, Stages

WEIGHTS = np.array([1.7, 1.2, 0.8])
NOISES = (0.1, 0.5, 0.5, 0.5)
GROUP_ROWS = 5


@dataclass(frozen=True)
class Case:
    model: dict = field(default_factory=lambda: {"kind": "logistic"})
    spec: dict = field(default_factory=dict)
    intercept: float = -0.7
    classes: int = 2
    grouped: bool = False


CASES = {
    "Logistic regressions": Case(),
    "Groups of five rows": Case(spec={"split": {"group": "subject"}}, grouped=True),
    "Costs of 1 and 5": Case(spec={"decision": {"costs": {"false_negative": 5}}}),
    "Three classes": Case(classes=3),
    "Unpruned trees": Case(model={"kind": "tree", "min_leaf": 1}),
    "5% positive": Case(intercept=-4.7),
    "Predictions made elsewhere": Case(model={"kind": "predictions"}),
    "The same, in groups": Case(
        {"kind": "predictions"}, {"split": {"group": "subject"}}, -0.7, 2, True
    ),
}


def simulate(case, rows, rng):
    def normal(sd):
        """In groups, most of a value, and of each model's error in it, belongs to the subject."""
        own = rng.normal(0, sd, (rows, 3))
        shared = rng.normal(0, sd, (rows, 3))[np.arange(rows) // GROUP_ROWS]
        return 0.8**0.5 * shared + 0.2**0.5 * own if case.grouped else own

    z = normal(1)
    logits = np.column_stack(
        [np.zeros(rows), case.intercept + z @ WEIGHTS, z @ (WEIGHTS * [-1, 1, 1])]
    )
    shares = softmax(logits[:, : case.classes], axis=1)
    columns = {
        "subject": np.arange(rows) // GROUP_ROWS,
        "y": (rng.random((rows, 1)) > shares.cumsum(axis=1)[:, :-1]).sum(axis=1),
    }
    for number, noise in enumerate(NOISES):
        seen = z + normal(noise)
        columns |= {f"m{number}_{column}": seen[:, column] for column in range(3)}
        columns[f"m{number}"] = expit(case.intercept + seen @ WEIGHTS / (1 + noise**2))
    return pd.DataFrame(columns)


def one_run(case, rows, seed):
    """The verdict on one better and three equal models, then on each pair of the equal ones."""
    rng = np.random.default_rng(seed)
    frame = simulate(case, rows, rng)
    while frame.y.value_counts().reindex(range(case.classes), fill_value=0).min() < 3:
        frame = simulate(case, rows, rng)
    models = {f"m{number}": dict(case.model) for number in range(len(NOISES))}
    if case.model["kind"] != "predictions":
        for name, model in models.items():
            model["features"] = [f"{name}_{column}" for column in range(3)]
    else:  # Naming the class spares the check for a column that is for the other one.
        for name, model in models.items():
            model["columns"] = {"1": name}
    spec = {"target": "y", "seed": seed, "split": {"group": False}, "models": models} | case.spec
    study = Stages(fitbook.load(spec, frame), Options(use_cache=False, jobs=1)).study
    studies = [study]
    for pair in itertools.combinations(list(models)[1:], 2):
        kept = {name: study.predictions[name] for name in (*pair, "baseline")}
        studies.append(Study(study.spec, study.data, kept))
    return [decide(each, standings(each)) for each in studies]


def rates(case, rows, runs, jobs=1):
    """A false win is ruling out either of two equal models."""
    found = joblib.Parallel(jobs)(joblib.delayed(one_run)(case, rows, seed) for seed in range(runs))
    whole = [verdicts[0] for verdicts in found]
    return {
        "False wins": np.mean([bool(v.ruled_out) for verdicts in found for v in verdicts[1:]]),
        "Best not ruled out": np.mean(["m0" not in v.ruled_out for v in whole]),
        "Best recommended": np.mean([v.recommended == "m0" for v in whole]),
        "Named outright": np.mean([v.standing == "best" and v.choice == "m0" for v in whole]),
    }


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print("| Case | Rows | False wins | Best not ruled out | Best recommended | Named outright |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, case in CASES.items():
        times = 10 if case.model["kind"] == "predictions" else 1  # They need no fits.
        for rows in (900, 150):
            shares = rates(case, rows, runs * times, jobs=-1).values()
            print(f"| {name} | {rows} | {' | '.join(f'{s:.1%}' for s in shares)} |", flush=True)
