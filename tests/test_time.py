"""Splits by time, and dates as features."""

import datetime

import numpy as np
import pandas as pd
import pytest
from helpers import plants
from hypothesis import given, settings
from hypothesis import strategies as st
from loading import column, load, refused, said

from fitbook.dataset.timeline import Timeline

MONTHS = pd.date_range("2025-01-01", periods=10, freq="MS")
DAYS = pd.date_range("2025-01-01", periods=100)


def timed(times, each=4):
    """So many rows at each time, of both classes, and the latest first."""
    frame = plants(len(times) * each).assign(when=pd.Series(times).repeat(each).array)
    frame["result"] = np.resize(["failed", "rooted"], len(frame))
    return frame[::-1].reset_index(drop=True)


def by_time(frame, columns=None, **split):
    return load(frame, split={"time": "when"} | split, columns=columns or {})


def times(data, rows):
    return [data.time.show(value) for value in np.unique(data.time.values[rows])]


def test_the_latest_share_tests_and_the_folds_run_forward():
    data = by_time(timed(range(1, 11)), folds=3)
    assert times(data, data.test) == ["9", "10"]
    folds = [(times(data, fold.train)[-1], times(data, fold.held_out)) for fold in data.folds]
    assert folds == [("2", ["3", "4"]), ("4", ["5", "6"]), ("6", ["7", "8"])]
    assert [len(fold.train) for fold in data.folds] == [8, 16, 24]
    assert data.find_feature("when") is None


@settings(max_examples=40)
@given(st.integers(0, 999), st.integers(0, 3), st.sampled_from([0, 0.1, 0.3]), st.integers(2, 9))
def test_nothing_learns_from_its_own_time_or_the_gap(seed, gap, test, folds):
    when = np.random.default_rng(seed + 1).integers(25, size=200)
    data = by_time(plants(200).assign(when=when), gap=gap, test=test, folds=folds)
    pairs = [(data.train, data.test)] if test else []
    for fold in data.folds:
        pairs.append((fold.train, fold.held_out))
        pairs += [(f.train, f.held_out) for f in data.inner_folds(fold.train, 3, seed)]
        assert set(fold.held_out) <= set(data.train)
    assert min(when[later].min() - when[earlier].max() for earlier, later in pairs) > gap
    held_out = np.concatenate([fold.held_out for fold in data.folds])
    assert len(set(held_out)) == len(held_out)


@pytest.mark.parametrize(
    ("gap", "last", "left_out"),
    [
        ("30d", "2025-02-28", 120),
        ("2w", "2025-03-16", 56),
        ("12h", "2025-03-30", 0),
        ("1m", "2025-02-27", 124),
    ],
)
def test_the_gap_is_left_out(gap, last, left_out):
    data = by_time(timed(DAYS), test_from=datetime.date(2025, 3, 31), gap=gap, folds=0)
    assert (times(data, data.train)[-1], times(data, data.test)[0]) == (last, "2025-03-31")
    assert len(data.truth) - len(data.train) - len(data.test) == left_out
    assert (f"Left out {left_out} rows" in said(data, "rows-in-gap")) == bool(left_out)


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y-%m", "%b %Y", "%B %Y", "%b-%y", "%m/%Y", "%Y/%m/%d", "%d %B %Y", "%d-%b-%y",
     "%a, %b %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S+02"],
)  # fmt: skip
def test_months_are_read_however_they_are_written(form):
    data = by_time(timed(MONTHS.strftime(form)), test_from="2025-09")
    assert times(data, data.test) == ["2025-09-01", "2025-10-01"]


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%Y %I:%M %p"])
def test_a_day_past_the_twelfth_shows_the_order(form):
    data = by_time(timed(DAYS.strftime(form)), test=0.03)
    assert times(data, data.test) == ["2025-04-08", "2025-04-09", "2025-04-10"]


def test_an_ambiguous_order_is_asked_about():
    frame = timed(MONTHS.strftime("%d/%m/%Y"))
    message = refused(by_time, frame)
    assert 'row 1 of "when" holds "01/10/2025"' in message
    assert 'when = { format = "%d/%m/%Y" }, or format = "%m/%d/%Y"' in message
    for form, start in (("%d/%m/%Y", "2025-09-01"), ("%m/%d/%Y", "2025-01-09")):
        data = by_time(frame, {"when": {"format": form}}, test_from=frame.when[4])
        assert times(data, data.test)[0] == start


def test_typed_dates_and_numbers_that_are_dates_are_read(tmp_path):
    frame = timed(MONTHS)
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    found = [load(data=str(path), split={"time": "when"}) for path in tmp_path.iterdir()]
    found.append(by_time(timed(range(202501, 202511)), {"when": {"format": "%Y%m"}}))
    assert [times(data, data.test) for data in found] == [["2025-09-01", "2025-10-01"]] * 3
    data = by_time(timed(["2024Q3", "2024 Q4", "2025-Q1"]))
    assert times(data, data.test) == ["2025-01-01"]


