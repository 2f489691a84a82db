"""Whole commands, timed side by side with what they replace. `make bench` runs this.

Usage: targets.py JUPYTER_PYTHON [notebook] [rebuild] [variants] [large] [commands]
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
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
    for name, target in (("speed", "0.25"), ("titanic", "0.33")):
        theirs = command(QUARTO, "render", f"{name}.qmd", "--to", "typst", "--no-execute-daemon")
        theirs()  # Jupyter's first run compiles its libraries.
        row(
            f"Cold PDF, {name}",
            *medians(cold(f"{name}.toml", "--to", "pdf"), theirs),
            "notebook",
            target,
        )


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
    row("1,000,000 × 20, to HTML", ours, theirs, "bare script", "2")
    row("1,000,000 × 20, to HTML", ours, tenth, "100,000 rows", "11")

    def timed(work):
        def run():
            started = time.perf_counter()
            work()
            return time.perf_counter() - started

        return run

    reads = (
        timed(lambda: load_dataset(fitbook.load("million.toml").spec, Path())),
        timed(lambda: pd.read_csv("million.csv")),
    )
    row("Reading and typing those rows", *medians(*reads, rounds=9), "`read_csv`", "2.5")
    peak = subprocess.run(
        [sys.executable, "-c", PEAK, *FITBOOK, "build", "million.toml"],
        check=True,
        capture_output=True,
    )
    size = Path("reports/million/million.html").stat().st_size
    print(f"| Their peak memory | {int(peak.stdout.split()[-1]) / 1e6:.1f} GB | | | 3 GB |")
    print(f"| Their HTML | {size / 1e6:.1f} MB | | | 3 MB |")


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
        for part in (notebook, rebuild, variants, large, commands):
            if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
                part()
