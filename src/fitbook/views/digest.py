"""summary.md: the verdict and a leaderboard, short enough for a pull request."""

import re

from fitbook.blocks import Bullets, Text
from fitbook.findings import Findings
from fitbook.spec.views import Summary
from fitbook.views.comparison import leaderboard
from fitbook.views.summary import show
from fitbook.words import printable

MOST_MODELS = 10


def summary_markdown(study: Findings, title: str) -> str:
    parts = [f"## {_inert(title)}"]
    for block in show(study, Summary()):
        if isinstance(block, Text) and block.style == "verdict":
            parts.append(f"**{_inert(block.headline)}** {_inert(block.text)}")
        elif isinstance(block, Bullets):
            parts.append("\n".join(f"- {_inert(item)}" for item in block.items))
    if study.verdict:
        table = leaderboard(study, study.verdict)
        rule = ["---" if column in table.words else "--:" for column in range(len(table.header))]
        header, *rows = ([_inert(cell) for cell in row] for row in (table.header, *table.rows))
        lines = [header, rule, *rows[:MOST_MODELS]]
        parts.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
        if len(rows) > MOST_MODELS:
            parts.append(f"The report has all {len(rows)} models.")
    return "\n\n".join(parts) + "\n"


def _inert(text: str) -> str:
    """GitHub links mentions and addresses even if they are escaped, but not across a joiner."""
    text = re.sub(r"(@|#|:(?=[/\w])|(?i:www)(?=\.))", "\\1\u2060", printable(text))
    text = re.sub(r"([\\`*_\[\]<>|~$&])", r"\\\1", text)
    return re.sub(r"^(\s*)([-+#]|\d+[.)]\s)", "\\1\u2060\\2", text)
