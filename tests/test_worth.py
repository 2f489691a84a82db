"""Gains, net benefit, capacity and costs, against R and hand arithmetic."""

import numpy as np
import pandas as pd
import pytest
from helpers import codes, fit, held_out, plants, reference, refusal, scored, write_spec
from pytest import approx

import fitbook
from fitbook.evaluate.gains import gains_table, top_rows
from fitbook.scoring.metrics import from_counts
from fitbook.spec.outline import default_views
from fitbook.spec.validate import validate_spec

R = reference("worth")
ORDERS = pd.DataFrame(R["data"]).rename(columns={"y": "result"})
COSTS = {"false_positive": 12, "false_negative": "amount", "true_positive": 4, "true_negative": -1}
GIVEN = {"p": {"kind": "predictions"}}


def orders(frame=ORDERS, split=None, decision=None, **spec):
    frame = frame if split else frame.drop(columns="shop")
    decision = {"costs": COSTS, "capacity": 30} if decision is None else decision
    return fit(frame, GIVEN, split=split or {}, decision=decision, **spec)


def rare(rows=3000):
    rng = np.random.default_rng(1)
    x = rng.normal(size=rows)
    return pd.DataFrame({"x": x, "result": 1 * (rng.random(rows) < 1 / (1 + np.exp(3.8 - x)))})


def with_interval(record, key):
    return [record[key], record[f"{key}_low"], record[f"{key}_high"]]


@pytest.fixture(scope="module")
def report():
    return orders()


def test_gains_match_r_in_any_order_of_the_rows(report):
    for each in (report, orders(ORDERS.sort_values("result"))):
        table = each.table("gains")
        assert list(table.share_found) == approx(R["share_found"])
        assert list(table.lift) == approx(R["lift"])


def test_rows_that_all_tie_have_no_lift():
    tied = scored([1, 1, 1, 0, 0, 0, 0], chances=[0.3] * 7)
    assert list(gains_table(tied).lift) == approx([1] * 10)
    assert top_rows(tied, 2).found == approx(2 * 3 / 7)


def test_net_benefit_and_the_cost_curve_match_r(report):
    curve = report.table("net_benefit").set_index("threshold").loc[R["cuts"]]
    assert list(curve.net_benefit) == approx(R["net_benefit"])
    assert list(curve.treat_all) == approx(R["treat_all"])
    curve = report.table("threshold").set_index("threshold").loc[R["cuts"]]
    assert list(curve.cost) == approx(R["cost_at_cuts"])


@pytest.mark.parametrize(("units", "split"), [("rows", None), ("groups", {"group": "shop"})])
def test_totals_and_the_yield_at_capacity_match_r(units, split):
    worth = orders(split=split).results["worth"]
    for key in ("cost", "saving"):
        assert with_interval(worth["costs"]["models"]["p"], key) == approx(R[units][key])
    for key in ("precision", "recall"):
        assert with_interval(worth["capacity"]["p"], key) == approx(R[units][key])
    for policy in ("nobody", "everybody"):
        assert worth["costs"]["policies"][policy]["cost"] == R[policy]


def test_the_threshold_and_the_margin_follow_the_regrets(report):
    assert report.results["models"]["p"]["threshold"] == approx(R["threshold"])
    baseline = min(R["nobody"], R["everybody"]) / len(ORDERS)
    assert report.results["verdict"]["margin"] == approx(0.02 * (baseline - R["perfect"]))
    assert f'"threshold {R["threshold"]:.3g}"' in report.chart("confusion").to_json()


def test_the_verdict_gives_amounts_and_not_accuracy(report):
    said = repr(report)
    assert f"that it flags costs {R['rows']['cost'][0]:,} in all" in said
    assert f"It saves {R['rows']['saving'][0]} over" in said
    assert "of the time" not in said
    assert (
        'A false positive costs 12, a false negative costs its row\'s "amount", a true positive '
        "costs 4 and a true negative gains 1."
    ) in said


def test_a_cost_column_may_be_a_feature_and_each_row_pays_its_own():
    frame = plants().assign(amount=np.arange(160) % 17 * 3.0, id=[f"r{n}" for n in range(160)])
    decision = {"costs": {"false_positive": 10, "false_negative": "amount"}}
    report = fit(frame, decision=decision, positive="rooted", split={"test_last": 60, "folds": 3})
    train, test = frame[:100], frame[100:].assign(said=list(held_out(report, "logistic").predicted))
    got = report.results["models"]["logistic"]
    assert got["threshold"] == approx(10 / (10 + train.amount[train.result == "rooted"].mean()))
    paid = (test.said != test.result) * test.amount.where(test.result == "rooted", 10)
    assert got["test"]["cost"] == approx(paid.mean())
    by_soil = report.table("subgroups", by="soil").query("model == 'logistic'")
    assert list(by_soil.score) == approx(list(paid.groupby(test.soil).mean()))
    assert "amount" in set(report.table("importance").feature)


