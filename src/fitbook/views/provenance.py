"""What is needed to get these results again."""

from collections.abc import Iterator
from pathlib import PurePath

import pandas as pd

from fitbook.document import Block, Table, Text
from fitbook.findings import Findings
from fitbook.spec.models import has_threshold
from fitbook.spec.toml import toml_value
from fitbook.spec.views import Provenance
from fitbook.words import listing


def show(study: Findings, view: Provenance) -> Iterator[Block]:
    rows = []
    for name in study.rivals:
        model, predictions = study.spec.models[name], study.predictions[name]
        model = study.runs[name].final.settings if name in study.runs else model
        settings = model.model_dump(exclude={"label", "tune"}, exclude_none=True)
        if not model.calibrate:
            del settings["calibrate"]
        if "file" in settings:
            settings["file"] = PurePath(settings["file"]).name
        if settings.get("penalty") == "none":
            del settings["strength"]
        if study.spec.decision.threshold != 0.5 and has_threshold(predictions.output):
            settings["threshold"] = round(predictions.threshold or 0, 4)
        shown = ", ".join(f"{key} = {toml_value(value)}" for key, value in settings.items())
        rows.append([study.label(name), model.kind, shown or "none"])
    header = ["Model", "Kind", "Settings"]
    data = pd.DataFrame(rows, columns=[title.lower() for title in header])
    known = study.provenance
    versions = listing((f"{name} {number}" for name, number in known["versions"].items()), most=20)
    yield Text(
        f"Made from {study.data.source} (SHA-256 {known['data_sha256'][:16]}…) with seed "
        f"{known['seed']}, by {versions}.",
        "note",
    )
    yield Table("settings", header, rows, data, "The settings of each model.", words=range(3))
