"""The command in a fork of a process that has imported its libraries, which saves a second."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    ["altair", "pandas", "pydantic.main", "sklearn.ensemble", "sklearn.linear_model", "typer"]
)


def run(words, cwd):
    with tempfile.TemporaryDirectory() as folder:
        streams = Path(folder, "out"), Path(folder, "err")
        details = words, cwd or Path.cwd(), dict(os.environ), streams
        process = CONTEXT.Process(target=command, args=details)
        process.start()
        process.join()
        said = (path.read_text("utf-8") for path in streams)
        return subprocess.CompletedProcess(words, process.exitcode, *said)


def command(words, cwd, variables, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(variables)
    for number, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    sys.path.insert(0, str(Path.cwd()))  # As `python -m` does.
    sys.argv = ["fitbook", *words]
    runpy.run_module("fitbook", run_name="__main__")
