"""What a build can write."""

from typing import Literal, get_args

Format = Literal["html", "pdf", "docx", "json"]
FORMATS: tuple[str, ...] = get_args(Format)
