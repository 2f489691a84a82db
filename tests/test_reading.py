"""Files as people really save them."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, TITANIC, codes, fit, plants, refusal
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from fitbook import limits

INPUTS = ROOT / "tests" / "inputs"
CASES = json.loads((INPUTS / "cases.json").read_bytes())["cases"]
CLEAN = plants(80).assign(soil=lambda f: f.soil.replace("clay", "argilé"))
CSV = CLEAN.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_an_ordinary_file_gets_the_right_outcome(case):
    want, hints = case["expect"], case["hints"]
    spec = {"data": str(INPUTS / case["file"]), "target": case["target"]}
    spec |= {"read": {"names": hints["columns"]}} if "columns" in hints else {}
    spec |= {"split": {"test_last": 20}} if "split" in hints else {}
    if want["outcome"] == "refuse":
        message = refusal(**spec).replace(case["file"], "")
        assert [word for word in want["message_contains"] if word not in message] == []
        return
    results = fit(None, ["logistic", "naive_bayes", "tree"], **spec).results
    data, columns = results["data"], {c["name"]: c for c in results["data"]["columns"]}
    for key in {"rows_used", "classes", "positive"} & want.keys():
        assert data[key] == want[key]
    for role, key in [("number", "numeric"), ("category", "categorical"), ("left_out", "left_out")]:
        assert {name for name in columns if columns[name]["role"] == role} == set(want[key])
    used = {name: c for name, c in columns.items() if c["role"] != "left_out"}
    assert {name: c["missing"] for name, c in used.items() if c["missing"]} == want["missing"]
    assert {name: c["mean"] for name, c in used.items() if "mean" in c} == approx(want["means"])
    assert {name: c["levels"] for name, c in used.items() if "levels" in c} == want["levels"]
    notes = " ".join(note["message"] for note in results["notes"])
    assert [word for word in want["notes_contain"] if word not in notes] == []


def read(tmp_path, content, name="data.csv", how=fit, **spec):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return how(data=str(tmp_path / name), **spec)


def assert_same_as_clean(report):
    got, want = (each.table("coefficients") for each in (report, fit(CLEAN)))
    assert list(got.term) == list(want.term)
    assert list(got.estimate) == approx(list(want.estimate))


@settings(max_examples=25)
@given(
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), ("|", "."), (",", ",")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "result\n\n", "The result of the trial, 2024\n"]),
    st.booleans(),
)
def test_dialects_read_alike(tmp_path_factory, marks, encoding, end, title, quote_all):
    text = CLEAN.to_csv(index=False, sep=marks[0], decimal=marks[1], quoting=int(quote_all))
    content = f"{title}{text}\n{marks[0] * 4}\n".replace("\n", end).encode(encoding)
    assert_same_as_clean(read(tmp_path_factory.mktemp("dialect"), content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)),
        ("a.parquet", CLEAN.to_parquet()),
        ("spaces.txt", CSV.replace(",", "   ")),
        ("padded.csv", CSV.replace(",", " , ")),
        ("trailing.csv", CSV.replace("\n", ",\n").replace(",\n", "\n", 1)),
        ("r.txt", CLEAN.to_csv(sep=" ", index_label=False)),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_other_forms_read_alike(tmp_path, name, content):
    assert_same_as_clean(read(tmp_path, content, name))


def test_a_workbook_with_numbers_stored_as_text_reads_alike(tmp_path):
    frame = CLEAN.astype({"height": object})
    frame.loc[::3, "height"] = frame.height[::3].map(str)
    frame.to_excel(tmp_path / "a.xlsx", index=False, startrow=2, startcol=1)
    assert_same_as_clean(fit(data=str(tmp_path / "a.xlsx")))


@pytest.mark.parametrize(
    "form", ["{:,.2f}", "${:,.2f}", "{:.2f} €", "{:.2f}%", "{:.2f} kg", "{:.5e}"]
)
def test_dressed_numbers_are_read(tmp_path, form):
    heights = CLEAN.height * 100
    report = read(tmp_path, CLEAN.assign(height=heights.map(form.format)).to_csv(index=False))
    assert report.results["data"]["columns"][0]["mean"] == approx(heights.mean())


@pytest.mark.parametrize("row", [5, 9000])
def test_a_stray_word_among_numbers_is_named(tmp_path, row):
    frame = plants(10_000).astype({"height": object})
    frame.loc[row, "height"] = "lost"
    message = read(tmp_path, frame.to_csv(index=False), how=refusal)
    assert f'row {row + 2} of "height" holds "lost"' in message
    assert 'missing = ["lost"]' in message
    report = fit(data=str(tmp_path / "data.csv"), read={"missing": ["lost"]})
    assert report.results["data"]["columns"][0]["missing"] == 1


@pytest.mark.parametrize(
    ("cells", "read_as"),
    [
        ([f"€{n}.50" for n in range(20)], {"mean": 10}),
        (["12,34,567", "1"], {"mean": 617284}),
        (["-999 kg", *(f"{n} kg" for n in range(19))], {"mean": 9, "missing": 4}),
        (["None", "1", "2", "2"], {"levels": ["1", "2", "None"]}),
        (["1", "2", "1,2", "1,3"], {"levels": ["1", "1,2", "1,3", "2"]}),
    ],
)
def test_an_awkward_column_is_read_as_meant(tmp_path, cells, read_as):
    frame = plants(80).assign(odd=cells * (80 // len(cells)))
    report = read(tmp_path, frame.to_csv(index=False), read={"missing": [-999]})
    assert report.results["data"]["columns"][-1].items() >= read_as.items()


def test_codes_declared_categories_and_tick_boxes_keep_their_levels():
    frame = CLEAN.assign(
        code=["1.1", "1.10", "038", "38"] * 20,
        rank=pd.Categorical([3, 1] * 40),
        tick=["x", None] * 40,
    )
    columns = {"code": {"type": "category"}, "tick": {"missing": "own_category"}}
    found = fit(frame, columns=columns).results["data"]["columns"][-3:]
    assert [each["levels"] for each in found] == [["1.1", "1.10", "038", "38"], ["1", "3"], ["x"]]


def test_a_codebook_sheet_is_not_taken_for_the_table(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"name": CLEAN.columns[::-1], "meaning": "words"}).to_excel(
            book, sheet_name="Key", index=False
        )
        CLEAN.to_excel(book, sheet_name="Data", index=False)
    assert_same_as_clean(fit(data=str(tmp_path / "a.xlsx")))


@pytest.mark.parametrize("extra", [",9", ""])
def test_a_ragged_row_is_named_in_a_file_large_enough_to_parse_in_parallel(tmp_path, extra):
    lines = CSV.splitlines()[:1] + CSV.splitlines()[1:] * 5000
    lines[200_001] = lines[200_001] + extra if extra else "1,2"
    assert "row 200002 " in read(tmp_path, "\n".join(lines), how=refusal)


def test_an_ambiguous_decimal_mark_is_asked_about(tmp_path):
    frame = CLEAN[["soil", "result"]].assign(mass=[f"{1000 + 7 * n:,}" for n in range(80)])
    assert "decimal =" in read(tmp_path, frame.to_csv(index=False, sep=";"), how=refusal)
    report = fit(data=str(tmp_path / "data.csv"), read={"decimal": ","})
    assert report.results["data"]["columns"][1]["mean"] == approx(1.2765)


@pytest.mark.parametrize("row", [1, 30])
@pytest.mark.parametrize("line", ["1,2,3,loam", "1,2,3,loam,rooted,9", '1,2,3,"loam,rooted'])
def test_a_ragged_row_is_named(tmp_path, line, row):
    lines = CSV.splitlines()
    lines.insert(row, line)
    assert f"row {row + 1} " in read(tmp_path, "\n".join(lines), how=refusal)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "height,result\n", "no rows"),
        ("a.csv", bytes(range(256)) * 9, "[read] encoding"),
        ("a.csv", CSV.partition("\n")[2], "names = ["),
        ("a.csv", CSV.replace("result", "results"), 'Did you mean "results"'),
        ("a.csv.gz", CSV, "cannot be read"),
        ("a.xlsx", CSV, "as a workbook"),
        ("a.parquet", CSV, "as Parquet"),
    ],
    ids=range(8),
)
def test_an_unreadable_file_says_why(tmp_path, name, content, said):
    assert said in read(tmp_path, content, name, how=refusal)


def test_an_encoding_can_be_named(tmp_path):
    content = CSV.replace("argilé", "глина").encode("cp1251")
    report = read(tmp_path, content, read={"encoding": "cp1251"})
    assert "глина" in report.results["data"]["columns"][3]["levels"]


def test_names_match_despite_case_and_spacing_unless_two_could_be_meant():
    frame = CLEAN.rename(columns={"height": "Stem Height"})
    assert list(
        fit(frame, target="RESULT", features=["stem_height"]).table("importance").feature
    ) == ["Stem Height"]
    assert "Did you mean" in refusal(frame.assign(stemheight=1), features=["stem_height"])


def test_spellings_that_may_be_classes_stay_apart():
    frame = plants(120, ("AA", "Aa", "aa")).query("result == 'AA' or index < 15")
    report = fit(frame)
    assert list(report.results["data"]["classes"]) == ["AA", "Aa", "aa"]
    assert "spellings-kept" in codes(report)
    assert (
        len(fit(frame, classes={"Aa": "carrier", "aa": "carrier"}).results["data"]["classes"]) == 2
    )


@pytest.mark.parametrize(
    ("labels", "positive"), [(("-1", "1"), "1"), (("1", "2"), "1"), (("NA", "None"), None)]
)
def test_labels_stay_as_written(tmp_path, labels, positive):
    data = read(tmp_path, plants(80, labels).to_csv(index=False)).results["data"]
    assert tuple(data["classes"]) == labels
    assert data["positive"] == (positive or min(labels, key=data["classes"].get))


def test_the_raw_titanic_file_needs_no_help():
    results = fit(data=str(TITANIC), target="Survived").results
    left_out = [column["name"] for column in results["data"]["columns"] if "reason" in column]
    assert left_out == ["PassengerId", "Name", "Ticket", "Cabin"]
    assert results["verdict"]["beat_baseline"] == ["logistic"]


def test_a_named_column_is_used_or_refused_with_the_reason():
    frame = CLEAN.assign(id=range(80), sown=pd.date_range("2024-01-01", periods=80), blank=np.nan)
    assert list(fit(frame, features=["id"]).table("importance").feature) == ["id"]
    message = refusal(frame, features=["sown", "blank"])
    assert "holds dates" in message
    assert "no values" in message


def test_bins_cut_a_measurement_into_classes():
    assert "[bins]" in refusal(CLEAN, target="height")
    data = fit(CLEAN, target="height", bins={"cuts": [20, 25]}).results["data"]
    counts = np.histogram(CLEAN.height, [0, 20, 25, 99])[0]
    assert data["classes"] == dict(
        zip(["under 20", "20 to under 25", "25 or more"], counts, strict=True)
    )


def test_limits_are_refused(tmp_path, monkeypatch):
    frame = plants(3000).assign(code=[f"c{n % 1500}" for n in range(3000)])
    assert "limit is 1,000" in refusal(frame, features=["code"])
    assert "limit is 50" in refusal(frame, target="code")
    grid = {"tune": {"max_depth": list(range(1, 200)), "min_leaf": list(range(1, 200))}}
    assert "limit is 100,000" in refusal(frame, {"tree": grid})
    wide = ",".join(f"x{n}" for n in range(5001)) + ",result\n" + "1," * 5001 + "a\n"
    assert "limit is 5,000" in read(tmp_path, wide, how=refusal)
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)
    assert "over the limit" in read(tmp_path, CSV * 9, how=refusal)
    assert "unpacks" in read(tmp_path, gzip.compress(CSV.encode() * 9), "a.gz", how=refusal)
