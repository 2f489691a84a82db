"""How the verdict behaves where the truth is known: `python bench/false_wins.py [RUNS]`.

Each model sees its own noisy copy of three normal columns z, and the log odds are
-0.7 + z · (1.7, 1.2, 0.8). The noise has sd 0.5, or 0.1 for a model that is 3.9 points of
accuracy better. Every run goes through the product's own reading, fitting and rule.
"""

import sys
from dataclasses import dataclass, field

import joblib
import numpy as np
import pandas as pd
from scipy.special import expit, softmax

import fitbook
from fitbook.evaluate.comparison import standings
from fitbook.evaluate.verdict import decide
from fitbook.pipeline import Options, Stages

WEIGHTS = np.array([1.7, 1.2, 0.8])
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


def simulate(case, rows, noises, rng):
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
    for number, noise in enumerate(noises):
        seen = z + normal(noise)
        columns |= {f"m{number}_{column}": seen[:, column] for column in range(3)}
        columns[f"m{number}"] = expit(case.intercept + seen @ WEIGHTS / (1 + noise**2))
    return pd.DataFrame(columns)


def verdict(case, rows, noises, seed):
    """The product's verdict on one simulated data set. The first model is never a worse one."""
    rng = np.random.default_rng(seed)
    frame = simulate(case, rows, noises, rng)
    while frame.y.value_counts().reindex(range(case.classes), fill_value=0).min() < 3:
        frame = simulate(case, rows, noises, rng)
    models = {f"m{number}": dict(case.model) for number in range(len(noises))}
    if case.model["kind"] != "predictions":
        for name, model in models.items():
            model["features"] = [f"{name}_{column}" for column in range(3)]
    else:  # Naming the class spares the check for a column that is for the other one.
        for name, model in models.items():
            model["columns"] = {"1": name}
    spec = {"target": "y", "seed": seed, "split": {"group": False}, "models": models} | case.spec
    study = Stages(fitbook.load(spec, frame), Options(use_cache=False, jobs=1)).study
    return decide(study, standings(study))


def verdicts(case, rows, noises, runs, jobs=1):
    calls = (joblib.delayed(verdict)(case, rows, noises, seed) for seed in range(runs))
    return joblib.Parallel(jobs)(calls)


def false_wins(found):
    """Among equal models, the share of runs in which any is ruled out."""
    return np.mean([bool(each.ruled_out) for each in found])


def named_outright(found):
    return np.mean([each.standing == "best" and each.recommended == "m0" for each in found])


def line(name, case, rows, runs):
    if case.model["kind"] == "predictions":  # With nothing to fit, more runs are cheap.
        runs *= 10
    equal = verdicts(case, rows, [0.5, 0.5], runs, jobs=-1)
    unequal = verdicts(case, rows, [0.1, 0.5, 0.5, 0.5], runs // 2, jobs=-1)
    shares = (
        false_wins(equal),
        np.mean(["m0" not in each.ruled_out for each in unequal]),
        np.mean([each.recommended == "m0" for each in unequal]),
        named_outright(unequal),
    )
    return f"| {name} | {rows} | {' | '.join(f'{share:.1%}' for share in shares)} |"


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    print("| Case | Rows | False wins | Best kept | Best recommended | Best named outright |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, case in CASES.items():
        for rows in (150, 900):
            print(line(name, case, rows, runs), flush=True)
