"""What a lesson computes and checks between `{{` and `}}`."""

from decimal import Decimal
from fractions import Fraction

import pytest
from helpers import fit, held_out, plants, write_spec
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import fitbook
from fitbook.lesson.expressions import FalseClaimError, evaluate
from fitbook.quoting import lesson_numbers
from fitbook.words import fixed, percent

RESULTS = {
    "models": {
        "a": {"n": 7, "share": 0.25, "none": None},
        "a-b": {"n": 2},
        "c": {"terms": [{"term": "(Intercept)", "b": -1.5}, {"term": "Sex: male", "b": 2.0}]},
    },
    "verdict": {"best": "a", "standing": "best_bet"},
}


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("1 + 2 * 3", "7"),
        ("(1 + 2) × 3 − 10", "−1"),
        ("8 / 4 ÷ 2", "1.000"),
        ("-models.a.n - -1", "−6"),
        ("models.a.n-models.a-b.n", "5"),
        ("1 - models.a.share | percent(0)", "75%"),
        ("models.c.terms.(Intercept).b + models.c.terms.Sex: male.b * 2", "2.500"),
        ("1 / (1 + (-models.c.terms.(Intercept).b | exp)) | round(4)", "0.1824"),
        ("models.a.none + 1 | percent", "undefined"),
        ("1 / 0", "undefined"),
        ("verdict.standing", "the best bet"),
        ("check 0 < models.a.share <= 0.25 and verdict.best == 'a'", ""),
        ("check 1 > 2 or 0.1 + 0.2 == 0.3", ""),
    ],
)
def test_arithmetic_by_hand(expression, text):
    assert evaluate(expression, RESULTS).text == text


@pytest.mark.parametrize(
    "claim",
    ["1 < 2 < 2", "models.a.none < 1", "models.a.none != 1", "1 < 2 and verdict.best != 'a'"],
)
def test_a_false_claim_stops_the_build(claim):
    with pytest.raises(FalseClaimError):
        evaluate(f"check {claim}", RESULTS)


@pytest.mark.parametrize(
    "expression",
    ["__import__('os').getcwd()", "2 ** 3", "(1", "1 +", "verdict.best * 2", "check 1", "(" * 99],
)
def test_nothing_else_is_an_expression(expression):
    with pytest.raises(ValueError) as caught:
        evaluate(expression, RESULTS)
    assert not isinstance(caught.value, FalseClaimError)


def joined(parts):
    (left, a), sign, (right, b) = parts
    values = {"+": a + b, "-": a - b, "*": a * b}
    return f"({left} {sign} {right})", values[sign]


@given(
    st.recursive(
        st.integers(-9, 99).map(lambda n: (f"{n} / 8", Fraction(n, 8))),
        lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(joined),
        max_leaves=6,
    )
)
def test_expressions_agree_with_exact_fractions(case):
    assert evaluate(case[0], {}).value == approx(float(case[1]))


@given(st.integers(0, 2000), st.sampled_from([80, 160, 200, 400, 2000]))
def test_a_number_rounds_alike_as_a_share_and_as_a_percentage(right, rows):
    assert Decimal(fixed(right / rows)) * 100 == Decimal(
        percent(right / rows)[:-1].replace(",", "")
    )
    assert (fixed(0.8875), percent(0.8875), percent(0.145, 0)) == ("0.888", "88.8%", "15%")


def test_paths_lead_into_the_results():
    frame = plants().rename(columns={"height": "Stem.Length"})
    results = fit(frame, ["logistic", "tree"], compare={"metric": "accuracy"}).results
    slope = results["models"]["logistic"]["coefficients"][1]["estimate"]
    gap = results["comparisons"][1]
    for expression, text in {
        'models.logistic.coefficients."Stem.Length".estimate | abs | round(2)': f"{abs(slope):.2f}",
        "comparisons.baseline.logistic.high | points": f"−{100 * gap['low']:.1f}",
        "models.baseline.test.precision | percent": "undefined",
    }.items():
        assert evaluate(expression, results).text == text


def test_the_error_rate_mirrors_accuracy():
    models, split = ["logistic", "tree"], {"test": 0.3, "folds": 0}
    wrong, right = (
        fit(plants(), models, split=split, compare={"metric": metric}).results
        for metric in ("error", "accuracy")
    )
    error, accuracy = (each["models"]["tree"]["test"] for each in (wrong, right))
    assert error["error"] == approx(error["errors"] / 48)
    assert error["error_low"] == approx(1 - accuracy["accuracy_high"])
    assert wrong["verdict"]["recommended"] == right["verdict"]["recommended"]
    for a, b in zip(wrong["comparisons"], right["comparisons"], strict=True):
        assert (a["low"], a["p"], a["verdict"]) == (
            approx(-b["high"]),
            approx(b["p"]),
            b["verdict"],
        )


def test_a_lesson_quotes_a_rows_probability(tmp_path):
    (tmp_path / "a.md").touch()
    path = write_spec(tmp_path, top='lesson = "a.md"')
    report = fitbook.fit(path)
    row = held_out(report, "logistic").iloc[3]
    (tmp_path / "a.md").write_text(
        f"{{{{ predictions.logistic.{row.row}.rooted }}}} {{{{ predictions.logistic.new.failed }}}}"
        '\n\n```{view}\nshow = "prediction"\ngiven = { height = 20 }\nlabel = "new"\n```'
    )
    stages = report._stages
    own, new = lesson_numbers(stages, stages.project.lesson).values()
    assert own.value == approx(row.p_rooted)
    assert new.value == report.table("prediction", given={"height": 20}).p_failed[0]
