"""Running fits here, in other processes or on a Dask cluster, with the same results."""

import contextlib
import functools
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from fitbook.errors import FitbookError, InputError
from fitbook.fitting.fitted import Job

Result = TypeVar("Result")
# A new process spends about 2 s on imports, so only a longer wait is worth starting some.
SECONDS_WORTH_STARTING = 6.0
SECONDS_WORTH_SENDING = 0.5


@dataclass
class Workers:
    jobs: int | None = None
    dask: str | None = None
    say: Callable[[str], None] = lambda message: None
    started: bool = False

    @property
    def cores(self) -> int:
        return self.jobs or int(joblib.cpu_count())

    def map(
        self, task: Callable[..., Result], job: Job, calls: Sequence[tuple[Any, ...]], doing: str
    ) -> list[Result]:
        """`task(job, *call)` for each call, in order."""
        results: list[Result] = []
        reported = time.monotonic()
        for result in self._run(task, job, calls):
            results.append(result)
            if time.monotonic() - reported > 3:
                self.say(f"  {doing}: {len(results)} of {len(calls)}")
                reported = time.monotonic()
        return results

    def _run(
        self, task: Callable[..., Result], job: Job, calls: Sequence[tuple[Any, ...]]
    ) -> Iterator[Result]:
        done, spent = 0, 0.0
        while done < len(calls) and not self.dask:
            worth = SECONDS_WORTH_SENDING if self.started else SECONDS_WORTH_STARTING
            left = len(calls) - done
            if self.cores > 1 and left > 1 and done and spent / done * left > worth:
                break
            started = time.perf_counter()
            yield _alone(task, calls[done], replace(job, threads=self.cores))
            done, spent = done + 1, spent + time.perf_counter() - started
        if done == len(calls):
            return
        self.started = True
        light = replace(job, data=replace(job.data, columns=()))
        with self._backend(light) as (jobs, shared):
            # Bound into the function, arguments are not scattered to a worker that may die.
            bound = (functools.partial(_alone, task, call) for call in calls[done:])
            parallel = joblib.Parallel(jobs, return_as="generator")
            yield from parallel(joblib.delayed(each)(shared) for each in bound)

    @contextlib.contextmanager
    def _backend(self, job: Job) -> Iterator[tuple[int, Any]]:
        """The number of workers to ask for, and the job as they are to get it."""
        if not self.dask:
            with joblib.parallel_config("loky", inner_max_num_threads=1, idle_worker_timeout=20):
                yield self.cores, job
            return
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise InputError('--dask needs the "dask" extra: pip install ".[dask]"') from None
        try:
            client = Client(self.dask, timeout=5)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise FitbookError(f"No Dask scheduler answers at {self.dask}: {error}") from None
        with client, joblib.parallel_config("dask"):
            try:
                # As a task's result, the data is sent once and can be restored if it is lost.
                yield -1, client.submit(pickle.loads, pickle.dumps(job), pure=False)
            except (CancelledError, KilledWorker, OSError, RuntimeError, ImportError) as error:
                raise FitbookError(
                    f"The Dask cluster at {self.dask} could not do the fits: {error}\n"
                    "Its workers need the same fitbook and libraries as this machine."
                ) from None


def _alone(task: Callable[..., Result], call: tuple[Any, ...], job: Job) -> Result:
    # BLAS adds in another order on more threads, and results must not depend on --jobs.
    with threadpool_limits(1, "blas"):
        return task(job, *call)
