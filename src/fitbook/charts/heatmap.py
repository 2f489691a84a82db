"""The confusion heatmap."""

from collections.abc import Sequence

import numpy as np

from fitbook.arrays import Array, ratio
from fitbook.charts.old_theme import INK, WHITE, hex_code, tint
from fitbook.charts.panel import Axis, Panel, marks, panel
from fitbook.words import percent

DARKEST = "#2f3e52"


def confusion_heatmap(counts: Array, names: Sequence[str], title: str, subtitle: str) -> Panel:
    """Truth in rows, shaded by share of the row. Small cells give the count alone."""
    classes = len(names)
    cell = {2: 46, 3: 42}.get(classes) or int(np.clip(270 // classes, 13, 38))
    cell = max(cell, min(7 * len(f"{counts.max():,}"), 560 // classes))
    truth, said = (each.ravel() for each in np.indices(counts.shape))
    shares = ratio(counts, counts.sum(axis=1, keepdims=True)).ravel()
    shade = 0.04 + 0.96 * np.nan_to_num(shares)
    inks = np.where(shade > 0.6, WHITE, INK)
    numbers = np.array([f"{count:,}" for count in counts.ravel()])
    tips = [
        f"Truly {names[t]}, predicted {names[p]}: {number} ({percent(share, 0)} of the row)"
        for t, p, number, share in zip(truth.tolist(), said.tolist(), numbers, shares, strict=True)
    ]
    cells = {"x": said - 0.5, "x2": said + 0.5, "y": truth - 0.5, "y2": truth + 0.5}
    fills = [hex_code(each) for each in tint(DARKEST, shade)]
    layers = [marks("rect", cells | {"fill": fills, "tip": tips}, stroke=WHITE, strokeWidth=1.5)]
    texts = {"x": said, "y": truth, "color": inks, "text": numbers}
    if cell >= 33:
        below = texts | {"text": ["" if np.isnan(share) else percent(share, 0) for share in shares]}
        layers.append(
            marks("text", texts, fontSize=14 if counts.max() < 1e4 else 12, fontWeight=600, dy=-6)
        )
        layers.append(marks("text", below, fontSize=11, dy=8))
    else:
        filled = {key: column[counts.ravel() > 0] for key, column in texts.items()}
        layers.append(marks("text", filled, fontSize=11 if cell > 20 else 8))
    x, y = Axis.of("Predicted", names), Axis.of("Truth", names, downward=True)
    return panel(layers, x, y, (cell * classes, cell * classes), title, subtitle)
