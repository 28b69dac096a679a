"""`worthwalk trec`: the TREC Contextual Suggestion track's batch mode, and its attractions."""

from pathlib import Path
from typing import Any

import click

from search_app.cli.options import encoding_option, existing_file, new_file
from search_app.cli.progress import show_progress


@click.group()
def trec() -> None:
    """Answer requests of the TREC Contextual Suggestion track, and prepare its attractions.

    \b
    Example:
      worthwalk trec run --requests requests.jsonl --attractions collection.csv > run.jsonl
    """


@trec.command()
@click.option("--requests", type=existing_file, required=True, help="2015 or 2016 requests.")
@click.option(
    "--attractions",
    type=existing_file,
    required=True,
    help="The collection, a table with ratings and categories, or what `trec prepare` wrote.",
)
@click.option(
    "--model",
    type=click.Choice(["default", "irkm1", "irkm2", "end", "smo"], case_sensitive=False),
    default="default",
    help="Ours, or one of the paper's four.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "trec"], case_sensitive=False),
    default="json",
    help="The track's JSON lines, or trec_eval's columns.",
)
@click.option("--context-dictionary", type=existing_file, help="Your own words for trips (TOML).")
@click.option("--group-id", default="worthwalk")
@click.option("--run-id", help="[default: the model's name]")
@encoding_option
def run(form: str, group_id: str, run_id: str | None, **options: Any) -> None:
    """Learn from the requests' profiles and write a run to standard output. Needs no engine.

    \b
    Example:
      worthwalk trec run --requests requests.jsonl --attractions attractions.jsonl \\
          --format trec > run.txt
      worthwalk evaluate --qrels qrels.txt --run run.txt
    """
    from search_app.suggestions import batch

    answers, run_id = batch.batch_run(**options), run_id or options["model"]
    if form == "json":
        lines = batch.json_lines(answers, group_id=group_id, run_id=run_id)
    else:
        lines = batch.trec_lines(answers, run_id=run_id)
    click.echo("".join(f"{line}\n" for line in lines), nl=False)


@trec.command()
@click.option("--attractions", type=existing_file, help="The collection: id, context, URL, title.")
@click.option("--contexts", type=existing_file, help="The cities: id, name, state, lat, lng.")
@click.option("--places", type=existing_file, multiple=True, help="Sites' saved answers.")
@click.option("--reviews", type=existing_file, multiple=True, help="Reviews of those places.")
@click.option(
    "--pages",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Saved pages: a folder of HTML files, or a WARC file.",
)
@click.option("--all-urls", is_flag=True, help="Also keep what is no tourist page or home page.")
@click.option("--language", default="english", help="Of the pages.")
@click.option(
    "--output", type=new_file, required=True, help="A .jsonl, .geojson, .csv or .parquet file."
)
@encoding_option
def prepare(output: Path, **options: Any) -> None:
    """Join attractions, saved answers and saved pages into a file for `index` or `trec run`.

    Without --attractions, the places themselves gain a summary of their pages.

    \b
    Example:
      worthwalk trec prepare --attractions collection.csv --contexts contexts.csv \\
          --pages crawl.warc.gz --output attractions.jsonl
      worthwalk index --places attractions.jsonl --profiles requests.jsonl
    """
    from indexer.trec.attractions import prepare_attractions

    for what, count in prepare_attractions(output, progress=show_progress, **options).items():
        click.echo(f"{count:>9,} {what}")
