"""Progress on standard error: a bar in a terminal, and now and then a line in a log."""

import sys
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
        yield _logging(stage, total)
    click.echo(f"{stage}: {time.monotonic() - started:.1f} s", err=True)


def _logging(stage: str, total: int | None) -> Advance:
    done, logged = 0, time.monotonic()

    def advance(steps: int) -> None:
        nonlocal done, logged
        done += steps
        if time.monotonic() - logged >= LOG_EVERY_S:
            logged = time.monotonic()
            click.echo(f"{stage}: {done:,} {f'of {total:,}' if total else 'so far'}", err=True)

    return advance
