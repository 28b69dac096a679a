"""`worthwalk sentiment`: train, label, compress and evaluate. None of them needs the engine."""

import functools
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import click

from search_app.cli import sentiment_output as output
from search_app.cli.options import echo_json, existing_file, json_option
from search_app.cli.progress import show_progress

_SAMPLE_ROWS = 100_000  # of a file to train on: enough to fill a model after neutral rows are gone
_BATCH_ROWS = 2_000

_input_file = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_text_column_option = click.option("--text-column", metavar="NAME", help="The column of text.")


def _check_language(context: click.Context, option: click.Parameter, language: str) -> str:
    if (language := language.lower()) != option.default:
        from indexer.engine.schema import check_language

        check_language(language)
    return language


_language_option = click.option(
    "--language",
    default="english",
    show_default=True,
    callback=_check_language,
    help="Of the reviews. Only English has a lexicon; others learn from their own rows.",
)


def _reading_options(command: Callable[..., None]) -> Callable[..., None]:
    @_text_column_option
    @click.option("--label-column", metavar="NAME", help="The column of labels or ratings.")
    @click.option("--positive", multiple=True, metavar="VALUE", help="A label that is positive.")
    @click.option("--negative", multiple=True, metavar="VALUE", help="A label that is negative.")
    @click.option("--scale", type=click.IntRange(2, 1000), help="The top rating, as in 10.")
    @functools.wraps(command)
    def with_reading(**options: Any) -> None:
        from indexer.sentiment.label_values import Reading

        names = ("text_column", "label_column", "positive", "negative", "scale")
        command(reading=Reading(**{name: options.pop(name) for name in names}), **options)

    return with_reading


def _fractions(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[float]:
    fractions = []
    for text in given:
        try:
            number = float(text.removesuffix("%"))
        except ValueError:
            number = -1
        fractions.append(number / 100 if number > 1 or text.endswith("%") else number)
        if not 0 <= fractions[-1] < 1:
            raise click.BadParameter(f"{text} is not a share below the whole, as 0.25 or 25% is.")
    return list(dict.fromkeys(fractions))


@click.group()
def sentiment() -> None:
    """Train, use and test the classifier that labels reviews.

    \b
    Example:
      worthwalk sentiment train reviews.csv --output model.json
      echo "Cold soup and a rude waiter." | worthwalk sentiment label --model model.json
    """


@sentiment.command()
@click.argument("files", nargs=-1, type=_input_file)
@click.option(
    "--output",
    "-o",
    "model_path",
    type=click.Path(dir_okay=False, path_type=Path),
    default="sentiment-model.json",
    show_default=True,
    help="Where to write the model.",
)
@click.option("--method", type=click.Choice(["mdl", "paper"]), default="mdl", show_default=True)
@_language_option
@_reading_options
def train(
    files: tuple[Path, ...], model_path: Path, method: str, language: str, reading: Any
) -> None:
    """Train a model on reviews with stars or labels. With no files, write the lexicon's model.

    \b
    Example:
      worthwalk sentiment train reviews.csv --output model.json
      worthwalk index --places places.csv --reviews reviews.csv --sentiment-model model.json
    """
    from indexer.sentiment import training
    from indexer.sentiment.labelled import read_labelled
    from indexer.sentiment.model import check_replaceable

    check_replaceable(model_path)
    read = [read_labelled(path, reading, limit=_SAMPLE_ROWS) for path in files]
    texts = [text for rows in read for text in rows.texts]
    labels = [label for rows in read for label in rows.labels.tolist()]
    with show_progress("Training"):
        model = training.train(texts, labels, method=method, language=language)
    model.save(model_path)
    output.echo_training(sum(rows.row_count for rows in read), labels, model)
    click.echo(f"Wrote {model_path}.")


@sentiment.command()
@click.argument("files", nargs=-1, type=_input_file)
@click.option("--model", "model_path", type=existing_file, help="[default: the English lexicon]")
@click.option("--explain", is_flag=True, help="Show the patterns that decided, and their bits.")
@_text_column_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object on each line.")
def label(
    files: tuple[Path, ...],
    model_path: Path | None,
    explain: bool,
    text_column: str | None,
    as_json: bool,
) -> None:
    """Label the reviews in tables, or in plain text with one on each line.

    With no files it reads standard input. A review with no evidence gets no label.

    \b
    Example:
      echo "Slow service, but the best pizza in town." | worthwalk sentiment label --explain
      worthwalk sentiment label reviews.csv --model model.json --json
    """
    from indexer.sentiment.labelled import STANDARD_INPUT, read_texts
    from indexer.sentiment.loading import load_sentiment_model
    from indexer.sentiment.prior import prior_model

    model = load_sentiment_model(model_path) if model_path else prior_model("english")
    for path in files or [STANDARD_INPUT]:
        rows = read_texts(path, text_column)
        while batch := list(islice(rows, _BATCH_ROWS)):
            output.echo_labels(model, batch, explain=explain, as_json=as_json)


@sentiment.command()
@click.argument("file", type=existing_file)
@click.option(
    "--algorithm", type=click.Choice(["krimp", "slim"]), default="krimp", show_default=True
)
@click.option("--min-support", "--minsup", type=click.IntRange(1), default=1, show_default=True)
@click.option(
    "--candidates",
    type=click.Choice(["closed", "all"]),
    default="closed",
    show_default=True,
    help="Which frequent itemsets KRIMP tries.",
)
@click.option(
    "--top", type=click.IntRange(0), default=10, show_default=True, help="Patterns to list."
)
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


@sentiment.command()
@click.argument("file", type=_input_file)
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
    callback=_fractions,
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
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@_language_option
@_reading_options
@json_option
def evaluate(
    file: Path,
    truncations: list[float],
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
    plan = experiments.Plan(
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
