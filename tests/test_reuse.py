"""The cache, other processes and Dask change the time that a build takes, and nothing else."""

import gc
import json
import math
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import warnings
import weakref
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster
from helpers import COMMAND, fit, plants, run, snapshot, timeless, write_spec
from PIL import Image

import fitbook
from fitbook.build import build
from fitbook.cache import Cache
from fitbook.fitting import workers
from fitbook.pipeline import Options, Stages
from fitbook.project import load_project
from fitbook.spec.models import KINDS

SPEC = """
seed = {seed}
lesson = "a.md"
title = "{title}"
classes = {{ rooted = "{shown}" }}
[columns]
height = {{ label = "{label}", missing = "{missing}" }}
[split]
folds = {folds}
[decision]
threshold = {threshold}
[compare]
metric = "{metric}"
[models.{first}]
label = "{name}"
features = {features}
[models.tree]
tune.max_depth = {depths}
"""
LESSON = """{words} {{{{ models.tree.test.accuracy }}}}
```{{view}}
show = "{show}"
caption = "{words}"
```
```{{view}}
show = "importance"
top = {top}
```
"""
CHOICES = {
    "seed": [0, 1], "title": ["A", "B"], "shown": ["rooted", "grew"], "label": ["H", "Tall"],
    "missing": ["mean", "drop_rows"], "folds": [0, 2], "threshold": [0.5, 0.3],
    "metric": ["accuracy", "auc"], "first": ["logistic", "lda"], "name": ["One", "Uno"],
    "features": [["height"], ["soil", "height"]], "depths": [[1, 2], [3]],
    "words": ["Hello", "Bye"],
    "show": ["confusion", "comparison"], "top": [1, 3], "cell": [10.5, 30.5],
}  # fmt: skip


def write_study(folder, chosen):
    frame = plants(80)
    frame.loc[:5, "height"], frame.loc[6:20, "moisture"] = None, chosen["cell"]
    (folder / "a.md").write_text(LESSON.format(**chosen))
    return write_spec(folder, SPEC.format(**chosen), frame)


def built(path, out, use_cache=True, to=("json",)):
    said = []
    build(Stages(load_project(path), Options(use_cache, say=said.append)), out, to, key=True)
    return said


def contents(folder):
    files = {
        name: content for name, content in snapshot(folder).items() if "fitbook.json" not in name
    }
    return files | {"study-key/results.json": timeless(json.loads(files["study-key/results.json"]))}


def check_edits(folder, edits, to):
    chosen = {key: values[0] for key, values in CHOICES.items()}
    for step, key in enumerate(edits):
        chosen[key] = CHOICES[key][chosen[key] == CHOICES[key][0]]
        path = write_study(folder, chosen)
        built(path, folder / "warm", to=to)
        built(path, folder / f"cold-{step}", use_cache=False, to=to)
        assert contents(folder / "warm") == contents(folder / f"cold-{step}"), key


def test_a_cached_build_equals_a_cold_one_after_each_edit(tmp_path):
    check_edits(tmp_path, random.Random(0).sample(sorted(CHOICES), len(CHOICES)), ("json",))


def test_cached_pages_equal_cold_ones(tmp_path):
    check_edits(tmp_path, ["title", "shown"], ("html",))


def test_only_what_changed_is_fitted_again(tmp_path):
    chosen = {key: values[0] for key, values in CHOICES.items()} | {"seed": 77}

    def fitted(**changes):
        chosen.update(changes)
        said = built(write_study(tmp_path, chosen), tmp_path / "out")
        return [line.split()[1] for line in said if line.startswith("Fitting")], said

    def seconds():
        results = json.loads((tmp_path / "out" / "study-key" / "results.json").read_bytes())
        return results["models"]["logistic"]["fit_seconds"]

    assert fitted()[0] == ["logistic", "tree", "baseline"]
    measured = seconds()
    assert fitted()[1] == ["study is up to date."]
    assert not any(line.startswith("Read") for line in fitted(words="Bye", title="B")[1])
    assert fitted(name="Uno")[0] == []
    assert fitted(depths=[3])[0] == ["tree"]
    assert seconds() == measured
    assert {path.name for path in tmp_path.iterdir()} == {"a.md", "plants.csv", "study.toml", "out"}


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b.replace(b"abc", b"abd"), lambda b: b""]
)
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    cache = Cache(tmp_path)
    cache.put("key", "abc")
    (tmp_path / "key").write_bytes(damage((tmp_path / "key").read_bytes()))
    assert cache.fetch("key", lambda: "fresh") == cache.get("key") == "fresh"


