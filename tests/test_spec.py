"""Mistakes in a spec, and the commands that help to write one."""

import json
import tomllib

import jsonschema
import pytest
from helpers import ROOT, plants, run, write_spec

import fitbook
from fitbook.commands import catalogue
from fitbook.commands.check import plan
from fitbook.commands.new import copy_example, example_names
from fitbook.commands.new import write_spec as new_spec
from fitbook.fitting import fitted
from fitbook.pipeline import Stages
from fitbook.spec.terms import parse_terms


def mistakes(path):
    with pytest.raises(fitbook.InputError) as caught:
        plan(Stages(fitbook.load(path)))
    return str(caught.value)


def test_mistakes_come_together_with_file_line_key_and_mend(tmp_path):
    path = write_spec(
        tmp_path,
        '[split]\nfolds = "5"\n[models.tree]\nmax_dept = 3\n[models.logistc]\n'
        '[[view]]\nshow = "rock"\n[compare]\nmetric = "acuracy"\n',
    )
    lines = run("build", path, status=2).stderr.splitlines()
    assert [line.split()[:2] for line in lines] == [
        [f"{path}:5:", "split.folds"],
        [f"{path}:7:", "models.tree.max_dept"],
        [f"{path}:8:", "models.logistc.kind"],
        [f"{path}:10:", "view[1].show"],
        [f"{path}:12:", "compare.metric"],
    ]
    mends = ["Remove the quotes", '"max_depth"?', '"logistic"?', '"roc"?', '"accuracy"?']
    assert all(mend in line for mend, line in zip(mends, lines, strict=True))


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("[models.tree]\nseed = 1\ntitle = 'x'", 6, "above the first [table]"),
        ("folds = 3\n[models.tree]", 4, "belongs under [split]"),
        ("[columns]\nSepal.Length = { label = 'x' }\n[models.tree]", 5, '"Sepal.Length" ='),
        ('title = "\\beta"\n[models.tree]', 4, "single quotes"),
        ('lesson = "C:\\Users\\a.md"\n[models.tree]', 4, "single quotes"),
        ('lesson = "C:\\temp\\notes.md"\n[models.tree]', 4, "single quotes"),
        ("title = Plants\n[models.tree]", 4, 'title = "Plants"'),
        ("explain = True\n[models.tree]", 4, "explain = true"),
        ("[models.tree]\n[models.tree]", 5, "already used"),
        ("[models.tree]\n[view]\nshow = 'roc'", 5, "[[view]]"),
        ("features = [\n 'height',\n 'moistur',\n]\n[models.tree]", 4, '"moisture"?'),
        ("features = ['result']\n[models.tree]", 4, "cannot include the target"),
        ("positive = 'roted'\n[models.tree]", 4, '"rooted"?'),
        ("lesson = 'none.md'\n[models.tree]", 4, "no such file"),
        ("[models.logistic]\nterms = ['soil^2']", 5, "to a power"),
        ("[models.logistic]\nterms = ['log(height)']", 5, "is not a column"),
        ("[models.logistic]\nstrength = 1", 5, "needs a penalty"),
        ("[models.tree]\ntune.max_depth = [0, 2]", 5, "greater than or equal to 1"),
        ("[models.tree]\nclass_weight = { roted = 2 }", 5, '"rooted"?'),
        ("[models.tree]\n[columns]\nsoil = { missing = 'mean' }", 6, "is for numbers"),
        ("[models.tree]\n[decision]\nthreshold = 'from_costs'", 6, "needs costs"),
        ("[models.tree]\n[split]\ntest_last = 500", 6, "leaves no training rows"),
        ("[models.tree]\n[[view]]\nshow = 'boundary'\nhold = { soil = 'lome' }", 7, '"loam"?'),
        ("[models.tree]\n[[view]]\nshow = 'roc'\nmodels = ['tre']", 7, '"tree"?'),
    ],
)
def test_a_mistake_is_placed_and_explained(tmp_path, text, line, said):
    message = mistakes(write_spec(tmp_path, text))
    assert f"study.toml:{line}: " in message
    assert said in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_may_be_saved_as_windows_saves_it(tmp_path, encoding):
    path = write_spec(tmp_path, top='title = "Données d’été"')
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert fitbook.load(path).spec.title == "Données d’été"


def test_an_exact_column_name_wins_over_syntax():
    columns = ["N", "P", "N:P", "x^2", "x"]
    assert parse_terms(["N:P", "x^2"], columns) == [(("N:P", 1),), (("x^2", 1),)]
    assert parse_terms(["N:P:x^3"], columns) == [(("N:P", 1), ("x", 3))]


@pytest.mark.parametrize("target", ["Result", "height"])
def test_a_new_spec_builds_and_is_never_overwritten(tmp_path, target):
    plants().assign(id=range(160)).rename(columns={"soil": 'a "b"\\'}).to_csv(
        tmp_path / "my data.csv", index=False
    )
    path = new_spec(tmp_path / "my data.csv", target, {}, tmp_path / "specs", print)
    path.write_text(path.read_text("utf-8") + "trees = 20\n", "utf-8")  # The forest comes last.
    assert len(fitbook.fit(path).results["verdict"]["scores"]) == 5
    path.write_text("mine")
    run("new", "my data.csv", "--target", target, "--out", "specs", cwd=tmp_path, status=2)
    assert path.read_text() == "mine"


@pytest.mark.parametrize("name", example_names())
def test_a_copied_example_has_all_that_it_needs(tmp_path, name):
    assert "Fits" in plan(Stages(fitbook.load(copy_example(name, tmp_path)[0])))


def test_a_column_found_only_in_the_test_file_is_accounted_for(tmp_path):
    plants(40, seed=1).assign(batch=1).to_csv(tmp_path / "later.csv", index=False)
    path = write_spec(tmp_path, '[split]\ntest_file = "later.csv"\nfolds = 0\n[models.lda]')
    said = 'Left out "batch", found only in later.csv.'
    assert said in plan(Stages(fitbook.load(path)))
    assert said in str(fitbook.fit(path)._blocks("data", {}))


def test_check_counts_the_fits_and_makes_none(tmp_path, monkeypatch):
    text = "[split]\nfolds = 3\n[decision]\nthreshold = 'tuned'\n"
    path = write_spec(tmp_path, text + "[models.tree]\ntune.max_depth = [1, 2]\n[models.lda]")
    fits, real = [], fitted.make_pipeline
    monkeypatch.setattr(fitted, "make_pipeline", lambda *given: fits.append(1) or real(*given))
    said = " ".join(plan(Stages(fitbook.load(path))).split())
    assert fits == []
    assert "128 training and 32 test rows, 3 × 3 folds" in said
    assert "soil category 0 clay, loam and sand" in said
    fitbook.fit(path, cache=False, jobs=1)
    assert f"Fits {len(fits)} " in said


def test_the_json_schema_takes_the_examples_and_refuses_a_typo():
    schema = json.loads(run("list", "--format", "schema").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for path in (ROOT / "specs").glob("*.toml"):
        # JSON has no dates, so a schema sees TOML's as text.
        tables = json.loads(json.dumps(tomllib.loads(path.read_text("utf-8")), default=str))
        validator.validate(tables)
    with pytest.raises(jsonschema.ValidationError):
        validator.validate(tables | {"models": {"tree": {"max_dept": 2}}})


def test_the_reference_page_is_current():
    page = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert page == catalogue.listed(None, markdown=True) + "\n", "run `make docs`"
    assert "max_depth" in run("list", "tree").stdout
