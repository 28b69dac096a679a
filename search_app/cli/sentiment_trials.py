"""`worthwalk sentiment compress` and `evaluate`: the paper's experiments."""

import functools
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from search_app.cli import sentiment_output as output
from search_app.cli.options import echo_json, existing_file, json_option
from search_app.cli.progress import show_progress
from search_app.cli.sentiment_options import input_file, language_option, reading_options


def _fraction(text: str) -> float:
    with suppress(ValueError):
        number = float(text.removesuffix("%"))
        fraction = number / 100 if number > 1 or text.endswith("%") else number
        if 0 <= fraction < 1:
            return fraction
    raise click.BadParameter(f"{text} is not a share below the whole, as 0.25 or 25% is.")


@click.command()
@click.argument("file", type=existing_file)
@click.option("--algorithm", type=click.Choice(["krimp", "slim"]), default="krimp")
@click.option("--min-support", "--minsup", type=click.IntRange(1), default=1)
@click.option(
    "--candidates",
    type=click.Choice(["closed", "all"]),
    default="closed",
    help="Which frequent itemsets KRIMP tries.",
)
@click.option("--top", type=click.IntRange(0), default=10, help="Patterns to list.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the whole code table.")
def compress(
    file: Path, algorithm: str, min_support: int, candidates: str, top: int, as_json: bool
) -> None:
    """Find the code table that compresses a FIMI file: a line of item numbers per transaction.

    \b
    Example:
      worthwalk sentiment compress mushroom.dat
      worthwalk sentiment compress mushroom.dat --algorithm slim --json
    """
    from indexer.sentiment.krimp.fimi import read_fimi
    from indexer.sentiment.krimp.itemsets import Itemsets

    if algorithm == "krimp":
        from indexer.sentiment.krimp.compress import krimp

        search: Any = functools.partial(krimp, closed=candidates == "closed")
    else:
        from indexer.sentiment.krimp.slim import slim as search

    database, names = read_fimi(file)
    with show_progress("Loading the compressor"):  # the first use compiles it
        search(Itemsets.of([[0, 1]] * 8), 2)
    started = time.perf_counter()
    table = search(database, len(names), min_support=min_support)
    facts = {
        "algorithm": algorithm,
        "transactions": len(database),
        "seconds": time.perf_counter() - started,
    }
    summary = facts | output.table_summary(table, names.tolist())
    if as_json:
        echo_json(summary)
    else:
        output.echo_compression(summary, top)


@click.command()
@click.argument("file", type=input_file)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help="Repeatable. By default mdl, paper, majority, naive-bayes, linear-svm, rbf-svm and "
    "decision-tree. There are also character-svm, own-features-svm and vader.",
)
@click.option("--train-size", type=click.IntRange(0), help="Train on only this many rows.")
@click.option(
    "--truncate",
    "truncations",
    multiple=True,
    metavar="D",
    type=_fraction,
    help="Drop this share of each test review's items, as 0.25 or 25%. Repeatable.",
)
@click.option(
    "--folds",
    multiple=True,
    type=click.IntRange(1, 100),
    help="Repeatable; 1 is an 80:20 split.  [default: 5]",
)
@click.option("--seen", is_flag=True, help="Also test on the training rows.")
@click.option("--full", is_flag=True, help="The paper's whole grid of folds, truncations and rows.")
@click.option(
    "--plots", type=click.Path(file_okay=False, path_type=Path), help="A folder for plots."
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0)
@language_option
@reading_options
@json_option
def evaluate(
    file: Path,
    truncations: tuple[float, ...],
    folds: tuple[int, ...],
    seen: bool,
    full: bool,
    plots: Path | None,
    reading: Any,
    as_json: bool,
    **plan_options: Any,
) -> None:
    """Compare classifiers on a labelled file, by stratified 5-fold tests on unseen rows.

    \b
    Example:
      worthwalk sentiment evaluate reviews.csv --train-size 50 --json
      worthwalk sentiment evaluate reviews.csv --full --plots figures
    """
    from indexer.sentiment.evaluation import experiments
    from indexer.sentiment.labelled import read_labelled

    rows = read_labelled(file, reading)
    truncations = tuple(dict.fromkeys(truncations))
    plan = experiments.Design(
        folds=folds or (experiments.PAPER_FOLDS if full else (5,)),
        truncations=truncations or (experiments.PAPER_TRUNCATIONS if full or plots else (0.0,)),
        seen=seen or full,
        **plan_options,
    )
    outcomes = experiments.evaluate(rows.texts, rows.labels, plan, progress=show_progress)
    if as_json:
        echo_json([outcome.summary() for outcome in outcomes])
    else:
        output.echo_outcomes(rows.labels.tolist(), outcomes)
    if plots:
        from indexer.sentiment.evaluation.plots import save_plots

        for path in save_plots(outcomes, plots):
            click.echo(f"Wrote {path}.", err=True)
