"""A spec with the files that it names. The numerical libraries load only when they are needed."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fitbook import cache, limits
from fitbook.errors import InputError, Key, Problem, SpecError
from fitbook.imported import UNKNOWN, package_marks, package_versions
from fitbook.lesson.outline import Outline, Slot, report_outline
from fitbook.spec.models import Imported
from fitbook.spec.rules import check_imports, imported_packages
from fitbook.spec.schema import Spec
from fitbook.spec.source import Source, read_text
from fitbook.spec.validate import validate_spec
from fitbook.words import count, quoted, suggest, when

if TYPE_CHECKING:
    from fitbook.dataset.records import Dataset
    from fitbook.fitting.study import Study

FILE_TYPES = {"logo": (".png", ".jpg", ".jpeg", ".svg"), "bibliography": (".bib", ".json")}


@dataclass(frozen=True)
class Options:
    """How to do the work. None of this changes a result."""

    use_cache: bool = True
    jobs: int | None = None
    dask: str | None = None
    say: Callable[[str], None] = field(default=lambda message: None)


@dataclass(frozen=True)
class Project:
    name: str
    spec: Spec
    source: Source
    folder: Path
    frame: Any = None  # A DataFrame in place of the data file.
    options: Options = field(default_factory=Options)
    studies: dict[str, "Project"] = field(default_factory=dict)
    path: Path | None = None  # The spec's file, in full.

    @property
    def cache(self) -> cache.Cache:
        return cache.Cache.of_user(self.options.use_cache)

    @property
    def title(self) -> str:
        return self.spec.title or f"Predicting {self.spec.target}"

    def files(self) -> dict[Key, Path]:
        """The files that the spec names, by the key that names each."""
        spec = self.spec
        named: dict[Key, str | None] = {
            ("data",): spec.data if self.frame is None else None,
            ("split", "test_file"): spec.split.test_file,
            **{("studies", name): path for name, path in spec.studies.items()},
            **{(key,): getattr(spec, key) for key in ("lesson", "logo", "bibliography")},
        }
        return {key: self.folder / path for key, path in named.items() if path is not None}

    @cached_property
    def outline(self) -> Outline:
        if self.spec.lesson is None:
            return report_outline(self.spec, self.source)
        from fitbook.lesson.parse import read_lesson

        models = {name: list(self.of(name).spec.models) for name in (None, *self.studies)}
        return read_lesson(self.folder / self.spec.lesson, models)

    def of(self, study: str | None) -> "Project":
        return self if study is None else self.studies[study]

    @cached_property
    def study_key(self) -> str:
        """Changes when any number could."""
        return cache.digest(
            self._data_digests, self._packages, self._settings(), bool(self.spec.lesson)
        )

    @cached_property
    def dataset(self) -> "Dataset":
        from fitbook.dataset.assemble import load_dataset
        from fitbook.dataset.checks import check_spec

        _, states = self.study_key, self._data_states  # Before any file is read or imported.
        with self.placing_errors():
            data = load_dataset(self.spec, self.folder, self.frame)
            problems = list(check_spec(self.spec, data))
            for name, model in self.spec.models.items():
                if isinstance(model, Imported):
                    from fitbook.models.sklearn import check

                    problems += check(model, ("models", name))
            if problems:
                raise SpecError(*problems)
        if states != self._states():  # The cache would file these rows under the old contents.
            raise InputError(f"{data.source}: changed after the spec was loaded. Try again.")
        return data

    @cached_property
    def study(self) -> "Study":
        from fitbook.fitting.fitted import Job
        from fitbook.fitting.run import run_model
        from fitbook.fitting.study import Study
        from fitbook.fitting.workers import Workers

        data, options, runs = self.dataset, self.options, {}
        options.say(
            f"Read {count(len(data.truth), 'row')} and {count(len(data.features), 'feature')}."
        )
        for package, mark in self._packages.items():
            if mark.startswith(UNKNOWN):
                options.say(f"Note: {package} has been {UNKNOWN}. Restart to use the new code.")
        workers = Workers(options.jobs, options.dask, options.say)
        for name in self.spec.models:
            key = self._model_key(name, data)
            if (run := self.cache.get(key)) is None:
                options.say(f"Fitting {name}")
                self.cache.put(key, run := run_model(Job(self.spec, data, name), workers))
            runs[name] = run
        provenance = {
            **dict(zip(("data_sha256", "test_file_sha256"), self._data_digests, strict=False)),
            "seed": self.spec.seed,
            "versions": cache.versions() | package_versions(self._imported),
        }
        return Study(self.spec, data, runs, provenance, workers)

    def check_views(self, slots: list[Slot]) -> None:
        """Refuse what the views ask of the data and cannot have, before anything is fitted."""
        from fitbook.dataset.checks import check_view

        found = [
            (slot.source, list(check_view(slot.view, slot.key, self.of(slot.view.study).dataset)))
            for slot in slots
        ]
        if errors := [str(source.refuse(problems)) for source, problems in found if problems]:
            raise InputError("\n".join(errors))

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        try:
            yield
        except SpecError as error:
            raise self.source.refuse(error.problems) from error

    def _settings(self) -> list[dict[str, Any]]:
        """The settings that can change a number: all of them, and then those that were given."""
        settings, given = self.spec.substance(), self.spec.as_given()
        return [settings, {key: given.get(key, {}) for key in settings}]

    def _model_key(self, name: str, data: "Dataset") -> str:
        settings = self._settings()
        for each in settings:
            each["models"] = each["models"][name]
            each["models"].pop("label", None)
            each["compare"].pop("on", None)
        inputs = [(place, data.features[place].name) for place in data.inputs[name]]
        # Other models' columns can decide which rows are dropped, and which stay together.
        rows = [data.rows, data.train, data.test, data.groups]
        split = [None if each is None else _array_digest(each) for each in rows]
        return cache.digest(self._data_digests, self._packages, settings, inputs, split)

    def _data_files(self) -> list[Path]:
        return [path for key, path in self.files().items() if key[-1] in ("data", "test_file")]

    def _states(self) -> list[tuple[int, int]]:
        return [
            (status.st_mtime_ns, status.st_size) for status in map(Path.stat, self._data_files())
        ]

    @cached_property
    def _data_states(self) -> list[tuple[int, int]]:
        return self._states()

    @cached_property
    def _data_digests(self) -> list[str]:
        _ = self._data_states
        digests = [cache.file_digest(path) for path in self._data_files()]
        return digests if self.frame is None else [_frame_digest(self.frame), *digests]

    @property
    def _imported(self) -> set[str]:
        return imported_packages(self.spec.models.values())

    @cached_property
    def _packages(self) -> dict[str, str]:
        return package_marks(self._imported)


def load_project(
    spec: Path | Mapping[str, Any],
    frame: Any = None,
    allow: Collection[str] = (),
    options: Options | None = None,
    is_study: bool = False,
) -> Project:
    """Raises `InputError` with every mistake that shows without reading the data."""
    if isinstance(spec, Path):
        if spec.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet", ".gz"):
            raise InputError(
                f"{spec}: is data, not a spec. Try: fitbook new {spec} --target COLUMN"
            )
        source, name, folder = Source(str(spec), read_text(spec)), spec.stem, spec.parent
        tables = source.parse()
    else:
        source, name, folder, tables = Source("spec"), "report", Path.cwd(), dict(spec)
    if is_study:  # It lends its data and its models, not its pages.
        tables = {key: value for key, value in tables.items() if key not in ("lesson", "studies")}
    if frame is not None:
        tables["data"] = "the DataFrame"
    try:
        project = Project(name, validate_spec(tables), source, folder, frame, options or Options())
    except SpecError as error:
        raise source.refuse(error.problems) from None
    if problems := [*check_imports(project.spec, allow), *_check_files(project)]:
        raise source.refuse(problems)
    studies = {
        name: load_project(folder / path, None, allow, options, is_study=True)
        for name, path in project.spec.studies.items()
    }
    path = spec.resolve() if isinstance(spec, Path) else None
    return replace(project, studies=studies, path=path)


def load_projects(paths: list[Path], allow: Collection[str], options: Options) -> list[Project]:
    """Every spec is checked before any is built."""
    projects, errors = dict[str, Project](), []
    for path in dict.fromkeys(paths):
        try:
            project = load_project(path, None, allow, options)
        except InputError as error:
            errors.append(str(error))
            continue
        for name in (project.name, *when(project.spec.lesson, [f"{project.name}-key"])):
            if (first := projects.setdefault(name.casefold(), project)) is not project:
                errors.append(
                    f"{path}: would share the folder {name} with {first.source.name}. Rename one."
                )
    if errors:
        raise InputError("\n".join(errors))
    return [project for name, project in projects.items() if name == project.name.casefold()]


def _check_files(project: Project) -> Iterator[Problem]:
    for key, path in project.files().items():
        types = FILE_TYPES.get(str(key[-1]))
        if not path.is_file():
            near = (
                [each.name for each in path.parent.glob(f"*{path.suffix}")]
                if path.suffix.isascii() and path.suffix[1:].isalnum()
                else []
            )
            offer = suggest(path.name, near) if near else "Paths are relative to the spec."
            yield Problem(key, f"names {quoted(str(path))}, and there is no such file. {offer}")
        elif path.stat().st_size > limits.FILE_BYTES:
            yield Problem(key, f"names a file over the limit of {limits.FILE_BYTES // 2**30} GiB.")
        elif types and path.suffix.lower() not in types:
            yield Problem(key, f"should end in {' or '.join(types)}.")


def _array_digest(array: Any) -> str:
    content = repr(array.tolist()).encode() if array.dtype == object else array.tobytes()
    return hashlib.sha256(content).hexdigest()


def _frame_digest(frame: Any) -> str:
    import pandas as pd

    found = hashlib.sha256(
        repr((list(frame.columns), list(frame.dtypes), frame.index.names)).encode()
    )
    for _, column in frame.items():
        column = column.map(repr) if column.dtype == object else column
        found.update(pd.util.hash_pandas_object(column).to_numpy().tobytes())
    return found.hexdigest()
