"""Progress on standard error: a bar in a terminal, and now and then a line in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from indexer.progress import Advance

LOG_EVERY_S = 30


@contextmanager
def show_progress(stage: str, total: int | None = None) -> Iterator[Advance]:
    started = time.monotonic()
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        columns = (*Progress.get_default_columns(), TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(stage, total=total)
            yield lambda steps: bar.advance(task, steps)
    else:
        with _logging(stage, total) as advance:
            yield advance
    click.echo(f"{stage}: {time.monotonic() - started:.1f} s", err=True)


@contextmanager
def _logging(stage: str, total: int | None) -> Iterator[Advance]:
    """From a thread, since a stage that compiles or waits for the engine has no steps to report."""
    done, ended = 0, threading.Event()

    def advance(steps: int) -> None:
        nonlocal done
        done += steps

    def log() -> None:
        while not ended.wait(LOG_EVERY_S):
            count = f"{done:,} of {total:,}" if total else f"{done:,} so far"
            click.echo(f"{stage}: {count if done else 'still working'}", err=True)

    logger = threading.Thread(target=log, name="progress", daemon=True)
    logger.start()
    try:
        yield advance
    finally:
        ended.set()
        logger.join()
