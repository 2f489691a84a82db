"""Running fits here, in threads, in other processes or on a Dask cluster, with the same results."""

import functools
import importlib
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import joblib

from fitbook.errors import FitbookError
from fitbook.fitting.cluster import run_on_cluster
from fitbook.fitting.job import Job
from fitbook.fitting.threads import thread_pools
from fitbook.progress import with_progress
from fitbook.spec.models import Imported
from fitbook.spec.rules import imported_packages

Result = TypeVar("Result")
# A new process spends about 2 s on imports, so only a longer wait is worth starting some.
SECONDS_WORTH_STARTING = 6.0
SECONDS_WORTH_SENDING = 0.5
SECONDS_WORTH_THREADS = 0.03  # For each call. A shorter one is mostly Python.


@dataclass
class Workers:
    jobs: int | None = None
    dask: str | None = None
    say: Callable[[str], None] = lambda message: None
    started: bool = False

    @functools.cached_property
    def cores(self) -> int:
        return self.jobs or int(joblib.cpu_count())

    def map(
        self, task: Callable[..., Result], job: Job, calls: Sequence[tuple[Any, ...]], doing: str
    ) -> list[Result]:
        """`task(job, *call)` for each call, in order."""
        return list(with_progress(self._run(task, job, calls), len(calls), doing, self.say))

    def _run(
        self, task: Callable[..., Result], job: Job, calls: Sequence[tuple[Any, ...]]
    ) -> Iterator[Result]:
        done, spent = 0, 0.0
        while done < len(calls) and not self.dask:
            worth = SECONDS_WORTH_SENDING if self.started else SECONDS_WORTH_STARTING
            left, each = len(calls) - done, spent / max(done, 1)
            if self.cores > 1 and left > 1:
                if each * left > worth:
                    break
                if each > SECONDS_WORTH_THREADS and job.model.fits_in_threads:
                    yield from self._in_threads(task, job, calls[done:])
                    return
            started = time.perf_counter()
            yield _alone(task, calls[done], replace(job, threads=self.cores))
            done, spent = done + 1, spent + time.perf_counter() - started
        if done == len(calls):
            return
        self.started = True
        light = replace(job, data=replace(job.data, columns=(), folds=(), ids=None, given={}))
        bound = [functools.partial(_alone, task, call) for call in calls[done:]]
        if self.dask:
            yield from run_on_cluster(self.dask, bound, light, imported_packages([job.model]))
        else:
            yield from self._in_processes(bound, light)

    def _in_threads(
        self, task: Callable[..., Result], job: Job, calls: Sequence[tuple[Any, ...]]
    ) -> Iterator[Result]:
        # Each fit sets and restores these, which all threads share. Here they are restored last.
        with (
            warnings.catch_warnings(action="ignore"),
            thread_pools().limit(limits=1, user_api="blas"),
            ThreadPoolExecutor(self.cores) as pool,
        ):
            yield from pool.map(functools.partial(_alone, task, job=job), calls)

    def _in_processes(self, calls: Sequence[Callable[[Job], Result]], job: Job) -> Iterator[Result]:
        work = joblib.delayed(_in_worker)
        try:
            with joblib.parallel_config("loky", inner_max_num_threads=1, idle_worker_timeout=20):
                parallel = joblib.Parallel(self.cores, return_as="generator")
                yield from parallel(work(os.getpid(), call, job) for call in calls)
        except BrokenExecutor as error:
            raise FitbookError(
                f'A process that was fitting "{job.name}" was stopped, perhaps for lack of memory. '
                "Try again with fewer --jobs."
            ) from error


def _in_worker(owner: int, call: Callable[[Job], Result], job: Job) -> Result:
    if os.getppid() == owner:
        _end_with(owner)
    return call(job)


@functools.cache
def _end_with(parent: int) -> None:
    """A worker would otherwise wait for ever for a Python session that has been killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _alone(task: Callable[..., Result], call: tuple[Any, ...], job: Job) -> Result:
    if isinstance(job.model, Imported):  # A limit reaches only the libraries that are loaded.
        importlib.import_module(job.model.estimator.rpartition(".")[0])
    pools = thread_pools()
    openmp = pools.select(user_api="openmp")
    threads = min([job.threads, *(pool["num_threads"] for pool in openmp.info())])
    # BLAS adds in another order on more threads, and results must not depend on --jobs.
    with pools.limit(limits={"blas": 1, "openmp": threads}):
        return task(job, *call)
