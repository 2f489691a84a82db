"""What the writer and the readers of results.json must agree on."""

from typing import Literal

FORMAT = 1  # Raising it needs a tested migration in `commands.diff`.

Outcome = Literal["better", "worse", "too_close"]
# A comparison's verdict as seen from the other model.
OPPOSITE: dict[Outcome, Outcome] = {"better": "worse", "worse": "better", "too_close": "too_close"}
