"""Files as people download them: headless, typed, labelled, and laid out for the eye."""

import gzip
import tomllib
import tracemalloc
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
from helpers import fit, plants, refusal, run
from hypothesis import given
from hypothesis import strategies as st
from loading import column, load, refused, said
from pytest import approx

from fitbook import limits
from fitbook.dataset import text_files

CLEAN = plants(60)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, _, BODY = CSV.partition("\n")
LIKERT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Somewhat agree", "Agree"]


def saved(folder, text, name="a.csv"):
    (folder / name).write_text(text, "utf-8")
    return str(folder / name)


def assert_clean(data):
    assert [each.name for each in data.features] == list(CLEAN.columns[:-1])
    assert data.values == approx(load(CLEAN).values)
    assert [data.labels[k] for k in data.truth] == list(CLEAN.result)


def levels(data, name):
    return list(data.features[data.find_feature(name)].levels)


@pytest.mark.parametrize("target", ["result", "rooted", "failed"])
def test_a_first_row_of_data_is_never_a_header(tmp_path, target):
    message = refused(load, data=saved(tmp_path, BODY), target=target)
    assert "seems to have no header" in message and "Choose from" not in message
    votes = "y,n,rooted\nn,n,failed\ny,y,rooted\ny,n,failed\nn,y,rooted\n"
    assert "no header" in refused(load, data=saved(tmp_path, votes), target=target)


def test_new_names_or_numbers_the_columns_and_predict_follows(tmp_path):
    saved(tmp_path, f"|a remark\n{BODY}", "my pots.data")
    told = run("new", "my pots.data", "--target", "V5", "--no-header", cwd=tmp_path).stderr
    assert "fitbook build 'my pots.toml'" in told
    saved(tmp_path, CLEAN.iloc[:3, :4].to_csv(index=False, header=False), "new.csv")
    scored = run("predict", "my pots.toml", "new.csv", "--model", "logistic", cwd=tmp_path).stdout
    assert len(scored.splitlines()) == 4
    run("new", "my pots.data", "--target", "result", "--names", HEADER, "--out", "b", cwd=tmp_path)
    read = tomllib.loads((tmp_path / "b" / "my pots.toml").read_text())["read"]
    assert_clean(load(data=str(tmp_path / "my pots.data"), read=read))


@pytest.mark.parametrize(
    "text",
    [
        f'{HEADER}\nHow tall?,"How\nwet?",Any,Which soil?,Did it?\n'
        + ",".join(['"{""ImportId"":""QID1""}"'] * 5)
        + f"\n{BODY}",
        f"{HEADER}\nHow tall?,How wet?,Any,Which soil?,Did it?\n{BODY}",
        f"{HEADER}\ncm,%,,,\n{BODY}",
        f"Measurements,,,soil,result\nheight,moisture,noise,,\n{BODY}",
        "".join(
            '"{}"\n'.format(line.replace('"', '""'))
            for line in CLEAN.to_csv(index=False, sep=";", quoting=2).splitlines()
        ),
    ],
    ids=["Qualtrics", "questions", "units", "two rows", "saved again"],
)
def test_other_headers_read_like_a_clean_one(tmp_path, text):
    data = load(data=saved(tmp_path, text))
    assert_clean(data)
    assert data.rows_read == 60


def test_a_repeated_name_matters_only_if_it_is_used(tmp_path):
    path = saved(tmp_path, CSV.replace("moisture", "noise", 1))
    assert [each.name for each in load(data=path, features=["height"]).features] == ["height"]
    assert "duplicate header" in refused(load, data=path, features=["noise"])
    assert "duplicate header" in refused(load, data=path)


