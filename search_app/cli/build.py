"""`worthwalk index` and `worthwalk reindex`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import indexer
from indexer.errors import RefusedError
from search_app.cli.options import existing_file, files_option, stacked
from search_app.cli.reports import (
    ManyValuesCommand,
    counted,
    echo_summary,
    input_options,
    operation_options,
)

if TYPE_CHECKING:
    from indexer.writing.summary import BuildSummary

CONFLICTS_SHOWN = 20

recipe_options = stacked(
    files_option("--streets", "OpenStreetMap (.pbf, .osm) or GraphML."),
    click.option("--area", help='Fetch the streets of an area, such as "Porto, Portugal".'),
    click.option(
        "--pages",
        type=click.Path(exists=True, path_type=Path),
        multiple=True,
        metavar="PATH...",
        help="A WARC file from `worthwalk crawl`, or a folder of saved pages.",
    ),
    click.option(
        "--language", help="Of the reviews and queries, such as german.  [default: english]"
    ),
    click.option("--synonyms", type=existing_file, help="Lines like 'bakery: panificio, forno'."),
    click.option(
        "--hidden-phrases",
        type=existing_file,
        help="Phrases to keep out of praise and complaints, one on each line.",
    ),
    click.option(
        "--sentiment-model",
        type=click.Path(exists=True, path_type=Path),
        help="One from `worthwalk sentiment train`, in place of learning from the stars.",
    ),
    click.option(
        "--sentence-model",
        metavar="FOLDER",
        help="A copy of the model that reads meanings, or 'none'.  [default: fetch it once]",
    ),
    click.option("--profiles", type=existing_file, help="People's ratings, for suggestions."),
    click.option(
        "--context-dictionary",
        type=existing_file,
        help="Your own words for trips (TOML), for suggestions.",
    ),
    click.option(
        "--shards", type=int, envvar="WORTHWALK_SHARDS", help="Of each index.  [default: 1]"
    ),
    click.option(
        "--replicas",
        type=int,
        envvar="WORTHWALK_REPLICAS",
        help="Of each shard.  [default: 1 if there is a second node]",
    ),
    click.option("--force", is_flag=True, help="Go on even if most live data would be lost."),
)


@click.command(cls=ManyValuesCommand)
@input_options
@click.option(
    "--category", "categories", multiple=True, help='Keep only these, such as "food and drink".'
)
@recipe_options
@click.option("--full", is_flag=True, help="Learn and index everything, however little is new.")
@click.option(
    "--reset-options", is_flag=True, help="Forget the columns and other options of earlier builds."
)
@operation_options
def index(as_json: bool, **options: Any) -> None:
    """Build a data set from files, and make it live once it is whole.

    Searches carry on meanwhile. Without --streets or --area, distances are straight lines.
    Columns, scales, encoding, categories, language, synonyms and hidden phrases are remembered
    from earlier builds.

    \b
    Example:
      worthwalk index --places city.osm.pbf --streets city.osm.pbf
      worthwalk index --places shops.xlsx --column name=Title --reviews reviews/*.csv
      worthwalk index --area "Porto, Portugal" --category "food and drink"
    """
    _choose_sentence_model(options)
    summary = indexer.build_index(**{name: v for name, v in options.items() if v is not None})
    _finish(summary, as_json, options)
    if summary.refusal:
        raise RefusedError(summary.refusal)


@click.command(cls=ManyValuesCommand)
@recipe_options
@click.option("--retrain", is_flag=True, help="Learn sentiment again from the stored reviews.")
@operation_options
def reindex(as_json: bool, **options: Any) -> None:
    """Build again from what is stored: with new streets, model or settings, or after an upgrade.

    Whatever is not given stays as it is, whatever the defaults below.

    \b
    Example:
      worthwalk reindex --streets city-2027.osm.pbf --shards 3
    """
    _choose_sentence_model(options)
    _finish(indexer.reindex(**options), as_json, options)


def _choose_sentence_model(options: dict[str, Any]) -> None:
    if given := options.pop("sentence_model"):
        options["settings"] = replace(options["settings"], sentence_model=given)


def _finish(summary: BuildSummary, as_json: bool, options: dict[str, Any]) -> None:
    if summary.generation:
        from search_app import Worthwalk

        # Compiles the kernels after an install, so that the first search need not.
        with (
            options["progress"]("Preparing the first search"),
            Worthwalk(options["settings"]) as worthwalk,
        ):
            worthwalk.warm_up()
    echo_summary(summary, _describe(summary), as_json)


def _describe(summary: BuildSummary) -> list[str]:
    held = f"{counted(summary.places, 'place')} and {counted(summary.reviews, 'review')}"
    if summary.generation is None:
        lines = [f"Dry run: '{summary.name}' would hold {held}. Nothing was written."]
    else:
        lines = [
            f"'{summary.name}' is live with {held} "
            f"(generation {summary.generation}, {summary.seconds:.1f} s).",
            f"Sentiment of places: {summary.positive_places:,} positive, "
            f"{summary.negative_places:,} negative.",
        ]
    if closed := summary.closed_places:
        lines.append(f"Closed for good, so never offered: {counted(closed, 'place')}.")
    if summary.streets is None:
        lines.append("No streets were given, so distances are straight lines.")
    else:
        cover = "They cover every place."
        if uncovered := summary.uncovered_places:
            cover = f"They do not cover {counted(uncovered, 'place')}, which searches leave out."
        lines.append(f"Streets: {counted(summary.streets['junctions'], 'junction')}. {cover}")
    if summary.reused:
        parts = ", ".join(each.replace("_", " ") for each in summary.reused)
        lines.append(f"Reused from the last build: {parts}.")
    if summary.topped_up is not None:
        lines.append(
            f"Topped up the last build: {counted(summary.topped_up, 'place')} had changes. "
            "--full learns and indexes everything again."
        )
    if pages := summary.pages:
        fates = ", ".join(f"{count:,} {fate}" for fate, count in pages.pages.items())
        lines.append(
            f"Pages: {fates or 'none'}. They give a description to "
            f"{counted(pages.gained['description'], 'place')}, features to "
            f"{pages.gained['features']:,} and opening hours to {pages.gained['opening_hours']:,}."
        )
    if summary.journal_entries:
        entries = counted(summary.journal_entries, "update or delete", "updates and deletes")
        lines.append(f"Kept from the journal: {entries} (see `worthwalk journal list`).")
    if any(summary.held_back.values()):
        places, reviews = summary.held_back["places"], summary.held_back["reviews"]
        lines.append(
            f"Held back by take-downs: {counted(places, 'place')} and {counted(reviews, 'review')}."
        )
    if summary.released_pins:
        lines.append(f"The files have caught up with {counted(summary.released_pins, 'update')}.")
    return [*lines, *_conflicts(summary), *summary.notes]


def _conflicts(summary: BuildSummary) -> list[str]:
    if not summary.conflicts:
        return []
    lines = [
        f"Updates overrule the files in {counted(len(summary.conflicts), 'conflict')}; "
        "`worthwalk journal clear ID` lets the next build follow the files:"
    ]
    for each in summary.conflicts[:CONFLICTS_SHOWN]:
        pinned, in_files = (repr(value)[:60] for value in (each.pinned, each.in_files))
        lines.append(f"  {each.kind} {each.id}: {each.field} stays {pinned}, not {in_files}")
    if len(summary.conflicts) > CONFLICTS_SHOWN:
        lines.append("  --json lists them all.")
    return lines
