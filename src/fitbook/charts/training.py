"""A model's errors as its training goes on."""

from typing import Any

import altair as alt
import pandas as pd

from fitbook.charts import text
from fitbook.charts.curves import MODEL_TIP, nearest_point, text_tip
from fitbook.charts.look import Look
from fitbook.charts.theme import GREY

PARTS = {"training": "Training rows", "out_of_bag": "Out of bag", "test": "Test rows"}
DASHES = {"Training rows": [4, 3], "Out of bag": [1, 2], "Test rows": [1, 0]}  # As in validation.
MOST_STEPS = 1000


def error_curves(
    errors: pd.DataFrame, model: str, step: str, top: float, width: int, look: Look, name: str
) -> Any:
    """`errors` has step, training and perhaps test. `name` is unique to the panel."""
    errors = errors[:: -(-len(errors) // MOST_STEPS)].rename(columns=PARTS)
    table = errors.melt("step", var_name="rows", value_name="wrong").assign(model=model)
    table = table.dropna()
    colour, parts = look.colour_of(model), list(table.rows.unique())
    base = alt.Chart(table).encode(
        alt.X("step:Q", title=step)
        .scale(domain=[0, int(errors.step.max())], nice=False)
        .axis(tickMinStep=1, tickCount=width // 70, format=",d", grid=False),
        alt.Y("wrong:Q", title="Rows wrong")
        .scale(domain=[0, 1.05 * top or 1])
        .axis(format=".1~%", tickCount=5),
        alt.Detail("model:N"),
    )
    lines = base.mark_line(color=colour, strokeWidth=1.8, strokeJoin="round").encode(
        alt.StrokeDash("rows:N")
        .scale(domain=parts, range=[DASHES[each] for each in parts])
        .legend(title=None, symbolStrokeColor=GREY, symbolSize=300)
    )
    nearest = nearest_point(name)
    dots = base.mark_point(color=colour, filled=True, size=50).encode(
        opacity=alt.condition(nearest, alt.value(1), alt.value(int(len(errors) == 1))),
        tooltip=[
            MODEL_TIP,
            alt.Tooltip("step:Q", title=step),
            text_tip("rows", "Scored on"),
            alt.Tooltip("wrong:Q", title="Rows wrong", format=".1%"),
        ],
    )
    title = alt.Title(text.wrapped(model, width // 6), color=colour)
    return alt.layer(lines, dots.add_params(nearest)).properties(
        width=width, height=170, title=title
    )
