"""Seeded tables of several shapes, for timing."""

import numpy as np
import pandas as pd

# Rows, columns and classes.
SHAPES = {
    "small": (200, 4, 2),
    "tall": (100_000, 20, 2),
    "wide": (2_000, 300, 2),
    "many classes": (5_000, 12, 12),
}


def table(rows, columns, classes, seed=0):
    """Mostly numbers, with a category in every tenth column, a few gaps and an interaction."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns))
    weights = rng.normal(size=(columns, classes)) / np.sqrt(1 + np.arange(columns))[:, None]
    scores = values @ weights + rng.gumbel(size=(rows, classes))
    scores[:, 0] += values[:, 0] * values[:, 1]
    frame = pd.DataFrame(values.round(4), columns=[f"x{n}" for n in range(columns)])
    for name in frame.columns[3::10]:
        frame[name] = np.array(["north", "east", "south", "west"])[
            np.digitize(frame[name], [-1, 0, 1])
        ]
    frame.loc[rng.random(rows) < 0.02, "x2"] = np.nan
    return frame.copy().assign(y=np.char.add("c", scores.argmax(axis=1).astype(str)))
