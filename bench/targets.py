"""Whole commands, timed side by side with what they replace. `make bench` runs this.

Usage: targets.py JUPYTER_PYTHON [notebook] [rebuild] [variants] [large] [corners] [commands]
"""

import functools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import metrics
from tables import table

import fitbook
from fitbook.dataset.assemble import load_dataset
from fitbook.render.finding import find_quarto

BENCH = Path(__file__).parent.resolve()
ROOT = BENCH.parent
FITBOOK = [sys.executable, "-m", "fitbook"]
LARGE = """data = "{}.csv"
target = "y"
[split]
folds = 0
[models.logistic]
[models.naive_bayes]
[models.gradient_boosting]
"""
TEN = [
    "logistic", "linear", "lda", "qda", "naive_bayes", "knn", "tree", "adaboost",
    "random_forest", "gradient_boosting",
]  # fmt: skip
SMALLER = {"random_forest": "trees = 100\n", "gradient_boosting": "rounds = 10\n"}
# A fresh process reports its own peak memory, which a child of this one would inherit.
PEAK = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True);"
    "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
)


def command(*words, before=lambda: None):
    def run():
        before()
        started = time.perf_counter()
        subprocess.run([str(word) for word in words], check=True, capture_output=True)
        return time.perf_counter() - started

    return run


def timed(work):
    def run():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return run


def peak_gigabytes(spec):
    words = [sys.executable, "-c", PEAK, *FITBOOK, "build", spec, "--no-cache"]
    return int(subprocess.run(words, check=True, capture_output=True).stdout.split()[-1]) / 1e6


def spec_for(name, frame, models, more=""):
    frame.to_csv(f"{name}.csv", index=False)
    tables = "".join(f"[models.{model}]\n{SMALLER.get(model, '')}" for model in models)
    Path(f"{name}.toml").write_text(f'data = "{name}.csv"\ntarget = "y"\n{more}\n{tables}')
    return f"{name}.toml"


def cold(spec, *options):
    return command(*FITBOOK, "build", spec, "--no-cache", *options)


