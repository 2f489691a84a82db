"""The logistic function."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitbook.charts.sigmoid import sigmoid_chart
from fitbook.document import Block, Figure, Table
from fitbook.findings import Findings
from fitbook.spec.views import Sigmoid
from fitbook.words import fixed


def show(study: Findings, view: Sigmoid) -> Iterator[Block]:
    z = np.linspace(-6, 6, 121)
    data = pd.DataFrame({"log_odds": z, "odds": np.exp(z), "probability": 1 / (1 + np.exp(-z))})
    yield Figure(
        "sigmoid",
        sigmoid_chart(data),
        data,
        "The sigmoid turns any number into a probability. Log odds of 0 are an even chance, and "
        "the curve never reaches 0 or 1.",
        "An S-shaped curve that rises from 0 to 1.",
    )
    few = data.iloc[[20, 40, 50, 60, 70, 80, 100]]
    rows = [["Odds", *map(fixed, few.odds)], ["Probability", *map(fixed, few.probability)]]
    header = ["Log odds", *(fixed(each, 0) for each in few.log_odds)]
    yield Table(
        "odds", header, rows, few, "Adding 1 to the log odds multiplies the odds by e, about 2.72."
    )
