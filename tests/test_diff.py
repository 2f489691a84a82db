"""What changed between two builds."""

import json

import pandas as pd
import pytest
from helpers import ROOT, fit, plants, run

import fitbook
from fitbook.commands.diff import changes, read_results


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff")
    old = fit(plants(400), {"logistic": {}, "tree": {}}, compare={"metric": "accuracy"})
    new = fit(
        plants(400).assign(**{"@a|<b>": 1}),
        {"logistic": {"features": ["noise"]}, "tree": {}, "lda": {}},
        compare={"metric": "accuracy"},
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


def gate(tmp_path, old, new, status):
    for name, results in (("old", old), ("new", new)):
        (tmp_path / name).write_text(json.dumps(results))
    return run("diff", tmp_path / "old", tmp_path / "new", "--fail-below", 0.01, status=status)


def on_file(tmp_path, train, test, models=("logistic",)):
    train.to_csv(tmp_path / "train.csv", index=False)
    test.to_csv(tmp_path / "test.csv", index=False)
    split = {"test_file": str(tmp_path / "test.csv"), "folds": 0}
    return fit(None, models, data=str(tmp_path / "train.csv"), split=split).results


def test_scores_from_other_test_rows_are_refused(tmp_path):
    train, test = plants(200), plants(100, seed=1)
    old = on_file(tmp_path, train, test)
    easy = test[(test.height - 22.5).abs() > 2]
    for other in (easy, plants(100, seed=2), train):
        assert "test rows differ" in gate(tmp_path, old, on_file(tmp_path, train, other), 2).stderr
    leaked = on_file(tmp_path, pd.concat([train, test]), test)
    assert "among the training rows" in gate(tmp_path, old, leaked, 2).stderr


def test_the_same_test_rows_pass_in_any_order_and_with_more_training_rows(tmp_path):
    test = plants(100, seed=1)
    old = on_file(tmp_path, plants(200), test)
    again = test[::-1].assign(noise=lambda f: 10 * f.noise)
    new = on_file(tmp_path, plants(900), again, ["logistic", "lda"])
    assert "lda: test Brier score" in gate(tmp_path, old, new, 0).stdout


def test_results_from_the_first_release_are_still_read_and_gated(tmp_path):
    old = json.loads((ROOT / "tests" / "stored" / "results-1.json").read_bytes())
    new = fitbook.fit(ROOT / "specs" / "speed.toml").results
    assert "recommended" in gate(tmp_path, old, new, 0).stdout
    new["provenance"]["data_sha256"] = "other"
    gate(tmp_path, old, new, 2)
