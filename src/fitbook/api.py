"""The Python interface: load a spec, fit it, look at its views and write its report."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fitbook.blocks import Block, Bullets, Figure, Table, Text
from fitbook.build import build
from fitbook.contents import dressed
from fitbook.errors import InputError
from fitbook.findings import Findings
from fitbook.lesson.outline import Slot
from fitbook.pipeline import Options, Stages
from fitbook.project import Project, load_project
from fitbook.results import prediction_tables, results
from fitbook.spec.source import Source
from fitbook.spec.validate import read_view

SpecLike = str | os.PathLike[str] | Mapping[str, Any]


def load(
    spec: SpecLike, data: pd.DataFrame | None = None, *, allow: Collection[str] = ()
) -> Project:
    """Check a spec, given as a path or a dict. `data` takes the place of its data file.

    `allow` lists the packages, besides scikit-learn, from which it may import a classifier.
    """
    if data is not None and not isinstance(data, pd.DataFrame):
        raise InputError(f"data should be a pandas DataFrame, not a {type(data).__name__}.")
    return load_project(
        spec if isinstance(spec, Mapping) else Path(spec),
        None if data is None else data.copy(),
        [allow] if isinstance(allow, str) else allow,
    )


def fit(
    spec: Project | SpecLike,
    data: pd.DataFrame | None = None,
    *,
    cache: bool = True,
    jobs: int | None = None,
    dask: str | None = None,
) -> "Report":
    """Fit every model of a loaded spec, or of anything that `load` takes."""
    if isinstance(spec, Project) and data is not None:
        raise InputError("This spec is already loaded. Give the DataFrame to load().")
    project = spec if isinstance(spec, Project) else load(spec, data)
    stages = Stages(project, Options(cache, jobs, dask))
    report = Report(stages, stages.findings)
    stages.cache.trim()
    return report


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

    def chart(self, view: str, number: int = 1, **settings: Any) -> Any:
        """The view's first figure, or a later one, as an Altair chart."""
        from fitbook.charts.panel import as_altair

        blocks = self._blocks(view, settings)
        figure = _pick([b for b in blocks if isinstance(b, Figure)], number, "chart", blocks)
        return as_altair(figure.panels, figure.legends)

    def table(self, view: str, number: int = 1, **settings: Any) -> pd.DataFrame:
        """The numbers of the view's first table or, if it has none, of its first figure."""
        blocks = self._blocks(view, settings)
        found = [b for kind in (Table, Figure) for b in blocks if isinstance(b, kind)]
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

    def _blocks(self, show: str, settings: dict[str, Any]) -> list[Block]:
        stages, source = self._stages, Source(show)
        view = read_view({"show": show, **settings}, source, stages.project.model_names())
        stages.check_views([Slot(view, source)])
        return dressed(stages.of(view.study).blocks(view), view)


def _pick(found: Sequence[Any], number: int, kind: str, blocks: list[Block]) -> Any:
    if not 1 <= number <= len(found):
        raise InputError(" ".join([f"This view has no {kind} {number}.", *_words(blocks)]))
    return found[number - 1]


def _words(blocks: list[Block]) -> list[str]:
    texts = [f"{b.headline} {b.text}".strip() for b in blocks if isinstance(b, Text)]
    return texts + [item for b in blocks if isinstance(b, Bullets) for item in b.items]
