"""Arguments, progress and exit codes. Each command imports only what it needs."""

import gc
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from fitbook.errors import FitbookError, InputError
from fitbook.formats import FORMATS
from fitbook.words import for_shell

if TYPE_CHECKING:
    from fitbook.pipeline import Stages

app = typer.Typer(
    help="A TOML spec in, an HTML and PDF comparison of classifiers out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

SpecFile = Annotated[Path, typer.Argument(metavar="SPEC", help="A TOML spec.")]
SpecFiles = Annotated[list[Path], typer.Argument(metavar="SPEC...", help="TOML specs.")]
Allow = Annotated[
    list[str] | None,
    typer.Option(metavar="PACKAGE", help="Let the spec import a classifier from this package."),
]
Force = Annotated[
    bool,
    typer.Option("--force", help="Replace files that were edited, or built from another spec."),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither use nor keep earlier work.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="The most cores to fit on. Default: all.")]
Formats = Annotated[
    str, typer.Option(help=f"Any of {','.join(FORMATS)}. Default: the spec's, or html.")
]
Require = Annotated[
    Literal["better", "no-worse"] | None,
    typer.Option(help="Exit 1 unless a challenger is shown to be this against the reference."),
]
OutFolder = Annotated[Path, typer.Option(help="Each report goes in a folder under this.")]


def _column_option(about: str) -> Any:
    return typer.Option(metavar="COLUMN", help=about)


def say(message: str) -> None:
    """On a terminal, the next message takes the place of one that ends in a carriage return."""
    if sys.stderr.isatty():
        print(f"\r{'':70}\r{message}", end="" if message.endswith("\r") else "\n", file=sys.stderr)
    elif message != "\r":
        print(message.rstrip("\r"), file=sys.stderr)
    sys.stderr.flush()


def _load(
    paths: list[Path],
    allow: list[str] | None,
    no_cache: bool = False,
    jobs: int | None = None,
    dask: str | None = None,
    watch: Callable[[Path], None] = lambda path: None,
) -> list["Stages"]:
    from dataclasses import replace

    from fitbook.pipeline import Options, Stages
    from fitbook.project import load_projects

    if jobs:  # The views ask models for predictions too, outside the fits' own limit.
        os.environ.setdefault("OMP_NUM_THREADS", str(jobs))
    options = Options(not no_cache, jobs, dask, say)
    projects = load_projects(paths, allow or (), watch)
    return [Stages(replace(project, say=say), options) for project in projects]


def _build_all(
    specs: list["Stages"], to: str, out: Path, require: str | None, *, key: bool, force: bool
) -> None:
    from fitbook.build import build
    from fitbook.commands.gates import unmet

    for each in specs:
        if require and each.project.spec.compare.reference is None:
            raise InputError(
                f"{each.project.source.name}: --require needs the model to beat. Name it under "
                "[compare] as reference, or give compare --reference."
            )
    formats, failures = _formats(to), []
    while specs:  # Letting go of each frees its data.
        stages = specs.pop(0)
        print(*build(stages, out, formats, key=key, force=force), sep="\n", flush=True)
        if require:
            failures += unmet(stages.project.name, stages.results, require)
    if failures:
        raise FitbookError("\n".join(failures))


def _formats(to: str) -> list[str]:
    return to.lower().replace(",", " ").split()


def _pairs(options: list[str] | None) -> dict[str, str]:
    """Options written as NAME=VALUE. One that is only a VALUE goes under ""."""
    return {name: value for name, _, value in (each.rpartition("=") for each in options or ())}


