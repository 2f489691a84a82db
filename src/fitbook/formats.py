"""What a build can write."""

from typing import Literal, get_args

Format = Literal["html", "pdf", "docx", "slides", "ipynb", "json"]
FORMATS: tuple[str, ...] = get_args(Format)


def file_name(name: str, form: str) -> str:
    return f"{name}-slides.html" if form == "slides" else f"{name}.{form}"
