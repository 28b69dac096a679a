"""`worthwalk geocode` and `worthwalk reverse`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from search_app.cli.asking import QueryCommand, pass_worthwalk
from search_app.cli.listing import plain
from search_app.cli.options import echo_json

if TYPE_CHECKING:
    from search_app import Worthwalk


@click.command(cls=QueryCommand, model="search_app.queries:GeocodeQuery")
@click.argument("q", nargs=-1, required=True, metavar="TEXT...")
@pass_worthwalk
def geocode(worthwalk: "Worthwalk", q: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Find an address, street, postcode, district, town or named place.

    \b
    Example:
      worthwalk geocode "Sendlinger Str. 10, Munich"
    """
    (echo_json if as_json else _echo_locations)(worthwalk.geocode(" ".join(q), **options))


@click.command(cls=QueryCommand, model="search_app.queries:ReverseQuery")
@pass_worthwalk
def reverse(worthwalk: "Worthwalk", as_json: bool, **options: Any) -> None:
    """Name the house at a position, or else the street.

    \b
    Example:
      worthwalk reverse --lat 48.137 --lon 11.575
    """
    (echo_json if as_json else _echo_locations)(worthwalk.reverse(**options))


def _echo_locations(answer: Mapping[str, Any]) -> None:
    if not answer["features"]:
        click.echo("Nothing was found.")
    for each in answer["features"]:
        facts, (lon, lat) = each["properties"], each["geometry"]["coordinates"]
        kind = f"{facts['kind']}, interpolated" if facts["interpolated"] else facts["kind"]
        click.echo(plain(f"{lat:.6f}, {lon:.6f}  {facts['label']} ({kind})"))
        if facts["note"]:
            click.echo(f"  {plain(facts['note'])}")