@app.command()
def build(
    specs: SpecFiles,
    to: Formats = "",
    out: OutFolder = Path("reports"),
    key: Annotated[bool, typer.Option("--key", help="Also write a lesson's answer key.")] = False,
    variants: Annotated[
        str | None,
        typer.Option(metavar="COUNT|ROSTER", help="Write a lesson and a key for each student."),
    ] = None,
    require: Require = None,
    force: Force = False,
    no_cache: NoCache = False,
    jobs: Jobs = None,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Fit on this Dask cluster.")
    ] = None,
    allow: Allow = None,
) -> None:
    """Fit the models and write the report."""
    projects = _load(specs, allow, no_cache, jobs, dask)
    if key and not any(each.project.spec.lesson for each in projects):
        raise InputError('--key needs a lesson. Add lesson = "FILE.md" to the spec.')
    if variants is None:
        _build_all(projects, to, out, require, key=key, force=force)
        return
    from fitbook.commands.roster import read_roster
    from fitbook.commands.variants import build_variants

    if require:
        raise InputError("--require judges one report, so it cannot go with --variants.")
    students = read_roster(variants)
    for stages in projects:
        print(*build_variants(stages, students, out, _formats(to), force), sep="\n", flush=True)


@app.command()
def compare(
    file: Annotated[Path, typer.Argument(help="A table with the true class and predictions.")],
    target: Annotated[str, _column_option("The true class.")],
    id: Annotated[str | None, _column_option("Names each row.")] = None,
    models: Annotated[
        str, typer.Option(metavar="A,B", help="The columns to compare. Default: all that look so.")
    ] = "",
    reference: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model to beat.")
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The class that the columns are for.")
    ] = None,
    metric: Annotated[str | None, typer.Option(metavar="NAME", help="The deciding score.")] = None,
    margin: Annotated[float | None, typer.Option(help="A difference too small to matter.")] = None,
    group: Annotated[str | None, _column_option("Rows that share it are related.")] = None,
    by: Annotated[list[str] | None, _column_option("Add scores by its subgroups.")] = None,
    values: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[MODEL=]KIND",
            help="probability, percent, score or label. Alone, it is for all beyond 0 to 1.",
        ),
    ] = None,
    for_class: Annotated[
        list[str] | None,
        typer.Option(metavar="MODEL=LABEL", help="The class that one model's column is for."),
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Show no single row.")] = False,
    to: Formats = "",
    out: OutFolder = Path("reports"),
    require: Require = None,
    force: Force = False,
    no_cache: NoCache = False,
    jobs: Jobs = None,
) -> None:
    """Compare predictions that were made elsewhere. No spec is needed."""
    from fitbook.commands.compare import Request, comparison_project
    from fitbook.pipeline import Options, Stages

    request = Request(
        target=target,
        id=id,
        models=[name.strip() for name in models.split(",") if name.strip()],
        reference=reference,
        positive=positive,
        metric=metric,
        margin=margin,
        group=group,
        by=by or [],
        values=_pairs(values),
        for_class=_pairs(for_class),
        private=private,
    )
    stages = Stages(comparison_project(file, request), Options(not no_cache, jobs, None, say))
    _build_all([stages], to, out, require, key=False, force=force)


@app.command()
def predict(
    spec: SpecFile,
    new: Annotated[Path, typer.Argument(help="A file of new rows. They need no target.")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the one that the verdict names.")
    ] = None,
    refit: Annotated[
        bool, typer.Option("--refit", help="Learn from all labelled rows, the test rows too.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: print it.")] = None,
    no_cache: NoCache = False,
    jobs: Jobs = None,
    allow: Allow = None,
) -> None:
    """Score new rows, and write a CSV of their classes and probabilities."""
    from fitbook.commands.predict import write_predictions

    write_predictions(_load([spec], allow, no_cache, jobs)[0], new, model, refit, out)


@app.command()
def new(
    data: Annotated[Path | None, typer.Argument(help="A data file.")] = None,
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column to predict.")
    ] = None,
    names: Annotated[
        str, typer.Option(metavar="A,B,C", help="The columns of a file with no header.")
    ] = "",
    header: Annotated[
        bool, typer.Option(" /--no-header", help="Number its columns instead: V1, V2 and so on.")
    ] = True,
    example: Annotated[
        str | None, typer.Option(metavar="NAME", help="Copy an example instead.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder to write in.")] = Path(),
) -> None:
    """Write a spec for a data file, or copy an example. Nothing is overwritten."""
    from fitbook.commands.new import copy_example, example_names, write_spec

    if example and not (data or target):
        written = copy_example(example, out)
    elif data and target and not example:
        read: dict[str, Any] = {} if header else {"header": False}
        if names:
            read = {"names": [name.strip() for name in names.split(",")]}
        written = [write_spec(data, target, read, out, say)]
    else:
        raise InputError(
            "Give DATA and --target COLUMN, or --example with one of: "
            f"{', '.join(example_names())}."
        )
    print(*written, sep="\n")
    say(f"Next: fitbook build {for_shell(written[0])}")