@pytest.fixture
def workbook(tmp_path):
    """A hidden sheet, a title, a header of two rows, merged cells, a legend and a test sheet."""
    book, frame = openpyxl.Workbook(), plants(80).assign(soil=np.repeat(list("abababab"), 10))
    frame["result"] = (frame.result == "rooted").astype(int)
    book.active.sheet_state = "hidden"
    for row in [list(frame), *frame[:9].to_numpy().tolist()]:
        book.active.append(row)
    train, test = book.create_sheet("Train"), book.create_sheet("Test")
    train.append(["A trial"])
    train.append(["Measurements", None, None, "soil", "result", None, "Legend"])
    train.append(["height", "moisture", "noise"])
    for n, (*cells, result) in enumerate(frame[:60].to_numpy().tolist()):
        train.append(
            [*cells, bool(result) if n % 3 else result, None, f"k{n % 2}" * (n < 5) or None]
        )
    for cells in [
        "A1:E1",
        "A2:C2",
        "D2:D3",
        "E2:E3",
        *(f"D{n}:D{n + 9}" for n in range(4, 64, 10)),
    ]:
        train.merge_cells(cells)
    for row in [list(frame), *frame[60:].to_numpy().tolist()]:
        test.append(row)
    book.active = 1
    book.save(tmp_path / "a.xlsx")
    return str(tmp_path / "a.xlsx"), frame


def test_a_workbook_with_many_faults_reads_as_it_looks(workbook):
    path, frame = workbook
    data, want = load(data=path), load(frame[:60])
    assert [each.name for each in data.features] == ["height", "moisture", "noise", "soil"]
    assert (data.values == want.values).all() and (data.truth == want.truth).all()
    assert (data.labels, data.rows[0], data.rows_read) == (("0", "1"), 4, 60)
    assert "legend" in said(data, "column-left-out")
    assert 'test_sheet = "Test"' in said(data, "sheet-unused")


def test_another_sheet_can_be_the_test_rows(workbook):
    path, frame = workbook
    report = fit(data=path, split={"test_sheet": "Test", "folds": 0})
    want = fit(frame, split={"test_last": 20, "folds": 0})
    assert (
        report.results["models"]["logistic"]["test"] == want.results["models"]["logistic"]["test"]
    )
    assert set(report.predictions.query("part == 'test'").file) == {'a.xlsx (sheet "Test")'}
    assert "test_sheet" in refusal(data=path, split={"test_file": path})
    assert '"Test"?' in refusal(data=path, split={"test_sheet": "Tset"})


def test_typed_numbers_are_not_parsed_again(tmp_path):
    frame = CLEAN.assign(
        exact=[Decimal("1.010"), Decimal("2.500"), None] * 20,
        mixed=[1.234, "2,5", 3.5, "n/a"] * 15,
        commas=["1,5", "2,25"] * 30,
        single=np.array([0.1, -9.9, 0.7] * 20, dtype="float32"),
    )
    frame.drop(columns="mixed").to_parquet(tmp_path / "a.parquet")
    data = load(data=str(tmp_path / "a.parquet"), read={"missing": [-9.9]})
    np.testing.assert_equal(column(data, "exact")[:3], [1.01, 2.5, np.nan])
    np.testing.assert_equal(column(data, "single")[:3], [0.1, np.nan, 0.7])
    np.testing.assert_equal(column(load(frame), "mixed")[:4], [1.234, 2.5, 3.5, np.nan])
    assert np.bincount(load(frame, target="single", bins={"cuts": [0.7]}).truth).tolist() == [
        40,
        20,
    ]


@given(st.integers(-(10**6) + 1, 10**6 - 1), st.integers(-12, 12))
def test_a_32_bit_number_is_the_one_that_was_written(digits, power):
    value = float(f"{digits}e{power}")
    frame = CLEAN.assign(height=np.array([value, 1e20] * 30, dtype="float32"))
    assert column(load(frame), "height")[0] == value


