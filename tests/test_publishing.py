"""A build changes only what fitbook wrote, and loses nothing."""

import errno
import hashlib
import json
import os
import shutil
import socket
import subprocess
import threading
from pathlib import Path

import pytest
from filelock import FileLock
from helpers import COMMAND, plants, run, snapshot, write_spec

import fitbook
from fitbook.render.finding import find_quarto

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


@pytest.mark.parametrize("name", ["results.json", "tables/fig-confusion.csv", ".fitbook.json"])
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


def brief(folder, seed=0):
    folder.mkdir(exist_ok=True)
    return write_spec(folder, BRIEF, top=f"seed = {seed}")


def seed_in(out):
    return json.loads((out / "results.json").read_bytes())["provenance"]["seed"]


def test_others_files_and_folders_are_the_very_same_afterwards(tmp_path):
    out = write(brief(tmp_path), tmp_path / "out")[0].parent
    (out / "private").mkdir(mode=0o700)
    (out / "private" / "notes.txt").write_text("mine")
    (out / "tables").chmod(0o700)
    (out / "results.json").chmod(0o600)
    theirs = [out / "private", out / "private" / "notes.txt"]

    def states():
        same = [(p.stat().st_ino, p.stat().st_mode) for p in (out, out / "tables", *theirs)]
        return same, [p.stat().st_ctime_ns for p in theirs], (out / "results.json").stat().st_mode

    before = states()
    write(brief(tmp_path, 1), tmp_path / "out", force=True)
    assert (seed_in(out), states()) == (1, before)


def test_an_edited_file_that_is_no_longer_written_stays_with_a_note(tmp_path):
    out = write(write_spec(tmp_path), tmp_path / "reports")[0].parent
    (out / "tables" / "fig-roc.csv").write_text("mine")
    said = run("build", brief(tmp_path), "--to", "json", "--force", cwd=tmp_path).stderr
    assert "fig-roc.csv is out of date" in said
    assert (out / "tables" / "fig-roc.csv").read_text() == "mine"


def test_the_next_build_finishes_one_that_was_cut_off_at_any_rename(tmp_path, monkeypatch):
    out, replace = write(brief(tmp_path), tmp_path / "out")[0].parent, Path.replace
    names = snapshot(out).keys()
    for allowed in range(5):  # Two manifests and three files.
        for seed in (1, 2):  # Twice running, so that three builds' files are mixed.
            done = []

            def cut_off(staged, path, done=done, allowed=allowed):
                if path.is_relative_to(out):
                    if len(done) == allowed:
                        raise KeyboardInterrupt
                    done.append(path)
                return replace(staged, path)

            with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
                patch.setattr(Path, "replace", cut_off)
                write(brief(tmp_path, seed), tmp_path / "out")
        (out / "tables" / ".fitbook-new-9").write_text("A killed build leaves these.")
        write(brief(tmp_path, 3 + allowed), tmp_path / "out")
        assert (seed_in(out), snapshot(out).keys()) == (3 + allowed, names)


def test_a_full_disk_is_named_and_changes_nothing(tmp_path, monkeypatch):
    out, real = write(brief(tmp_path), tmp_path / "out")[0].parent, Path.open
    before = snapshot(out)

    def full(path, mode="r", *others, **options):
        if mode == "xb" and path.parent == out / "tables":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, mode, *others, **options)

    monkeypatch.setattr(Path, "open", full)
    with pytest.raises(fitbook.FitbookError, match=r"tables/\S+csv: cannot be written: No space"):
        write(brief(tmp_path, 1), tmp_path / "out")
    assert snapshot(out) == before


def test_a_build_waits_for_the_lock_in_the_output_folder(tmp_path):
    out = write(brief(tmp_path), tmp_path / "out")[0].parent
    report = fitbook.fit(brief(tmp_path, 1))
    report.write(tmp_path / "warm", "json")
    rival = threading.Thread(target=report.write, args=(tmp_path / "out", "json"))
    with FileLock(out / ".fitbook.lock"):
        rival.start()
        rival.join(0.5)
        assert seed_in(out) == 0
    rival.join()
    assert seed_in(out) == 1