@app.command()
def check(spec: SpecFile, allow: Allow = None) -> None:
    """Check a spec against its data and print the plan, without fitting."""
    from fitbook.commands.check import plan

    print(plan(_load([spec], allow)[0]))


@app.command()
def preview(
    spec: SpecFile,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: any free port.")] = 0,
    key: Annotated[bool, typer.Option("--key", help="Show a lesson's answer key.")] = False,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    allow: Allow = None,
) -> None:
    """Serve the HTML on this machine alone, and rebuild it on every save."""
    from fitbook.commands.preview import preview

    preview(spec, lambda watch: _load([spec], allow, watch=watch)[0], port, key, browser, say)


@app.command()
def site(
    specs: SpecFiles,
    out: Annotated[Path, typer.Option(help="The site's folder.")] = Path("site"),
    title: Annotated[
        str | None, typer.Option(help="The index's title. Default: the course.")
    ] = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove earlier handouts that are not named.")
    ] = False,
    force: Force = False,
    no_cache: NoCache = False,
    jobs: Jobs = None,
    allow: Allow = None,
) -> None:
    """Write student editions and an index page, ready to upload."""
    from fitbook.commands.site import build_site

    print(build_site(_load(specs, allow, no_cache, jobs), out, title, force, prune))


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(help="A results.json, or the folder that holds it.")],
    new: Annotated[Path, typer.Argument(help="Likewise.")],
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Write Markdown for a pull request.")
    ] = False,
    fail_below: Annotated[
        float | None,
        typer.Option(
            metavar="MARGIN",
            help="Exit 1 if a deciding score is worse than before by more than this.",
        ),
    ] = None,
) -> None:
    """Show what changed in data, settings, scores and verdicts."""
    from fitbook.commands.diff import changes, read_results, shown
    from fitbook.commands.gates import drops

    before, after = read_results(old), read_results(new)
    print(shown(changes(before, after), markdown))
    failures = [] if fail_below is None else drops(before, after, abs(fail_below))
    if failures:
        raise FitbookError("\n".join(failures))


@app.command("list")
def list_(
    name: Annotated[
        str | None, typer.Argument(help="Show only this kind, metric, view or table.")
    ] = None,
    form: Annotated[
        Literal["text", "markdown", "schema"],
        typer.Option("--format", help="schema is a JSON Schema for editors."),
    ] = "text",
) -> None:
    """List the spec's keys, the model kinds, the metrics and the views."""
    from fitbook.commands import catalogue

    print(
        catalogue.json_schema() if form == "schema" else catalogue.listed(name, form == "markdown")
    )


@app.command()
def setup() -> None:
    """Install Quarto if need be, try it, and say which one is used."""
    from fitbook.render.assets import measuring_fonts
    from fitbook.render.extension import extension_files
    from fitbook.render.finding import find_quarto

    quarto = find_quarto(say)
    # A shell wrapper answers --version, so only a render shows that Quarto works.
    files = extension_files(accent="#000000", paper="a4")
    with quarto.rendering("---\ntitle: Ready\n---\n", files, "pdf") as render:
        measuring_fonts()
        render.output()
    print(f"Quarto {'.'.join(map(str, quarto.version()))} at {quarto.program}")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A file or a pipe gets UTF-8 in any locale.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # Imports make millions of objects and no garbage. Searching them costs a tenth of a build.
    gc.set_threshold(2_000_000)
    # Fits use BLAS on one thread, and its idle threads would spin while Quarto needs the core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except FitbookError as error:
        say(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(1)
    except MemoryError:
        say("There is not enough memory. Use fewer rows, features or --jobs.")
        sys.exit(1)
    finally:
        gc.freeze()


if __name__ == "__main__":  # In one process, for a debugger or a profiler.
    main()
