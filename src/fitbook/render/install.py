"""Installs a conda-forge package: `python -m fitbook.render.install SPEC PREFIX`.

It is a process of its own so that it works beside a notebook's event loop and can be stopped.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import rattler


async def install(wanted: str, prefix: str) -> None:
    machine = rattler.VirtualPackage.detect()
    with tempfile.TemporaryDirectory(dir=prefix, ignore_cleanup_errors=True) as downloads:
        gateway = rattler.Gateway(cache_dir=Path(downloads, "index"))
        records = await rattler.solve(["conda-forge"], [wanted], gateway, virtual_packages=machine)
        await rattler.install(records, prefix, Path(downloads, "packages"), show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install(*sys.argv[1:3]))
    except Exception as error:
        print(str(error).splitlines()[0], flush=True)
        os._exit(1)
    os._exit(0)  # rattler's threads can crash an orderly shutdown.