@pytest.mark.parametrize("how", ["file", "arrow types"])
def test_nested_columns_and_far_dates_are_left_out(tmp_path, how):
    table = pa.Table.from_pandas(CLEAN)
    for name, values in {
        "list": pa.array([[1, 2], [3], None] * 20),
        "struct": pa.array([{"a": 1}, {"a": 2}] * 30),
        "map": pa.array([[("a", 1)], [("b", 2)]] * 30, pa.map_(pa.string(), pa.int64())),
        "until": pa.array(np.array(["9999-12-31", "2020-01-01"] * 30, dtype="datetime64[us]")),
        "zoned": pa.array([253402214400, 0] * 30, pa.timestamp("s", "Asia/Tokyo")),
    }.items():
        table = table.append_column(name, values)
    frame = table.to_pandas(types_mapper=pd.ArrowDtype)
    frame.to_parquet(tmp_path / "a.parquet")
    assert_clean(load(data=str(tmp_path / "a.parquet")) if how == "file" else load(frame))


def test_a_multiindex_gives_plain_names():
    frame = CLEAN.set_index(["soil", "noise"])
    frame.columns = pd.MultiIndex.from_tuples([("size", "a"), ("size", "b"), ("result", "")])
    assert [each.name for each in load(frame).features] == ["soil", "noise", "size a", "size b"]


def test_partitioned_parquet_is_one_table_and_its_changes_are_seen(tmp_path):
    frame = CLEAN.assign(year=[2020, 2021] * 30)
    frame.to_parquet(tmp_path / "parts", partition_cols=["soil", "year"])
    before = fit(data=str(tmp_path / "parts")).results
    columns = {each["name"]: each for each in before["data"]["columns"]}
    assert (columns["year"]["mean"], columns["soil"]["levels"]) == (
        2020.5,
        ["clay", "loam", "sand"],
    )
    next((tmp_path / "parts").rglob("*.parquet")).unlink()
    after = fit(data=str(tmp_path / "parts")).results
    assert after["provenance"]["data_sha256"] != before["provenance"]["data_sha256"]


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_value_labels_are_read_in_the_order_of_their_codes(tmp_path, suffix):
    frame = CLEAN.assign(
        result=(CLEAN.result == "rooted") * 1, mood=[3, 1, 2] * 20, age=range(40, 100)
    )
    labels = {"result": {0: "failed", 1: "rooted"}, "mood": {1: "sad", 2: "fine", 3: "glad"}}
    write, path = getattr(pyreadstat, f"write_{suffix}"), str(tmp_path / f"a.{suffix}")
    write(frame, path, variable_value_labels=labels | {"age": {99: "refused"}})
    data = load(data=path, features=["mood", "age"])
    assert (data.labels, levels(data, "mood")) == (("failed", "rooted"), ["sad", "fine", "glad"])
    assert list(column(data, "mood")[:3]) == [2, 0, 1]
    assert column(data, "age")[0] == 40 and '99 is "refused"' in said(data, "labels-unused")


