"""The Python interface: load a spec, fit it, look at its views and write its report."""

import os
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fitbook.arrange import in_place
from fitbook.build import build
from fitbook.commands.compare import Request, comparison_project
from fitbook.dataset.frames import as_pandas
from fitbook.document import Block, Bullets, Figure, Table, Text
from fitbook.errors import InputError
from fitbook.evaluate.rows import prediction_tables
from fitbook.findings import Findings
from fitbook.fitting.fitted import Fitted
from fitbook.pipeline import Options, Stages
from fitbook.predict import choose_model, predict_rows, standalone_model, typed_labels
from fitbook.project import Project, load_project
from fitbook.results import results
from fitbook.spec.outline import Slot
from fitbook.spec.source import Source
from fitbook.spec.validate import read_view

SpecLike = str | os.PathLike[str] | Mapping[str, Any]


def load(spec: SpecLike, data: Any = None, *, allow: Collection[str] = ()) -> Project:
    """Check a spec, given as a path or a dict. `data` takes the place of its data file.

    It is a pandas or polars DataFrame, or an Arrow table.
    `allow` lists the packages, besides scikit-learn, from which it may import a classifier.
    """
    return load_project(
        spec if isinstance(spec, Mapping) else Path(spec),
        None if data is None else as_pandas(data).copy(),
        [allow] if isinstance(allow, str) else allow,
    )


def fit(
    spec: Project | SpecLike,
    data: Any = None,
    *,
    cache: bool = True,
    jobs: int | None = None,
    dask: str | None = None,
) -> "Report":
    """Fit every model of a loaded spec, or of anything that `load` takes."""
    if isinstance(spec, Project) and data is not None:
        raise InputError("This spec is already loaded. Give the table to load().")
    project = spec if isinstance(spec, Project) else load(spec, data)
    stages = Stages(project, Options(cache, jobs, dask))
    report = Report(stages, stages.findings)
    stages.cache.trim()
    return report


def compare(
    data: Any,
    target: str,
    *,
    id: str | None = None,
    models: str | Sequence[str] = (),
    reference: str | None = None,
    positive: Any = None,
    metric: str | None = None,
    margin: float | None = None,
    group: str | None = None,
    by: str | Sequence[str] = (),
    values: str | Mapping[str, str] | None = None,
    for_class: Mapping[str, Any] | None = None,
    private: bool = False,
) -> "Report":
    """Compare the columns of predictions in a table or a file, as `fitbook compare` does."""
    request = Request(
        target=target,
        id=id,
        models=[models] if isinstance(models, str) else list(models),
        reference=reference,
        positive=positive,
        metric=metric,
        margin=margin,
        group=group,
        by=[by] if isinstance(by, str) else list(by),
        values={"": values} if isinstance(values, str) else values or {},
        for_class=for_class or {},
        private=private,
    )
    table = Path(data) if isinstance(data, str | os.PathLike) else as_pandas(data).copy()
    return fit(comparison_project(table, request))


@dataclass(frozen=True, repr=False)
class Report:
    """Fitted models. A view is named as in a spec, with its settings as keywords."""

    _stages: Stages
    _findings: Findings

    @property
    def results(self) -> dict[str, Any]:
        """The contents of results.json."""
        return results(self._findings)

    @property
    def predictions(self) -> pd.DataFrame:
        """The contents of predictions.csv."""
        return pd.concat(prediction_tables(self._findings), ignore_index=True)

    def model(self, name: str | None = None, *, refit: bool = False) -> Any:
        """A scikit-learn `Pipeline` that takes a DataFrame. The default is the verdict's model.

        It is the fit that was scored or, with `refit`, one that learns from every labelled row.
        """
        data = self._findings.data
        labels = typed_labels(data, self._stages.project.frame)
        return standalone_model(data, self._fitted(name, refit), labels)

    def predict(self, data: Any, model: str | None = None, *, refit: bool = False) -> pd.DataFrame:
        """What `fitbook predict` writes, for a table or a file. Its notes are warnings."""
        dataset = self._findings.data
        source = Path(data) if isinstance(data, str | os.PathLike) else as_pandas(data)
        table, notes = predict_rows(dataset, self._fitted(model, refit), source)
        for note in notes:
            warnings.warn(note.message, stacklevel=2)
        labels = typed_labels(dataset, self._stages.project.frame)
        table["predicted"] = pd.Index(labels).take(table.predicted.cat.codes)
        if isinstance(source, Path):
            return table
        name = dataset.id_column
        if table.columns[0] == name and name in source:  # Ids keep their type, for merging on.
            table[name] = source[name].array
        return table.set_axis(source.index)

    def chart(self, view: str, number: int = 1, **settings: Any) -> Any:
        """The view's first figure, or a later one, as an Altair chart."""
        blocks = self._blocks(view, settings)
        figure = _pick([b for b in blocks if isinstance(b, Figure)], number, "chart", blocks)
        return figure.chart

    def table(self, view: str, number: int = 1, **settings: Any) -> pd.DataFrame:
        """The numbers of the view's first table or, if it has none, of its first figure."""
        blocks = self._blocks(view, settings)
        found = [b for kind in (Table, Figure) for b in blocks if isinstance(b, kind)]
        found.sort(key=lambda block: isinstance(block, Table) and block.is_supplement)
        return _pick(found, number, "table", blocks).data.reset_index(drop=True)

    def write(
        self,
        out: str | os.PathLike[str] = "reports",
        to: str | Sequence[str] = (),
        *,
        name: str | None = None,
        key: bool = False,
        force: bool = False,
    ) -> list[Path]:
        """Write the report's folder, as `fitbook build` does, and return its main files."""
        if name is not None and (Path(name).name != name or not name.strip(".")):
            raise InputError(f"name should be a plain file name, not {name!r}.")
        formats = to.replace(",", " ").split() if isinstance(to, str) else to
        return build(self._stages, Path(out), formats, name=name, key=key, force=force)

    def __repr__(self) -> str:
        return "\n".join(_words(self._blocks("summary", {})))

    def _repr_markdown_(self) -> str:
        """What a notebook shows: the verdict and the leaderboard."""
        return self._stages.summary()

    def _fitted(self, name: str | None, refit: bool) -> Fitted:
        name, notes = choose_model(self._stages, name)
        for note in notes:
            warnings.warn(note.message, stacklevel=3)
        return self._stages.refit(name) if refit else self._findings.runs[name].final

    def _blocks(self, show: str, settings: dict[str, Any]) -> list[Block]:
        stages, source = self._stages, Source(show)
        view = read_view({"show": show, **settings}, source, stages.project.model_names())
        stages.check_views([Slot(view, source)])
        return in_place(view, stages.of(view.study).blocks(view))


def _pick(found: Sequence[Any], number: int, kind: str, blocks: list[Block]) -> Any:
    if not 1 <= number <= len(found):
        raise InputError(" ".join([f"This view has no {kind} {number}.", *_words(blocks)]))
    return found[number - 1]


def _words(blocks: list[Block]) -> list[str]:
    texts = [f"{b.headline} {b.text}".strip() for b in blocks if isinstance(b, Text)]
    return texts + [item for b in blocks if isinstance(b, Bullets) for item in b.items]
