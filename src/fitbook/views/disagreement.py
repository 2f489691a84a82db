"""Where the models differ, and their most confident mistakes."""

from collections.abc import Iterator
from pathlib import PurePath

import numpy as np
import pandas as pd

from fitbook.arrays import Array
from fitbook.document import Block, Table, Text
from fitbook.evaluate.rows import row_names
from fitbook.findings import Findings
from fitbook.spec.views import Disagreement
from fitbook.views.shared.models import chosen, leading
from fitbook.views.shared.phrases import rows_phrase, sentences
from fitbook.words import count, fixed, listing, percent, when

MOST_MODELS = 6


def show(study: Findings, view: Disagreement) -> Iterator[Block]:
    names, data = chosen(study, view), study.data
    names = [
        name
        for name in names
        if np.array_equal(study.scored(name).rows, study.scored(names[0]).rows)
    ]
    scored = [study.scored(name) for name in names]
    said, truth = np.array([each.predicted for each in scored]), scored[0].truth
    split, wrong = (said != said[0]).any(axis=0), (said != truth).sum(axis=0)
    if len(names) > 1:
        pairs = {
            (a, b): int((said[a] != said[b]).sum()) for b in range(len(names)) for a in range(b)
        }
        missed = (wrong == len(names)).sum()
        (a, b), most = max(pairs.items(), key=lambda pair: pair[1])
        yield Text(
            sentences(
                f"Of {rows_phrase(study)}, the models disagree on {split.sum():,} "
                f"({percent(split.mean(), 0)}).",
                f"All are wrong on {missed:,}." if missed else "No row defeats them all.",
                when(
                    len(names) > 2 and list(pairs.values()).count(most) == 1,
                    f"{study.label(names[a])} and {study.label(names[b])} differ most, on "
                    f"{count(most, 'row')}.",
                ),
            )
        )

    if study.spec.private:
        yield Text("The rows themselves are not listed, as this report is private.", "note")
        return

    probabilities = [s.scores[np.arange(len(s)), truth] for s in scored if s.are_probabilities]
    belief = np.mean(probabilities, axis=0) if probabilities else 1 - wrong / len(names)
    classes = np.array(data.class_names)
    shown = [names.index(name) for name in leading(study, names, MOST_MODELS)]

    def table(name: str, which: Array, caption: str) -> Table:
        indices = np.flatnonzero(which)
        indices = indices[np.argsort(belief[indices], kind="stable")][:1000]
        named = row_names(study, scored[0].rows[indices])
        found = pd.DataFrame(named | {"truth": classes[truth[indices]]})
        found["p_truth"], found["models_wrong"] = (
            belief[indices] if probabilities else np.nan,
            wrong[indices],
        )
        found[[f"predicted_{each}" for each in names]] = classes[said[:, indices]].T
        rows = [
            [
                data.row_name(scored[0].rows[p]),
                classes[truth[p]],
                *(classes[said[m, p]] for m in shown),
                *when(probabilities, [fixed(belief[p])]),
            ]
            for p in indices[: view.top]
        ]
        strong = frozenset(
            (r, column)
            for r, p in enumerate(indices[: view.top])
            for column, m in enumerate(shown, 2)
            if said[m, p] != truth[p]
        )
        header = [
            data.id_column or "Row",
            "Truth",
            *(study.label(names[m]) for m in shown),
            *when(probabilities, ["P(truth)"]),
        ]
        if len(shown) < len(names):
            caption += f" The {len(shown)} leading models are shown."
        return Table(
            name,
            header,
            rows,
            found,
            caption,
            range(2 + len(shown)),
            strong=strong,
            is_detail=name != "mistakes",
        )

    if not wrong.any():
        yield Text(f"There are no mistakes on {rows_phrase(study)}.", "note")
        return
    file = study.spec.split.test_source or PurePath(study.spec.data).name
    yield table(
        "mistakes",
        wrong > 0,
        sentences(
            _describe_order(study, names),
            "" if data.id_column else f"Rows are numbered as a spreadsheet shows {file}.",
        ),
    )
    if split.any():
        some = "the models" if len(shown) == len(names) else f"any of the {len(names)} models"
        yield table(
            "disagreements",
            split,
            f"Rows on which {some} differ, with wrong predictions in bold.",
        )


def _describe_order(study: Findings, names: list[str]) -> str:
    """Only a model with probabilities can be called confident."""
    able = [study.label(name) for name in names if study.scored(name).are_probabilities]
    rows = rows_phrase(study)
    if len(able) == len(names):
        return (
            f"The most confident mistakes on {rows}, in bold. P(truth) is the mean probability "
            "given to the true class."
        )
    if able:
        givers = listing(able) if len(able) <= 3 else f"the {len(able)} models that give one"
        return (
            f"Mistakes on {rows}, in bold, from the lowest P(truth). That is the mean probability "
            f"given to the true class by {givers}."
        )
    if len(names) > 1:
        return f"Mistakes on {rows}, in bold, from the rows that the most models get wrong."
    return f"The first mistakes on {rows}, in bold."
