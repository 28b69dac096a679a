"""`worthwalk sentiment`, with `train` and `label`. None of its commands needs the engine."""

from itertools import islice
from pathlib import Path
from typing import Any

import click

from search_app.cli import sentiment_output as output
from search_app.cli.options import encoding_option, existing_file, new_file
from search_app.cli.progress import show_progress
from search_app.cli.sentiment_options import (
    input_file,
    language_option,
    reading_options,
    text_column_option,
)
from search_app.cli.sentiment_trials import compress, evaluate

_SAMPLE_ROWS = 100_000  # of a file to train on: enough to fill a model after neutral rows are gone
_BATCH_ROWS = 2_000


@click.group(commands=[compress, evaluate])
def sentiment() -> None:
    """Train, use and test the classifier that labels reviews.

    \b
    Example:
      worthwalk sentiment train reviews.csv --output model.json
      echo "Cold soup and a rude waiter." | worthwalk sentiment label --model model.json
    """


@sentiment.command()
@click.argument("files", nargs=-1, type=input_file)
@click.option(
    "--output",
    "-o",
    "model_path",
    type=new_file,
    default="sentiment-model.json",
    help="Where to write the model.",
)
@click.option("--method", type=click.Choice(["mdl", "paper"]), default="mdl")
@language_option
@reading_options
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
@click.argument("files", nargs=-1, type=input_file)
@click.option("--model", "model_path", type=existing_file, help="[default: the English lexicon]")
@click.option("--explain", is_flag=True, help="Show the patterns that decided, and their bits.")
@text_column_option
@encoding_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object on each line.")
def label(
    files: tuple[Path, ...],
    model_path: Path | None,
    explain: bool,
    text_column: str | None,
    encoding: str | None,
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
    from indexer.sentiment.mdl import prior_model

    model = load_sentiment_model(model_path) if model_path else prior_model("english")
    for path in files or [STANDARD_INPUT]:
        rows = read_texts(path, text_column, encoding)
        while batch := list(islice(rows, _BATCH_ROWS)):
            output.echo_labels(model, batch, explain=explain, as_json=as_json)
