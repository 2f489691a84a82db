"""A build is whole or absent, and loses nothing."""

import os
import signal
import socket
import subprocess
import time

import psutil
import pytest
from helpers import COMMAND, run, snapshot, write_spec

import fitbook
from fitbook.publish import folder as folders
from fitbook.publish.quarto import find_quarto

BRIEF = '[models.logistic]\n[[view]]\nshow = "confusion"\n'


def write(path, out, to="json", **options):
    return fitbook.fit(path).write(out, to, **options)


def test_others_files_stay_and_our_stale_ones_go(tmp_path):
    out = write(write_spec(tmp_path), tmp_path / "out")[0].parent
    (out / "tables" / "mine.csv").write_text("mine")
    (out / "empty").mkdir()
    (out / "link").symlink_to(tmp_path)
    write(write_spec(tmp_path, BRIEF), tmp_path / "out")
    assert {p.name for p in (out / "tables").iterdir()} == {
        "mine.csv",
        "fig-confusion.csv",
        "predictions.csv",
    }
    assert (out / "empty").is_dir()
    assert (out / "link").readlink() == tmp_path
    assert [path.name for path in out.parent.iterdir()] == ["study"]


@pytest.mark.parametrize("name", ["results.json", "tables/fig-roc.csv", ".fitbook.json"])
def test_an_edited_file_is_replaced_only_by_force(tmp_path, name):
    out = write(write_spec(tmp_path), tmp_path / "out")[0].parent
    (out / name).write_text("mine")
    before, path = snapshot(out), write_spec(tmp_path, BRIEF)
    with pytest.raises(fitbook.InputError, match="--force"):
        write(path, tmp_path / "out")
    assert snapshot(out) == before
    write(path, tmp_path / "out", force=True)
    assert b"mine" not in snapshot(out).values()


def test_a_format_stays_only_while_its_inputs_do(tmp_path):
    path = write_spec(tmp_path, BRIEF)
    html = write(path, tmp_path / "out", "html")[0]
    write(path, tmp_path / "out")
    assert html.exists()
    write(write_spec(tmp_path, BRIEF, top="seed = 1"), tmp_path / "out")
    assert not html.exists()


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_folder_is_swapped_whole_with_or_without_an_atomic_exchange(
    tmp_path, monkeypatch, platform
):
    folders.replace_folder(tmp_path / "a", {"x": b"1", "y": b"1"}, "1", False)
    monkeypatch.setattr(folders.sys, "platform", platform)
    folders.replace_folder(tmp_path / "a", {"x": b"2"}, "2", False)
    assert snapshot(tmp_path).keys() == {"a/x", "a/.fitbook.json"}
    assert (tmp_path / "a" / "x").read_bytes() == b"2"


def test_a_quarto_failure_shows_its_words_and_keeps_the_last_report(tmp_path):
    path, lesson = write_spec(tmp_path, top='lesson = "a.md"'), tmp_path / "a.md"
    lesson.write_text("Fine.")
    run("build", path, "--to", "pdf", cwd=tmp_path)
    before = snapshot(tmp_path / "reports")
    lesson.write_text("```{=typst}\n#no_such_thing\n```")
    said = run("build", path, "--to", "html,pdf", cwd=tmp_path, status=1).stderr
    assert "unknown variable: no_such_thing" in said
    assert "no_such_thing" in (tmp_path / said.split("Its log is at ")[1].strip()).read_text()
    assert snapshot(tmp_path / "reports") == before


@pytest.mark.parametrize(
    ("stage", "sent"),
    [("Fitting", signal.SIGINT), ("Drawing", signal.SIGINT), ("Rendering", signal.SIGINT),
     ("Rendering", signal.SIGTERM), ("Drawing", signal.SIGKILL)],
)  # fmt: skip
def test_an_interrupted_build_leaves_the_last_report_and_no_process(tmp_path, stage, sent):
    write(write_spec(tmp_path, BRIEF), tmp_path / "reports")
    before, path = snapshot(tmp_path / "reports"), write_spec(tmp_path, "[models.tree]")
    command = [*COMMAND, "build", path, "--no-cache", "--to", "html,pdf"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as build:
        next(line for line in build.stderr if line.startswith(stage))
        time.sleep(0.05)
        children = psutil.Process(build.pid).children(recursive=True)
        build.send_signal(sent)
        assert "Traceback" not in build.stderr.read()
    assert build.returncode in (130, -sent)
    assert children
    alive = psutil.wait_procs(children, timeout=5)[1]
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert snapshot(tmp_path / "reports") == before


def fresh_machine(tmp_path):
    """An environment with an empty cache and an old Quarto on its PATH."""
    old = tmp_path / "bin" / "quarto"
    old.parent.mkdir()
    old.write_text("#!/bin/sh\necho 1.2.3\n")
    old.chmod(0o755)
    env = {name: value for name, value in os.environ.items() if name != "QUARTO_PATH"}
    return env | {"FITBOOK_CACHE": str(tmp_path / "cache"), "PATH": f"{old.parent}:{env['PATH']}"}


def test_quarto_is_installed_once_despite_a_broken_start_and_a_rival(tmp_path):
    env = fresh_machine(tmp_path)
    (tmp_path / "cache" / "quarto-1.9" / "bin").mkdir(parents=True)
    (tmp_path / "cache" / "quarto-1.9" / "bin" / "quarto").write_text("half a file")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    rivals = [subprocess.Popen([*COMMAND, "setup"], env=env, **pipes) for _ in range(2)]
    said = "".join(rival.communicate()[0] for rival in rivals)
    assert [rival.returncode for rival in rivals] == [0, 0], said
    assert (said.count("Passing over"), said.count("Fetching Quarto")) == (2, 1)
    assert f"at {tmp_path}/cache/quarto-1.9/bin/quarto" in said


def test_with_no_network_json_still_builds_and_pages_say_how_to_get_quarto(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env = fresh_machine(tmp_path) | {"RATTLER_CACHE_DIR": str(tmp_path / "rattler")}
        env |= {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
        path = write_spec(tmp_path, BRIEF)
        assert "quarto.org" in run("build", path, cwd=tmp_path, env=env, status=1).stderr
        run("build", path, "--to", "json", cwd=tmp_path, env=env)


def test_a_wrong_quarto_path_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("QUARTO_PATH", str(tmp_path))
    with pytest.raises(fitbook.InputError, match="QUARTO_PATH"):
        find_quarto(print)
