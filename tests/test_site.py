"""A site grows by a handout at a time, and holds no answers."""

import json
import re
import shutil

import pytest
from helpers import run, snapshot, write_spec


def handout(folder, name, title):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.md").write_text("Some words.")
    top = f'title = "{title}"\nauthor = "Us"\nlesson = "{name}.md"'
    return write_spec(folder, "[split]\nfolds = 0\n[models.lda]", name=name, top=top)


def titles(site):
    return re.findall("<h2>(.*?)</h2><p>Us</p>", (site / "index.html").read_text("utf-8"))


@pytest.fixture(scope="module")
def first_week(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    run("site", handout(folder, "one", "Q & A"), cwd=folder)
    return folder


@pytest.fixture
def course(first_week, tmp_path):
    return shutil.copytree(first_week, tmp_path / "clone")


def test_earlier_handouts_stay_until_they_are_pruned(course):
    site, before = course / "site", snapshot(course / "site" / "one")
    (site / "CNAME").write_text("mine")
    run("site", handout(course, "two", "Second"), cwd=course)
    assert titles(site) == ["Q &amp; A", "Second"]
    assert snapshot(site / "one") == before
    run("site", "two.toml", "--prune", cwd=course)
    assert titles(site) == ["Second"]
    assert not (site / "one").exists()
    assert (site / "CNAME").read_text() == "mine"


def test_handouts_published_by_0_1_0_stay(course):
    path = course / "site" / ".fitbook.json"
    path.write_text(json.dumps({"inputs": "old", "files": json.loads(path.read_text())["files"]}))
    run("site", handout(course, "two", "Second"), cwd=course)
    assert titles(course / "site") == ["Q &amp; A", "Second"]
    assert (course / "site" / "one" / "one.pdf").exists()


def test_another_spec_of_the_same_name_does_not_replace_a_handout(course):
    before = snapshot(course / "site")
    said = run("site", handout(course / "b", "one", "Other"), cwd=course, status=2).stderr
    assert "another spec" in said
    assert snapshot(course / "site") == before


def test_a_folder_with_lesson_sources_is_refused_even_by_force(tmp_path):
    path = handout(tmp_path / "lessons", "one", "First")
    assert "one.md" in run("site", path, "--out", ".", "--force", cwd=tmp_path, status=2).stderr
    (tmp_path / "site" / "old").mkdir(parents=True)
    (tmp_path / "site" / "old" / "exam.md").write_text("::: {.answer}\n42\n:::\n")
    assert "exam.md" in run("site", path, "--force", cwd=tmp_path, status=2).stderr
