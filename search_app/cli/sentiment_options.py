"""How the `sentiment` commands are told to read reviews."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from search_app.cli.options import encoding_option

input_file = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
text_column_option = click.option("--text-column", metavar="NAME", help="The column of text.")


def _check_language(context: click.Context, option: click.Parameter, language: str) -> str:
    if (language := language.lower()) != option.default:
        from indexer.engine.schema import check_language

        check_language(language)
    return language


language_option = click.option(
    "--language",
    default="english",
    callback=_check_language,
    help="Of the reviews. Only English has a lexicon; others learn from their own rows.",
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    @text_column_option
    @click.option("--label-column", metavar="NAME", help="The column of labels or ratings.")
    @click.option("--positive", multiple=True, metavar="VALUE", help="A label that is positive.")
    @click.option("--negative", multiple=True, metavar="VALUE", help="A label that is negative.")
    @click.option("--scale", type=click.IntRange(2, 1000), help="The top rating, as in 10.")
    @encoding_option
    @functools.wraps(command)
    def with_reading(**options: Any) -> None:
        from indexer.sentiment.label_values import Reading

        names = ("text_column", "label_column", "positive", "negative", "scale", "encoding")
        command(reading=Reading(**{name: options.pop(name) for name in names}), **options)

    return with_reading