def test_one_zone_keeps_its_dates_through_summer_time():
    data = by_time(timed(MONTHS.tz_localize("Europe/Berlin")), test_from=datetime.date(2025, 7, 1))
    assert len(data.test) == 16
    assert data.time.periods(data.test)[1] == ["Jul 2025", "Aug 2025", "Sep 2025", "Oct 2025"]


def test_several_zones_are_ordered_by_utc():
    written = ["2025-01-02T08:00+09:00", "2025-01-01T20:00-08:00", "2025-01-01T12:00Z"]
    start = datetime.datetime.fromisoformat("2025-01-02T01:00+01:00")
    data = by_time(timed(written), test_from=start)
    assert times(data, data.train) == ["2025-01-01 12:00", "2025-01-01 23:00"]
    assert times(data, data.test) == ["2025-01-02 04:00"]
    assert "UTC" in said(data, "time-zones")


def test_rows_with_no_time_are_dropped_and_counted():
    frame = timed(MONTHS.strftime("%Y-%m"))
    frame.loc[[0, 1], "when"] = None, "N/A"
    frame.loc[2, ["when", "result"]] = "Total", None
    data = by_time(frame)
    assert (data.dropped, len(data.time.values)) == ({"result": 1, "when": 2}, 37)
    assert "2 rows with no when (rows 1 and 2)" in said(data, "rows-dropped")


@pytest.mark.parametrize("group", [{}, {"group": "customer_id"}])
def test_repeated_subjects_are_clustered_but_not_kept_together(group):
    data = by_time(timed(MONTHS).assign(customer_id=[11, 12, 13, 14] * 10), **group)
    assert times(data, data.test) == ["2025-09-01", "2025-10-01"]
    assert len(set(data.groups[data.train]) & set(data.groups[data.test])) == 4
    assert [note.code for note in data.notes] == ["rows-clustered", "column-left-out"]


def test_few_times_give_fewer_folds():
    data = by_time(timed([1, 2, 3]), test=0)
    assert (len(data.train), len(data.folds)) == (12, 2)
    assert "Made 2 of the 5 folds" in said(data, "fewer-folds")
    assert data.inner_folds(data.folds[0].train, 5, 0) == []


