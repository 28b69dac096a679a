"""Fetch OpenSearch and its JDK from conda-forge: `python download.py PREFIX SCRATCH SPEC...`.

A process of its own, since rattler needs an event loop and leaves threads that no fork survives.
It prints the bytes to fetch, then one line for each further number of bytes that has arrived.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler
from rattler.install import InstallerReporter


class ByteReporter(InstallerReporter):
    def __init__(self) -> None:
        self.arrived: list[int] = []

    def on_download_start(self, cache_entry: int) -> int:
        self.arrived.append(0)
        return len(self.arrived) - 1

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        try:
            os.write(sys.stdout.fileno(), b"%d\n" % (progress - self.arrived[download_idx]))
        except BrokenPipeError:
            # The command was killed, and the next one is about to clear this folder.
            os._exit(1)
        self.arrived[download_idx] = progress


async def download(prefix: Path, scratch: Path, specs: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    print(sum(record.size or 0 for record in records), flush=True)
    await rattler.install(
        records,
        prefix,
        cache_dir=scratch / "packages",
        execute_link_scripts=False,
        reporter=ByteReporter(),  # type: ignore[abstract]  # The other callbacks may stay empty.
    )


if __name__ == "__main__":
    try:
        asyncio.run(download(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # Rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
