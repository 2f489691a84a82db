"""What the writer and the readers of results.json must agree on."""

from typing import Any, Literal

FORMAT = 1  # Raising it needs a tested migration in `commands.diff`.

Outcome = Literal["better", "worse", "too_close"]
OPPOSITE: dict[Outcome, Outcome] = {"better": "worse", "worse": "better", "too_close": "too_close"}

SignOffOutcome = Literal["better", "no_worse", "undecided", "worse"]
SIGN_OFFS: tuple[SignOffOutcome, ...] = ("better", "no_worse", "undecided", "worse")  # Best first.


def flipped(comparison: dict[str, Any]) -> dict[str, Any]:
    """A comparison as seen from its other model."""
    sources = {"difference": "difference", "low": "high", "high": "low"}
    negated = {key: comparison[source] and -comparison[source] for key, source in sources.items()}
    others = {
        "a": comparison["b"],
        "b": comparison["a"],
        "verdict": OPPOSITE[comparison["verdict"]],
    }
    return comparison | negated | others
