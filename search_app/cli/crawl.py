"""`worthwalk crawl`."""

from dataclasses import asdict
from typing import Any

import click

import indexer
from search_app.cli.options import echo_result, new_file
from search_app.cli.reports import counted, operation_options


@click.command()
@click.option("--output", type=new_file, required=True, help="A .warc.gz file, new or to update.")
@click.option(
    "--max-age-days", type=float, default=30, help="Ask again for pages last checked before this."
)
@click.option(
    "--allow-network",
    "allow_networks",
    multiple=True,
    metavar="CIDR",
    help="A private network to crawl too, such as 10.1.0.0/16. May be repeated.",
)
@operation_options
def crawl(as_json: bool, **options: Any) -> None:
    """Fetch the places' home pages and Wikipedia summaries, for --pages.

    Needs WORTHWALK_CONTACT, which every site is shown. Run it again to resume or to refresh.

    \b
    Example:
      worthwalk crawl --output pages.warc.gz
      worthwalk reindex --pages pages.warc.gz
    """
    summary = indexer.crawl(**options)
    lines = [
        f"Crawled the links of {counted(summary.places, 'place')} in {summary.seconds:.1f} s.",
        *(f"  {outcome}: {count:,}" for outcome, count in summary.outcomes.items()),
        f"{summary.output} holds {counted(summary.pages_held, 'page')}. "
        "Give it to `worthwalk reindex --pages`.",
    ]
    echo_result(asdict(summary), lines, as_json)
