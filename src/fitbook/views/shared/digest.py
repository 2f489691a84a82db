"""summary.md: the verdict and a leaderboard, short enough for a pull request."""

from fitbook.document import Bullets, Text
from fitbook.findings import Findings
from fitbook.spec.views import Summary
from fitbook.views.shared.leaderboard import leaderboard
from fitbook.views.summary import show
from fitbook.words import for_github

MOST_MODELS = 10


def summary_markdown(study: Findings) -> str:
    parts = []
    for block in show(study, Summary()):
        if isinstance(block, Text) and block.style == "verdict":
            parts.append(f"**{for_github(block.headline)}** {for_github(block.text)}")
        elif isinstance(block, Text) and block.style == "body":
            parts.append(for_github(block.text))
        elif isinstance(block, Bullets):
            parts.append("\n".join(f"- {for_github(item)}" for item in block.items))
    if study.verdict:
        table = leaderboard(study, study.verdict)
        rule = ["---" if column in table.words else "--:" for column in range(len(table.header))]
        header, *rows = ([for_github(cell) for cell in row] for row in (table.header, *table.rows))
        lines = [header, rule, *rows[:MOST_MODELS]]
        parts.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
        if len(rows) > MOST_MODELS:
            parts.append(f"The report has all {len(rows)} models.")
    return "\n\n".join(parts) + "\n"
