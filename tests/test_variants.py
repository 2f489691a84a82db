"""A lesson and a key for each student."""

import json

import pandas as pd
import pytest
from helpers import codes, fit, pdf_text, plants, run, snapshot, write_spec
from pytest import approx

import fitbook
from fitbook.commands.roster import read_roster

LESSON = """\
There are {{ data.rows_used }} rows. {{ check models.logistic.test.errors > 5 }}

::: exercise
What is the error rate?

::: answer
ZEBRA {{ models.logistic.test.errors / data.test_rows | percent }}.
:::
:::
"""
NAMES = ["Zoë O'Neil", "=1+1", "../../$(up) *a* {{< env HOME >}}"]


def spec_with(folder, lesson=LESSON):
    (folder / "a.md").write_text(lesson)
    return write_spec(folder, "[split]\nfolds = 0\n[models.logistic]", top='lesson = "a.md"')


def test_each_student_gets_their_own_rows_pages_and_answers(tmp_path):
    pd.DataFrame({"ID": [1, 2, 3], "Name": NAMES}).to_csv(tmp_path / "class.csv", index=False)
    path = spec_with(tmp_path)
    run("build", path, "--variants", "class.csv", "--to", "pdf", cwd=tmp_path)
    students, keys = tmp_path / "reports/study", tmp_path / "reports/study-key"
    answers = pd.read_csv(keys / "answers.csv")
    assert list(answers.student) == [NAMES[0], "'=1+1", NAMES[2]]
    assert list(answers.variant) == ["Zoë-O-Neil", "1-1", "up-a-env-HOME"]
    rows = set()
    for name, each in zip(NAMES, answers.itertuples(), strict=True):
        scores = json.loads((keys / each.variant / "results.json").read_bytes())["models"]
        assert scores["logistic"]["test"]["errors"] > 5
        assert (each.exercise, each.value) == (1, approx(scores["logistic"]["test"]["error"]))
        handout = pdf_text(students / each.variant / "study.pdf")
        assert name in handout and "There are 128 rows." in handout and "ZEBRA" not in handout
        assert f"ZEBRA {each.answer}" in pdf_text(keys / each.variant / "study-key.pdf")
        rows.add(frozenset(pd.read_csv(keys / each.variant / "tables/predictions.csv").row))
    assert len(rows) == 3
    assert {name.rpartition("/")[2] for name in snapshot(students) if name[0] != "."} == {
        "study.pdf"
    }

    # A draw depends on the name alone, and not on the cache or the rest of the class.
    (tmp_path / "late.txt").write_text(f"Newcomer\n{NAMES[0]}\n", "utf-8")
    run("build", path, "--variants", "late.txt", "--to", "json", "--no-cache", cwd=tmp_path)
    assert pd.read_csv(keys / "answers.csv").iloc[1].equals(answers.iloc[0])


def test_a_claim_that_no_draw_bears_out_is_refused(tmp_path):
    path = spec_with(tmp_path, "\n{{ check data.rows_used > 150 }}")
    said = run("build", path, "--variants", 2, "--to", "json", cwd=tmp_path, status=2).stderr
    assert "None of 100 draws for Variant 1" in said and "a.md:2: " in said
    assert not (tmp_path / "reports").exists()


@pytest.mark.parametrize(
    "text",
    [
        "Ng, Al\n\nBo Li\n",
        'name\nNg, Al\n"Bo Li"',
        "\ufeffID;Student name\r\n1;Ng, Al\r\n2; Bo  Li\r\n;\r\n",
        'Student,ID\n    Points Possible,\n"Ng, Al",1\nBo Li,2\n"Student, Test",3',
        'Last name,First name,Grade\nAl,"Ng,",\nLi,Bo,',
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, "utf-8", newline="")
    assert [each.name for each in read_roster(str(tmp_path / "a.csv"))] == ["Ng, Al", "Bo Li"]


def test_no_two_students_share_a_folder(tmp_path):
    (tmp_path / "a.csv").write_text("a/b\nA b\nCON\n...\n")
    folders = [each.folder.lower() for each in read_roster(str(tmp_path / "a.csv"))]
    assert len({*folders, "con", ""}) == 6
    for text, said in {
        "Al\nal": "more than once",
        "a,b,c\n1,2,3": "headed",
        "": "0 variants",
    }.items():
        (tmp_path / "a.csv").write_text(text)
        with pytest.raises(fitbook.InputError, match=said):
            read_roster(str(tmp_path / "a.csv"))


def test_answers_are_listed_by_their_parts(tmp_path):
    answer = "::: answer\n{{ data.rows_used }}\n:::".replace("\n", "\n        ")
    lesson = (
        f"::: exercise\n(a) A\n\n    i.  B\n\n        {answer}\n\n"
        f"    ii. C\n\n        {answer}\n:::\n\n"
        "::: exercise\n::: answer\n(a) {{ 1 + 1 }}\n(b) {{ 1 + 2 }}\n:::\n:::\n"
    )
    run("build", spec_with(tmp_path, lesson), "--variants", 1, "--to", "json", cwd=tmp_path)
    answers = pd.read_csv(tmp_path / "reports/study-key/answers.csv")
    assert list(zip(answers.exercise, answers.part, answers.value, strict=True)) == [
        (1, "a.i", 128), (1, "a.ii", 128), (2, "a", 2), (2, "b", 3)
    ]  # fmt: skip


def test_a_sample_keeps_the_classes_in_proportion_and_is_accounted_for():
    frame = plants(200).assign(result=["failed"] * 150 + ["rooted"] * 50)
    report = fit(frame, sample=0.4)
    assert report.results["data"]["classes"] == {"failed": 60, "rooted": 20}
    assert "rows-sampled" in codes(report)
    assert dict(report.table("data", 3).to_numpy())["Not in the sample"] == 120
