"""An unfitted estimator as the Python that makes it. Users' text is only ever in a literal."""

import dataclasses
import inspect
import itertools
import math
import sys
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

WIDTH = 84
INDENT = "    "


class Source:
    """Writes expressions, and keeps the imports that they need."""

    def __init__(self) -> None:
        self._imports: set[tuple[str, str]] = set()

    def imports(self) -> str:
        lines = []
        for module, pairs in itertools.groupby(sorted(self._imports), lambda pair: pair[0]):
            names = ", ".join(name for _, name in pairs)
            lines.append(
                "import numpy as np" if module == "numpy" else f"from {module} import {names}"
            )
        return "\n".join(sorted(lines, key=lambda line: line.startswith("from")))

    def name(self, module: str, name: str) -> str:
        self._imports.add((module, name))
        return f"np.{name}" if module == "numpy" else name

    def of(self, value: Any, room: int = WIDTH) -> str:
        """On one line if it fits in `room`."""
        match value:
            case Pipeline():
                steps = [("", step) for _, step in value.steps]
                return self._listed(
                    f"{self.name('sklearn.pipeline', 'make_pipeline')}(", steps, ")", room
                )
            case ColumnTransformer():
                parts = [("", (step, columns)) for _, step, columns in value.transformers]
                function = self.name("sklearn.compose", "make_column_transformer")
                return self._listed(f"{function}(", parts, ")", room)
            case list() | tuple():
                items = [("", each) for each in value]
                if isinstance(value, list) or len(value) < 2:
                    return self._listed("[", items, "]", room)
                return self._listed("(", items, ")", room)
            case dict():
                return self._listed(
                    "{", [(f"{self.of(k)}: ", v) for k, v in value.items()], "}", room
                )
            case np.ndarray():
                return self._listed(
                    f"{self.name('numpy', 'array')}(", [("", value.tolist())], ")", room
                )
            case np.generic():
                return self.of(value.item())
            case float() if not math.isfinite(value):
                return "-" * (value < 0) + self.name("numpy", "nan" if math.isnan(value) else "inf")
            case str():
                return literal(value)
            case None | int() | float():
                return repr(value)
        kind = self.name(_public_module(type(value)), type(value).__name__)
        return self._listed(
            f"{kind}(", [(f"{k}=", v) for k, v in _settings(value).items()], ")", room
        )

    def _listed(self, opening: str, items: list[tuple[str, Any]], closing: str, room: int) -> str:
        flat = (
            opening + ", ".join(lead + self.of(each, sys.maxsize) for lead, each in items) + closing
        )
        if len(flat) <= room:
            return flat
        inner = max(room, 40) - len(INDENT)
        lines: list[str] = []
        for lead, each in items:
            text = f"{lead}{self.of(each, inner - len(lead) - 1)},"
            is_simple = not lead and isinstance(each, str | int | float)
            if (
                is_simple
                and lines
                and lines[-1].endswith(",")
                and len(lines[-1] + text) < inner
                and opening == "["
            ):
                lines[-1] += f" {text}"
            else:
                lines += text.split("\n")
        return "\n".join([opening, *(INDENT + line for line in lines), closing])


def literal(text: str) -> str:
    """With what Quarto or a notebook's editor would act on spelt as escapes."""
    spelt = (
        c
        if c.isprintable() and c not in "{`<"
        else f"\\x{ord(c):02x}"
        if ord(c) < 256
        else ascii(c)[1:-1]
        for c in text.replace("\\", "\\\\").replace('"', '\\"')
    )
    return f'"{"".join(spelt)}"'


def _public_module(kind: type) -> str:
    """The shortest path that offers it."""
    if kind.__module__.startswith("fitbook."):
        return "fitbook.estimators"
    paths = itertools.accumulate(kind.__module__.split("."), "{}.{}".format)
    return next(p for p in paths if getattr(sys.modules[p], kind.__name__, None) is kind)


def _settings(estimator: Any) -> dict[str, Any]:
    """Those that differ from the defaults. Threads change no result."""
    given = (
        vars(estimator) if dataclasses.is_dataclass(estimator) else estimator.get_params(deep=False)
    )
    defaults = {k: p.default for k, p in inspect.signature(type(estimator)).parameters.items()}
    is_default = {k: repr(v).replace("[]", "()") == repr(defaults.get(k)) for k, v in given.items()}
    return {key: value for key, value in given.items() if not is_default[key] and key != "n_jobs"}