def test_another_spec_of_the_same_name_needs_force(tmp_path):
    first, second = brief(tmp_path / "a"), brief(tmp_path / "b")
    plants(seed=1).to_csv(tmp_path / "b" / "plants.csv", index=False)
    out = write(first, tmp_path / "out")[0].parent
    before = snapshot(out)
    with pytest.raises(fitbook.InputError, match=r"another spec.*--force"):
        write(second, tmp_path / "out")
    assert snapshot(out) == before
    assert tmp_path.name.encode() not in before[".fitbook.json"]
    write(second, tmp_path / "out", force=True)
    write(brief(tmp_path / "b", 1), tmp_path / "out")


def test_a_moved_project_keeps_building(tmp_path):
    write(brief(tmp_path / "a"), tmp_path / "a" / "out")
    moved = Path(shutil.move(tmp_path / "a", tmp_path / "b"))
    assert seed_in(write(brief(moved, 1), moved / "out")[0].parent) == 1


def test_a_manifest_of_0_1_0_is_understood_and_reaches_nothing_outside(tmp_path):
    out = tmp_path / "out" / "study"
    out.mkdir(parents=True)
    (out / "link").symlink_to(tmp_path)
    for path in (tmp_path / "mine", out / "results.json", out / "stale.csv"):
        path.write_text("x")
    outside = ["../../mine", str(tmp_path / "mine"), "link/mine", "", ".", "\0", "x" * 300]
    files = dict.fromkeys(["results.json", "stale.csv", *outside], hashlib.sha256(b"x").hexdigest())
    (out / ".fitbook.json").write_text(json.dumps({"inputs": "old", "files": files}))
    write(brief(tmp_path), tmp_path / "out")
    assert seed_in(out) == 0
    assert not (out / "stale.csv").exists()
    assert (tmp_path / "mine").read_text() == "x"


@pytest.mark.parametrize(
    ("name", "make"),
    [("tables", lambda path: path.symlink_to("..")), ("tables", Path.touch),
     ("results.json", Path.mkdir)],
)  # fmt: skip
def test_what_is_in_the_way_stays_even_with_force(tmp_path, name, make):
    (tmp_path / "out" / "study").mkdir(parents=True)
    make(tmp_path / "out" / "study" / name)
    with pytest.raises(fitbook.InputError, match=f"{name}: is a"):
        write(brief(tmp_path), tmp_path / "out", force=True)
    assert list((tmp_path / "out").glob("*.csv")) == []


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "file").touch()
    homes = ("FITBOOK_CACHE", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    env = os.environ | dict.fromkeys(homes, str(tmp_path / "file" / "cache"))
    run("build", brief(tmp_path), "--to", "html,pdf", cwd=tmp_path, env=env)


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


def fresh_machine(tmp_path):
    """An environment with an empty cache and an old Quarto on its PATH."""
    old = tmp_path / "bin" / "quarto"
    old.parent.mkdir()
    old.write_text("#!/bin/sh\necho 1.2.3\n")
    old.chmod(0o755)
    env = {name: value for name, value in os.environ.items() if name != "QUARTO_PATH"}
    return env | {"FITBOOK_CACHE": str(tmp_path / "cache"), "PATH": f"{old.parent}:{env['PATH']}"}


@pytest.mark.shipped
def test_quarto_is_installed_once_despite_a_broken_start_and_a_rival(tmp_path):
    env = fresh_machine(tmp_path) | {"XDG_CACHE_HOME": str(tmp_path / "elsewhere")}
    (tmp_path / "cache" / "quarto-1.9" / "bin").mkdir(parents=True)
    (tmp_path / "cache" / "quarto-1.9" / "bin" / "quarto").write_text("half a file")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    rivals = [subprocess.Popen([*COMMAND, "setup"], env=env, **pipes) for _ in range(2)]
    said = "".join(rival.communicate()[0] for rival in rivals)
    assert [rival.returncode for rival in rivals] == [0, 0], said
    assert (said.count("Passing over"), said.count("Fetching Quarto")) == (2, 1)
    assert f"at {tmp_path}/cache/quarto-1.9/bin/quarto" in said
    assert not list(tmp_path.rglob("rattler"))


def test_with_no_network_json_still_builds_and_pages_say_how_to_get_quarto(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env = fresh_machine(tmp_path)
        env |= {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
        path = write_spec(tmp_path, BRIEF)
        assert "quarto.org" in run("build", path, cwd=tmp_path, env=env, status=1).stderr
        run("build", path, "--to", "json", cwd=tmp_path, env=env)


def test_a_wrong_quarto_path_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("QUARTO_PATH", str(tmp_path))
    with pytest.raises(fitbook.InputError, match="QUARTO_PATH"):
        find_quarto(print)
