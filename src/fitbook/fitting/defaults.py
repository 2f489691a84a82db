"""The defaults that only the data can settle: the deciding metric and the number of repeats."""

import numpy as np

from fitbook.arrays import is_imbalanced
from fitbook.dataset.records import Dataset
from fitbook.errors import Note
from fitbook.spec.models import Given, Imported, Output
from fitbook.spec.schema import Spec
from fitbook.words import listing


def settle(spec: Spec, data: Dataset) -> Spec:
    """The spec as it will be carried out."""
    metric = spec.compare.metric or _default_metric(spec, data)
    return spec.model_copy(
        update={
            "compare": spec.compare.model_copy(update={"metric": metric}),
            "split": spec.split.model_copy(update={"repeats": data.repeats}),
        }
    )


def metric_notes(given: Spec, settled: Spec, data: Dataset) -> list[Note]:
    """Why the Brier score does not decide, if the spec left that open."""
    if given.compare.metric or settled.metric.name == "brier":
        return []
    lacking = [name for name in given.models if _output(given, data, name) != "probability"]
    message = (
        f"{settled.metric.label} decides, and not the Brier score, because there are no "
        f"probabilities from {listing(map(given.model_label, lacking))}."
    )
    if not set(lacking) & set(given.given_models):
        message += " Set calibrate = true on a model to give it probabilities."
    return [Note("metric-chosen", message)]


def _default_metric(spec: Spec, data: Dataset) -> str:
    outputs = {name: _output(spec, data, name) for name in spec.models}
    if set(outputs.values()) == {"probability"}:
        return "brier"
    is_uncut = [
        outputs[name] == "margin" and model.threshold is None and data.given[name].predicted is None
        for name, model in spec.given_models.items()
    ]
    if any(is_uncut) and "label" not in outputs.values():
        return "auc"  # Accuracy would judge a cut that fitbook had to guess.
    counts = np.bincount(data.truth[data.train if len(data.train) else data.test])
    return "balanced_accuracy" if is_imbalanced(counts) else "accuracy"


def _output(spec: Spec, data: Dataset, name: str) -> Output:
    model = spec.models[name]
    if isinstance(model, Given):
        return data.given[name].output
    if isinstance(model, Imported) and not model.calibrate:
        from fitbook.models.imported import imported_output

        return imported_output(model)
    return model.gives
