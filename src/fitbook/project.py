"""A spec with the files that it names, checked as far as it can be without reading the data."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fitbook import limits
from fitbook.cache import parts_of
from fitbook.decoding import read_text
from fitbook.errors import InputError, Key, Problem, SpecError
from fitbook.spec.outline import Slot, report_slots
from fitbook.spec.rules import ModelNames, check_imports
from fitbook.spec.schema import Spec
from fitbook.spec.source import Source
from fitbook.spec.validate import validate_spec
from fitbook.spec.views import View
from fitbook.words import for_shell, quoted, suggest

if TYPE_CHECKING:
    from fitbook.lesson.parse import Lesson

DATA_KEYS = ("data", "split", "models")
DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".gz", ".dta", ".sav", ".sas7bdat", ".arff")
FILE_TYPES = {"logo": (".png", ".jpg", ".jpeg", ".svg"), "bibliography": (".bib", ".json")}


Watch = Callable[[Path], None]  # Hears of each file before it is read, even if it is missing.


def _ignore(_: object) -> None:
    pass


@dataclass(frozen=True)
class Project:
    name: str
    spec: Spec
    source: Source
    folder: Path
    frame: Any = None  # A DataFrame in place of the data file.
    studies: dict[str, "Project"] = field(default_factory=dict)
    path: Path | None = None  # The spec's file, in full.
    extra_views: list[View] = field(default_factory=list)  # To add to the default ones.
    watch: Watch = _ignore
    say: Callable[[str], None] = _ignore

    @property
    def title(self) -> str:
        return self.spec.title or f"Predicting {self.spec.target}"

    def data_files(self) -> dict[str, Path]:
        """The files that results depend on, by a name for each."""
        kept = {key: path for key, path in self.files().items() if key[0] in DATA_KEYS}
        return {
            f"{k[1]}_predictions" if k[0] == "models" else str(k[-1]): p for k, p in kept.items()
        }

    def files(self) -> dict[Key, Path]:
        """The files that the spec names, by the key that names each."""
        spec = self.spec
        named: dict[Key, str | None] = {
            ("data",): spec.data if self.frame is None else None,
            ("split", "test_file"): spec.split.test_file,
            **{("models", name, "file"): each.file for name, each in spec.given_models.items()},
            **{("studies", name): path for name, path in spec.studies.items()},
            **{(key,): getattr(spec, key) for key in ("lesson", "logo", "bibliography")},
        }
        return {key: self.folder / path for key, path in named.items() if path is not None}

    @cached_property
    def lesson(self) -> "Lesson | None":
        if self.spec.lesson is None:
            return None
        from fitbook.lesson.parse import read_lesson
        from fitbook.render.finding import find_quarto
        from fitbook.render.pandoc import Pandoc

        return read_lesson(
            self.folder / self.spec.lesson,
            self.model_names(),
            self.files().get(("bibliography",)),
            Pandoc(find_quarto(self.say)),
            self.watch,
            '\n```{view}\nshow = "code"\ntitle = "The code"\n```\n' if self.spec.code else "",
        )

    @cached_property
    def slots(self) -> list[Slot]:
        if self.lesson:
            return self.lesson.slots
        return report_slots(self.spec, self.source, self.extra_views)

    def model_names(self) -> ModelNames:
        others = {name: list(each.spec.models) for name, each in self.studies.items()}
        return {None: list(self.spec.models)} | others


def load_project(
    spec: Path | Mapping[str, Any],
    frame: Any = None,
    allow: Collection[str] = (),
    is_study: bool = False,
    name_in_errors: str = "spec",
    watch: Watch = _ignore,
) -> Project:
    """Raises `InputError` with every mistake that shows without reading the data."""
    if isinstance(spec, Path):
        if spec.suffix.lower() in DATA_SUFFIXES:
            raise InputError(
                f"{spec}: is data, not a spec. Try: fitbook new {for_shell(spec)} --target COLUMN"
            )
        watch(spec)
        source, name, folder = Source(str(spec), read_text(spec)), spec.stem, spec.parent
        tables = source.parse()
    else:
        source, name, folder, tables = Source(name_in_errors), "report", Path.cwd(), dict(spec)
    if is_study:  # It lends its data and its models, not its pages.
        tables = {key: value for key, value in tables.items() if key not in ("lesson", "studies")}
    if frame is not None:
        tables["data"] = "the DataFrame"
    try:
        project = Project(name, validate_spec(tables, for_lesson=is_study), source, folder, frame)
    except SpecError as error:
        raise source.refuse(error.problems) from None
    for file in project.files().values():
        watch(file)
    if problems := [*check_imports(project.spec, allow), *_check_files(project)]:
        raise source.refuse(problems)
    studies = {
        name: load_project(folder / path, None, allow, is_study=True, watch=watch)
        for name, path in project.spec.studies.items()
    }
    path = spec.resolve() if isinstance(spec, Path) else None
    return replace(project, studies=studies, path=path, watch=watch)


def load_projects(
    paths: list[Path], allow: Collection[str], watch: Watch = _ignore
) -> list[Project]:
    """Every spec is checked before any is built."""
    projects, errors = dict[str, Project](), []
    for path in dict.fromkeys(paths):
        try:
            project = load_project(path, None, allow, watch=watch)
        except InputError as error:
            errors.append(str(error))
            continue
        for name in (
            [project.name, f"{project.name}-key"] if project.spec.lesson else [project.name]
        ):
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
        if not (path.is_file() or (path.is_dir() and key[0] in DATA_KEYS)):
            near = (
                [each.name for each in path.parent.glob(f"*{path.suffix}")]
                if path.suffix.isascii() and path.suffix[1:].isalnum()
                else []
            )
            offer = suggest(path.name, near) if near else "Paths are relative to the spec."
            yield Problem(key, f"names {quoted(str(path))}, and there is no such file. {offer}")
        elif sum(part.stat().st_size for part in parts_of(path)) > limits.FILE_BYTES:
            yield Problem(key, f"names a file over the limit of {limits.FILE_BYTES // 2**30} GiB.")
        elif types and path.suffix.lower() not in types:
            yield Problem(key, f"should end in {' or '.join(types)}.")
