"""Cache keys. Each changes when the work that it names could, and otherwise as seldom as it can."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fitbook import cache
from fitbook.imported import package_marks
from fitbook.project import Project
from fitbook.spec.models import Baseline, Imported
from fitbook.spec.rules import imported_packages, tunes_threshold
from fitbook.spec.schema import Spec
from fitbook.spec.views import View

if TYPE_CHECKING:
    from fitbook.dataset.records import Dataset


@dataclass(frozen=True)
class Keys:
    spec: Spec
    files: dict[
        Path, list[tuple[int, int]]
    ]  # The data files, with their times and sizes when hashed.
    digests: dict[str, str]  # Of the data, by their names in results.json.
    packages: dict[str, str]

    @staticmethod
    def of(project: Project) -> "Keys":
        paths = project.data_files()
        files = {path: _state(path) for path in paths.values()}
        digests = {} if project.frame is None else {"data_sha256": _frame_digest(project.frame)}
        digests |= {f"{name}_sha256": cache.table_digest(path) for name, path in paths.items()}
        packages = package_marks(imported_packages(project.spec.models.values()))
        return Keys(project.spec, files, digests, packages)

    def is_outdated(self) -> bool:
        """Whether a data file has changed since it was hashed."""
        return any(_state(path) != state for path, state in self.files.items())

    def study(self, stage: str = "") -> str:
        """For anything that is computed from all the models."""
        spec = self.spec
        settings, given = spec.substance(), spec.as_given()
        # Setting a key to its default can still change what is done.
        given = {key: given.get(key, {}) for key in settings}
        return cache.digest(stage, self.digests, self.packages, settings, given, bool(spec.lesson))

    def view(self, view: View, pictures: bool) -> str:
        settings = view.as_given(exclude=set(View.model_fields))
        return cache.digest(self.study(), view.show, settings, pictures)

    def run(self, spec: Spec, name: str, data: "Dataset", stage: str = "") -> str:
        """For one model's fits. Labels and the other models have no part in it.

        `spec` has its defaults settled.
        """
        model = spec.models[name]
        settings = spec.model_dump(
            mode="json",
            include={"target", "read", "bins", "seed", "sample", "split", "decision", "columns"},
            exclude={"columns": {"__all__": {"label"}}, "decision": {"capacity"}},
        )
        settings["columns"] = {
            column: rules for column, rules in settings["columns"].items() if any(rules.values())
        }
        if model.tune or tunes_threshold(spec, model) or isinstance(model, Baseline):
            settings["metric"] = spec.metric.name
        if model.is_weighted or isinstance(model, Imported):  # Their settings can name a class.
            settings["classes"] = spec.classes
        settings["labels"] = data.labels  # Their order is that of a fit's probabilities.
        own = [name, model.kind, model.as_given(exclude={"label"})]
        features = [(index, data.features[index].name) for index in data.inputs[name]]
        # Other models' columns can decide which rows are dropped, and which stay together.
        rows = [
            _array_digest(a) for a in (data.rows, data.truth, data.train, data.test, data.groups)
        ]
        table = [
            self.digests[key] for key in ("data_sha256", "test_file_sha256") if key in self.digests
        ]
        return cache.digest(
            stage, table, self.packages, settings, own, features, rows, data.positive
        )


def _state(path: Path) -> list[tuple[int, int]]:
    return [(each.st_mtime_ns, each.st_size) for each in map(Path.stat, cache.parts_of(path))]


def _array_digest(array: Any) -> str | None:
    return None if array is None else hashlib.sha256(array.tobytes()).hexdigest()


def _frame_digest(frame: Any) -> str:
    import pandas as pd

    found = hashlib.sha256(
        repr((list(frame.columns), list(frame.dtypes), frame.index.names)).encode()
    )
    for _, column in frame.items():
        column = column.map(repr) if column.dtype == object else column
        found.update(pd.util.hash_pandas_object(column).to_numpy().tobytes())
    return found.hexdigest()
