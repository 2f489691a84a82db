"""However a build ends, it ends soon, says at most one thing, and leaves nothing behind."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from helpers import COMMAND, plants, run, snapshot, write_spec

import fitbook

# Each classifier leaves a file named for its process, and then does not return.
STUCK = """
import ctypes, os, pathlib, time
from sklearn.dummy import DummyClassifier

def hold_the_gil():
    pathlib.Path(f"stuck-{os.getpid()}").touch()
    while True:
        ctypes.PyDLL(None).sleep(60)

class InC(DummyClassifier):
    def fit(self, X, y):
        hold_the_gil()

class InWorkers(DummyClassifier):
    def fit(self, X, y):
        if int(os.environ.setdefault("FIRST_PROCESS", str(os.getpid()))) != os.getpid():
            pathlib.Path(f"stuck-{os.getpid()}").touch()
            time.sleep(60)
        time.sleep(0.5)
        return super().fit(X, y)
"""
IN_IMPORT = """
import os, pathlib, time
pathlib.Path(f"stuck-{os.getpid()}").touch()
while True:
    try:
        time.sleep(60)
    except BaseException:
        pass
"""
IMPORTED = '[split]\nrepeats = 4\n[models.sklearn]\nestimator = "{}"'
SPECS = {
    "import": IMPORTED.format("stubborn.Any"),
    "C": IMPORTED.format("stuck.InC"),
    "workers": IMPORTED.format("stuck.InWorkers"),
    "Drawing": "[models.tree]",
    "Rendering": "[models.tree]",
}


def until(condition):
    deadline = time.monotonic() + 100
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def started_in(folder):
    """Live processes that inherited this test's environment, whoever their parent now is."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get("STOPPING_TEST") == str(folder):
                found.append(process)
    return found


def stuck(folder):
    return [int(path.name.partition("-")[2]) for path in folder.glob("stuck-*")]


@contextlib.contextmanager
def launched(folder, command):
    (folder / "stuck.py").write_text(STUCK)
    (folder / "stubborn.py").write_text(IN_IMPORT)
    (folder / "temporary").mkdir()
    env = os.environ | {"TMPDIR": str(folder / "temporary"), "STOPPING_TEST": str(folder)}
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(folder), env.get("PYTHONPATH")]))
    options = {"stderr": subprocess.PIPE, "text": True, "process_group": 0}
    with subprocess.Popen(command, cwd=folder, env=env, **options) as process:
        try:
            yield process
        finally:
            for each in started_in(folder):
                with contextlib.suppress(psutil.Error):
                    each.kill()


@contextlib.contextmanager
def building(folder, stage):
    """A build that has reached the stage. Afterwards, all must be as it was before."""
    fitbook.fit(write_spec(folder, '[models.lda]\n[[view]]\nshow = "scores"')).write(
        folder / "reports", "json"
    )
    before = snapshot(folder / "reports")
    command = [*COMMAND, "build", write_spec(folder, SPECS[stage]), "--no-cache", "--jobs", "2"]
    command += ["--to", "html,pdf" if stage in ("Drawing", "Rendering") else "json"]
    with launched(folder, [*command, "--allow", "stuck", "--allow", "stubborn"]) as build:
        if stage in ("Drawing", "Rendering"):
            next(line for line in build.stderr if line.startswith(stage))
        else:
            until(lambda: len(stuck(folder)) == (2 if stage == "workers" else 1))
        yield build
        until(lambda: not started_in(folder))
    assert snapshot(folder / "reports") == before
    assert list((folder / "temporary").iterdir()) == []


def last_words(build):
    progress = ("Read ", "Fitting ", "  folds", "Drawing", "Rendering ", "Note: ")
    return [line for line in build.stderr if not line.startswith(progress)]


