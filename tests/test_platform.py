"""Other Quartos, other locales, and what is said of long work."""

import os
import subprocess

import numpy as np
import pytest
from helpers import COMMAND, fit, plants, write_spec

import fitbook
from fitbook import progress
from fitbook.commands.check import plan
from fitbook.errors import FitbookError, naming
from fitbook.pipeline import Stages
from fitbook.render.finding import find_quarto


def fake_quarto(folder, script):
    folder.mkdir(exist_ok=True)
    (folder / "quarto").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "quarto").chmod(0o755)
    return folder / "quarto"


@pytest.fixture
def unnamed(monkeypatch, tmp_path):
    monkeypatch.delenv("QUARTO_PATH")
    monkeypatch.setenv("FITBOOK_CACHE", str(tmp_path / "cache"))


def test_quarto_1_7_is_used_unless_a_newer_one_has_been_fetched(unnamed, tmp_path, monkeypatch):
    old = fake_quarto(tmp_path / "bin", "echo 1.7.33")
    monkeypatch.setenv("PATH", str(old.parent))
    assert find_quarto(pytest.fail).program == old
    (prefix := tmp_path / "cache" / "quarto-1.9").mkdir(parents=True)
    own = fake_quarto(prefix / "bin", "echo 1.9.38")
    (prefix / "ready").touch()
    assert find_quarto(pytest.fail).program == own


def test_a_quarto_in_the_working_folder_is_not_run(unnamed, tmp_path, monkeypatch):
    fake_quarto(tmp_path, "echo 1.9.0")
    installed = fake_quarto(tmp_path / "bin", "echo 1.9.0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join([".", str(installed.parent)]))
    assert find_quarto(pytest.fail).program == installed


def test_an_active_conda_quarto_does_not_answer_for_another(tmp_path, monkeypatch):
    other = fake_quarto(tmp_path / "bin", 'echo "${QUARTO_SHARE_PATH:+1.4.0} 1.8.2"')
    monkeypatch.setenv("QUARTO_PATH", str(other))
    monkeypatch.setenv("QUARTO_CONDA_PREFIX", str(tmp_path / "conda"))
    monkeypatch.setenv("QUARTO_SHARE_PATH", str(tmp_path / "conda" / "share"))
    assert find_quarto(pytest.fail).version() == (1, 8, 2)


def test_redirected_output_is_utf_8_in_any_locale(tmp_path):
    path = write_spec(tmp_path, frame=plants().rename(columns={"height": "高さ"}))
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    said = subprocess.run([*COMMAND, "check", path], env=env, capture_output=True, check=True)
    assert "高さ" in said.stdout.decode()


def test_a_file_that_windows_holds_open_is_explained(tmp_path):
    error = PermissionError(13, "Access is denied")
    error.winerror = 5
    with pytest.raises(FitbookError, match="close it"), naming(tmp_path / "a.pdf"):
        raise error


def test_long_work_shows_a_bar_and_the_time_left(monkeypatch):
    clock, said = iter(range(0, 1000, 60)), []
    with monkeypatch.context() as patch:
        patch.setattr(progress, "monotonic", lambda: next(clock))
        assert list(progress.with_progress("abcd", 4, "folds", said.append)) == list("abcd")
    assert said[0] == "  folds [#####...............] 1 of 4, about 3 min left\r"
    assert said[-2].endswith("3 of 4, about 60 s left\r")


@pytest.mark.parametrize(("settings", "is_slow"), [({}, True), ({"sample": 2000}, False)])
def test_check_warns_of_a_fit_that_will_take_minutes(settings, is_slow):
    spec = {"target": "result", "models": {"svm": settings, "logistic": {}}}
    said = plan(Stages(fitbook.load(spec, plants(100_000))))
    assert ("Warning: svm may take" in said) == is_slow
    assert "Warning: logistic" not in said


def test_a_report_shows_its_verdict_and_leaderboard_in_a_notebook():
    shown = fit(plants(), ["logistic", "tree"], split={"folds": 2})._repr_markdown_()
    assert "**Use " in shown and "| Logistic regression |" in shown


def test_a_curve_is_drawn_though_no_model_flags_a_row():
    frame = plants().assign(noise=1.0 * (np.arange(160) % 2), result=["a"] * 130 + ["b"] * 30)
    report = fit(frame, features=["noise"])
    assert report.results["models"]["logistic"]["test"]["precision"] is None
    assert report.chart("precision_recall").to_dict()["layer"]
