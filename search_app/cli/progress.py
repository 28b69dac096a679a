"""Progress on standard error: a bar in a terminal, one line a stage in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from indexer.progress import Advance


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
        yield lambda steps: None
    click.echo(f"{stage}: {time.monotonic() - started:.1f} s", err=True)
