"""`worthwalk search`."""

from typing import TYPE_CHECKING, Any

import click

from search_app.cli.listing import echo_places
from search_app.cli.options import (
    echo_json,
    given_options,
    json_option,
    reach_options,
    settings_options,
)
from search_app.cli.progress import show_progress

if TYPE_CHECKING:
    from indexer.settings import Settings


@click.command()
@click.argument("query", nargs=-1)
@reach_options
@click.option("--ranker", help="tuned (the default), paper or distance.")
@click.option("--sort", help="best (the default), nearest or rating.")
@click.option("--offset", type=int, help="How many places to skip.")
@click.option("--min-rating", type=float, help="Stars out of five.")
@click.option("--max-price", type=int, help="1 (cheap) to 4.")
@click.option("--sentiment", help="positive or negative.")
@click.option("--wheelchair", is_flag=True, help="Only places with full wheelchair access.")
@click.option("--to-lat", type=float, help="With --to-lon: search on the way to there.")
@click.option("--to-lon", type=float)
@click.option("--explain", is_flag=True, help="List the factors of each score.")
@click.option("--facets", is_flag=True, help="Count the matches by category.")
@click.option("--passages", is_flag=True, help="Quote a matching review in the JSON too.")
@click.option("--show-query", is_flag=True, help="Print the engine's request, to paste in Kibana.")
@json_option
@settings_options
def search(settings: "Settings", query: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Find places near a position, best first. With no QUERY, browse.

    \b
    Example:
      worthwalk search "vegan pizza" --lat 48.137 --lon 11.575 --open-now
    """
    from search_app import Worthwalk

    given = given_options(options)
    given["passages"] |= not as_json
    with Worthwalk(settings, progress=show_progress) as worthwalk:
        answer = worthwalk.search(" ".join(query), **given)
    if as_json:
        echo_json(answer)
    elif "engine_query" in answer:
        click.echo(answer["engine_query"])
    else:
        echo_places(answer, first_rank=given.get("offset", 0) + 1)
