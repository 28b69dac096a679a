"""`worthwalk search`."""

from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from search_app.cli.asking import QueryCommand, pass_worthwalk
from search_app.cli.listing import echo_places
from search_app.cli.options import echo_json

if TYPE_CHECKING:
    from search_app import Worthwalk


@click.command(cls=QueryCommand, model="search_app.queries:SearchQuery")
@click.argument("q", nargs=-1, metavar="[QUERY]...")
@pass_worthwalk
def search(worthwalk: "Worthwalk", q: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Find places by name, by kind or by a question, best first. With no QUERY, browse.

    \b
    Examples:
      worthwalk search "vegan pizza" --lat 48.137 --lon 11.575 --open-now
      worthwalk search "pharmacy near the station open on Sunday"
    """
    options["passages"] |= not as_json
    # The words may say these, and a mere default must not overrule them.
    for name in ("mode", "sort"):
        if click.get_current_context().get_parameter_source(name) is ParameterSource.DEFAULT:
            del options[name]
    answer = worthwalk.search(" ".join(q), **options)
    if as_json:
        echo_json(answer)
    elif "engine_query" in answer:
        click.echo(answer["engine_query"])
    else:
        echo_places(answer, first_rank=options["offset"] + 1)
