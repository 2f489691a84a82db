"""A fitted model put to use on new rows."""

import copy
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from fitbook.arrays import Array
from fitbook.dataset.readers import unseen_levels
from fitbook.dataset.records import Dataset
from fitbook.errors import InputError, Note
from fitbook.evaluate.rows import score_columns
from fitbook.fitting.fitted import Fitted
from fitbook.models.reader import Reader
from fitbook.pipeline import Stages
from fitbook.spec.models import Baseline, Given
from fitbook.words import listing, match, quoted, suggest


def choose_model(stages: Stages, name: str | None) -> tuple[str, list[Note]]:
    """The model asked for, or else the one that the verdict names."""
    models, notes = stages.project.spec.models, list[Note]()
    own = [each for each, model in models.items() if not isinstance(model, Given | Baseline)]
    if not own:
        raise InputError("These models were all made elsewhere, so none can score new rows.")
    if name is None:
        name, notes = _named_by_verdict(stages.results, own)
    index = match(name, list(models))
    if index is None:
        raise InputError(f"{quoted(name)} is not a model. {suggest(name, own)}")
    name = list(models)[index]
    if isinstance(models[name], Given):
        raise InputError(
            f"{quoted(name)} was made elsewhere, so it cannot score new rows here. Name "
            f"{listing(map(quoted, own), 'or')} as the model."
        )
    return name, notes


def predict_rows(data: Dataset, fitted: Fitted, source: Any) -> tuple[pd.DataFrame, list[Note]]:
    """For a file or a table, in its order: the id or row, `predicted`, and each class's score."""
    new = data.blueprint.read(source, fitted.features)
    scores = fitted.own_scores(new.values) if len(new.rows) else np.zeros((0, len(data.labels)))
    is_named = new.id_column not in (None, "predicted")
    names = {str(new.id_column): new.ids} if is_named else {"row": new.rows}
    predicted = pd.Categorical.from_codes(fitted.decider.decide(scores), data.labels)
    columns = score_columns(data.labels, scores, fitted.output)
    notes = [*new.notes, *_unlearned_levels(data, fitted, new.values)]
    return pd.DataFrame(names | {"predicted": predicted} | columns), notes


def standalone_model(data: Dataset, fitted: Fitted, labels: list[Any]) -> Any:
    """A scikit-learn `Pipeline` from a DataFrame to these labels. It is a copy of the fit."""
    *filling, (_, decider) = copy.deepcopy(fitted.pipeline).steps
    reader = Reader(data.blueprint, fitted.features)
    steps = [("reader", reader), *filling, ("classifier", decider.relabelled(labels))]
    model = Pipeline(steps)
    if "shares" in model.named_steps:
        model["shares"].classes = [labels[k] for k in model["shares"].classes]
    return model


def typed_labels(data: Dataset, frame: pd.DataFrame | None) -> list[Any]:
    """The labels as pandas holds the target: whole numbers, booleans or text."""
    labels = list(data.labels)
    if frame is not None and pd.api.types.is_string_dtype(frame.get(data.target, np.zeros(0))):
        return labels
    if all(re.fullmatch(r"0|-?[1-9]\d{0,17}", label) for label in labels):
        return [int(label) for label in labels]
    if {label.casefold() for label in labels} == {"true", "false"}:
        return [label.casefold() == "true" for label in labels]
    return labels


def _unlearned_levels(data: Dataset, fitted: Fitted, values: Array) -> Iterator[Note]:
    """Levels that the blueprint knows, but only from rows that this fit did not learn from."""
    for column, index in zip(values.T, fitted.features, strict=True):
        feature = data.features[index]
        if feature.levels is None:
            continue
        unlearned = np.setdiff1d(np.arange(len(feature.levels)), data.values[fitted.train, index])
        codes, counts = np.unique(column[np.isin(column, unlearned)], return_counts=True)
        if len(codes):
            note = unseen_levels(feature.name, [feature.show(code) for code in codes], counts)
            is_private = data.blueprint.private
            yield Note(note.code, note.without_values or note.message) if is_private else note


def _named_by_verdict(results: dict[str, Any], own: list[str]) -> tuple[str, list[Note]]:
    verdict = results["verdict"]
    if verdict is None:
        if len(own) > 1:
            raise InputError(
                "No rows are held out, so there is no verdict to choose a model. Name "
                f"{listing(map(quoted, own), 'or')} as the model."
            )
        return own[0], []
    if verdict["recommended"]:
        return verdict["recommended"], []
    name = next(iter(verdict["bounds"]), own[0])
    return name, [Note("not-useful", f"{quoted(name)} is not shown to beat the baseline.")]
