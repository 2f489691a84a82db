"""The blueprint reads new rows as the training rows were read."""

import datetime
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import ROOT, TITANIC, plants
from hypothesis import given, settings
from hypothesis import strategies as st
from loading import load, refused, said
from numpy.testing import assert_array_equal

from fitbook.dataset.frames import as_pandas

INPUTS = ROOT / "tests" / "inputs"
CASES = json.loads((INPUTS / "cases.json").read_bytes())["cases"]
NAN = np.nan


def forge(data, source, *names):
    features = [data.find_feature(name) for name in names] if names else range(len(data.features))
    return pickle.loads(pickle.dumps(data.blueprint)).read(source, features)


def saved(tmp_path, text, name="new.csv"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / name


def assert_replays(data, source):
    new = forge(data, source)
    assert_array_equal(new.values[np.isin(new.rows, data.rows)], data.values)


@pytest.fixture(scope="module")
def data():
    return load(plants(80), features=["height", "soil"])


@pytest.mark.parametrize(
    "case", [c for c in CASES if c["expect"]["outcome"] != "refuse"], ids=lambda c: c["file"]
)
def test_an_ordinary_file_replays_to_the_same_values(case):
    read = {"names": case["hints"]["columns"]} if "columns" in case["hints"] else {}
    path = INPUTS / case["file"]
    assert_replays(load(data=str(path), target=case["target"], read=read), path)


def test_titanic_replays_from_its_file_and_from_a_frame():
    data = load(data=str(TITANIC), target="Survived", private=True)
    assert_replays(data, TITANIC)
    assert_array_equal(forge(data, pd.read_csv(TITANIC)).values, data.values)


@settings(max_examples=40)
@given(
    st.integers(0, 999),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), (";", "."), None]),
    st.sampled_from(["{:.3f}", "${:,.2f}", "{:.1f} kg", "{:.0f}%"]),
    st.booleans(),
)
def test_a_messy_table_replays_to_the_same_values(tmp_path_factory, seed, marks, form, private):
    rng, frame = np.random.default_rng(seed), plants(90, seed=seed)
    frame["mass"] = [form.format(value) for value in rng.uniform(0, 3000, 90)]
    frame["code"] = rng.choice(["007", "7", "12", "1.10"], 90)
    frame["shade"] = rng.choice(
        ["Deep", "DEEP", "part", "NA", "rare"], 90, p=[0.5, 0.04, 0.3, 0.14, 0.02]
    )
    frame["sown"] = (pd.Timestamp("2024-01-01") + pd.to_timedelta(range(90), "D")).strftime(
        "%d/%m/%Y"
    )
    frame = frame.astype(object)
    for name in frame:
        frame.loc[rng.choice(90, 4), name] = rng.choice([None, "?", "-999"])
    columns = {
        "code": {"reference": "12", "missing": "own_category"},
        "sown": {"type": "date"},
        "noise": {"missing": "drop_rows"},
    }
    tables = {"columns": columns, "read": {"missing": [-999]}, "private": private}
    if marks is None:
        assert_replays(load(frame, **tables), frame)
    else:
        path = tmp_path_factory.mktemp("messy") / "a.csv"
        frame.to_csv(path, index=False, sep=marks[0], decimal=marks[1])
        assert_replays(load(data=str(path), **tables), path)


@pytest.mark.parametrize(
    "text",
    [
        "soil,height\nsand,21.5\n",
        "Soil;note;HEIGHT\nsand;a, b;21,5",
        "The height and soil of new plants\n\nheight\tsoil\n21.5\tsand\n\n",
        "height soil\n21.5 sand\n",
        "height,soil\r\n21.5,sand\r\n,\r\n".encode("utf-16"),
    ],
)
def test_one_new_row_may_be_saved_in_any_way(data, tmp_path, text):
    assert forge(data, saved(tmp_path, text)).values.tolist() == [[21.5, 2]]


def test_new_rows_may_be_a_workbook_or_parquet(data, tmp_path):
    frame = pd.DataFrame({"soil": ["sand", "clay"], "height": [21.125, None]})
    frame.to_parquet(tmp_path / "a.parquet")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"name": ["height", "soil"]}).to_excel(book, sheet_name="Key")
        frame.to_excel(book, sheet_name="New", index=False, startrow=1, startcol=1)
    for name, rows in (("a.parquet", [1, 2]), ("a.xlsx", [3, 4])):
        new = forge(data, tmp_path / name)
        assert_array_equal(new.values, [[21.125, 2], [NAN, 0]])
        assert new.rows.tolist() == rows


