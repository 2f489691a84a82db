"""Words for the folds within a model's own training rows, which tuning and curves rest on."""

from fitbook.findings import Findings
from fitbook.words import count


def inner_folds_phrase(study: Findings, name: str) -> str:
    """Such as "5 folds". Few times or groups give fewer than the spec asks for."""
    folds = study.job(name).inner_folds(study.runs[name].final.train)
    return count(len(folds), "forward fold" if study.data.time else "fold")