def medians(*timers, rounds=3):
    """The timers take turns, so that a slow spell of the machine slows them all."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def row(case, ours, theirs, against, target):
    print(
        f"| {case} | {ours:.2f} | {theirs:.2f} ({against}) | {ours / theirs:.2f} | {target} |",
        flush=True,
    )


def notebook():
    for name in ("speed", "titanic"):
        theirs = command(QUARTO, "render", f"{name}.qmd", "--to", "typst", "--no-execute-daemon")
        theirs()  # Jupyter's first run compiles its libraries.
        ours = {f"Cold PDF, {name}": (cold(f"{name}.toml", "--to", "pdf"), "0.25")}
        if name == "titanic":
            Path("default.toml").write_text(
                Path("titanic.toml").read_text().replace("repeats", "#")
            )
            ours["The same, with the default 3 × 5 folds"] = cold("default.toml", "--to=pdf"), "0.5"
        *times, slow = medians(*(timer for timer, _ in ours.values()), theirs)
        for (case, (_, most)), seconds in zip(ours.items(), times, strict=True):
            row(case, seconds, slow, "notebook", most)


def rebuild():
    one, two = medians(
        cold("speed.toml", "--to", "pdf"), cold("speed.toml", "--to", "pdf,html"), rounds=5
    )
    row("HTML as well", two, one, "PDF alone", "1.25")
    handout = ("roads-handout.toml", "--to", "pdf")
    one, two = medians(cold(*handout), cold(*handout, "--key"), rounds=5)
    row("The key as well", two, one, "no key", "1.25")

    def edit():
        with Path("roads-handout.md").open("a") as lesson:
            lesson.write("\nAnother sentence.\n")

    Path("empty.qmd").write_text("Empty.\n")
    again = (*FITBOOK, "build", *handout)
    empty, edited, same, usage = medians(
        command(QUARTO, "render", "empty.qmd", "--to", "typst"),
        command(*again, before=edit),
        command(*again),
        command(*FITBOOK, "--help"),
        rounds=5,
    )
    row("Rebuild after editing text", edited, empty, "empty page", "2")
    row("Rebuild with nothing changed", same, empty, "empty page", "0.4")
    row("`--help`", usage, empty, "empty page", "0.4")

    words = [*FITBOOK, "preview", "roads-handout.toml", "--no-browser"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:

        def ready():
            next(line for line in server.stderr if line == b"Ready.\n")

        ready()
        saved, empty = medians(
            timed(lambda: (edit(), ready())), command(QUARTO, "render", "empty.qmd"), rounds=5
        )
        server.terminate()
    row("From saving a lesson to its preview", saved, empty, "empty HTML page", "1.5")


def variants():
    for name in ("worksheet", "roads-handout"):
        lesson = (f"{name}.toml", "--to", "pdf")
        (one,) = medians(cold(*lesson, "--key"))
        row(
            f"30 variants, {name}",
            cold(*lesson, "--variants", 30)(),
            one,
            "one, with its key",
            "10",
        )


def large():
    for name, rows in (("million", 1_000_000), ("tenth", 100_000)):
        table(rows, 20, 2, seed=1).to_csv(f"{name}.csv", index=False)
        Path(f"{name}.toml").write_text(LARGE.format(name))
    bare = command(sys.executable, BENCH / "bare.py", "million.csv")
    ours, theirs, tenth = medians(cold("million.toml"), bare, cold("tenth.toml"))
    row("1,000,000 × 20, to HTML", ours, theirs, "bare script", "1.5")
    row("1,000,000 × 20, to HTML", ours, tenth, "100,000 rows", "11")

    reads = (
        timed(lambda: load_dataset(fitbook.load("million.toml").spec, Path())),
        timed(lambda: pd.read_csv("million.csv")),
    )
    row("Reading and typing those rows", *medians(*reads, rounds=9), "`read_csv`", "2.5")
    peak = peak_gigabytes("million.toml")
    size = Path("reports/million/million.html").stat().st_size
    print(f"| Their peak memory | {peak:.1f} GB | | | 3 GB |")
    print(f"| Their HTML | {size / 1e6:.1f} MB | | | 3 MB |")


def corners():
    for case, frame, models in (
        ("kNN and SVM, 10,000 rows", table(10_000, 20, 2, seed=3), ["knn", "svm"]),
        ("2,000 × 300", table(2000, 300, 2, seed=3), ["lda", "naive_bayes", "tree"]),
    ):
        whole = cold(spec_for("whole", frame, models))
        plain = cold(spec_for("plain", frame, models, 'view = [{ show = "scores" }]'))
        row(f"Default report, {case}", *medians(whole, plain), "`scores` alone", "2")

    ten = spec_for("ten", table(2000, 100, 10, seed=3), TEN, "[split]\nfolds = 3\nrepeats = 1")
    print(f"| Ten models, ten classes, 100 features | {cold(ten, '--to=pdf')():.2f} | | | |")

    for kind in ("lda", "qda"):
        spec = {"target": "y", "split": {"folds": 0}, "models": {kind: {}}}
        fits = [
            timed(functools.partial(fitbook.fit, spec, table(20_000, columns, 2), cache=False))
            for columns in (200, 20)
        ]
        row(f"`{kind}`, 20,000 × 200", *medians(*fits), "20 columns", "10")

    rng = np.random.default_rng(3)
    codes = pd.DataFrame(rng.integers(950, size=(10_000, 3)), columns=list("abc"))
    frame = ("level" + codes.astype(str)).assign(y=(codes.a < 30) ^ (rng.random(10_000) < 0.1))
    peak = peak_gigabytes(spec_for("levels", frame, ["tree"], 'features = ["a", "b", "c"]'))
    print(f"| Peak memory of a tree on 3 × 950 levels | {peak:.2f} GB | | | 0.8 GB |")

    truth = rng.integers(2, size=1_000_000)
    chances = 1 / (1 + np.exp(0.5 - truth[:, None] - rng.normal(size=(len(truth), 5))))
    pd.DataFrame(chances.round(5), columns=list("abcde")).assign(y=truth).to_csv(
        "made.csv", index=False
    )
    ours = timed(lambda: fitbook.compare("made.csv", "y").results)
    row("`compare`, 1,000,000 × 5", *medians(ours, timed(bare_scores), rounds=1), "bare", "3")


def bare_scores():
    made = pd.read_csv("made.csv")
    truth = made.pop("y")
    for _, chances in made.items():
        for name in ("roc_auc", "average_precision"):
            getattr(metrics, f"{name}_score")(truth, chances)
        metrics.log_loss(truth, chances), metrics.brier_score_loss(truth, chances)
        for name in ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "cohen_kappa"):
            getattr(metrics, f"{name}_score")(truth, chances > 0.5)


def commands():
    command(*FITBOOK, "build", "titanic.toml", "--to", "json")()
    for words in (
        ["list"],
        ["check", "titanic.toml"],
        ["new", "titanic.csv", "--target", "Survived", "--out", "new"],
        ["diff", "reports/titanic", "reports/titanic"],
        ["site", "roads-handout.toml", "--no-cache"],
        ["setup"],
    ):
        timer = command(*FITBOOK, *words, before=lambda: shutil.rmtree("new", ignore_errors=True))
        print(f"| `{words[0]}` | {medians(timer)[0]:.2f} | | | |", flush=True)


if __name__ == "__main__":
    found = find_quarto(print)
    QUARTO = found.program
    os.environ |= found.environment() | {
        "QUARTO_PATH": str(QUARTO),
        "QUARTO_PYTHON": str(Path(sys.argv[1]).absolute()),
    }
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["FITBOOK_CACHE"] = str(Path("cache").absolute())
        shutil.copytree(BENCH / "baseline", ".", dirs_exist_ok=True)
        shutil.copy(ROOT / "data" / "titanic.csv", ".")
        command(*FITBOOK, "new", "--example", "roads-handout")()
        roads = pd.read_csv("speed.csv")  # The notebook's mesh covers the unit square.
        roads.assign(Grade=roads.Grade / 20, Bumpiness=roads.Bumpiness / 10).to_csv(
            "speed.csv", index=False
        )
        command(*FITBOOK, "setup")()
        print("| Case | Seconds | Against | Ratio | Target |\n|---|--:|--:|--:|--:|")
        for part in (notebook, rebuild, variants, large, corners, commands):
            if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
                part()
