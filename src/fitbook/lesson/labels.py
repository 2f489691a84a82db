"""What a lesson can label, and refer to as @fig-name."""

CALLOUTS = {"nte": "Note", "tip": "Tip", "imp": "Important", "wrn": "Warning", "cau": "Caution"}
THEOREMS = {
    "thm": "Theorem", "lem": "Lemma", "cor": "Corollary", "prp": "Proposition",
    "cnj": "Conjecture", "def": "Definition", "exm": "Example",
}  # fmt: skip
FLOATS = {"fig": "Figure", "tbl": "Table"}
NUMBERED = FLOATS | CALLOUTS | THEOREMS | {"eq": "Equation"}  # By Quarto.
KINDS = (*NUMBERED, "exr", "sec")


def kind_of(label: str) -> str:
    """The prefix, or "" for what is no such label."""
    prefix, dash, _ = label.partition("-")
    return prefix.lower() if dash and prefix.lower() in KINDS else ""
