"""The native libraries' pools of threads."""

import functools
import sys
from typing import Any

from threadpoolctl import ThreadpoolController


def thread_pools() -> Any:
    return _found_among(len(sys.modules))


@functools.lru_cache(maxsize=1)
def _found_among(modules: int) -> Any:
    """Finding them takes longer than a small fit, and only an import can add one."""
    return ThreadpoolController()
