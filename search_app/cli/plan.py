"""`worthwalk plan`: a day out."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from search_app.cli.asking import pass_worthwalk
from search_app.cli.listing import distance_text, duration_text, plain
from search_app.cli.options import echo_json
from search_app.cli.suggest import SuggestCommand, echo_unknown_ids

if TYPE_CHECKING:
    from search_app import Worthwalk
    from search_app.answers import Leg, PlanAnswer

_INDENT = " " * 13


@click.command(cls=SuggestCommand, model="search_app.planning.requests:PlanRequest")
@pass_worthwalk
def plan(worthwalk: "Worthwalk", as_json: bool, **options: Any) -> None:
    """Plan a day out: stops that suit you, in order, while they are open.

    \b
    Example:
      worthwalk plan --lat 48.137 --lon 11.575 --start 2030-05-17T10:00 --minutes 300
      worthwalk plan --near Marienplatz --group family --wish "a museum, ice cream"
      worthwalk plan --lat 48.137 --lon 11.575 --must ID --format ics > day.ics
    """
    download = {"gpx": worthwalk.plan_gpx, "ics": worthwalk.plan_ics}.get(options["format"])
    if download and as_json:
        raise click.UsageError("Give --format or --json, not both.")
    if download:
        click.echo(download(**options).encode(), nl=False)
        return
    answer = worthwalk.plan(**options)
    if as_json:
        echo_json(answer)
    else:
        _echo_plan(answer)
    echo_unknown_ids(answer["unknown_ids"])


def _echo_plan(answer: "PlanAnswer") -> None:
    where = f" from {near['properties']['label']}" if (near := answer.get("near")) else ""
    click.echo(plain(f"{datetime.fromisoformat(answer['start']):%A %Y-%m-%d}{where}"))
    for feature in answer["features"]:
        stop = feature["properties"]
        _echo_leg(stop["leg"])
        name = click.style(plain(stop["name"]), bold=True) + " [sample]" * stop["sample"]
        click.echo(f"{_clock(stop['arrive'])}-{_clock(stop['leave'])}  {name}")
        hours = None if stop["hours_known"] else "hours unknown"
        facts = [stop["kind_label"], stop["reason"], hours, f"id {stop['id']}"]
        click.echo(_INDENT + plain(" · ".join(filter(None, facts))))
    _echo_leg(answer["last_leg"])
    click.echo(f"{_clock(answer['end']):13}The end, after {distance_text(answer['distance_m'])}.")
    for note in answer["notes"]:
        click.echo(plain(note))


def _echo_leg(leg: "Leg") -> None:
    if leg["distance_m"]:
        way = f"{distance_text(leg['distance_m'])}, {duration_text(leg['duration_s'])}"
        click.echo(click.style(f"{_clock(leg['depart']):13}{way}", dim=True))


def _clock(moment: str) -> str:
    return f"{datetime.fromisoformat(moment):%H:%M}"
