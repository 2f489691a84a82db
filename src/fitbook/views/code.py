"""Each model's few lines of scikit-learn."""

from collections.abc import Iterator

from fitbook.document import Block, Code
from fitbook.findings import Findings
from fitbook.notebook.models import model_source
from fitbook.spec.views import OfModels
from fitbook.views.shared.models import chosen


def show(study: Findings, view: OfModels) -> Iterator[Block]:
    for name in chosen(study, view):
        if name in study.runs:
            yield Code(f"Code: {study.label(name)}", model_source(study, name))
