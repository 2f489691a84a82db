"""The Quarto format extension, which holds all of the styling. Each report gets a copy."""

from pathlib import Path

from fitbook.render.assets import FONTS, html_files
from fitbook.render.word import reference_document

FOLDER = "_extensions/fitbook"
SOURCE = Path(__file__).parent / FOLDER
PRINTED_FACES = ("Regular", "It", "Semibold", "SemiboldIt")


def extension_files(accent: str, paper: str) -> dict[str, bytes]:
    """By their paths within a report's folder."""
    files = {
        path.relative_to(SOURCE).as_posix(): path.read_bytes()
        for path in sorted(SOURCE.rglob("*.*"))
        if path.suffix != ".xml"  # These go inside Word's reference document.
    }
    files |= {f"html/{name}": content for name, content in html_files().items()}
    files["docx/reference.docx"] = reference_document(SOURCE / "docx", accent, paper)
    for face in PRINTED_FACES:
        files[f"typst/fonts/{face}.ttf"] = (FONTS / f"SourceSansPro-{face}.ttf").read_bytes()
    return {f"{FOLDER}/{name}": content for name, content in files.items()}