def test_the_cache_drops_what_is_longest_unused(tmp_path):
    cache = Cache(tmp_path, most_bytes=5000)
    for age in range(8):
        cache.put(str(age), bytes(1000))
        os.utime(tmp_path / str(age), (1000 - age, 1000 - age))
    cache.get("7")
    cache.trim()
    assert {path.name for path in tmp_path.iterdir()} == {"7", "0", "1", "2"}


def test_a_key_set_to_its_default_is_a_change(tmp_path):
    built(write_spec(tmp_path), tmp_path / "out")
    path = write_spec(tmp_path, "[decision]\nthreshold = 0.5\n[models.logistic]")
    built(path, tmp_path / "out")
    assert (tmp_path / "out" / "study" / "tables" / "fig-threshold.csv").exists()
    path = write_spec(tmp_path, "[decision]\nthreshold = 0.5\n[models.logistic]\ntune = {}")
    fitted = [line for line in built(path, tmp_path / "out") if line.startswith("Fitting")]
    assert fitted == ["Fitting logistic"]


def test_rows_dropped_for_another_model_are_a_change():
    frame = plants()
    frame.loc[:30, "moisture"] = None
    spec = {"target": "result", "columns": {"moisture": {"missing": "drop_rows"}}}
    for other in ("noise", "moisture"):
        spec["models"] = {"lda": {"features": ["height"]}, "qda": {"features": [other]}}
        warm, cold = (fitbook.fit(spec, frame, cache=each).results for each in (True, False))
        assert timeless(warm) == timeless(cold)


OWN = """
import numpy as np
from sklearn.dummy import DummyClassifier
import {helper}

class Own(DummyClassifier):
    def predict_proba(self, X):
        return np.tile([1 - {helper}.CHANCE, {helper}.CHANCE], (len(X), 1))
"""
OWN_SPEC = '[models.sklearn]\nestimator = "{}.Own"\n[[view]]\nshow = "scores"'


def test_editing_an_allowed_module_or_what_it_imports_is_a_change(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "__init__.py").write_text(OWN.format(helper="helper"))
    (tmp_path / "helper.py").write_text("CHANCE = 0.25")
    # An editable install has a version, which says nothing about its code.
    (tmp_path / "own.egg-info").mkdir()
    (tmp_path / "own.egg-info" / "PKG-INFO").write_text("Name: own\nVersion: 1.0\n")
    (tmp_path / "own.egg-info" / "top_level.txt").write_text("own\n")
    path = write_spec(tmp_path, OWN_SPEC.format("own"))

    def said():
        return run("build", path, "--to", "json", "--allow", "own", cwd=tmp_path).stderr

    said()
    assert "up to date" in said()
    (tmp_path / "helper.py").write_text("CHANCE = 0.125")
    said()
    assert ",0.125," in (tmp_path / "reports/study/tables/predictions.csv").read_text("utf-8")
    (tmp_path / "own" / "more.py").write_text("MORE = 1")
    assert "Fitting sklearn" in said()


def test_old_code_that_is_still_running_is_not_cached_as_the_new(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "running.py").write_text(OWN.format(helper="its_helper"))
    path = write_spec(tmp_path, OWN_SPEC.format("running"))
    for chance in (0.25, 0.125):
        (tmp_path / "its_helper.py").write_text(f"CHANCE = {chance}")
        fitbook.fit(fitbook.load(path, allow="running"))
    del sys.modules["running"], sys.modules["its_helper"]
    table = fitbook.fit(fitbook.load(path, allow="running")).predictions
    assert 0.125 in table[table.model == "sklearn"].filter(like="p_").iloc[0].tolist()


def test_two_builds_at_once_with_their_own_caches_agree(tmp_path):
    path = write_spec(tmp_path, top="seed = 55")
    command = [*COMMAND, "build", path, "--to", "json"]
    envs = [os.environ | {"FITBOOK_CACHE": str(tmp_path / user)} for user in "ab"]
    rivals = [subprocess.Popen(command, cwd=tmp_path, env=env) for env in envs]
    assert [rival.wait() for rival in rivals] == [0, 0]
    results = json.loads((tmp_path / "reports" / "study" / "results.json").read_bytes())
    assert timeless(results) == timeless(fitbook.fit(path, cache=False).results)


GRID = {
    "target": "result",
    "split": {"folds": 3},
    "decision": {"threshold": "tuned"},
    "models": {"logistic": {}, "random_forest": {"trees": 10, "tune": {"min_leaf": [1, 3, 9]}}},
}


def grid_results(**options):
    return timeless(fitbook.fit(GRID, plants(), cache=False, **options).results)


