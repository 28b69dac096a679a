"""`worthwalk demo`."""

import os
import shlex
import shutil
import sys

import click

from search_app.cli.options import es_url_option, home_option
from search_app.cli.progress import show_progress


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000)
@click.option("--rebuild", is_flag=True, help="Build the sample again even if it is up to date.")
@click.option("--no-serve", is_flag=True, help="Only build it.")
@home_option
@es_url_option
def demo(
    host: str, port: int, rebuild: bool, no_serve: bool, home: str | None, es_url: str | None
) -> None:
    """Serve central Helsinki, with invented sample venues, as the data set worthwalk-demo.

    It is built on the first start and reused after. Your own data sets are not touched.

    \b
    Example:
      worthwalk demo --port 8080
    """
    from indexer.demo import demo_sources
    from indexer.demo.data_set import prepare_demo
    from indexer.settings import Settings

    settings = Settings.from_environment(home=home, es_url=es_url)
    settings = prepare_demo(settings, rebuild=rebuild, progress=show_progress)
    start = demo_sources().start
    # `make demo` runs it from a virtual environment that is not on the PATH.
    command = ["worthwalk" if shutil.which("worthwalk") else os.path.relpath(sys.argv[0])]
    command += ["search", "coffee", "--lat", str(start.lat), "--lon", str(start.lon)]
    command += ["--name", settings.name, *(["--home", home] if home else [])]
    click.echo(f"The demo is ready. To search it from a terminal:\n  {shlex.join(command)}")
    if not no_serve:
        from search_app.web.server import serve

        serve(settings, host=host, port=port, workers=1)
