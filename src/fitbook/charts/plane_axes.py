"""The scales, ticks and labels of a map's axes."""

from typing import Any

import altair as alt
import numpy as np

from fitbook.charts import text
from fitbook.explain.axes import Axis


def axis_title(axis: Axis) -> str:
    return f"{axis.title} (log scale)" if axis.is_log else axis.title


def axis_scale(axis: Axis) -> alt.Scale:
    if axis.is_log:
        return alt.Scale(type="log", domain=list(axis.domain), nice=False)
    return alt.Scale(domain=list(axis.domain), nice=False, zero=False)


def number_axis(axis: Axis, title: list[str], ticks: float) -> alt.Axis:
    return alt.Axis(
        title=title,
        titlePadding=3,
        grid=False,
        tickCount=alt.Undefined if axis.is_log else max(round(ticks), 3),
        tickMinStep=1 if axis.jitter else alt.Undefined,
        values=_log_ticks(axis) if axis.is_log else alt.Undefined,
        format=",.12~g",
        labelOverlap="greedy" if axis.is_log else True,
        labelSeparation=4,
        labelFlush=False,
    )


def _log_ticks(axis: Axis) -> Any:
    low, high = np.log10(axis.domain)
    if high - low < 1:
        return alt.Undefined
    multiples = [1] if high - low > 3 else [1, 3]
    powers = range(int(np.floor(low)), int(high) + 1)
    return [float(f"{multiple}e{power}") for power in powers for multiple in multiples]


def end_labels(axis: Axis) -> list[str]:
    """About the longest labels that a number's axis will have."""
    digits = max(digits_of(axis) - 3, 0)
    return [f"{end:,.{digits}f}" for end in axis.domain]


def digits_of(axis: Axis) -> int:
    """The decimals that place a mark to within a pixel."""
    span = axis.domain[0] if axis.is_log else np.ptp(axis.domain)
    return 3 - int(np.floor(np.log10(span / 2)))


def level_names(axis: Axis, letters: int) -> list[str]:
    return ["\n".join(text.wrapped(level, letters)) for level in axis.levels]
