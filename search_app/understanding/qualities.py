"""Finds the qualities that a query asks for, such as cheap or quiet."""

from collections.abc import Sequence

from indexer.meaning.qualities import qualities_asked
from search_app.dataset.vocabulary import Word


def qualities_in(words: Sequence[Word], language: str) -> dict[int, str]:
    """By the row of each word that asks for one. `language` is the data set's."""
    asked = qualities_asked([word.folded for word in words], language)
    return {row: quality for rows, quality in asked for row in rows}
