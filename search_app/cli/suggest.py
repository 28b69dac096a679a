"""`worthwalk suggest`: places for one person on one trip."""

from typing import TYPE_CHECKING, Any

import click

from search_app.cli.asking import QueryCommand, pass_worthwalk
from search_app.cli.listing import echo_places, plain
from search_app.cli.options import echo_json
from search_app.cli.reports import ManyValuesCommand

if TYPE_CHECKING:
    from search_app import Worthwalk


class SuggestCommand(QueryCommand, ManyValuesCommand):
    """With no arguments of its own, it can take `--like a b`."""


@click.command(cls=SuggestCommand, model="search_app.suggestions.requests:SuggestRequest")
@pass_worthwalk
def suggest(worthwalk: "Worthwalk", as_json: bool, **options: Any) -> None:
    """Suggest places within reach, from what you like and the kind of trip.

    \b
    Example:
      worthwalk suggest --like osm-n101 osm-w202 --dislike osm-n303 --lat 48.137 --lon 11.575
      worthwalk suggest --group family --season winter --lat 48.137 --lon 11.575
    """
    answer = worthwalk.suggest(**options)
    if as_json:
        echo_json(answer)
    else:
        echo_places(answer)
    echo_unknown_ids(answer.get("unknown_ids", []))


def echo_unknown_ids(unknown: list[str]) -> None:
    if unknown:
        click.echo(plain(f"Left out, since no place has the id: {', '.join(unknown)}"), err=True)
