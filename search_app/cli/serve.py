"""`worthwalk serve`."""

import os
from typing import TYPE_CHECKING

import click

from search_app.cli.options import settings_options
from search_app.cli.progress import show_progress

if TYPE_CHECKING:
    from indexer.settings import Settings

DEFAULT_WORKERS = min(os.cpu_count() or 1, 4)


@click.command()
@click.option("--host", default="127.0.0.1", envvar="WORTHWALK_HOST", help="Where to listen.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, envvar="WORTHWALK_PORT")
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=DEFAULT_WORKERS,
    envvar="WORTHWALK_WORKERS",
    help="Processes, which share one copy of the streets.",
)
@settings_options
def serve(settings: "Settings", host: str, port: int, workers: int) -> None:
    """Serve the page and the HTTP API. New builds are picked up without a restart.

    \b
    Example:
      worthwalk serve --port 8080 --workers 4
    """
    from search_app.web import server

    server.serve(settings, host=host, port=port, workers=workers, progress=show_progress)
