"""`worthwalk route`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from search_app.cli.asking import QueryCommand, pass_worthwalk
from search_app.cli.listing import distance_text, duration_text, plain
from search_app.cli.options import echo_json, existing_file
from search_app.cli.progress import show_progress

if TYPE_CHECKING:
    from search_app import Worthwalk
    from search_app.routing.route import Route


@click.command(cls=QueryCommand, model="search_app.queries:RouteQuery")
@click.option("--streets", type=existing_file, multiple=True, help="Route on this file alone.")
@click.option("--gpx", "format", is_flag=True, help="Print GPX, for a watch or a navigation app.")
@pass_worthwalk
def route(worthwalk: "Worthwalk", streets: Sequence[Path], as_json: bool, **options: Any) -> None:
    """Give directions from one position to another, or to a place.

    \b
    Example:
      worthwalk route --from-lat 48.137 --from-lon 11.575 --to-lat 48.142 --to-lon 11.577
      worthwalk route --from-lat 48.137 --from-lon 11.575 --to-place ID --gpx > walk.gpx
    """
    if (gpx := options.pop("format")) and as_json:
        raise click.UsageError("Give --gpx or --json, not both.")
    if streets and options["only"] is not None:
        raise click.UsageError("--only needs a data set: leave out --streets.")
    from search_app.routing.formats import route_feature, to_gpx

    answer: Any
    if streets:
        routes = _routes_on(streets, options)
        features = [route_feature(each) for each in routes]
        answer = to_gpx(routes) if gpx else {"type": "FeatureCollection", "features": features}
    else:
        answer = worthwalk.route_gpx(**options) if gpx else worthwalk.route(**options)

    if gpx:
        click.echo(answer, nl=False)
    elif as_json:
        echo_json(answer)
    else:
        for number, feature in enumerate(answer["features"]):
            _echo_route(f"Alternative {number}" if number else "Route", feature["properties"])


def _routes_on(files: Sequence[Path], options: dict[str, Any]) -> list["Route"]:
    from indexer.records import Position
    from indexer.streets.build import build_streets
    from search_app.parameters import parse
    from search_app.queries import RouteQuery
    from search_app.routing.router import Router

    query = parse(RouteQuery, options)
    if query.to_lat is None or query.to_lon is None:
        raise click.UsageError("--to-place needs a data set: leave out --streets.")
    return Router(build_streets(files, modes=[query.mode], progress=show_progress)).route(
        Position(query.from_lat, query.from_lon),
        Position(query.to_lat, query.to_lon),
        mode=query.mode,
        algorithm=query.algorithm,
        alternatives=query.alternatives,
    )


def _echo_route(title: str, facts: Mapping[str, Any]) -> None:
    length = distance_text(facts["distance_m"])
    if facts["distance_kind"] == "straight_line":
        click.echo(f"{length} in a straight line: this data set has no streets.")
        return
    duration = duration_text(facts["duration_s"])
    click.echo(click.style(f"{title}: {length}, {duration}", bold=True))
    for step in facts["steps"]:
        length = distance_text(step["distance_m"]) if step["distance_m"] else ""
        click.echo(f"{length:>9}  {plain(step['instruction'])}")
    for end, gap_m in (("start", facts["start_gap_m"]), ("destination", facts["end_gap_m"])):
        if gap_m >= 10:
            click.echo(f"The {end} lies {distance_text(gap_m)} from this route.")
