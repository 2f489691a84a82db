"""Columns that name rows or have many levels, and leave-one-out folds."""

import numpy as np
import pytest
from helpers import plants
from loading import load, refused, said, spec_of

from fitbook import limits
from fitbook.dataset.checks import check_spec

TAGS = [f"{n:03}" for n in range(40)]


@pytest.mark.parametrize("tags", [TAGS, [str(10**19 + n) for n in range(40)]])
def test_ids_stay_as_written_and_are_no_feature(tmp_path, tags):
    frame = plants(40).assign(tag=tags)
    frame[:30].to_csv(tmp_path / "a.csv", index=False)
    frame[30:].to_csv(tmp_path / "b.csv", index=False)
    split = {"test_file": str(tmp_path / "b.csv")}
    data = load(data=str(tmp_path / "a.csv"), id="TAG", split=split)
    assert (data.id_column, data.ids.tolist()) == ("tag", tags)
    assert data.from_test_file.tolist() == [False] * 30 + [True] * 10
    assert data.find_feature("tag") is None


@pytest.mark.parametrize("first", [0, 2**60, 10**19, 10**25])
def test_whole_numbers_in_a_frame_keep_every_digit(first):
    tags = [first + n for n in range(40)]
    assert load(plants(40).assign(tag=tags), id="tag").ids.tolist() == list(map(str, tags))


def test_an_id_in_both_files_is_named(tmp_path):
    frame = plants(40).assign(tag=TAGS)
    frame[:30].to_csv(tmp_path / "a.csv", index=False)
    frame[29:].to_csv(tmp_path / "b.csv", index=False)
    split = {"test_file": str(tmp_path / "b.csv")}
    message = refused(load, data=str(tmp_path / "a.csv"), id="tag", split=split)
    assert '"029" is in row 31 of a.csv and row 2 of b.csv' in message
    assert 'group = "tag"' in message


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"id": "gappy"}, "missing in 1 row, first in row 40"),
        ({"id": "tags"}, 'Did you mean "tag"'),
        ({"id": "result"}, "cannot be the target"),
        ({"id": "tag", "split": {"group": "tag"}}, "cannot be the group"),
        ({"id": "tag", "features": ["tag"]}, "never a feature"),
        ({"columns": {"height": {"encoding": "target"}}}, '"height" holds numbers'),
        ({"split": {"folds": "loo", "repeats": 2}}, "repeats cannot stand"),
        ({"split": {"folds": "all"}}, 'or "loo"'),
    ],
)
def test_a_role_that_cannot_be_played_is_refused(tables, message):
    assert message in refused(load, plants(40).assign(tag=TAGS, gappy=[*TAGS[1:], None]), **tables)


def test_leave_one_out_holds_out_each_training_row_or_group():
    data = load(plants(20), split={"folds": "loo"})
    assert [fold.held_out.tolist() for fold in data.folds] == [[row] for row in data.train]
    assert {len(fold.train) for fold in data.folds} == {15}
    split = {"folds": "loo", "group": "bed", "test": 0}
    data = load(plants(20).assign(bed=np.arange(20) // 5), split=split)
    assert [fold.held_out.tolist() for fold in data.folds] == np.arange(20).reshape(4, 5).tolist()


def test_leave_one_out_has_limits():
    split = {"folds": "loo", "test": 0}
    assert "3,200 folds of 3,200 rows" in refused(load, plants(3200), split=split)
    models = {"tree": {"tune": {"max_depth": list(range(1, 101))}}}
    # The tree takes 101 x (1 + 100 x 10) fits, and the baseline 101.
    assert "101,202 fits" in refused(load, plants(100), split=split, models=models)


def test_target_encoding_keeps_a_category_of_many_levels(monkeypatch):
    frame = plants(6000, ("a", "b", "c"))[["height", "result"]]
    frame["town"] = [f"{'abc'[n % 3]}{n % 1500}x" for n in range(6000)]
    assert 'town = { encoding = "target" }' in said(load(frame), "column-left-out")
    columns = {"town": {"encoding": "target"}}
    data = load(frame, columns=columns)
    assert (data.features[1].is_target_encoded, len(data.features[1].levels)) == (True, 1500)
    monkeypatch.setattr(limits, "COEFFICIENTS", 5)
    (problem,) = check_spec(spec_of(columns=columns), data)
    assert "has 6 coefficients" in problem.message  # (1 + 2) columns for each of 2 classes.