def test_a_file_of_one_column_keeps_its_gaps(data, tmp_path):
    new = forge(data, saved(tmp_path, 'height\n\n21,5\n20\n""\n\n\n'), "height")
    assert_array_equal(new.values[:, 0], [NAN, 21.5, 20, NAN])
    assert new.rows.tolist() == [2, 3, 4, 5]


def test_no_row_of_a_frame_is_dropped_and_a_model_may_need_no_column(data):
    frame = pd.DataFrame({"height": [None, 20.0], "soil": [None, "loam"]}, index=[9, 9])
    new = forge(data, frame)
    assert_array_equal(new.values, [[NAN, NAN], [20, 1]])
    assert "height: has a gap in 1 row" in said(new, "gaps-filled")
    assert data.blueprint.read(frame, []).values.shape == (2, 0)
    assert forge(data, frame[:0]).values.shape == (0, 2)


def test_a_row_with_only_other_columns_is_kept(data, tmp_path):
    path = saved(tmp_path, "height,soil,note\n,,hello\n\n20,loam,\n")
    assert forge(data, path).rows.tolist() == [2, 4]
    assert data.blueprint.read(path, []).rows.tolist() == [2, 4]


def test_the_decimal_mark_of_one_row_goes_by_its_separator(tmp_path):
    path = tmp_path / "a.csv"
    plants(80).to_csv(path, index=False, sep=";", decimal=",")
    data = load(data=str(path), features=["height", "soil"])
    for text in ("height;soil\n21,125;clay", "height,soil\n21.125,clay"):
        assert forge(data, saved(tmp_path, text)).values.tolist() == [[21.125, 0]]
    doubtful = saved(tmp_path, "height|soil\n21.125|clay")
    assert "decimal mark or a thousands separator" in refused(forge, data, doubtful)


def test_new_rows_need_no_header_or_target_if_the_data_had_no_header(tmp_path):
    text = plants(80)[["result", "height", "soil"]].to_csv(index=False, header=False)
    read = {"names": ["result", "height", "soil"]}
    data = load(data=str(saved(tmp_path, text, "a.csv")), read=read)
    for text in ("20,loam\n", "?,20,loam\n", "soil,height\nloam,20\n"):
        assert forge(data, saved(tmp_path, text)).values.tolist() == [[20, 1]]


def test_new_rows_may_be_utf8_when_the_data_was_not(tmp_path):
    text = plants(80).replace("sand", "глина").to_csv(index=False).encode("cp1251")
    data = load(data=str(saved(tmp_path, text, "a.csv")), read={"encoding": "cp1251"})
    for encoding in ("utf-8", "cp1251"):
        path = saved(tmp_path, "\n".join(["soil", "глина"]).encode(encoding))
        assert forge(data, path, "soil").values.tolist() == [[2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "soil,hight\nsand,2\n",
            'no column "height", which the model needs. Its columns are "soil" and "hight"',
        ),
        ("a,b\n1,2\n", 'no column "height" or "soil"'),
        ("soil,height\nsand,2\nsand,tall\n", 'row 3 of "height" holds "tall"'),
        (
            "soil,height\nsand,2\nsand,2%\n",
            'row 3 of "height" holds "2%", but the training rows have no unit',
        ),
        ("soil,height\nsand,1e40\n", 'row 2 of "height" holds a value beyond 1e30'),
        ("soil,height\nsand,2\nsand\n", "row 3 has 1 value"),
        ("soil,height\n", "has no rows"),
        ("", "is empty"),
    ],
)
def test_what_cannot_be_coded_is_named(data, tmp_path, text, message):
    assert message in refused(forge, data, saved(tmp_path, text))


def test_units_must_agree():
    sizes = 3 * np.arange(80) + 1
    frame = plants(80).assign(
        mass=[f"{n} kg" for n in sizes],
        wet=[f"{n}%" for n in sizes],
        cost=[f"${n}" if n > 70 else str(n) for n in sizes],
    )
    data = load(frame)

    def read(name, *cells):
        return forge(data, pd.DataFrame({name: cells}), name)

    assert read("mass", "3 kg", "0").values.tolist() == [[3], [0]]
    assert read("cost", "$1,000", "4").values.tolist() == [[1000], [4]]
    assert 'to be in "kg"' in said(read("mass", 3), "unit-assumed")
    assert 'row 2 of "mass" holds "3 lb"' in refused(read, "mass", "3 kg", "3 lb")
    assert 'row 2 of "wet" holds "0.5"' in refused(read, "wet", 0, 0.5)
    assert 'row 1 of "cost" holds "€4"' in refused(read, "cost", "€4")


