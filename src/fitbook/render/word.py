"""The reference document from which pandoc takes Word's styles, paper and footer."""

import io
import zipfile
from pathlib import Path
from string import Template

PAPERS = {"a4": (11906, 16838), "letter": (12240, 15840)}  # In twentieths of a point.
TEXT_WIDTH = 9865  # 17.4 cm, as in the PDF.
PARTS = {
    "word/document.xml": "document.xml",
    "word/styles.xml": "styles.xml",
    "word/footer1.xml": "footer.xml",
    "word/_rels/document.xml.rels": "relationships.xml",
}


def reference_document(templates: Path, accent: str, paper: str) -> bytes:
    """Pandoc has its own copy of each part that is left out."""
    width, height = PAPERS[paper]
    values = {
        "accent": accent.removeprefix("#"),
        "width": width,
        "height": height,
        "margin": (width - TEXT_WIDTH) // 2,
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for part, name in PARTS.items():
            template = Template((templates / name).read_text("utf-8"))
            # A ZipInfo has a fixed date, so that two builds write the same bytes.
            archive.writestr(zipfile.ZipInfo(part), template.substitute(values))
    return file.getvalue()
