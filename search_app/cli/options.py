"""Options and output that several subcommands share."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
home_option = click.option("--home", type=click.Path(file_okay=False), help="Where data is stored.")
es_url_option = click.option("--es-url", help="A cluster to use in place of the embedded engine.")


def stacked(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda f, wrap: wrap(f), reversed(decorators), command)


def settings_options(command: Command) -> Command:
    """Add --name, --home and --es-url, and pass them on as `settings`."""

    @click.option("--name", help="The data set, and its alias in the engine.  [default: places]")
    @home_option
    @es_url_option
    @functools.wraps(command)
    def with_settings(name: str | None, home: str | None, es_url: str | None, **rest: Any) -> None:
        from indexer.settings import Settings

        command(settings=Settings.from_environment(name=name, home=home, es_url=es_url), **rest)

    return with_settings


# Where the person is, and which places count.
reach_options = stacked(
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


def given_options(options: dict[str, Any]) -> dict[str, Any]:
    """Without those left unset, so that the Python API's defaults apply."""
    return {name: value for name, value in options.items() if value is not None}


def echo_json(value: object) -> None:
    import orjson

    click.echo(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY, default=str))


def echo_table(rows: Sequence[Sequence[str]], *, names: int | None = None) -> None:
    """The first `names` columns, by default all, are set to the left and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            (cell.ljust if names is None or at < names else cell.rjust)(widths[at])
            for at, cell in enumerate(row)
        )
        click.echo("  ".join(cells).rstrip())