def test_codes_match_as_text_or_as_numbers(tmp_path):
    columns = {"code": {"type": "category"}}
    data = load(plants(81).assign(code=["1", "2", "007"] * 27), columns=columns)
    for cells in ([7, 1, 3], [7.0, 1.0, 3.0], ["007", "1.0", "3"], pd.Categorical([7, 1, 3])):
        assert forge(data, pd.DataFrame({"code": cells}), "code").values[:, 0].tolist() == [
            2,
            0,
            -1,
        ]
    data = load(plants(81).assign(code=[1, 2, 7] * 27), columns=columns)
    assert forge(data, saved(tmp_path, "code\n007\n"), "code").values.tolist() == [[2]]


def test_true_and_false_match_however_they_are_saved():
    data = load(plants(80).assign(lit=[True, False] * 40))
    for cells in (["TRUE", "false"], [1, 0]):
        assert forge(data, pd.DataFrame({"lit": cells}), "lit").values.tolist() == [[1], [0]]


def test_na_is_what_it_was_in_training(tmp_path):
    frame = plants(80).assign(region=["EU", "NA"] * 40, grade=["1", "2"] * 40)
    data = load(frame, columns={"grade": {"type": "category"}})
    new = forge(data, saved(tmp_path, "region,grade\nNA,NA\n"), "region", "grade")
    assert_array_equal(new.values, [[1, NAN]])


@pytest.mark.parametrize("private", [False, True])
def test_surprises_are_counted_and_named_unless_private(private):
    frame = plants(80).assign(height=np.tile([10.5, 20.5], 40), soil=["moss", *["loam"] * 79])
    data = load(frame, features=["height", "soil"], private=private, split={"test": 0})
    rows = {"height": [25, 26, 777, 5.5], "soil": ["peat", "peat", " LOAM", "moss"]}
    new = forge(data, pd.DataFrame(rows))
    assert new.values[:, 1].tolist() == [-1, -1, 0, 1]
    assert "training range in 2 rows" in said(new, "outside-range")  # It ends at 20.5 + 10 / 2.
    assert "2 rows" in said(new, "unseen-levels")
    everything = " ".join(note.message for note in new.notes)
    assert [word in everything for word in ("peat", "26", "20.5", "LOAM")] == [not private] * 4


def test_new_rows_bring_their_ids_if_they_have_them(tmp_path):
    data = load(plants(80).assign(tag=range(80)), id="tag", features=["height"])
    new = forge(data, saved(tmp_path, "height,Tag\n20,007\n21,\n"))
    assert (new.id_column, new.ids.tolist()) == ("tag", ["007", ""])
    frame = pd.DataFrame({"height": [20]}, index=pd.Index([2**63 - 1], name="tag"))
    assert forge(data, frame).ids.tolist() == ["9223372036854775807"]
    new = forge(data, frame.reset_index(drop=True))
    assert (new.id_column, new.ids) == (None, None)


@pytest.mark.parametrize("kind", ["polars", "lazy", "arrow"])
def test_polars_and_arrow_tables_read_as_pandas_does(kind):
    cells = plants(80).to_dict("list") | {
        "count": [3, None, 5, 8] * 20,
        "lit": [True, False, None, True] * 20,
        "size": ["small", "big", None, "big"] * 20,
        "sown": [None, *(datetime.date(2024, 1, 1) + datetime.timedelta(n) for n in range(79))],
    }
    frame = pd.DataFrame(cells).astype({"count": "Int64", "lit": "boolean", "size": "category"})
    table = pl.DataFrame(cells).cast(
        {"size": pl.Enum(["big", "huge", "small"]), "soil": pl.Categorical}
    )
    table = {"polars": table, "lazy": table.lazy(), "arrow": pa.table(cells)}[kind]
    want, got = (load(as_pandas(t), columns={"sown": {"type": "date"}}) for t in (frame, table))
    assert got.features == want.features
    assert len(got.features) == 10
    assert_array_equal(got.values, want.values)
    assert_array_equal(forge(want, table).values, want.values)


@pytest.mark.parametrize(
    "table", [[1], {"a": [1]}, np.eye(2), pl.Series([1]), pd.Series([1]), None]
)
def test_anything_else_is_not_a_table(table):
    assert "pandas or polars DataFrame or an Arrow table, not " in refused(as_pandas, table)


@pytest.mark.parametrize("late", ["007", "TRUE", "1.50"])
def test_text_that_turns_to_digits_late_in_a_large_file_stays_as_written(tmp_path, late):
    data = load(plants(80).assign(tag=range(80)), id="tag", features=["height"])
    path = saved(tmp_path, "tag,height\n" + "A1,20.5\n" * 100 + f"{late},20.5\n" * 1_200_000)
    assert set(forge(data, path).ids) == {"A1", late}
