"""Options and output that several subcommands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --name, --home and --es-url, and pass them on as `settings`."""

    @click.option("--name", help="The data set, and its alias in the engine.  [default: places]")
    @click.option("--home", type=click.Path(file_okay=False), help="Where data is stored.")
    @click.option("--es-url", help="A cluster to use in place of the embedded engine.")
    @functools.wraps(command)
    def with_settings(name: str | None, home: str | None, es_url: str | None, **rest: Any) -> None:
        from indexer.settings import Settings

        command(settings=Settings.from_environment(name=name, home=home, es_url=es_url), **rest)

    return with_settings


def reach_options(command: Callable[..., None]) -> Callable[..., None]:
    """Where the person is, and which places count. Unset options arrive as None."""
    for option in reversed(
        (
            click.option("--lat", type=float, required=True, help="Latitude of the start."),
            click.option("--lon", type=float, required=True, help="Longitude of the start."),
            click.option("--limit", type=int, help="How many places.  [default: 10]"),
            click.option("--mode", help="walk (the default), bike or drive."),
            click.option("--radius-m", "--radius", type=float, help="The longest way, in metres."),
            click.option("--max-minutes", type=float, help="The longest travel time."),
            click.option("--category", multiple=True, help="Only this kind. May be repeated."),
            click.option("--open-now", is_flag=True, help="Only places known to be open."),
            click.option("--open-at", help="The same at a local time: 2030-05-17T19:30."),
        )
    ):
        command = option(command)
    return command


def echo_json(value: object) -> None:
    import orjson

    click.echo(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY, default=str))
