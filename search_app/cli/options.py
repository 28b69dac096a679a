"""Options and output that several subcommands share."""

import functools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
new_file = click.Path(dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
home_option = click.option("--home", type=click.Path(file_okay=False), help="Where data is stored.")
es_url_option = click.option("--es-url", help="A cluster to use in place of the embedded engine.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of tables saved as text, such as cp1252.  [default: utf-8]"
)


def files_option(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, type=existing_file, multiple=True, metavar="FILE...", help=help)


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


def echo_json(value: object) -> None:
    import orjson

    click.echo(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY, default=str))


def echo_result(value: object, lines: Iterable[str], as_json: bool) -> None:
    """`value` for a program, or `lines` for a person."""
    if as_json:
        echo_json(value)
    else:
        click.echo("\n".join(lines))


def echo_table(rows: Sequence[Sequence[str]], *, names: int | None = None) -> None:
    """The first `names` columns, by default all, are set to the left and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            (cell.ljust if names is None or at < names else cell.rjust)(widths[at])
            for at, cell in enumerate(row)
        )
        click.echo("  ".join(cells).rstrip())