def test_sas_transport_and_arff_files_read_like_a_clean_one(tmp_path):
    pyreadstat.write_xport(CLEAN, str(tmp_path / "a.xpt"))
    assert_clean(load(data=str(tmp_path / "a.xpt")))
    numbers = "".join(f"@attribute '{name}' REAL\n" for name in CLEAN.columns[:3])
    rest = '@attribute soil {clay, loam, sand}\n@attribute result string\n@attribute d date "y-M"\n'
    body = BODY.replace("\n", ",2020-01\n% A comment.\n")
    assert_clean(
        load(data=saved(tmp_path, f"% Pots\n@relation a\n{numbers}{rest}@data\n{body}", "a.arff"))
    )


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.RData", gzip.compress(bytes(range(256))), "write.csv"),
        ("a.json", b'[{"height": 1}]', "read_json"),
        ("a.csv", b"PK\x03\x04\0\0\x81", ".xlsx"),
        ("a.csv", b"<!DOCTYPE html>\n<p>", "raw file"),
        ("a.dta", b"words", "as a Stata file"),
        ("a.sas7bdat", b"words", "as a SAS file"),
        ("a.arff", b"@relation a\n@data\n1", "as ARFF"),
    ],
    ids=range(7),
)
def test_a_format_that_cannot_be_read_is_named(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    assert words in refused(load, data=str(tmp_path / name))


@pytest.mark.parametrize(
    "scale",
    [["Low", "Medium", "High"], ["low", "med", "high", "vhigh"], [*LIKERT, "Don't know"]],
)
def test_a_familiar_scale_is_in_its_order(scale):
    frame = CLEAN.assign(rating=(scale[::-1] * 20)[:60])
    assert levels(load(frame), "rating") == list(load(frame, target="rating").labels) == scale
    assert levels(load(frame, lesson="a.md"), "rating") == sorted(scale)


def test_an_order_is_the_specs_or_the_files_and_changes_no_score():
    order = ["sand", "clay", "loam"]
    declared = CLEAN.astype({"soil": pd.CategoricalDtype(order, ordered=True)})
    assert levels(load(declared), "soil") == order
    assert levels(load(declared, columns={"soil": {"levels": order[::-1]}}), "soil") == order[::-1]
    assert 'lacks "loam"' in refused(load, CLEAN, columns={"soil": {"levels": order[:2]}})
    plain, listed = (fit(CLEAN, target="soil", **more).results for more in ({}, {"classes": order}))
    assert list(listed["data"]["classes"]) == order
    assert listed["models"]["logistic"]["confusion"] == plain["models"]["logistic"]["confusion"]


def test_a_mark_for_a_gap_can_belong_to_one_column():
    frame = CLEAN.assign(result=[0, 1] * 30, noise=[0, 0, 3, 4] * 15, height=[0, *range(20, 79)])
    report = fit(frame, columns={"noise": {"gaps": [0]}}, features=["noise", "height"])
    assert [each["missing"] for each in report.results["data"]["columns"]] == [0, 0, 30, 0]
    gap, filled = (
        report.predict(frame[:1].assign(noise=0)),
        report.predict(frame[:1].assign(noise=None)),
    )
    assert gap.equals(filled)
    assert "read.missing makes a gap of 0" in refused(load, frame, read={"missing": [0]})


def test_a_code_number_is_no_measurement():
    frame = CLEAN.assign(**{"Sample code number": 1_000_025 + np.arange(60) ** 3})
    assert_clean(load(frame))


def test_each_message_points_to_the_mend(tmp_path):
    train = saved(tmp_path, CSV)
    for test, words in [
        (CLEAN.drop(columns="result"), "fitbook predict"),
        (CLEAN.assign(result=None), "fitbook predict"),
        (CLEAN.assign(result=CLEAN.result + "."), '{ "failed." = "failed", "rooted." = "rooted" }'),
    ]:
        split = {"test_file": saved(tmp_path, test.to_csv(index=False), "b.csv")}
        assert words in refused(load, data=train, split=split)
    merged = load(data=train, split=split, classes={"failed.": "failed", "rooted.": "rooted"})
    assert merged.labels == ("failed", "rooted")
    assert "saved model" in refusal(CLEAN, {"sklearn": {"estimator": "model.joblib"}})
    assert 'use "height"' in refused(load, CLEAN.assign(height=CLEAN.height * 1e-200))


def test_an_oversize_gzip_is_refused_without_being_held(tmp_path, monkeypatch):
    (tmp_path / "a.gz").write_bytes(gzip.compress(bytes(2**25), 1))
    monkeypatch.setattr(limits, "FILE_BYTES", 2**24)
    monkeypatch.setattr(text_files, "MOST_HELD", 2**18)
    monkeypatch.setattr(text_files, "CHUNK", 2**18)
    tracemalloc.start()
    assert "unpacks" in refused(load, data=str(tmp_path / "a.gz"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**22
    (tmp_path / "b.gz").write_bytes(gzip.compress((CSV + "\n" * 2**19).encode()))
    assert_clean(load(data=str(tmp_path / "b.gz")))
