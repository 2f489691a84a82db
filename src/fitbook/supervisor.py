"""Stopping the command at any moment, and leaving nothing behind.

Python acts on a signal only between bytecodes, which a fit in C puts off for minutes, and an import
can swallow the exception. So the work goes on in a forked child, in a process group of its own,
while the process that the user started only waits, and then ends that group.
"""

import contextlib
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator

GRACE_SECONDS = 0.5
_supervised = False


def is_supervised() -> bool:
    """Whether a supervisor will end the processes that stay in this one's group."""
    return _supervised


def supervise(stopping_is_success: bool) -> None:
    """Returns in the child, which is to do the work. Call it before any thread starts."""
    global _supervised
    if not hasattr(os, "fork"):
        return
    awaited = {signal.SIGCHLD} | {
        each
        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGTSTP)
        if signal.getsignal(each) != signal.SIG_IGN
    }
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    signal.signal(signal.SIGCHLD, lambda *_: None)  # An ignored signal may never reach `sigwait`.
    scratch = None
    with contextlib.suppress(OSError):  # Some commands need no temporary folder.
        scratch = tempfile.mkdtemp(prefix="fitbook-")
    child = _fork_group()
    if child:
        _watch(child, scratch, awaited, stopping_is_success)
    _supervised, tempfile.tempdir = True, scratch
    # joblib's tracker frees what stopped workers held, and would warn that it had to.
    filters = [os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker"]
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, filters))
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD):
        signal.signal(each, signal.SIG_DFL)
    for each in (
        signal.SIGTTIN,
        signal.SIGTTOU,
    ):  # To the terminal, this group is a background job.
        signal.signal(each, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Let a short block finish, for up to `GRACE_SECONDS`, if the command is stopped in it."""
    if not _supervised:
        yield
        return
    received = []
    before = signal.signal(signal.SIGTERM, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
        if received:
            signal.raise_signal(signal.SIGTERM)


def _fork_group() -> int:
    """Fork a child that leads a new group. Both sides see to that, as either may run first."""
    child = os.fork()
    with contextlib.suppress(OSError):
        os.setpgid(child, child)
    return child


def _watch(
    child: int, scratch: str | None, awaited: set[signal.Signals], stopping_is_success: bool
) -> None:
    """Wait for the child or a signal, clear up, and exit."""
    deputy = _fork_deputy(child, scratch)
    status, received = _wait(child, awaited)
    # With the work done, there is nothing that needs time to tidy itself.
    _clear(child, scratch, GRACE_SECONDS if status is None or status < 0 else 0)
    os.kill(deputy, signal.SIGKILL)
    os.waitpid(deputy, 0)
    if status is not None and status < 0 and -status not in (signal.SIGINT, signal.SIGTERM):
        print(
            f"fitbook was ended by signal {-status} ({signal.strsignal(-status)}). "
            "If memory ran out, use fewer rows, features or --jobs.",
            file=sys.stderr,
            flush=True,
        )
    if status is not None:
        os._exit(status if status >= 0 else 128 - status)
    if stopping_is_success:
        os._exit(0)
    # A shell abandons its script only if the command died of the signal.
    signal.signal(received, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [received])
    signal.raise_signal(received)
    os._exit(128 + received)


def _fork_deputy(child: int, scratch: str | None) -> int:
    """A process that clears up if the supervisor is killed, which closes the pipe between them."""
    reading, writing = os.pipe()
    deputy = _fork_group()
    if not deputy:
        os.close(writing)
        os.read(reading, 1)
        _clear(child, scratch, GRACE_SECONDS)
        os._exit(0)
    return deputy


def _wait(child: int, awaited: set[signal.Signals]) -> tuple[int | None, int]:
    """The child's exit code, or None if it is to be stopped, and the last signal."""
    while True:
        received = signal.sigwait(awaited)
        if received == signal.SIGTSTP:
            _signal_group(child, signal.SIGSTOP)
            signal.raise_signal(signal.SIGSTOP)
            _signal_group(child, signal.SIGCONT)
        elif received == signal.SIGCHLD:
            ended, status = os.waitpid(child, os.WNOHANG)
            if ended:
                return os.waitstatus_to_exitcode(status), received
        else:
            return None, received


def _clear(group: int, scratch: str | None, grace: float) -> None:
    for sent, seconds in ((signal.SIGTERM, grace), (signal.SIGKILL, grace / 5)):
        deadline = time.monotonic() + seconds
        _signal_group(group, sent)
        while time.monotonic() < deadline and _signal_group(group, 0):
            with contextlib.suppress(ChildProcessError):
                os.waitpid(group, os.WNOHANG)
            time.sleep(0.005)
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)


def _signal_group(group: int, sent: int) -> bool:
    """Whether any process was there to receive it."""
    try:
        os.killpg(group, sent)
    except OSError:
        return False
    return True
