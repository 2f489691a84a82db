"""Writes speed.csv, pumps.csv and loans.csv beside this file. All are invented."""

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


if __name__ == "__main__":
    for name, table in (("speed", roads()), ("pumps", pumps()), ("loans", loans())):
        table.to_csv(Path(__file__).with_name(f"{name}.csv"), index=False, lineterminator="\n")
