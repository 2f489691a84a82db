"""The rule that recommends a model, the sign-off, and what a journal asks for."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from helpers import codes, fit, plants, reference, refusal, run, scored, write_spec
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit

import fitbook
from fitbook.scoring.intervals import score_interval
from fitbook.words import decimals, significant

R = reference("verdict")
HANDED = pd.DataFrame(R["table"])
MODELS = ["a", "b", "c", "d"]
HEADLINES = {
    "best": r"Use (.+?)\.\sIt (is the best|beats the baseline) in ",
    "close_enough": r"Use (.+?)\.\sNothing is better by more than ",
    "best_bet": r"Use (.+?)\.\sIt is the best bet, ",
    "none_useful": r"None is shown to be useful\.",
}


def compared(**options):
    return fitbook.compare(HANDED, "y", **{"models": MODELS} | options)


def pair(results, a, b):
    return next(each for each in results["comparisons"] if {each["a"], each["b"]} == {a, b})


def test_differences_match_rs_tests_with_and_without_groups():
    plain, grouped = compared().results, compared(group="group").results
    for want in R["brier"]:
        got, clustered = (pair(each, want["a"], want["b"]) for each in (plain, grouped))
        assert [got["low"], got["high"], got["p"]] == approx([*want["interval"], want["p"]])
        assert [clustered["low"], clustered["high"]] == approx(want["grouped"])
    assert pair(compared(metric="accuracy").results, "a", "d")["p"] == approx(R["mcnemar_a_d"])


def test_the_rule_follows_from_rs_intervals():
    behind = {}  # The ends of i's loss minus j's.
    for each in R["brier"]:
        low, high = each["interval"]
        behind[each["a"], each["b"]], behind[each["b"], each["a"]] = (low, high), (-high, -low)
    out = {i for (i, _), (low, _) in behind.items() if low > 0}
    leader = min(MODELS, key=lambda name: ((HANDED[name] - HANDED.y) ** 2).mean())
    low, high = max((behind[leader, j] for j in {*MODELS} - out - {leader}), key=lambda e: e[1])
    margin, got = 0.02 * R["baseline_brier"], compared(margin=0.001).results["verdict"]
    assert "d" in out and len(out) < 3
    assert (got["recommended"], set(got["ruled_out"])) == (leader, out)
    assert (got["standing"], got["bound"]) == ("best_bet", approx(high))
    assert got["rows_needed"] == approx(300 * ((high - low) / 2 / 0.001) ** 2, rel=0.1)
    assert compared().results["verdict"]["margin"] == approx(margin)
    assert compared(margin=1.01 * high).results["verdict"]["standing"] == "close_enough"


def test_headline_scores_have_rs_intervals():
    report = compared()
    got = report.results["models"]["a"]["test"]
    shown = report.table("scores", 2).query("model == 'a'").set_index("metric")
    for metric, want in R["intervals"].items():
        assert [got[f"{metric}_low"], got[f"{metric}_high"]] == approx(want)
        assert [shown.low[metric], shown.high[metric]] == approx(want)


@settings(max_examples=25)
@given(
    st.integers(0, 999),
    st.sampled_from([40, 150, 500]),
    st.sampled_from(["brier", "accuracy", "auc", "f1", "log_loss"]),
    st.sampled_from([{"test": 0.4, "folds": 0}, {"folds": 3, "repeats": 2}]),
    st.sampled_from([{}, {"reference": "tree"}, {"margin": 0.05}]),
    st.booleans(),
)
def test_words_intervals_dots_and_results_never_disagree(seed, rows, metric, split, more, grouped):
    frame = plants(rows, seed=seed).assign(plot=np.arange(rows) // 3)
    models = {"lda": {"features": ["moisture"]}, "tree": {}, "logistic": {}, "qda": {}}
    split = split | {"group": "plot" if grouped else False}
    report = fit(frame, models, seed=seed, split=split, compare={"metric": metric} | more)
    results, said = report.results, repr(report)
    verdict, label = results["verdict"], {n: m["label"] for n, m in results["models"].items()}
    beaten = {name: set() for name in label}
    for each in results["comparisons"]:
        is_clear = each["low"] is not None and not each["low"] <= 0 <= each["high"]
        assert is_clear == (each["verdict"] != "too_close")
        assert is_clear == (each["p_adjusted"] is not None and each["p_adjusted"] < 0.05)
        if is_clear:
            winner, loser = (each[key] for key in ("ab" if each["verdict"] == "better" else "ba"))
            beaten[winner].add(loser)
    assert set(verdict["ruled_out"]) == set().union(*map(beaten.get, models)) - {"baseline"}

    headline, choice = re.search(HEADLINES[verdict["standing"]], said), verdict["recommended"]
    assert headline and (choice is None) == (verdict["standing"] == "none_useful")
    if choice:
        assert headline[1] == label[choice] and "baseline" in beaten[choice]
        named = re.search(r"It clearly beats (.+?)\.", said)
        assert {n for n in models if named and label[n] in named[1]} == beaten[choice] - {
            "baseline"
        }
    if verdict["standing"] in ("close_enough", "best_bet"):
        assert (verdict["bound"] <= verdict["margin"]) == (verdict["standing"] == "close_enough")
        assert f" {significant(verdict['bound'], 2)} " in said

    _, figure, pairs, board = None, *report._blocks("comparison", {})
    anchor = more.get("reference") or choice or next(iter(verdict["bounds"]))
    for dot in figure.data.itertuples():
        assert (dot.verdict == "better") == (dot.low > 0) == (anchor in beaten[dot.model])
        assert (dot.verdict == "worse") == (dot.high < 0) == (dot.model in beaten[anchor])
    for *_, interval, _, words in pairs.rows:
        ends = [float(end.replace("−", "-")) for end in interval.split(" to ") if end != "–"]
        assert (words != "too close to call") == (bool(ends) and ends[0] * ends[1] > 0)
    for (row, _), drawn in board.intervals.items():
        name = board.data.model[row]
        assert (drawn.low > drawn.zero) == (anchor in beaten[name])
        assert (drawn.high < drawn.zero) == (name in beaten[anchor])
        assert 0 <= drawn.low <= drawn.high <= 1 + 1e-12
    standing = dict(zip(board.data.model, board.data.standing, strict=True))
    assert {n for n in models if standing[n] == "ruled out"} == {*verdict["ruled_out"]} - {choice}
    assert decimals(verdict["scores"]["baseline"]) in said


def test_a_simpler_model_is_preferred_only_within_the_margin():
    frame, models = plants(1500), {"qda": {}, "logistic": {"features": ["height"]}}
    wide, narrow = (
        fit(frame, models, split={}, compare={"margin": margin}).results["verdict"]
        for margin in (0.05, 0.001)
    )
    assert wide["best"] == narrow["best"] == narrow["recommended"] == "qda"
    assert (wide["recommended"], wide["standing"]) == ("logistic", "close_enough")


@pytest.mark.parametrize(
    ("models", "spec", "metric", "on", "repeats"),
    [
        (["logistic"], {}, "brier", "folds", 3),
        (["logistic", "svm"], {}, "accuracy", "folds", 3),
        (["logistic"], {"decision": {"costs": {}}}, "cost", "folds", 3),
        (["logistic"], {"split": {"test_last": 40}}, "brier", "test", 1),
        (["logistic"], {"split": {"folds": 0}}, "brier", "test", 1),
        (["logistic"], {"compare": {"metric": "accuracy", "on": "test"}}, "accuracy", "test", 1),
    ],
)
def test_the_defaults_that_decide(models, spec, metric, on, repeats):
    results = fit(plants(), models, **{"split": {}} | spec).results
    assert (results["verdict"]["metric"], results["verdict"]["on"]) == (metric, on)
    assert results["settings"]["split"]["repeats"] == repeats


def test_a_lesson_keeps_accuracy_on_the_test_rows(tmp_path):
    (tmp_path / "a.md").write_text("Text.")
    results = fitbook.fit(write_spec(tmp_path, top='lesson = "a.md"')).results
    assert (results["verdict"]["metric"], results["verdict"]["on"]) == ("accuracy", "test")
    assert len(results["models"]["logistic"]["fold_scores"]) == 5


def test_the_test_rows_have_no_part_in_the_choice():
    frame, spec = plants(200), {"split": {"test_last": 60}, "compare": {"on": "folds"}}
    before = fit(frame, ["logistic", "tree"], **spec)
    frame.loc[140:, "height"] = 45 - frame.height[140:]
    after = fit(frame, ["logistic", "tree"], **spec)
    assert before.results["verdict"] == after.results["verdict"]
    assert "test-rows-disagree" in codes(after) - codes(before)


def rare_outcome(rows=3000):
    rng = np.random.default_rng(0)
    x = rng.normal(size=rows)
    return pd.DataFrame({"x": x, "result": (rng.random(rows) < expit(-4 + 1.2 * x)) * 1})


def test_a_model_that_ranks_a_rare_outcome_well_beats_the_baseline():
    results = fit(rare_outcome(), split={}).results
    assert results["models"]["logistic"]["folds"]["auc"] == approx(0.79, abs=0.03)
    assert results["verdict"]["recommended"] == "logistic"
    assert fit(rare_outcome(), ["logistic", "perceptron"]).results["verdict"]["metric"] == (
        "balanced_accuracy"
    )


def test_a_model_that_only_its_probabilities_hold_back_is_pointed_out():
    report = fit(rare_outcome(), {"logistic": {"class_weight": "balanced"}}, split={})
    assert report.results["verdict"]["standing"] == "none_useful"
    assert "ranks the rows clearly better than chance" in repr(report)
    assert "calibrate = true" in repr(report)


def test_an_auc_survives_leaving_one_out_and_is_the_same_across_the_page():
    report = fit(plants(60), split={"test": 0, "folds": "loo"}, compare={"metric": "auc"})
    auc = report.results["verdict"]["scores"]["logistic"]
    assert 0.8 < auc == report.results["models"]["logistic"]["folds"]["auc"]
    assert f"AUC {auc:.3f}" in report.chart("roc").to_json()


@pytest.mark.parametrize(
    ("models", "margin", "outcome", "statuses"),
    [
        ("d,a", 0.001, "better", (0, 0)),
        ("a,b", 0.05, "no_worse", (1, 0)),
        ("a,b", 0.0001, "undecided", (1, 1)),
        ("a,d", 0.001, "worse", (1, 1)),
    ],
)
def test_a_sign_off_leads_the_page_and_sets_the_exit_status(
    tmp_path, models, margin, outcome, statuses
):
    HANDED.to_csv(tmp_path / "p.csv", index=False)
    options = ["--target", "y", "--models", models, "--reference", models[0], "--margin", margin]
    for required, status in zip(("better", "no-worse"), statuses, strict=True):
        run(
            "compare",
            "p.csv",
            *options,
            "--require",
            required,
            "--to",
            "json",
            cwd=tmp_path,
            status=status,
        )
    folder = tmp_path / "reports" / "p"
    assert (
        json.loads((folder / "results.json").read_bytes())["verdict"]["sign_off"]["outcome"]
        == outcome
    )
    summary = (folder / "summary.md").read_text("utf-8")
    assert summary.split("\n\n")[1].startswith(f"**{outcome.replace('_', ' ').capitalize()}:")
    assert len(summary) < 2000


def test_a_sign_off_needs_a_reference_that_exists(tmp_path):
    assert (
        "needs the model"
        in run("build", write_spec(tmp_path), "--require", "better", status=2).stderr
    )
    assert 'Did you mean "tree"' in refusal(plants(), ["tree", "lda"], compare={"reference": "tre"})


def test_the_summary_keeps_names_inert(tmp_path):
    models = {"logistic": {"label": "@org/team <img> [a](http://x.y) | #12"}}
    fit(plants(), models).write(tmp_path, "json")
    summary = (tmp_path / "report" / "summary.md").read_text("utf-8")
    assert "org/team" in summary
    assert not re.search(r"@org|(?<!\\)<img|(?<!\\)\[a|http://|#12", summary)


def test_the_features_by_class_match_rs_quartiles_and_a_cross_table():
    frame = HANDED[["y", "a"]].assign(side=np.where(HANDED.b > 0.5, "up", "down"))
    frame.loc[:9, "side"] = None
    table = fit(frame, target="y").table("characteristics").set_index(["feature", "level", "class"])
    assert list(table.loc[("a", "", "1"), ["q1", "median", "q3"]]) == approx(R["quartiles"])
    counts = pd.crosstab(frame.side.fillna("(missing)"), frame.y)
    assert (
        table.loc["side"].rows.unstack().loc[counts.index].to_numpy().tolist()
        == counts.to_numpy().tolist()
    )


def test_the_flow_of_rows_and_the_events_per_coefficient():
    frame = plants(100)
    frame.loc[:3, "result"] = None
    report = fit(frame, split={"test_last": 16, "folds": 0})
    assert report.table("data", 3).to_numpy().tolist() == [
        ["Read", 100], ["Dropped, with no result", 4], ["Used", 96], ["Training", 80], ["Test", 16]
    ]  # fmt: skip
    events = frame.result[4:84].value_counts().min()
    assert report.results["models"]["logistic"]["fit"]["events_per_coefficient"] == events / 5


@pytest.mark.parametrize(
    ("spec", "said", "unsaid"),
    [
        (
            {"split": {}},
            ["3 × 5 folds", "Nadeau C,", "Brier GW", "no part in"],
            ["Tango", "groups"],
        ),
        (
            {"split": {"test_last": 40, "folds": 0}, "compare": {"metric": "accuracy"}},
            ["last 40 rows", "Tango T"],
            ["Nadeau", "Brier", "random", "Cross-validation"],
        ),
        ({"split": {"group": "plot"}}, ["same plot", "Korn EL", "Obuchowski NA"], ["DeLong"]),
    ],
)
def test_the_methods_describe_and_cite_only_what_was_done(spec, said, unsaid):
    frame = plants().assign(plot=np.arange(160) // 4)
    paragraph, cited = fit(frame, ["logistic", "tree"], **spec)._blocks("methods", {})
    text = " ".join([paragraph.text, *cited.items])
    assert [each for each in said if each not in text] == []
    assert [each for each in unsaid if each in text] == []


def test_a_small_class_that_is_all_right_still_widens_the_interval():
    truth = [0] * 40 + [1] * 2 + [2] * 2
    sure = scored(truth, truth, classes=3, positive=None)
    # Price and Bonett's variance, by hand: 2/3 of a success and of a failure join each class.
    variance = sum((p := (n + 2 / 3) / (n + 4 / 3)) * (1 - p) / (n + 4 / 3) for n in (40, 2, 2)) / 9
    low, high = score_interval("recall", sure, 0)
    assert high == 1 and low <= 1 - 1.96 * variance**0.5 < 0.8
