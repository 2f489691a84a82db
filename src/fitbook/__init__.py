"""A TOML spec in, an HTML and PDF comparison of classifiers out. See docs/python.md."""

# Importing nothing until it is asked for lets the command take charge of Ctrl-C at once.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from fitbook.api import Report, compare, fit, load
    from fitbook.errors import FitbookError, InputError

__all__ = ["FitbookError", "InputError", "Report", "compare", "fit", "load"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'fitbook' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("fitbook.errors" if "Error" in name else "fitbook.api"), name)
