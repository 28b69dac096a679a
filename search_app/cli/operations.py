"""`worthwalk update`, `undo`, `delete`, `rollback`, `upgrade`, `export` and `journal`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import indexer
from indexer.errors import RefusedError
from search_app.cli.options import echo_result, new_file
from search_app.cli.reports import (
    ManyValuesCommand,
    counted,
    echo_summary,
    input_options,
    operation_options,
)

if TYPE_CHECKING:
    from indexer.generations.history import PastUpdate
    from indexer.writing.summary import ChangeSummary


@click.command(cls=ManyValuesCommand)
@input_options
@click.option("--force", is_flag=True, help="Go on even if the files look like a mistake.")
@operation_options
def update(as_json: bool, **options: Any) -> None:
    """Add or change places and reviews in the live data set. Safe to repeat.

    A place keeps the fields that the file has no column for. Changes outlast builds and
    rollbacks until the files agree, and `worthwalk undo` takes them back.

    \b
    Example:
      worthwalk update --places new-hours.csv --reviews today.csv
    """
    summary = indexer.update_index(**options)
    _echo_changes(summary, as_json)
    if summary.refusal:
        raise RefusedError(summary.refusal)


@click.command()
@operation_options
def undo(as_json: bool, **options: Any) -> None:
    """Take back the latest update. Run again for the one before.

    What was deleted since stays deleted. `worthwalk journal list` shows what can be undone.

    \b
    Example:
      worthwalk undo --name porto
    """
    _echo_changes(indexer.undo_update(**options), as_json)


@click.command(cls=ManyValuesCommand)
@click.argument("ids", nargs=-1)
@click.option("--place", "places", multiple=True, metavar="ID...", help="The same as giving IDS.")
@click.option("--review", "reviews", multiple=True, metavar="ID...", help="Single reviews.")
@operation_options
def delete(as_json: bool, ids: tuple[str, ...], places: tuple[str, ...], **options: Any) -> None:
    """Take down places, with their reviews, or single reviews.

    No build, update or rollback brings them back, under any id, until `worthwalk journal clear ID`.

    \b
    Example:
      worthwalk delete osm-n123 osm-w456
      worthwalk delete --review r-789
    """
    _echo_changes(indexer.delete_from_index(places=ids + places, **options), as_json)


@click.command()
@operation_options
def rollback(as_json: bool, **options: Any) -> None:
    """Go back to the previous build, keeping every update and delete. Run again to undo.

    \b
    Example:
      worthwalk rollback --name porto
    """
    back = indexer.rollback_index(**options)
    lines = [f"'{back.name}' is back on generation {back.generation}, built {back.built_at}."]
    if back.left:
        lines.append(f"Another rollback returns to {back.left}.")
    echo_result(back, lines, as_json)


@click.command()
@click.option("--new-secret", is_flag=True, help="Replace the data set's secret, if it is lost.")
@operation_options
def upgrade(as_json: bool, **options: Any) -> None:
    """Bring a data set from an earlier release up to date now, as its first use would.

    \b
    Example:
      worthwalk upgrade --name porto
    """
    done = indexer.upgrade_index(**options)
    verb = "was already" if done.found_format == done.format else "is now"
    echo_result(done, [f"'{done.name}' {verb} in format {done.format}."], as_json)


@click.command()
@click.argument("path", metavar="FILE", type=new_file)
@operation_options
def export(as_json: bool, **options: Any) -> None:
    """Write every place and review to a .geojson, .csv or .parquet file that `index` reads again.

    \b
    Example:
      worthwalk export places.parquet
    """
    counts = indexer.export_index(**options)
    held = f"{counted(counts['places'], 'place')} and {counted(counts['reviews'], 'review')}"
    echo_result(counts | {"file": options["path"]}, [f"Wrote {held} to {options['path']}"], as_json)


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
    """Show the journal and the updates that can be undone, oldest first.

    \b
    Example:
      worthwalk journal list --json
    """
    entries = indexer.list_journal(**options)
    lines = []
    for each in entries:
        changed = f"  ({', '.join(each.fields)})" if each.fields else ""
        lines.append(f"{each.at}  {each.action}  {each.kind:6}  {each.id}{changed}")
    lines = lines or ["The journal is empty."]
    updates = indexer.list_updates(**options)
    if updates:
        lines += ["`worthwalk undo` takes back the last of:", *(f"  {_told(u)}" for u in updates)]
    undoable = {each.position for each in updates}
    values = [
        {"action": e.action, "key": e.key, "can_undo": e.position in undoable, **e.to_json()}
        for e in entries
    ]
    echo_result(values, lines, as_json)


@journal.command()
@click.argument("ids", nargs=-1)
@click.option("--take-downs", is_flag=True, help="With no IDS, lift every take-down too.")
@operation_options
def clear(as_json: bool, ids: tuple[str, ...], **options: Any) -> None:
    """Forget the entries for these ids, or every update, so that the next build follows its files.

    A take-down is lifted only if it is named. The live data set stays as it is.

    \b
    Example:
      worthwalk journal clear osm-n123
    """
    count = indexer.clear_journal(ids=ids or None, **options)
    lines = [f"Cleared {counted(count, 'entry', 'entries')}."]
    if not ids and (left := len(indexer.list_journal(options["settings"]))):
        lines.append(
            f"Kept {counted(left, 'take-down')}: name one to lift it, or add --take-downs."
        )
    echo_result({"cleared": count}, lines, as_json)


def _told(update: PastUpdate) -> str:
    changed = f"{counted(update.places, 'place')} and {counted(update.reviews, 'review')}"
    return f"the update of {update.at} to {changed}, from {', '.join(update.files)}"


def _echo_changes(summary: ChangeSummary, as_json: bool) -> None:
    lines = [
        f"{kind}: {', '.join(f'{count:,} {outcome}' for outcome, count in sorted(counts.items()))}."
        for kind, counts in (("Places", summary.places), ("Reviews", summary.reviews))
        if counts
    ]
    for verb, counts in (("changed", summary.fields_changed), ("cleared", summary.fields_cleared)):
        if counts:
            each = (f"{name} ({count:,})" for name, count in sorted(counts.items()))
            lines.append(f"Fields {verb}: {', '.join(each)}.")
    if "held back" in summary.places | summary.reviews:
        lines.append("What is held back was deleted; `worthwalk journal clear ID` lifts that.")
    if summary.undone:
        lines.insert(0, f"Undid {_told(summary.undone)}.")
    if summary.uncovered_places:
        uncovered = counted(summary.uncovered_places, "new or moved place")
        lines.append(f"The streets do not cover {uncovered}, which searches leave out.")
    if summary.dry_run:
        lines.append("Dry run: nothing was written.")
    echo_summary(summary, lines, as_json)