def test_results_do_not_depend_on_threads(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_WORTH_THREADS", 0)
    monkeypatch.setattr(workers, "SECONDS_WORTH_STARTING", math.inf)
    kinds = {kind: {} for kind, record in KINDS.items() if record.fits_in_threads}
    kinds |= {"adaboost": {"rounds": 5}, "lasso": {"kind": "logistic", "penalty": "lasso"}}
    spec = {"target": "result", "models": kinds, "split": {"repeats": 1}}
    with warnings.catch_warnings():
        filters = list(warnings.filters)
        two, one = (fitbook.fit(spec, plants(), cache=False, jobs=n).results for n in (2, 1))
        assert warnings.filters[-len(filters) :] == filters
        assert ("ignore", None, Warning, None, 0) not in warnings.filters
    assert timeless(two) == timeless(one)


def test_a_lesson_is_up_to_date_only_while_its_images_are(tmp_path):
    path, image = write_spec(tmp_path, top='lesson = "a.md"'), tmp_path / "a.png"
    (tmp_path / "a.md").write_text("![A picture](a.png)")
    said = []
    for colour in ("red", "red", "blue"):
        Image.new("RGB", (9, 9), colour).save(image)
        said.append("study is up to date." in built(path, tmp_path / "out"))
    assert said == [False, True, False]
    image.unlink()
    with pytest.raises(fitbook.InputError, match=r"a\.md:1: There is no PNG"):
        built(path, tmp_path / "out")


def test_a_report_that_is_let_go_frees_its_data():
    report = fit(plants(), ["logistic", "tree"], split={"folds": 2})
    report.chart("boundary"), report.chart("scatter"), report.table("folds")
    values = weakref.ref(report._findings.data.values)
    del report
    gc.collect()
    assert values() is None


def test_results_do_not_depend_on_jobs(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_WORTH_STARTING", 0)
    monkeypatch.setattr(workers, "SECONDS_WORTH_SENDING", 0)
    assert grid_results(jobs=2) == grid_results(jobs=1)
    assert any("loky" in " ".join(child.cmdline()) for child in psutil.Process().children())


def test_openmp_keeps_to_jobs(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "counting.py").write_text("""
from sklearn.dummy import DummyClassifier
from threadpoolctl import threadpool_info
seen = set()
class Own(DummyClassifier):
    def fit(self, X, y):
        seen.update(p["num_threads"] for p in threadpool_info() if p["user_api"] == "openmp")
        return super().fit(X, y)
""")
    project = fitbook.load(write_spec(tmp_path, OWN_SPEC.format("counting")), allow="counting")
    fitbook.fit(project, cache=False, jobs=1)
    assert sys.modules["counting"].seen == {1}


ONE_THREAD = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}


def test_a_dask_cluster_of_one_thread_works():
    with LocalCluster(n_workers=1, **ONE_THREAD) as cluster:
        assert grid_results(dask=cluster.scheduler_address) == grid_results(jobs=1)


def test_a_dask_worker_with_other_code_is_refused(tmp_path):
    other = shutil.copytree(Path(fitbook.__file__).parent, tmp_path / "other" / "fitbook")
    with (other / "models" / "logistic.py").open("a") as file:
        file.write("# Another commit.\n")
    env = os.environ | {"PYTHONPATH": str(other.parent), "FITBOOK_CACHE": str(tmp_path / "cache")}
    with LocalCluster(n_workers=1, **ONE_THREAD) as cluster:
        arguments = ["--to", "json", "--dask", cluster.scheduler_address]
        said = run("build", write_spec(tmp_path), *arguments, cwd=tmp_path, env=env, status=1)
    assert "has other code: fitbook's source is" in said.stderr
    assert not (tmp_path / "cache" / "work").exists()


def test_a_dask_cluster_gives_the_same_results_though_a_worker_is_killed():
    with (
        LocalCluster(n_workers=2, **ONE_THREAD) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        pids, killed = client.run(os.getpid), []

        def kill_a_busy_worker():
            for _ in range(3000):
                if busy := [worker for worker, tasks in client.processing().items() if tasks]:
                    os.kill(pids[busy[0]], signal.SIGKILL)
                    killed.append(busy[0])
                    return
                time.sleep(0.01)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        remote = grid_results(dask=cluster.scheduler_address)
        killer.join()
    assert killed
    assert remote == grid_results(jobs=1)


def test_an_absent_scheduler_is_named(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        said = run(
            "build",
            write_spec(tmp_path),
            "--no-cache",
            "--to",
            "json",
            "--dask",
            address,
            cwd=tmp_path,
            status=1,
        )
    assert f"No Dask scheduler answers at {address}" in said.stderr