@pytest.mark.parametrize(
    ("when", "split", "message"),
    [
        (MONTHS, {"repeats": 2}, "repeats cannot stand beside time"),
        (MONTHS, {"test_last": 5}, "test_last cannot stand beside time"),
        (MONTHS, {"test_file": "b.csv"}, "test_file cannot stand beside time"),
        (MONTHS, {"folds": "loo"}, 'cannot be "loo" beside time'),
        (MONTHS, {"test": 0.1, "test_from": 3}, "test_from cannot stand beside test"),
        (MONTHS, {"time": None, "gap": 3}, "gap needs a column of times"),
        (MONTHS, {"time": "result"}, "cannot be the target"),
        (MONTHS, {"time": "soil"}, "which is not a date"),
        (MONTHS, {"gap": "30 sleeps"}, 'such as "12h"'),
        (MONTHS, {"gap": 30}, "gap needs a unit"),
        (MONTHS, {"gap": "9999y"}, "gap leaves no training rows"),
        (MONTHS, {"test_from": "soon"}, "should be a date"),
        (MONTHS, {"test_from": "2025-07-01T00:00Z"}, "has a time zone"),
        (
            MONTHS,
            {"test_from": "2026-01-01"},
            'no test rows: "when" runs from 2025-01-01 to 2025-10-01',
        ),
        (MONTHS, {"test_from": "2025-01-01"}, "no training rows"),
        (["2025-01-01", "2025-02-30"], {}, 'row 1 of "when" holds "2025-02-30"'),
        (["2025-01-01", "Mon 01/07/2025"], {}, 'holds "Mon 01/07/2025"'),
        (["2025-01-01", "today"], {}, 'holds "today"'),
        (["13/01/2025", "01/13/2025"], {}, "not a date in the format"),
        (range(9), {"gap": "3d"}, "gap should be a number"),
        (range(9), {"test_from": "2025-01-01"}, "test_from should be a number"),
        ([5, 5], {}, "is 5 in them all"),
        ([np.nan] * 2, {}, "it is empty"),
        ([1, 2], {}, "Set folds = 0"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(when, split, message):
    assert message in refused(by_time, timed(when), **split)


@pytest.mark.parametrize(
    ("dates", "most", "first", "sizes"),
    [
        (DAYS[:3], 12, "2025-01-01", [1, 1, 1]),
        (DAYS[:15], 12, "Week of 2024-12-30", [5, 7, 3]),
        (DAYS, 12, "Jan 2025", [31, 28, 31, 10]),
        (DAYS, 3, "2025 Q1", [90, 10]),
        (MONTHS[:2], 12, "Jan 2025", [1, 1]),
        (pd.date_range("2020", periods=36, freq="MS"), 5, "2020", [12, 12, 12]),
        (pd.date_range("2000", periods=20, freq="YS"), 3, "2000 to 2009", [10, 10]),
    ],
)
def test_periods_are_the_shortest_that_are_few_enough(dates, most, first, sizes):
    seconds = dates.to_numpy("datetime64[s]").astype(float)
    indices, names = Timeline("when", seconds, True).periods(np.arange(len(dates)), most)
    assert (names[0], np.bincount(indices).tolist()) == (first, sizes)


def test_numbers_fall_in_round_ranges():
    time = Timeline("week", np.arange(1.0, 31), False)
    assert time.periods(np.array([4, 2, 4]))[1] == ["3", "5"]
    assert time.periods(np.arange(30), 4)[1] == ["1 to 9", "10 to 19", "20 to 29", "30"]


def test_a_date_gives_days_month_and_weekday():
    frame = timed(DAYS[14:], each=1)[::-1]
    data = load(frame, features=["when"], columns={"when": {"type": "date"}}, split={"test": 0})
    assert [(feature.name, feature.levels) for feature in data.features] == [
        ("when (days)", None),
        ("when (month)", ("Jan", "Feb", "Mar", "Apr")),
        ("when (weekday)", ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")),
    ]
    assert data.values[[0, 17]].tolist() == [[14, 0, 2], [31, 1, 5]]
    new = data.blueprint.read(pd.DataFrame({"when": ["May 5, 2025", None]}), [0, 1, 2])
    np.testing.assert_array_equal(new.values, [[124, -1, 0], [np.nan] * 3])
    assert '"May" (1 row)' in said(new, "unseen-levels")


def test_new_dates_are_read_in_the_order_of_the_training_dates():
    data = load(timed(DAYS.strftime("%d/%m/%Y")), columns={"when": {"type": "date"}})
    days = [data.find_feature("when (days)")]
    for cell in ("01/02/2025", "2025-02-01", pd.Timestamp("2025-02-01")):
        assert data.blueprint.read(pd.DataFrame({"when": [cell]}), days).values.tolist() == [[31]]
    other = pd.DataFrame({"when": ["02/13/2025"]})
    assert 'not a date in the format "%d/%m/%Y"' in refused(data.blueprint.read, other, days)


def test_parts_that_tell_nothing_in_the_training_rows_are_left_out():
    columns = {"when": {"type": "date"}}
    january = by_time(timed(DAYS[:35]), columns, test_from="2025-02-01")
    assert [f.name for f in january.features[4:]] == ["when (days)", "when (weekday)"]
    monthly = by_time(timed(MONTHS), columns)
    assert [f.name for f in monthly.features[4:]] == ["when (days)", "when (month)"]


def test_naming_the_time_column_selects_its_parts():
    models = {
        "logistic": {"terms": ["when^2", "when:soil"]},
        "tree": {"features": ["when"]},
        "naive_bayes": {},
    }
    data = load(timed(MONTHS), models=models, split={"time": "when"})
    inputs = {m: [data.features[n].name for n in data.inputs[m]] for m in models}
    assert inputs["tree"] == ["when (days)", "when (month)"]
    assert inputs["naive_bayes"] == ["height", "moisture", "noise", "soil"]
    assert data.terms["logistic"] == [
        (("when (days)", 2),),
        (("when (days)", 1), ("soil", 1)),
        (("when (month)", 1), ("soil", 1)),
    ]
    numbered = load(timed(range(9)), features=["when"], split={"time": "when"})
    assert column(numbered, "when")[0] == 8


def test_notes_point_to_time():
    data = load(timed(DAYS), split={"test_last": 20})
    assert 'under [split]: time = "when"' in said(data, "column-left-out")
    assert 'when = { type = "date" }' in said(data, "column-left-out")
    assert "[split] time" in said(data, "folds-shuffled")
    assert not said(load(timed(DAYS), split={"test_last": 20, "folds": 0}), "folds-shuffled")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"format": "dd/mm/yyyy", "type": "date"}, "strftime codes"),
        ({"format": "%Y%Q", "type": "date"}, "strftime codes"),
        ({"format": "%Y"}, 'Add type = "date"'),
        ({"type": "date", "reference": "Jan"}, "not dates"),
        ({"type": "date", "missing": {"value": 0}}, "cannot give a value"),
        ({"type": "date", "encoding": "target"}, "is for categories"),
    ],
)
def test_settings_that_do_not_suit_a_date_are_refused(setting, message):
    assert message in refused(load, timed(DAYS), columns={"when": setting})