def test_new_rows_need_no_cost_column():
    decision = {"costs": {"false_negative": "moisture"}}
    report = fit(plants(), features=["height"], decision=decision, positive="rooted")
    new = report.predict(pd.DataFrame({"height": [15, 33]}), "logistic")
    assert list(new.predicted) == ["failed", "rooted"]


def test_a_tuned_threshold_goes_by_each_rows_own_cost():
    """Short rooted plants cost nothing to miss, though the mean cost of a miss is high."""
    frame = plants(400).assign(loss=lambda f: 100.0 * (f.height > 26))
    thresholds = []
    for cost in ("loss", float(frame.loss[frame.result == "rooted"].mean())):
        decision = {"costs": {"false_negative": cost}, "threshold": "tuned"}
        report = fit(frame, features=["height"], decision=decision, positive="rooted")
        thresholds.append(report.results["models"]["logistic"]["threshold"])
    assert thresholds[0] > 0.7 > 0.2 > thresholds[1]


def test_counts_give_the_cost_when_it_is_the_same_for_every_row():
    rows = scored([0, 0, 1, 1], predicted=[0, 1, 0, 1], costs=(2, 7))
    assert from_counts("cost", np.array([[[5, 3], [1, 1]]]), rows, False) == approx([13 / 10])


def test_the_cache_notices_a_changed_cost_column(tmp_path):
    text = '[decision]\ncosts = { false_negative = "loss" }\n[split]\nfolds = 0\n[models.logistic]'
    for loss in (3, 9):
        spec = write_spec(tmp_path, text, plants().assign(loss=loss), top='features = ["height"]')
        assert fitbook.fit(spec).results["models"]["logistic"]["threshold"] == 1 / (1 + loss)


@pytest.mark.parametrize(
    ("costs", "cell", "message"),
    [
        ({"false_negative": "loss"}, None, 'row 8 of "loss" has no number'),
        ({"false_negative": "loss"}, "lots", 'row 8 of "loss" holds "lots", which is not a number'),
        ({"false_negative": "los"}, 5, 'Did you mean "loss"?'),
        (
            {"false_negative": "loss", "true_positive": 2},
            0.5,
            "1.5 less than true_positive in row 8",
        ),
        ({"false_negative": "loss", "true_positive": "loss"}, 5, "no worse than being right"),
        ({"false_positive": 2, "true_negative": 2}, 5, "should be greater than true_negative"),
        ({"false_negative": 0}, 5, "should be greater than true_positive"),
        ({"false_negative": True}, 5, "should be a number or the name of a column"),
    ],
)
def test_unusable_costs_are_refused(tmp_path, costs, cell, message):
    frame = plants().assign(loss=pd.Series([5] * 160, dtype=object))
    frame.loc[6, ["loss", "result"]] = cell, "rooted"
    frame.to_csv(tmp_path / "plants.csv", index=False)
    spec = {"data": str(tmp_path / "plants.csv"), "features": ["height"], "positive": "rooted"}
    assert message in refusal(decision={"costs": costs}, **spec)


def test_capacity_alone_moves_no_threshold():
    models = {"logistic": {}, "svm": {}}
    report = fit(plants(), models, decision={"capacity": 10})
    assert report.results["models"]["logistic"]["threshold"] == 0.5
    assert "no-threshold" not in codes(report)
    assert "acting on its top 10 rows finds" in repr(report)
    tables = {"data": "a.csv", "target": "y", "models": models, "decision": {"capacity": 10}}
    shown = {view.show for view in default_views(validate_spec(tables))}
    assert shown & {"worth", "gains", "threshold"} == {"worth", "gains"}


def test_a_capacity_beyond_the_rows_takes_them_all():
    report = orders(decision={"capacity": 500})
    top = report.results["worth"]["capacity"]["p"]
    assert (top["rows"], top["recall"], top["precision"]) == approx((203, 1, ORDERS.result.mean()))
    assert "The capacity of 500 covers all 203 held-out rows" in repr(report)


def test_a_private_report_shows_no_step_of_a_few_rows():
    report = orders(decision={"capacity": 2}, private=True)
    assert report.results["worth"]["capacity"] is None
    curve = report.table("net_benefit")
    assert (curve.true_positives + curve.false_positives).diff().max() <= -5
    with pytest.raises(fitbook.InputError, match="too few rows"):
        orders(ORDERS[:45], private=True).table("gains")


@pytest.mark.parametrize("view", ["gains", "net_benefit", "worth"])
def test_three_classes_get_a_note(view):
    with pytest.raises(fitbook.InputError, match="two classes only"):
        fit(plants(classes=("a", "b", "c"))).table(view)


def test_a_rare_outcome_gets_a_caution_short_axes_and_no_accuracy():
    report = fit(rare(), compare={"metric": "auc"})
    assert "few-flagged" in codes(report)
    assert 'costs, capacity or threshold = "tuned"' in repr(report)
    assert "of the time" not in repr(report)
    assert report.table("net_benefit").threshold.max() == 0.2
    for decision in ({"threshold": "tuned"}, {"capacity": 50}):
        assert "few-flagged" not in codes(fit(rare(), compare={"metric": "auc"}, decision=decision))
