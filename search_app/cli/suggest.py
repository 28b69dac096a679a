"""`worthwalk suggest`: places for one person on one trip."""

from typing import TYPE_CHECKING, Any

import click

from search_app.cli.listing import echo_places, plain
from search_app.cli.options import (
    echo_json,
    given_options,
    json_option,
    reach_options,
    settings_options,
)
from search_app.cli.progress import show_progress
from search_app.cli.reports import ManyValuesCommand
from search_app.cli.trec import model_option

if TYPE_CHECKING:
    from indexer.settings import Settings


@click.command(cls=ManyValuesCommand)
@click.option("--like", multiple=True, metavar="ID...", help="Places that you like.")
@click.option("--dislike", multiple=True, metavar="ID...", help="Places that you dislike.")
@click.option("--tag", "--tags", "tags", multiple=True, help="An interest: seafood, 'live music'.")
@reach_options
@click.option("--trip-type", metavar="business|holiday|other")
@click.option("--duration", metavar="night-out|day-trip|weekend-trip|longer")
@click.option("--group", metavar="alone|friends|family|other")
@click.option("--season", metavar="winter|spring|summer|autumn")
@click.option("--age", type=float, help="Read by end and smo only.")
@click.option("--gender", metavar="female|male|other", help="Read by end and smo only.")
@model_option
@json_option
@settings_options
def suggest(settings: "Settings", as_json: bool, **options: Any) -> None:
    """Suggest places within reach, from what you like and the kind of trip.

    \b
    Example:
      worthwalk suggest --like osm-n101 osm-w202 --dislike osm-n303 --lat 48.137 --lon 11.575
      worthwalk suggest --group family --season winter --lat 48.137 --lon 11.575
    """
    from search_app import Worthwalk

    given = given_options(options)
    with Worthwalk(settings, progress=show_progress) as worthwalk:
        answer = worthwalk.suggest(**given)
    if as_json:
        echo_json(answer)
    else:
        echo_places(answer)
    if unknown := answer.get("unknown_ids"):
        click.echo(plain(f"Left out, since no place has the id: {', '.join(unknown)}"), err=True)
