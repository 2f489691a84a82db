"""Quarto's own pandoc, so that the parser that reads a lesson is the one that renders it."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fitbook.errors import FitbookError, InputError
from fitbook.render.quarto import Quarto

# With no header, and with HTML left as HTML.
READER = (
    "markdown+tex_math_single_backslash-yaml_metadata_block-pandoc_title_block"
    "-native_divs-native_spans"
)
WRITER = "markdown-simple_tables-multiline_tables-auto_identifiers"
MATHS_FILTER = Path(__file__).with_name("maths.lua")


@dataclass(frozen=True)
class Pandoc:
    quarto: Quarto

    def read(self, markdown: str) -> tuple[dict[str, Any], str]:
        """The document as JSON, and pandoc's warnings."""
        done = self._run(markdown, "--from", READER, "--to", "json", "-L", str(MATHS_FILTER))
        if done.returncode:
            raise FitbookError(f"Pandoc could not read the lesson: {done.stderr}")
        return json.loads(done.stdout), done.stderr

    def write(self, document: dict[str, Any]) -> str:
        done = self._run(json.dumps(document), "--from", "json", "--to", WRITER, "--wrap", "none")
        if done.returncode:
            raise FitbookError(f"Pandoc could not write the lesson: {done.stderr}")
        return done.stdout

    def references(self, path: Path, text: str) -> list[dict[str, Any]]:
        """A bibliography's entries, as CSL JSON."""
        form = "csljson" if path.suffix.lower() == ".json" else "biblatex"
        done = self._run(text, "--from", form, "--to", "csljson")
        if done.returncode:
            raise InputError(f"{path}: cannot be read: {' '.join(done.stderr.split())}")
        return list(json.loads(done.stdout))

    def _run(self, text: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        variables = self.quarto.environment()
        # `quarto pandoc` runs the same program, after a slow start of its own.
        named = variables.get("QUARTO_PANDOC")
        command = [named] if named else [str(self.quarto.program), "pandoc"]
        return subprocess.run(
            [*command, *arguments],
            input=text,
            capture_output=True,
            encoding="utf-8",
            env=variables,
            check=False,
        )
