"""Writes the invented tables beside this file. README.md lists them."""

from pathlib import Path

import numpy as np
import pandas as pd


def roads(rows=1000):
    """A driver slows down for a steep road, for a bumpy one, and most of all for both."""
    rng = np.random.default_rng(1)
    grade, bumpiness = rng.uniform(0, 20, rows), rng.uniform(0, 10, rows)
    unease = ((grade / 20) ** 1.7 + (bumpiness / 10) ** 1.7) ** (1 / 1.7)
    slow = unease + rng.normal(0, 0.06, rows) > 0.84
    return pd.DataFrame(
        {
            "Grade": grade.round(2),
            "Bumpiness": bumpiness.round(2),
            "Speed": np.where(slow, "slow", "fast"),
        }
    )


def pumps(rows=4000):
    """A few pumps fail within a month: mostly those that shake while running hot."""
    rng = np.random.default_rng(2)
    age = rng.gamma(3, 1.6, rows)
    vibration = rng.lognormal(0.9 + 0.03 * age, 0.33)
    temperature = rng.normal(62, 8, rows)
    site = rng.choice(["coast", "hills", "plain"], rows, p=[0.3, 0.25, 0.45])
    strain = np.maximum(vibration - 3, 0) * np.maximum(temperature - 60, 0)
    log_odds = -6.3 + 0.55 * vibration + 0.2 * strain + 0.12 * age + 0.7 * (site == "coast")
    failed = rng.random(rows) < 1 / (1 + np.exp(-log_odds))
    return pd.DataFrame(
        {
            "pump_id": np.arange(rows) + 1001,
            "site": site,
            "age": age.round(1),
            "vibration": vibration.round(2),
            "temperature": np.where(rng.random(rows) < 0.02, np.nan, temperature.round(1)),
            "pressure": rng.normal(5.5, 0.6, rows).round(2),
            "failed": np.where(failed, "yes", "no"),
        }
    )


def loans():
    """Forty loans for working a tree by hand. Credit splits them 9/0, 9/4 and 4/14."""
    kinds = [
        ("excellent", "3 years", "safe", 5),
        ("excellent", "5 years", "safe", 4),
        ("fair", "3 years", "safe", 8),
        ("fair", "5 years", "safe", 1),
        ("fair", "5 years", "risky", 4),
        ("poor", "3 years", "safe", 2),
        ("poor", "5 years", "safe", 2),
        ("poor", "3 years", "risky", 7),
        ("poor", "5 years", "risky", 7),
    ]
    rows = [kind[:3] for kind in kinds for _ in range(kind[3])]
    return pd.DataFrame(rows, columns=["Credit", "Term", "Loan"])


def loaves(rows=1000):
    """Dough that ferments too little or too much bakes flat. Warmth speeds it up."""
    rng = np.random.default_rng(5)
    temperature, hours = rng.uniform(16, 32, rows), rng.uniform(2, 16, rows)
    doublings = np.log2(hours) + (temperature - 24) / 9 + rng.normal(0, 0.12, rows)
    risen = (np.abs(doublings - 3) < 0.55) != (rng.random(rows) < 0.08)  # Some are just luck.
    return pd.DataFrame(
        {
            "Temperature": temperature.round(2),
            "Hours": hours.round(2),
            "Loaf": np.where(risen, "risen", "flat"),
        }
    )


def sigmoid(log_odds):
    return 1 / (1 + np.exp(-log_odds))


def challengers(rows=4000):
    """Three models' probabilities of a loan's default, each from a noisy view of its true risk.

    `boosted` sees the risk most clearly. `retrained` is production again, with other noise.
    Production, and so its retraining, does worst in the west.
    """
    rng = np.random.default_rng(3)
    region = rng.choice(["north", "east", "south", "west"], rows, p=[0.3, 0.3, 0.25, 0.15])
    mean, spread = -1.7, 1.6
    risk = rng.normal(mean, spread, rows)
    shared = rng.normal(size=rows)

    def model(noise):
        error = noise * (0.9 * shared + 0.436 * rng.normal(size=rows))
        trust = spread**2 / (spread**2 + noise**2)
        log_odds = mean + trust * (risk + error - mean)
        # What the model cannot see draws a calibrated probability toward a half.
        return sigmoid(log_odds / np.sqrt(1 + np.pi / 8 * (1 - trust) * spread**2)).round(4)

    usual = np.where(region == "west", 2.4, 1.2)
    return pd.DataFrame(
        {
            "loan_id": [f"L{number}" for number in np.arange(rows) + 20001],
            "region": region,
            "defaulted": np.where(rng.random(rows) < sigmoid(risk), "yes", "no"),
            "production": model(usual),
            "retrained": model(usual),
            "boosted": model(0.7),
        }
    )


def subscribers(size=400):
    """A row for each customer in each month of 2025 and January 2026, until they leave.

    New customers replace those who left. Fees rise in October, and more customers leave.
    """
    rng = np.random.default_rng(4)

    def joiners(first, number, tenure):
        return pd.DataFrame(
            {
                "customer_id": [f"C{n}" for n in range(first, first + number)],
                "plan": rng.choice(["basic", "plus", "family"], number, p=[0.5, 0.3, 0.2]),
                "contract": rng.choice(["monthly", "annual"], number, p=[0.65, 0.35]),
                "tenure": tenure,
                "discount": rng.choice([0, 0.1, 0.2], number, p=[0.6, 0.25, 0.15]),
                "interest": rng.normal(0, 0.5, number),
            }
        )

    active, months = joiners(1001, size, rng.geometric(1 / 14, size)), []
    joined = 1001 + size
    for month in pd.period_range("2025-01", "2026-01", freq="M"):
        has_risen = month >= pd.Period("2025-10")
        price = active.plan.map({"basic": 12, "plus": 19, "family": 27}) + 3 * has_risen
        hours = rng.lognormal(2.6 + active.interest, 0.5)
        calls = rng.poisson(0.5, size)
        log_odds = (
            -3.1 - 1.2 * (np.log(hours) - 2.6) + 0.8 * calls - 0.02 * active.tenure
            + 0.9 * (active.contract == "monthly") - 2 * active.discount + 0.5 * has_risen
        )  # fmt: skip
        left = (rng.random(size) < sigmoid(log_odds)).to_numpy()
        rows = active.drop(columns=["discount", "interest"]).assign(
            fee=(price * (1 - active.discount)).round(2),
            hours=np.where(rng.random(size) < 0.02, np.nan, hours.round(1)),
            calls=calls,
            churned=np.where(left, "yes", "no"),
        )
        rows.insert(0, "month", str(month))
        rows.insert(0, "statement", f"S{month.strftime('%y%m')}-" + rows.customer_id.str[1:])
        months.append(rows)
        stayed = active[~left].assign(tenure=lambda each: each.tenure + 1)
        active = pd.concat([stayed, joiners(joined, left.sum(), 1)], ignore_index=True)
        joined += left.sum()
    return pd.concat(months[:-1]), months[-1].drop(columns="churned")


if __name__ == "__main__":
    tables = {"speed": roads(), "pumps": pumps(), "loans": loans(), "challengers": challengers()}
    tables["loaves"] = loaves()
    tables["churn"], tables["churn-next"] = subscribers()
    for name, table in tables.items():
        table.to_csv(Path(__file__).with_name(f"{name}.csv"), index=False, lineterminator="\n")
