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


def echo_json(value: object) -> None:
    import orjson

    click.echo(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY, default=str))
