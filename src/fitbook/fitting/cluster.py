"""Running calls on a Dask cluster, whose workers must have the code that this machine has."""

import functools
import pickle
import platform
import uuid
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar

from fitbook import cache
from fitbook.errors import FitbookError, InputError
from fitbook.imported import package_marks

Result = TypeVar("Result")
LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn")
ADVICE = "Its workers need the same fitbook and libraries as this machine."


def run_on_cluster(
    address: str, calls: Sequence[Callable[[Any], Result]], shared: Any, packages: Collection[str]
) -> Iterator[Result]:
    """`call(shared)` for each call, in order. `packages` are those that the calls will import."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--dask needs the "dask" extra: pip install ".[dask]"') from None
    try:
        client: Any = Client(address, timeout=5, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise FitbookError(f"No Dask scheduler answers at {address}: {error}") from None
    names, batch = tuple(sorted(packages)), uuid.uuid4().hex
    check = functools.partial(_check_code, address, _code(names, batch), names, batch)
    with client:
        try:
            # As a task's result, the data is sent once and can be restored if it is lost.
            data = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
            client.wait_for_workers(1, timeout=10)
            # Every task checks, as a worker may join at any time.
            tasks = [functools.partial(_checked, check, call) for call in calls]
            futures = [client.submit(task, data, pure=False) for task in tasks]
            for future in futures:
                yield future.result()
        except FitbookError:
            raise
        except Exception as error:  # Other code can fail in any way at all.
            raise FitbookError(
                f"The Dask cluster at {address} could not do the fits: {error}\n{ADVICE}"
            ) from error


def _checked(check: Callable[[], None], call: Callable[[Any], Result], shared: Any) -> Result:
    check()
    return call(shared)


def _check_code(address: str, wanted: dict[str, str], names: tuple[str, ...], batch: str) -> None:
    found = _code(names, batch)
    differences = [
        f"{name} is {found.get(name, 'absent')} there and {wanted[name]} here"
        for name in wanted
        if found.get(name) != wanted[name]
    ]
    if differences:
        raise FitbookError(
            f"The Dask cluster at {address} has other code: {'; '.join(differences)}.\n{ADVICE}"
        )


@functools.lru_cache(maxsize=8)
def _code(packages: tuple[str, ...], batch: str) -> dict[str, str]:
    """What can change a fit. It is looked up once for each batch of calls."""
    python = ".".join(platform.python_version_tuple()[:2])
    own = {"Python": python, "fitbook's source": cache.source_digest()[:12]}
    return cache.versions(LIBRARIES) | own | package_marks(packages)
