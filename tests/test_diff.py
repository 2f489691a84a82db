"""What changed between two builds."""

import json

import pytest
from helpers import ROOT, fit, plants, run

from fitbook.commands.diff import changes, read_results


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff")
    old = fit(plants(400), {"logistic": {}, "tree": {}})
    new = fit(
        plants(400).assign(**{"@a|<b>": 1}),
        {"logistic": {"features": ["noise"]}, "tree": {}, "lda": {}},
    )
    for name, report in (("old", old), ("new", new)):
        (folder / name).write_text(json.dumps(report.results))
    drop = (
        old.results["verdict"]["scores"]["logistic"] - new.results["verdict"]["scores"]["logistic"]
    )
    return folder / "old", folder / "new", drop


def test_changes_are_listed_and_the_unchanged_is_not(pair):
    found = changes(*map(read_results, pair[:2]))
    rows = {row[0]: row[1:] for section in found.values() for row in section}
    assert rows["logistic: features"][:2] == ["–", '["noise"]']
    assert rows["model lda"][:2] == ["–", "lda"]
    assert rows["baseline against logistic"][:2] == ["worse", "too close"]
    assert float(rows["logistic: test accuracy"][2].replace("−", "-")) == pytest.approx(
        -pair[2], abs=1e-3
    )
    assert not [name for name in rows if name.startswith("tree: ")]
    assert run("diff", pair[0], pair[0]).stdout == "Nothing changed.\n"


def test_markdown_keeps_names_inert(pair):
    assert (
        "| ` role of @a\\|<b> ` | – | ` left_out ` |" in run("diff", *pair[:2], "--markdown").stdout
    )


def test_only_a_drop_past_the_margin_fails(pair):
    old, new, drop = pair
    assert (
        "logistic: test accuracy went from"
        in run("diff", old, new, "--fail-below", drop - 0.01, status=1).stderr
    )
    run("diff", old, new, "--fail-below", drop + 0.01)
    run("diff", old, old, "--fail-below", 0)
    assert "not a score" in run("diff", old, new, "--fail-below", 0.8, status=2).stderr


def test_another_file_is_refused(pair):
    assert "not a results.json" in run("diff", pair[0], ROOT / "pyproject.toml", status=2).stderr
