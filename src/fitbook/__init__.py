"""A TOML spec in, an HTML and PDF comparison of classifiers out. See docs/python.md."""

from typing import TYPE_CHECKING, Any

from fitbook.errors import FitbookError, InputError

if TYPE_CHECKING:
    from fitbook.api import Report, fit, load

__all__ = ["FitbookError", "InputError", "Report", "fit", "load"]


def __getattr__(name: str) -> Any:
    # Importing the interface only on demand keeps `fitbook --help` quick.
    if name in __all__:
        from fitbook import api

        return getattr(api, name)
    raise AttributeError(f"module 'fitbook' has no attribute {name!r}")
