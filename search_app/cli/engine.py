"""`worthwalk engine start | stop | status`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from indexer.errors import EngineError
from search_app.cli.options import echo_result, json_option, settings_options
from search_app.cli.progress import show_progress

if TYPE_CHECKING:
    from indexer.settings import Settings


@click.group()
def engine() -> None:
    """Start, stop or inspect the search engine.

    Other commands start the embedded engine when they need it, and leave it running.

    \b
    Example:
      worthwalk engine status
    """


@engine.command()
@json_option
@settings_options
def start(settings: "Settings", as_json: bool) -> None:
    """Start the embedded engine, installing it first if need be.

    With a cluster's URL this starts nothing, and checks that the cluster answers.

    \b
    Example:
      WORTHWALK_ENGINE_HEAP_MB=4096 worthwalk engine start
    """
    report(settings, as_json)


@engine.command()
@settings_options
def stop(settings: "Settings") -> None:
    """Stop the embedded engine. Its data stays, and a cluster named by URL is never touched.

    \b
    Example:
      worthwalk engine stop
    """
    from indexer.engine.embedded import EmbeddedEngine

    was_running = EmbeddedEngine(settings).stop()
    click.echo(f"The embedded engine {'has stopped' if was_running else 'was not running'}.")


@engine.command()
@json_option
@settings_options
def status(settings: "Settings", as_json: bool) -> None:
    """Print the engine's URL and version. The exit status is 3 when it does not answer.

    The embedded engine's URL holds its secret, so treat it as a password.

    \b
    Example:
      curl "$(worthwalk engine status --json | jq -r .url)/_cat/indices"
    """
    from indexer.engine.embedded import EmbeddedEngine

    if settings.es_url is None and not EmbeddedEngine(settings).running():
        stopped = "The embedded engine is stopped: `worthwalk engine start` starts it."
        echo_result({"running": False, "embedded": True}, [stopped], as_json)
        raise SystemExit(EngineError.exit_status)
    report(settings, as_json)


def report(settings: "Settings", as_json: bool) -> None:
    from indexer.engine import connect, engine_info
    from indexer.engine.client import embedded_access_in
    from indexer.engine.embedded import EmbeddedEngine

    with connect(settings, progress=show_progress) as client:
        info = engine_info(client)
    details: dict[str, Any] = {}
    embedded = EmbeddedEngine(settings)
    if settings.es_url is None and (state := embedded.running()):
        details = {"pid": state.pid, "data": embedded.folder, "log": embedded.log}
    if access := embedded_access_in(settings.es_url) if settings.es_url else embedded.start():
        info = replace(info, url=access.secret_url)
    name = " ".join(filter(None, ["Embedded" if details else "", info.kind, info.version]))
    lines = [f"{name} is running at {info.url}", *(f"  {k:<5} {v}" for k, v in details.items())]
    facts = {"running": True, "embedded": settings.es_url is None, **vars(info), **details}
    echo_result(facts, lines, as_json)
