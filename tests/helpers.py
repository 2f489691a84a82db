import contextlib
import json
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import forked
import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import fitbook
from fitbook.render.finding import find_quarto
from fitbook.render.qmd import report_page, write_front
from fitbook.scoring.scored import Scored

ROOT = Path(__file__).parent.parent
TITANIC = ROOT / "data" / "titanic.csv"
NO_FOLDS = {"split": {"folds": 0}}
COMMAND = [sys.executable, "-m", "fitbook"]


def reference(name):
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_bytes())


def plants(rows=160, classes=("failed", "rooted"), seed=0):
    """Tidy data in which height matters most and noise not at all."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(len(classes), size=rows)
    return pd.DataFrame(
        {
            "height": (20 + 5 * truth + rng.normal(0, 3, rows)).round(2),
            "moisture": (40 - 2 * truth + rng.normal(0, 4, rows)).round(2),
            "noise": rng.normal(0, 1, rows).round(2),
            "soil": rng.choice(["clay", "loam", "sand"], rows),
            "result": np.array(classes, dtype=object)[truth],
        }
    )


def fit(frame=None, models=("logistic",), **spec):
    models = models if isinstance(models, dict) else {name: {} for name in models}
    return fitbook.fit({"target": "result", "models": models} | NO_FOLDS | spec, frame, cache=False)


def fit_example(name):
    """As shipped, but with its folds drawn once."""
    with contextlib.chdir(ROOT / "specs"):
        spec = tomllib.loads(Path(f"{name}.toml").read_text("utf-8"))
        if any(model.get("kind") != "predictions" for model in spec["models"].values()):
            spec["split"] = spec.get("split", {}) | {"repeats": 1}
        return fitbook.fit(spec)


def refusal(frame=None, models=("logistic",), **spec):
    with pytest.raises(fitbook.InputError) as caught:
        fit(frame, models, **spec)
    return str(caught.value)


def codes(report):
    return {note["code"] for note in report.results["notes"]}


def held_out(report, model):
    table = report.predictions
    return table[(table.model == model) & (table.part == "test")]


def timeless(results):
    models = {n: {**m, "fit_seconds": None} for n, m in results["models"].items()}
    return results | {"models": models}


def scored(truth, predicted=None, chances=None, classes=2, positive=1, costs=None):
    truth = np.asarray(truth)
    if chances is None:
        scores = np.eye(classes)[predicted]
    else:
        scores = np.column_stack([1 - np.asarray(chances), chances])
    predicted = scores.argmax(axis=1) if predicted is None else np.asarray(predicted)
    if costs is not None:  # Of a false positive and a false negative.
        regrets = np.where(truth == positive, costs[1], costs[0])
        costs = regrets[:, None] * (truth[:, None] != np.arange(2))
    return Scored(np.arange(len(truth)), truth, predicted, scores, "probability", positive, costs)


def write_spec(folder, text="[models.logistic]\n", frame=None, name="study", top=""):
    (plants() if frame is None else frame).to_csv(folder / "plants.csv", index=False)
    path = folder / f"{name}.toml"
    path.write_text(f'data = "plants.csv"\ntarget = "result"\n{top}\n{text}', "utf-8")
    return path


def run(*arguments, cwd=None, env=None, status=0):
    """The command, in a process of its own. Only with `env` does it start from nothing."""
    words = list(map(str, arguments))
    if env is None:
        done = forked.run(words, cwd)
    else:
        done = subprocess.run([*COMMAND, *words], capture_output=True, text=True, cwd=cwd, env=env)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def word_part(path, part="word/document.xml"):
    with zipfile.ZipFile(path) as archive:
        return ElementTree.fromstring(archive.read(part))


def word_text(element):
    """What Word shows of an element, with a line for each paragraph."""
    paragraphs = element.iterfind(".//{*}p")
    return "\n".join("".join(t.text or "" for t in p.iterfind(".//{*}t")) for p in paragraphs)


def render_blocks(folder, blocks, forms, title="Title", files=None, more=""):
    """Pages of these blocks and of `more` Markdown, by format."""
    spec = fitbook.load({"target": "result", "models": {"lda": {}}}, plants()).spec
    front = write_front(spec, title, folder, forms)
    source, files = front.above(report_page(blocks).body + more), front.files | (files or {})
    for form in forms:
        with find_quarto(print).rendering(source, files, form) as render:
            (folder / f"page.{form}").write_bytes(render.output())
    return {form: folder / f"page.{form}" for form in forms}


def snapshot(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def enliven(page):
    """Scroll every chart into view, and wait until each is interactive."""
    for chart in page.locator("[data-spec]").all():
        chart.evaluate("chart => chart.scrollIntoView()")
        page.wait_for_function("chart => chart.matches('.live')", arg=chart.element_handle())
