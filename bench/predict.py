"""Scoring a million new rows, against reading them and calling a bare `predict_proba`.

The target is at most twice the bare time. The bare side is pandas and a saved scikit-learn
pipeline that fills, scales and encodes as fitbook does. It checks nothing and writes nothing.

As a command, each side is a fresh process, so both pay for start-up, imports and loading the
model; fitbook takes its fit from the cache, and also writes its CSV. In Python, each side has
been called once before it is timed. The bare side is timed with pandas' CSV reader and with
Arrow's.
"""

import contextlib
import os
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path
from statistics import median

import joblib
import pandas as pd
import pyarrow.csv
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from tables import table

import fitbook
from fitbook.publish.tables import csv_bytes

ROWS, COLUMNS, TRAINING_ROWS = 1_000_000, 20, 10_000
RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 5
SPEC = 'data = "train.csv"\ntarget = "y"\n{id}\n[split]\nfolds = 0\n[models.logistic]\n'
BARE = (
    "import joblib, pandas; joblib.load('bare.joblib').predict_proba(pandas.read_csv('new.csv'))",
    "import joblib, pyarrow.csv; "
    "joblib.load('bare.joblib').predict_proba(pyarrow.csv.read_csv('new.csv').to_pandas())",
)
READERS = (pd.read_csv, lambda path: pyarrow.csv.read_csv(path).to_pandas())


def prepare(with_ids):
    """Writes both sides' files in the working folder, and returns the bare model."""
    frame = table(ROWS + TRAINING_ROWS, COLUMNS, 2)
    features = frame.drop(columns="y")
    numbers = list(features.select_dtypes("number"))
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        (OneHotEncoder(drop="first"), [name for name in features if name not in numbers]),
    )
    if with_ids:
        frame.insert(0, "case", [f"C{number:07}" for number in range(len(frame))])
    train, new = frame[:TRAINING_ROWS], frame[TRAINING_ROWS:].drop(columns="y")
    train.to_csv("train.csv", index=False)
    Path("new.csv").write_bytes(csv_bytes([new], marked=False).replace(b'"', b""))
    Path("spec.toml").write_text(SPEC.format(id='id = "case"' if with_ids else ""))
    model = make_pipeline(columns, LogisticRegression()).fit(train.drop(columns="y"), train.y)
    joblib.dump(model, "bare.joblib")
    return model


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def read_and_score(model, read):
    model.predict_proba(read("new.csv"))


def clocks():
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return time.perf_counter(), sum(each.ru_utime + each.ru_stime for each in used)


def timed(works):
    """Each one's median wall and CPU seconds. They take turns, after a run that is not counted."""
    runs = [[] for _ in works]
    for _ in range(RUNS + 1):
        for work, own in zip(works, runs, strict=True):
            before = clocks()
            work()
            own.append([end - start for start, end in zip(before, clocks(), strict=True)])
    return [[median(clock) for clock in zip(*own[1:], strict=True)] for own in runs]


def print_row(case, works):
    (wall, cpu), *bare = timed(works)
    cells = [f"{wall:.2f} ({cpu:.2f})"]
    for bare_wall, bare_cpu in bare:
        ratios = f"{wall / bare_wall:.2f} ({cpu / bare_cpu:.2f})"
        cells += [f"{bare_wall:.2f} ({bare_cpu:.2f})", ratios]
    print(f"| {case} | {' | '.join(cells)} |", flush=True)


def measure(with_ids):
    model, ids = prepare(with_ids), "with ids" if with_ids else "no ids"
    command = partial(python, "-m", "fitbook", "predict", "spec.toml", "new.csv", "--out", "o.csv")
    print_row(f"Command, {ids}", [command, *(partial(python, "-c", code) for code in BARE)])
    call = partial(fitbook.fit("spec.toml").predict, "new.csv")
    print_row(f"Python, {ids}", [call, *(partial(read_and_score, model, read) for read in READERS)])


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # The note about gaps.
    print("| Wall seconds (CPU) | fitbook | Bare | Ratio | Bare, with Arrow's reader | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["FITBOOK_CACHE"] = str(Path("cache").resolve())
        for with_ids in (False, True):
            measure(with_ids)
