"""A first spec for a data file, or a copy of an example."""

import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fitbook.errors import InputError, SpecError
from fitbook.spec.toml import dotted, toml_key, toml_value
from fitbook.spec.validate import validate_spec
from fitbook.words import count, listing, printable, quoted, suggest, when

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the examples. A checkout has them at its top.
EXAMPLES = _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent.parent
MANY_ROWS = 50_000

SPEC = """\
# Build this with `fitbook build`. `fitbook list` shows every setting.
# Keys that belong to no [table] must stay above the first one.
title = {title}
data = {data}
target = {target} # {classes}
{positive}formats = ["html"] # Add "pdf" for print.

# Without this line, every usable column is a feature.{left_out}
# features = {features}
{read}{bins}
[columns]
# {column} = {{ label = "A clearer name", missing = "drop_rows" }}

[split]
test = 0.2 # The share of rows held out.
folds = {folds} # Cross-validation within the training rows.
{group}
[compare]
# metric = "brier" # It decides the verdict.

[models.logistic]
[models.naive_bayes]
[models.tree]
max_depth = 4
[models.{ensemble}]
"""


def write_spec(
    data: Path, target: str, read: dict[str, Any], folder: Path, say: Callable[[str], None]
) -> Path:
    import numpy as np

    from fitbook.dataset.assemble import load_dataset

    path = folder / f"{data.name.removesuffix('.gz').rsplit('.', 1)[0] or 'spec'}.toml"
    _refuse_existing([path])
    if not data.exists():
        raise InputError(f"{data}: there is no such file.")
    tables, bins = {"data": str(data), "target": target, "models": {"logistic": {}}}, ""
    tables["read"], group = read, ""
    while True:
        try:
            found = load_dataset(validate_spec(tables | tomllib.loads(bins)), Path())
            break
        except SpecError as error:
            problem = error.problems[0]
            if problem.key == ("split", "group"):
                group = problem.addition.splitlines()[-1]
                say(f"Several identifiers repeat, so the spec has {group}. Check [split].")
                tables["split"] = tomllib.loads(group)
                continue
            if bins or not problem.addition:
                raise InputError(f"{dotted(problem.key)} {problem.message}") from None
            bins = (
                "\n# The target is a measurement, so it is cut at its "
                f"median.\n{problem.addition}\n"
            )
            say(f"{target} is continuous, so the spec cuts it at its median. Check [bins].")

    counts, names = np.bincount(found.truth), [feature.name for feature in found.features]
    left_out = (f"{quoted(c.name)}: {c.reason}." for c in found.columns if c.reason)
    positive = "" if found.positive is None else toml_value(found.labels[found.positive])
    text = SPEC.format(
        title=toml_value(printable(f"Predicting {found.target}")),
        data=toml_value(_way_to(data, folder)),
        target=toml_value(found.target),
        classes=printable(
            listing(
                f"{label} ({count(n, 'row')})"
                for label, n in zip(found.labels, counts, strict=True)
            )
        ),
        positive=when(
            positive, f"# positive = {positive} # The class that precision and recall are about.\n"
        ),
        left_out="".join(f"\n# Left out {printable(line)}" for line in left_out),
        features=toml_value(names),
        read="".join(f"\n[read]\n{key} = {toml_value(value)}\n" for key, value in read.items()),
        bins=bins,
        group=f"{group} # Several identifiers repeat: is this the subject?\n" if group else "",
        column=toml_key(names[0]),
        folds=0 if len(found.truth) > MANY_ROWS else min(5, len(found.train)),
        ensemble="gradient_boosting" if len(found.truth) > MANY_ROWS // 10 else "random_forest",
    )
    return _write_new({path: text.encode()})[0]


def _way_to(data: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(data.resolve(), folder.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return data.resolve().as_posix()


def example_names() -> list[str]:
    return sorted(path.stem for path in (EXAMPLES / "specs").glob("*.toml"))


def copy_example(name: str, folder: Path) -> list[Path]:
    """The spec, with its data and any lesson or new rows. An identical file may be there."""
    if name not in example_names():
        raise InputError(f"There is no example {quoted(name)}. {suggest(name, example_names())}")
    (spec, content), *others = _example_files(f"{name}.toml", folder).items()
    needed = {
        path: each for path, each in others if not path.is_file() or path.read_bytes() != each
    }
    return _write_new({spec: content} | needed)


def _example_files(spec: str, folder: Path) -> dict[Path, bytes]:
    text = (EXAMPLES / "specs" / spec).read_text("utf-8")
    tables, files = tomllib.loads(text), {folder / spec: text.replace('"../data/', '"').encode()}
    for path in filter(None, map(tables.get, ("data", "lesson"))):
        files[folder / Path(path).name] = (EXAMPLES / "specs" / path).read_bytes()
    for path in (EXAMPLES / "data").glob(f"{Path(spec).stem}-next.csv"):  # New rows to score.
        files[folder / path.name] = path.read_bytes()
    for study in tables.get("studies", {}).values():
        files |= _example_files(study, folder)
    return files


def _refuse_existing(paths: list[Path]) -> None:
    if taken := [str(path) for path in paths if os.path.lexists(path)]:
        raise InputError(
            f"{listing(taken)} would be overwritten. Move it, or choose another --out."
        )


def _write_new(files: dict[Path, bytes]) -> list[Path]:
    _refuse_existing(list(files))
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    return list(files)
