"""A split by time from end to end, and the views of periods and of drift."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, fit, held_out, plants
from pytest import approx
from scipy.spatial.distance import cityblock
from scipy.stats import binomtest, hypergeom
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from test_views import NEEDS, words_of

import fitbook
from fitbook.commands.new import copy_example
from fitbook.contents import result_files
from fitbook.evaluate.drift import feature_shifts
from fitbook.pipeline import Stages
from fitbook.spec.views import VIEWS

BY_TIME = {"time": "when", "test_from": "2025-10-01", "folds": 2}
TUNED = {"logistic": {}, "tree": {"tune": {"max_depth": [1, 2, 4]}}}


def monthly(rows=360, **kinds):
    """Thirty rows in each month of 2025, in no order."""
    return plants(rows, **kinds).assign(when=[f"2025-{n % 12 + 1:02}-01" for n in range(rows)])


def said(report, show, **settings):
    blocks = report._blocks(show, NEEDS.get(show, {}) | settings)
    return " ".join(words for block in blocks for words in words_of(block))


def files(report):
    return result_files(report._stages)


def test_each_period_has_the_score_and_prevalence_of_its_own_rows():
    frame = monthly()
    spec = {"id": "name", "positive": "rooted", "compare": {"metric": "accuracy"}}
    report = fit(frame.assign(name=frame.index), split=BY_TIME, **spec)
    scores, shares = report.table("periods"), report.table("periods", 2)
    assert list(scores.period.iloc[[0, -1]]) == ["Apr 2025", "Dec 2025"]
    assert list(scores.part) == ["folds"] * 6 + ["test"] * 3
    rows = report.predictions.query("model == 'logistic' and part != 'train'")
    months = rows.groupby(frame.when.to_numpy()[rows.name.astype(int)])
    for (_, month), score, share in zip(
        months, scores.itertuples(), shares.itertuples(), strict=True
    ):
        right = binomtest(int((month.truth == month.predicted).sum()), 30)
        assert (score.score, score.low, score.high) == approx(
            (right.statistic, *right.proportion_ci())
        )
        rooted = binomtest(int((month.truth == "rooted").sum()), 30)
        assert (share.share, share.low, share.high) == approx(
            (rooted.statistic, *rooted.proportion_ci())
        )


def test_a_period_that_the_split_cuts_is_not_pooled():
    days = pd.date_range("2025-01-01", periods=360)
    report = fit(plants(360).assign(when=days), split=BY_TIME | {"test_from": "2025-10-11"})
    october = report.table("periods").query("period.str.startswith('Oct')")
    assert list(zip(october.part, october.rows, strict=True)) == [("folds", 10), ("test", 21)]


def test_predictions_made_elsewhere_have_periods_and_no_drift():
    frame = monthly()
    frame["theirs"] = frame.height / 100
    report = fit(
        frame,
        {"theirs": {"kind": "predictions"}},
        split={"time": "when"},
        positive="rooted",
        compare={"metric": "auc"},
    )
    expected = [roc_auc_score(m.result, m.theirs) for _, m in frame.groupby("when")]
    assert list(report.table("periods").score) == approx(expected)
    shows = [slot.view.show for slot in report._stages.project.slots]
    assert "periods" in shows and "drift" not in shows
    assert "training" not in said(report, "periods")


def test_a_private_report_has_no_small_period_and_no_splits_file():
    frame = monthly()
    frame = frame[(frame.when != "2025-11-01") | (frame.index < 48)]  # Four rows in November.
    report = fit(frame, split=BY_TIME, private=True)
    for number in (1, 2):
        assert list(report.table("periods", number).rows) == [30] * 8
    assert "Nov" not in said(report, "periods")
    assert list(files(report)) == ["results.json", "summary.md"]


def test_without_a_time_periods_say_so_and_drift_still_works():
    report = fit(plants())
    assert "Name a column as time" in said(report, "periods")
    assert len(report.table("drift")) == 4
    assert "tables/splits.csv" not in files(report)


def test_a_shift_is_half_the_distance_between_the_shares():
    frame = plants(400)
    is_test = frame.index >= 300
    frame.loc[is_test, "soil"] = frame.soil.replace("clay", "sand")
    frame.loc[is_test & (frame.index % 2 == 0), "moisture"] = np.nan
    frame["noise"] = np.random.default_rng(1).normal(size=400) + 1.5 * is_test
    table = fit(frame, split={"test_last": 100, "folds": 0}).table("drift").set_index("feature")
    for name, bins in {"soil": frame.soil, "noise": pd.qcut(frame.noise, 10)}.items():
        shares = pd.crosstab(bins, is_test, normalize="columns").to_numpy()
        assert table["shift"][name] == approx(cityblock(*shares.T) / 2)
    assert table["shift"]["moisture"] == approx(0.5, abs=0.03)
    assert table.test_missing["moisture"] == 0.5
    assert set(table.index[table.beyond_chance]) == {"soil", "noise", "moisture"}


def test_the_guide_for_one_flag_is_the_hypergeometric_limit():
    frame = plants(1000).assign(flag=np.arange(1000) % 2)
    report = fit(frame, features=["flag"], split={"test_last": 200, "folds": 0})
    flagged = hypergeom(1000, 500, 200).ppf(0.975)
    expected = flagged / 200 - (500 - flagged) / 800
    assert report.table("drift").chance[0] == approx(expected, abs=0.007)  # One row is 0.006.


@pytest.mark.parametrize("repeats", [1, 8])
def test_noise_is_seldom_called_a_shift(repeats):
    """With repeats, each subject has the same values in all its rows."""
    alarms = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        subjects = pd.DataFrame(rng.normal(size=(100, 6)), columns=list("abcdef"))
        subjects = subjects.assign(g=rng.choice(list("xyz"), 100), subject=np.arange(100))
        frame = subjects.loc[subjects.index.repeat(repeats)]
        frame = frame.assign(result=rng.choice(["a", "b"], len(frame)))
        spec = {"target": "result", "split": {"group": "subject"}, "models": {"logistic": {}}}
        data = Stages(fitbook.load(spec, frame)).dataset
        alarms += feature_shifts(data, list(range(7)), seed).beyond_chance.any()
    assert alarms <= 3  # At a rate of 5%, more would have a chance of 1.6%.


def test_the_parts_of_the_time_do_not_drown_the_other_features():
    report = fit(monthly(), split=BY_TIME, columns={"when": {"type": "date"}})
    assert set(report.table("drift").feature) == {"height", "moisture", "noise", "soil"}
    assert "left out: when (days) and when (month)." in said(report, "drift")


def test_the_splits_file_has_every_resample():
    frame = monthly().assign(role=[f"r{n}" for n in range(360)])
    report = fit(frame, id="role", split=BY_TIME | {"gap": "1m"})
    table = pd.read_csv(io.BytesIO(files(report)["tables/splits.csv"]))
    assert list(table) == ["row", "id", "resample", "role"]
    table["month"] = table.id.map(frame.set_index("role").when.str[5:7].astype(int))
    spans = table.groupby(["resample", "role"]).month.agg(["min", "max", "size"])
    assert {key: tuple(span) for key, span in spans.iterrows()} == {
        ("test", "train"): (1, 8, 240),
        ("test", "held_out"): (10, 12, 90),
        ("fold 1", "train"): (1, 2, 60),
        ("fold 1", "held_out"): (4, 5, 60),
        ("fold 2", "train"): (1, 4, 120),
        ("fold 2", "held_out"): (6, 8, 90),
    }


SETUPS = {
    "tuned threshold": (monthly(), {"split": BY_TIME, "decision": {"threshold": "tuned"}}),
    "one fold": (monthly(), {"split": BY_TIME | {"test_from": "2025-03-01"}}),
    "one fold and no test": (
        monthly().query("when < '2025-03'"),
        {"split": {"time": "when", "test": 0}},
    ),
    "no test, three classes": (
        monthly(classes=("a", "b", "c")),
        {"split": {"time": "when", "test": 0, "folds": 2}},
    ),
    "gap and subjects": (
        monthly().assign(farm=np.arange(360) // 12),
        {"split": BY_TIME | {"gap": "1m", "group": "farm"}},
    ),
    "leave one out": (plants(16), {"split": {"folds": "loo", "test": 0}}),
}


@pytest.mark.parametrize("setup", SETUPS)
def test_every_view_works_and_counts_its_folds(setup):
    frame, spec = SETUPS[setup]
    is_loo = setup == "leave one out"
    report = fit(frame, {"logistic": {}, "tree": {}} if is_loo else TUNED, **spec)
    words = {show: said(report, show) for show in VIEWS}
    for show, text in words.items():
        assert text and not re.search(r"\b(nan|inf|None|1 (forward )?folds)\b", text), show
    folds = "1 forward fold " if setup.startswith("one fold") else "2 forward folds "
    for show in ("folds",) if is_loo else ("tuning", "learning_curve", "pruning", "folds"):
        assert ("16 folds" if is_loo else folds) in words[show], show
    assert ("All are used" in words["data"]) == ("gap" not in spec["split"])
    assert report.results["verdict"]["best"] in ("logistic", "tree")


def test_leave_one_out_predicts_as_scikit_learn_does():
    frame = plants(40)
    report = fit(frame, features=["height", "noise"], split={"folds": "loo", "test": 0})
    ours = report.predictions.query("model == 'logistic' and part == 'fold'").sort_values("row")
    theirs = cross_val_predict(
        LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10),
        frame[["height", "noise"]],
        frame.result,
        cv=LeaveOneOut(),
        method="predict_proba",
    )
    assert list(ours.p_rooted) == approx(theirs[:, 1], abs=1e-5)


@pytest.mark.parametrize("changed_from", ["2025-07-01", "2025-11-01"])
def test_no_prediction_depends_on_later_rows(changed_from):
    frame = monthly().assign(
        farm=[f"f{n}" for n in np.random.default_rng(0).integers(25, size=360)]
    )
    frame.loc[::7, "moisture"] = np.nan
    other, is_later = frame.copy(), frame.when >= changed_from
    columns = ["height", "moisture", "noise", "soil", "result"]
    other.loc[is_later, columns] = plants(360, seed=5).assign(moisture=90.0, soil="peat")[is_later]
    spec = {
        "split": BY_TIME,
        "positive": "rooted",
        "decision": {"threshold": "tuned"},
        "columns": {"farm": {"encoding": "target"}},
        "id": "name",
    }
    earlier = []
    for each in (frame, other):
        table = fit(each.assign(name=each.index), TUNED | {"knn": {}}, **spec).predictions
        table = table[~is_later.to_numpy()[table.name.astype(int)] & (table.part != "train")]
        earlier.append(table.reset_index(drop=True))
    assert len(earlier[0]) >= 4 * 90
    pd.testing.assert_frame_equal(*earlier, check_exact=False, rtol=1e-9)


def test_the_churn_example_finds_the_rise_in_fees_and_scores_the_next_month(tmp_path):
    report = fitbook.fit(copy_example("churn", tmp_path)[0])
    assert report.table("drift").query("beyond_chance").feature.iloc[0] == "fee"
    assert len(held_out(report, "logistic")) == 3 * 400
    with pytest.warns(UserWarning, match="hours: has a gap"):
        scored = report.predict(tmp_path / "churn-next.csv")
    assert list(scored.statement) == list(pd.read_csv(tmp_path / "churn-next.csv").statement)


def test_the_challengers_example_finds_the_one_that_is_better():
    path = ROOT / "data" / "challengers.csv"
    report = fitbook.compare(path, "defaulted", id="loan_id", metric="auc", by="region")
    verdicts = {frozenset((c["a"], c["b"])): c["verdict"] for c in report.results["comparisons"]}
    assert report.results["verdict"]["best"] == "boosted"
    assert verdicts[frozenset(("boosted", "production"))] != "too_close"
    assert verdicts[frozenset(("retrained", "production"))] == "too_close"
