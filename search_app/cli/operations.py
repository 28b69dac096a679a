"""`worthwalk update`, `delete`, `rollback`, `export` and `journal`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from search_app.cli.options import echo_json, new_file
from search_app.cli.reports import (
    ManyValuesCommand,
    counted,
    echo_summary,
    input_options,
    operation_options,
)

if TYPE_CHECKING:
    from indexer.writing.summary import ChangeSummary


@click.command(cls=ManyValuesCommand)
@input_options
@operation_options
def update(as_json: bool, **options: Any) -> None:
    """Add or change places and reviews in the live data set. Safe to repeat.

    A place keeps the fields that the file has no column for. Changes outlast builds and
    rollbacks until `worthwalk journal clear`.

    \b
    Example:
      worthwalk update --places new-hours.csv --reviews today.csv
    """
    from indexer.editing.update import update_index

    summary = update_index(**options)
    echo_summary(summary, _describe(summary), as_json)


@click.command(cls=ManyValuesCommand)
@click.argument("ids", nargs=-1)
@click.option("--place", "places", multiple=True, metavar="ID...", help="The same as giving IDS.")
@click.option("--review", "reviews", multiple=True, metavar="ID...", help="Single reviews.")
@operation_options
def delete(as_json: bool, ids: tuple[str, ...], places: tuple[str, ...], **options: Any) -> None:
    """Take down places, with their reviews, or single reviews.

    No build or rollback brings them back until `worthwalk journal clear`.

    \b
    Example:
      worthwalk delete osm-n123 osm-w456
      worthwalk delete --review r-789
    """
    from indexer.editing.delete import delete_from_index

    summary = delete_from_index(places=ids + places, **options)
    echo_summary(summary, _describe(summary), as_json)


@click.command()
@operation_options
def rollback(as_json: bool, **options: Any) -> None:
    """Go back to the previous build, keeping every update and delete. Run again to undo.

    \b
    Example:
      worthwalk rollback --name porto
    """
    from indexer.maintenance.rollback import rollback_index

    summary = rollback_index(**options)
    if as_json:
        echo_json(summary)
        return
    click.echo(
        f"'{summary.name}' is back on generation {summary.generation}, built {summary.built_at}."
    )
    if summary.left:
        click.echo(f"Another rollback returns to {summary.left}.")


@click.command()
@click.argument("path", metavar="FILE", type=new_file)
@operation_options
def export(as_json: bool, **options: Any) -> None:
    """Write every place and review to a .geojson, .csv or .parquet file that `index` reads again.

    \b
    Example:
      worthwalk export places.parquet
    """
    from indexer.maintenance.export import export_index

    counts = export_index(**options)
    if as_json:
        echo_json(counts | {"file": options["path"]})
    else:
        held = f"{counted(counts['places'], 'place')} and {counted(counts['reviews'], 'review')}"
        click.echo(f"Wrote {held} to {options['path']}")


@click.group()
def journal() -> None:
    """List or clear the updates and deletes that outlast builds and rollbacks.

    \b
    Example:
      worthwalk journal list
    """


@journal.command("list")
@operation_options
def list_entries(as_json: bool, **options: Any) -> None:
    """Show the journal, oldest first.

    \b
    Example:
      worthwalk journal list --json
    """
    from indexer.editing.live import list_journal

    entries = list_journal(**options)
    if as_json:
        echo_json([{"action": each.action, **each.to_json()} for each in entries])
        return
    for each in entries:
        changed = f"  ({', '.join(each.fields)})" if each.fields else ""
        click.echo(f"{each.at}  {each.action}  {each.kind:6}  {each.id}{changed}")
    if not entries:
        click.echo("The journal is empty.")


@journal.command()
@click.argument("ids", nargs=-1)
@operation_options
def clear(as_json: bool, ids: tuple[str, ...], **options: Any) -> None:
    """Forget the entries for these ids, or all, so that the next build follows its files.

    The live data set stays as it is.

    \b
    Example:
      worthwalk journal clear osm-n123
    """
    from indexer.editing.live import clear_journal

    count = clear_journal(ids=ids or None, **options)
    if as_json:
        echo_json({"cleared": count})
    else:
        click.echo(f"Cleared {counted(count, 'entry', 'entries')}.")


def _describe(summary: ChangeSummary) -> list[str]:
    lines = [
        f"{kind}: {', '.join(f'{count:,} {outcome}' for outcome, count in sorted(counts.items()))}."
        for kind, counts in (("Places", summary.places), ("Reviews", summary.reviews))
        if counts
    ]
    if summary.uncovered_places:
        uncovered = counted(summary.uncovered_places, "new or moved place")
        lines.append(f"The streets do not cover {uncovered}, which searches leave out.")
    if summary.dry_run:
        lines.append("Dry run: nothing was written.")
    return lines