@pytest.mark.parametrize(
    ("stage", "sent"),
    [("import", signal.SIGINT), ("C", signal.SIGTERM), ("C", signal.SIGKILL),
     ("workers", signal.SIGINT), ("workers", signal.SIGKILL),
     ("Drawing", signal.SIGINT), ("Rendering", signal.SIGTERM)],
)  # fmt: skip
def test_an_interrupted_build_ends_at_once_and_leaves_only_the_last_report(tmp_path, stage, sent):
    with building(tmp_path, stage) as build:
        pids = [each.pid for each in started_in(tmp_path)]
        os.killpg(build.pid, sent)  # As a terminal does.
        assert build.wait(timeout=2) == -sent
        if sent != signal.SIGKILL:
            assert started_in(tmp_path) == []
        assert last_words(build) == []
    assert [each for pid in pids for each in Path("/dev/shm").glob(f"*[-_]{pid}[-_]*")] == []


@pytest.mark.parametrize(
    ("stage", "status", "words"),
    [("workers", 1, 'fitting "sklearn" was stopped'), ("C", 137, "ended by signal 9")],
)
def test_a_killed_fit_gives_one_message(tmp_path, stage, status, words):
    with building(tmp_path, stage) as build:
        os.kill(stuck(tmp_path)[0], signal.SIGKILL)
        [message] = last_words(build)
        assert words in message
        assert build.wait() == status


def test_a_killed_drawing_process_gives_one_message(tmp_path):
    with building(tmp_path, "Drawing") as build:
        [painter] = [p for p in started_in(tmp_path) if "fitbook.render.painter" in p.cmdline()]
        painter.kill()
        [message] = last_words(build)
        assert "draws the charts was stopped" in message
        assert build.wait() == 1


def test_ctrl_z_pauses_the_work_too(tmp_path):
    with building(tmp_path, "import") as build:
        both = [psutil.Process(pid) for pid in (build.pid, *stuck(tmp_path))]
        build.send_signal(signal.SIGTSTP)
        until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in both))
        build.send_signal(signal.SIGCONT)
        until(lambda: all(each.status() != psutil.STATUS_STOPPED for each in both))
        build.terminate()


def test_ctrl_c_is_how_a_preview_ends(tmp_path):
    path = write_spec(tmp_path, SPECS["C"])
    command = [*COMMAND, "preview", path, "--no-browser", "--allow", "stuck"]
    with launched(tmp_path, command) as preview:
        until(lambda: stuck(tmp_path))
        preview.send_signal(signal.SIGINT)
        assert preview.wait(timeout=2) == 0
        assert started_in(tmp_path) == list((tmp_path / "temporary").iterdir()) == []


def test_a_stop_among_the_renames_lets_them_finish(tmp_path):
    script = """
import os, pathlib, sys, time
from fitbook.__main__ import main
supervisor, replace = os.getpid(), pathlib.Path.replace
def stopping(staged, path):
    if path.name == "results.json":
        os.kill(supervisor, 2)
        time.sleep(0.05)
    return replace(staged, path)
pathlib.Path.replace = stopping
main()
"""
    arguments = ["build", write_spec(tmp_path), "--to", "json"]
    with launched(tmp_path, [sys.executable, "-c", script, *arguments]) as build:
        assert build.wait() == -signal.SIGINT
    assert (tmp_path / "reports" / "study" / "results.json").exists()
    assert list(tmp_path.rglob(".fitbook-new*")) == []
    run(*arguments, cwd=tmp_path)


def test_workers_end_with_a_python_session_that_is_killed(tmp_path):
    write_spec(tmp_path, SPECS["workers"])
    script = "import fitbook as f; f.fit(f.load('study.toml', allow='stuck'), cache=False, jobs=2)"
    with launched(tmp_path, [sys.executable, "-c", script]) as session:
        until(lambda: len(stuck(tmp_path)) == 2)
        session.kill()
        killed = time.monotonic()
        until(lambda: not started_in(tmp_path))
        assert time.monotonic() - killed < 15


def test_the_python_interface_leaves_signals_to_its_host(tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: pytest.fail("A handler was set."))
    fitbook.fit({"target": "result", "models": {"lda": {}}}, plants()).write(tmp_path, "json")
    monkeypatch.undo()
